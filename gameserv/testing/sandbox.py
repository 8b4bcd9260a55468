"""A room with no server, no store and no real clock."""

from contextlib import closing
from copy import copy
from typing import Any

from attrs import evolve

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.chance import LoadedRandom
from gameserv.engine.contract.game import (
    Attended,
    Context,
    Deserted,
    Dropped,
    Game,
    Returned,
)
from gameserv.engine.contract.result import MatchResult
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room import allowed, audiences, commands
from gameserv.engine.room.events import Opened
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.roster import Hold
from gameserv.engine.room.standings import result_of
from gameserv.engine.room.state import Change, RoomState, Status
from gameserv.engine.room.transaction import Transaction
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.sqlite import SqliteStore
from gameserv.testing.steps import (
    Away,
    Back,
    Background,
    Do,
    Force,
    Join,
    Leave,
    SetState,
    StandIn,
    Step,
    Tell,
    TimeOut,
)

_TICK = 1e-9


class Sandbox:
    """Runs a game under the same rules as a live room.

    Refusals and faults are raised. `options` and `settings` are the game's own attrs
    values; `players` join at once, and are numbered from 0.
    """

    def __init__(
        self,
        game: type[Game[Any]] | Rulebook,
        players: int = 0,
        options: Any = None,
        settings: Any = None,
        seed: int = 0,
        standing: bool = False,
    ) -> None:
        self.rules = game if isinstance(game, Rulebook) else Rulebook("sandbox", game)
        self.settings = settings or self.rules.default_settings
        self.random = LoadedRandom(seed)
        self.now = 0.0
        self.room_state = RoomState()
        self.changes: list[Change] = []
        self.steps: list[Step] = []
        """All that was tried here, except joins and leaves that were refused."""
        self._attended = True
        opened = Opened(options or self.rules.default_options, standing=standing)
        self._supplies: dict[Any, Any] = {}
        self._prepare(opened.options)
        self._enter(lambda transaction: transaction.open(opened))
        for _ in range(players):
            self.join()

    @property
    def state(self) -> Any:
        return self.room_state.state

    @state.setter
    def state(self, state: Any) -> None:
        self.steps.append(SetState(state))
        self.room_state = evolve(self.room_state, state=state)

    @property
    def deadline(self) -> float | None:
        """The time of the next timeout."""
        return self.room_state.due

    @property
    def players(self) -> tuple[int, ...]:
        return self.room_state.meta.players.seats()

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the match is over."""
        meta = self.room_state.meta
        return meta.winners if meta.status is Status.OVER else None

    @property
    def result(self) -> MatchResult | None:
        """The winners, reason and standings. None until the match is over."""
        return result_of(self.room_state.meta)

    @property
    def turn(self) -> str:
        return str(self.room_state.turn)

    def may(self, player: int) -> list[Any]:
        return list(allowed.may(self.rules, self.room_state, player))

    def offers(self, player: int) -> list[Any]:
        """The game's own commands in `legal` and `may`."""
        optional = allowed.game_may(self.rules, self.room_state, player)
        return [*self.legal(player), *optional]

    def audience(self, player: int, message: object) -> tuple[int, ...] | None:
        """Who would get this signal or `Chat` line; None for everybody."""
        return audiences.audience_of(self.rules, self.room_state, player, message)

    def legal(self, player: int) -> list[Any]:
        return list(allowed.legal(self.rules, self.room_state, player))

    def view(self, player: int | None = None) -> Any:
        """What the player, or a spectator, is shown. Empty before the first match."""
        meta = self.room_state.meta
        if not meta.match:
            return {}
        waits = player in meta.players and not meta.in_match(player)
        return self.rules.game.view(self.state, None if waits else player)

    def log(self, player: int | None = None) -> list[Any]:
        """The entries of the log so far, as JSON, for the player or a spectator."""
        logs = (ChangeLog(self.rules.game, change) for change in self.changes)
        entries = [line["entry"] for log in logs for line in log.lines(player)]
        return list(codec.parse(codec.encode(entries)))

    def force(self, *results: Any) -> None:
        """The next calls of `randint`, `randrange` or `choice` give these results."""
        self.steps.append(Force(results))
        self.random.forced = results

    def join(self, name: str = "") -> int:
        player = self.room_state.meta.next_player
        shown = name or f"Player {player}"
        self._enter_unless_refused(
            Join(player, name), lambda transaction: transaction.join(shown, Hold.TOKEN)
        )
        return player

    def leave(self, player: int, by: int | None = None) -> list[Any]:
        """`by` is the host, if they remove the player."""
        return self._enter_unless_refused(
            Leave(player, by), lambda transaction: transaction.leave(player, by)
        )

    def remove(self, player: int) -> list[Any]:
        """Remove the player, as the server's operator would."""
        return self._enter_unless_refused(
            Leave(player, removed=True),
            lambda transaction: transaction.leave(player, kicked=True),
        )

    def do(self, player: int | None, command: object) -> list[Any]:
        """Give a command, and get its events."""
        self.steps.append(Do(player, command))
        if isinstance(command, commands.Configure):
            return self._configure(player, command)
        return self._enter(lambda transaction: transaction.command(player, command))

    def away(self, player: int) -> list[Any]:
        """The player drops, and stays absent for so long that the others may act."""

        def go_away(transaction: Transaction) -> None:
            transaction.tell(player, Dropped())
            transaction.mark_away(player)

        self.steps.append(Away(player))
        return self._enter(go_away)

    def back(self, player: int) -> list[Any]:
        """The player returns, and takes over from any stand-in."""

        def come_back(transaction: Transaction) -> None:
            transaction.hand_back(player)
            transaction.tell(player, Returned())

        self.steps.append(Back(player))
        return self._enter(come_back)

    def stand_in(self, player: int) -> list[Any]:
        """The player is away, and another asks for a bot. You make the bot's moves."""
        by = next((other for other in self.players if other != player), player)
        level = self.rules.read_level(None, self.settings)

        def hand_over(transaction: Transaction) -> None:
            transaction.mark_away(player)
            transaction.hand_over(by, player, level, connected=False)

        return self._enter_unless_refused(StandIn(player), hand_over)

    def run_background(self) -> list[Any]:
        """Do the game's `background` work, if it waits for any, and get the events."""
        game, status = self.rules.game, self.room_state.meta.status
        runs = status is Status.PLAYING or (status is Status.OVER and game.anytime)
        work = game.background(self.state) if runs else None
        if work is None:
            return []
        self.steps.append(Background())
        outcome = work()
        return self._enter(lambda transaction: transaction.command(None, outcome))

    def tell(self, player: int | None, news: object) -> list[Any]:
        """Pass on `Dropped` or `Returned`, or with None one such as `TimeUp`."""
        self.steps.append(Tell(player, news))
        if isinstance(news, Attended | Deserted):
            self._attended = isinstance(news, Attended)
        return self._enter(lambda transaction: transaction.tell(player, news))

    def wait(self, seconds: float) -> list[Any]:
        """Let time pass, and get the events of all the timeouts in it."""
        until, events = self.now + seconds, []
        while self.room_state.due is not None and self.room_state.due <= until:
            events += self.time_out()
        self.now = max(self.now, until)
        return events

    def time_out(self) -> list[Any]:
        """Jump to the deadline."""
        due = self.room_state.due
        if due is None:
            raise AssertionError("There is no deadline to wait for.")
        self.steps.append(TimeOut())
        self.now = max(self.now, due + _TICK)
        events = self._enter(Transaction.timeout)
        if self.room_state.due == due:
            raise AssertionError(
                "The game is stuck: a timeout left its deadline unmoved."
            )
        return events

    def transaction(self) -> Transaction:
        """An entry to try things on; the sandbox stays as it is."""
        meta = self.room_state.meta
        context = Context(
            self.now,
            self.random,
            self.settings,
            meta.host,
            meta.standing,
            self._attended,
        )
        return Transaction(self.rules, self.room_state, context, self._supplies)

    def copy(self, room_state: RoomState, seed: int | None = None) -> "Sandbox":
        """A sandbox with no past, to try things in."""
        # A plain one, since a subclass may count what is done to it.
        trial = object.__new__(Sandbox)
        random = copy(self.random) if seed is None else LoadedRandom(seed)
        vars(trial).update(
            vars(self), room_state=room_state, changes=[], steps=[], random=random
        )
        return trial

    def _prepare(self, options: Any) -> None:
        if (prepare := self.rules.prepare) and options not in self._supplies:
            with closing(SqliteStore(":memory:")) as store:
                empty = KeyValueStore(store, self.rules.name)
                self._supplies[options] = prepare(options, empty)

    def _configure(self, player: int | None, command: commands.Configure) -> list[Any]:
        self._prepare(
            self.rules.read_options(command.options, self.room_state.meta.options)
        )
        # Nobody checks a password here, so any text will do for its hash.
        hashed = command.password and "set"
        return self._enter(
            lambda transaction: transaction.command(player, command, None, hashed)
        )

    def _enter_unless_refused(self, step: Step, operation: Operation) -> list[Any]:
        self.steps.append(step)
        try:
            return self._enter(operation)
        except Refusal:
            self.steps.pop()
            raise

    def _enter(self, operation: Operation) -> list[Any]:
        transaction = self.transaction()
        operation(transaction)
        change = transaction.finish()
        if change.after is not change.before:
            self.room_state = change.after
            self.changes.append(change)
        return list(change.events)
