"""A room with no server, no store and no real clock."""

from collections.abc import Callable
from contextlib import closing
from random import Random
from typing import Any

from attrs import evolve

from gameserv.engine import allowed
from gameserv.engine.catalog import Rulebook
from gameserv.engine.events import Opened
from gameserv.engine.game import Attended, Context, Deserted, Game
from gameserv.engine.roster import Hold
from gameserv.engine.state import Change, RoomState, Status
from gameserv.engine.transaction import Transaction
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.sqlite import SqliteStore
from gameserv.testing.steps import Do, Join, Leave, Step, Tell, TimeOut

_TICK = 1e-9


class Sandbox:
    """Runs a game under the same referee as a live room.

    Refusals and faults are raised. `options` and `settings` are the game's own attrs
    values; `players` join at once, and are numbered from 0.
    """

    def __init__(
        self,
        game: type[Game[Any]],
        players: int = 0,
        options: Any = None,
        settings: Any = None,
        seed: int = 0,
        standing: bool = False,
    ) -> None:
        self.rules = Rulebook("sandbox", game)
        self.settings = settings or self.rules.default_settings
        self.random = Random(seed)
        self.now = 0.0
        self.table = RoomState()
        self.changes: list[Change] = []
        self.steps: list[Step] = []
        """All that was tried here, even if it was refused."""
        self._attended = True
        opened = Opened(options or self.rules.default_options, standing=standing)
        self._supplies: dict[Any, Any] = {}
        if prepare := self.rules.prepare:
            with closing(SqliteStore(":memory:")) as store:
                empty = KeyValueStore(store, self.rules.name)
                self._supplies[opened.options] = prepare(opened.options, empty)
        self._enter(lambda transaction: transaction.open(opened))
        for _ in range(players):
            self.join()

    @property
    def state(self) -> Any:
        return self.table.state

    @state.setter
    def state(self, state: Any) -> None:
        self.table = evolve(self.table, state=state)

    @property
    def deadline(self) -> float | None:
        """The time of the next timeout."""
        return self.table.due

    @property
    def players(self) -> tuple[int, ...]:
        return self.table.meta.players.seats()

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the match is over."""
        meta = self.table.meta
        return meta.winners if meta.status is Status.OVER else None

    def legal(self, player: int) -> list[Any]:
        return list(allowed.legal(self.rules, self.table, player))

    def view(self, player: int | None = None) -> Any:
        return self.rules.game.view(self.state, player)

    def join(self, name: str = "") -> int:
        player = self.table.meta.next_player
        self.steps.append(Join(player))
        self._enter(
            lambda transaction: transaction.join(name or f"Player {player}", Hold.TOKEN)
        )
        return player

    def leave(self, player: int, by: int | None = None) -> list[Any]:
        """`by` is the host, if he kicks the player."""
        self.steps.append(Leave(player))
        return self._enter(lambda transaction: transaction.leave(player, by))

    def do(self, player: int | None, command: object) -> list[Any]:
        """Give a command, and get its events."""
        self.steps.append(Do(player, command))
        return self._enter(lambda transaction: transaction.command(player, command))

    def tell(self, player: int | None, news: object) -> list[Any]:
        """Pass on `Dropped` or `Returned`, or with None `Attended` or `Deserted`."""
        self.steps.append(Tell(player, news))
        if isinstance(news, Attended | Deserted):
            self._attended = isinstance(news, Attended)
        return self._enter(lambda transaction: transaction.tell(player, news))

    def wait(self, seconds: float) -> list[Any]:
        """Let time pass, and get the events of all the timeouts in it."""
        until, events = self.now + seconds, []
        while self.table.due is not None and self.table.due <= until:
            events += self.time_out()
        self.now = max(self.now, until)
        return events

    def time_out(self) -> list[Any]:
        """Jump to the deadline."""
        due = self.table.due
        if due is None:
            raise AssertionError("There is no deadline to wait for.")
        self.steps.append(TimeOut())
        self.now = max(self.now, due + _TICK)
        events = self._enter(Transaction.timeout)
        if self.table.due == due:
            raise AssertionError(
                "The game is stuck: a timeout left its deadline unmoved."
            )
        return events

    def draft(self) -> Transaction:
        """An entry to try things on; the sandbox stays as it is."""
        meta = self.table.meta
        context = Context(
            self.now,
            self.random,
            self.settings,
            meta.host,
            meta.standing,
            self._attended,
        )
        return Transaction(self.rules, self.table, context, self._supplies)

    def _enter(self, step: Callable[[Transaction], object]) -> list[Any]:
        transaction = self.draft()
        step(transaction)
        change = transaction.finish()
        if change.after is not change.before:
            self.table = change.after
            self.changes.append(change)
        return list(change.events)
