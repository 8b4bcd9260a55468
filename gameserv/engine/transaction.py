"""The rules of a room: who may join, start and move, and what follows."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from gameserv.engine import codec, commands
from gameserv.engine import events as room
from gameserv.engine import game as contract
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.game import Context, RematchPolicy, Setup, StartPolicy
from gameserv.engine.roster import Hold, Player
from gameserv.engine.state import (
    PLAYING,
    Change,
    Fold,
    Receipt,
    RoomMeta,
    RoomState,
    Status,
)
from gameserv.engine.values import Map, evolve

MOST_BOTS = 20
"""In one room. Each costs the server a view at every move."""

_ROOM_COMMANDS = frozenset(commands.ROOM_COMMANDS)


class Transaction(Fold):
    """One entry in the making. Dropping it, as after a refusal, changes nothing."""

    def __init__(
        self,
        rules: Rulebook,
        room_state: RoomState,
        context: Context,
        supplies: Mapping[Any, Any],
    ) -> None:
        """`supplies` has what the game's `prepare` made, by its options."""
        Fold.__init__(self, rules.game, room_state, context.now)
        self.commands = 0
        """How many it has judged."""
        self._rules = rules
        self._context = context
        self._supplies = supplies
        self._events: list[Any] = []
        self._receipt: Receipt | None = None
        self._resent: Receipt | None = None

    def finish(self) -> Change:
        """The entry; or, if there is nothing to store, a change to the same table."""
        before = self.before
        if not self._events and self._receipt is None:
            return Change(before, (), before, (self._resent or before).seq)
        after = self.room_state(self._receipt)
        return Change(before, self._events, after, after.seq, self._receipt)

    def open(self, opened: room.Opened) -> None:
        self._emit(opened)
        self._settle()

    def join(
        self,
        name: str,
        hold: Hold,
        token_hash: str = "",
        may_host: bool = True,
        traits: Map[str, str] | None = None,
        bot: str | None = None,
    ) -> int:
        meta, setup = self.meta, self._setup()
        if len(meta.players) >= setup.players:
            raise Refusal("room_full", f"This room is full with {setup.players}.")
        renews = (
            meta.status is Status.OVER and setup.rematch is RematchPolicy.ON_ARRIVAL
        )
        late = self._hears(contract.Joined) and not renews
        if meta.status is PLAYING and not late:
            raise Refusal("already_started", "The match has begun; you can watch it.")
        player = Player(
            meta.next_player,
            name,
            hold,
            token_hash,
            # A standing room is everybody's, so nobody may kick from it.
            may_host and not meta.standing,
            meta.match if late else meta.match + 1,
            traits or Map(),
            bot,
        )
        self._emit(room.PlayerJoined(player))
        if meta.host is None and player.may_host:
            self._emit(room.HostChanged(player.id))
        if late:
            self._decide(player.id, contract.Joined(name))
        elif renews:
            self._start()
        self._settle()
        return player.id

    def close(self, reason: str) -> None:
        self._emit(room.Closed(reason))

    def leave(
        self, player: int, by: int | None = None, reason: str = "", kicked: bool = False
    ) -> None:
        """`player` leaves, or is kicked: by the operator, or by another who asks."""
        if by is not None and by != player:
            self._require_host(by, "remove another player")
            kicked = True
        self._require_seated(player)
        self._remove(room.PlayerLeft(player, kicked, reason))
        if not self.meta.players.has_people():
            for bot in self.meta.players.seats():
                self._end_if_decided()
                self._remove(room.PlayerLeft(bot))
        self._settle()

    def add_bot(self, by: int, level: str) -> int:
        self._require_room_for_bot(by)
        name = f"Bot {self.meta.next_player}" + (f" ({level})" if level else "")
        return self.join(name, Hold.BOT, may_host=False, bot=level)

    def hand_over(self, by: int, player: int, level: str, connected: bool) -> None:
        """Have a bot stand in for a player who is not `connected`."""
        self._require_room_for_bot(by)
        self._require_seated(player)
        if player in self.meta.players.bots:
            raise Refusal("already_bot", "A bot plays that seat already.")
        if connected or player == by:
            raise Refusal("player_connected", "That player is here, and can play.")
        self._emit(room.StandInChanged(player, level))
        self.tell(player, contract.Returned())

    def hand_back(self, player: int) -> None:
        """The player is back, so any stand-in goes."""
        players = self.meta.players
        if player in players.bots:
            self._emit(room.StandInChanged(player, None))
            if self.meta.host is None and players[player].may_host:
                self._emit(room.HostChanged(player))

    def pass_host(self, player: int) -> None:
        self._emit(room.HostChanged(player))

    def tell(self, player: int | None, news: object) -> None:
        """Hand the game news of presence, if it listens for that."""
        known = player is None or self.meta.in_match(player)
        if known and self._hears(type(news)):
            self._decide(player, news)
            self._settle()

    def timeout(self) -> None:
        game, timeout = self.game, contract.Timeout()
        if game.deadline(self.state) is not None:
            self._decide(None, timeout)
        else:
            # One who is awaited only because of these moves keeps his own time.
            for player in [each.id for each in self.meta.players if self._awaits(each)]:
                if self._awaits(self.meta.players[player]):
                    self._decide(player, timeout)
        self._settle()

    def command(
        self,
        player: int | None,
        command: Any,
        id: int | None = None,
        password_hash: str | None = None,
    ) -> None:
        """Do `command` once. `password_hash` goes with a new password."""
        self.commands += 1
        if player is not None:
            if self.meta.players.get(player) is None:
                raise Refusal("unknown_token", "You are no longer in this room.")
            if id is not None and self._is_resent(player, id, command):
                return
        if type(command) not in _ROOM_COMMANDS:
            self._play(player, command)
        elif player is None:
            raise Refusal("forbidden", "Only a player may do that.")
        else:
            self._manage(player, command, password_hash)
        self._settle()

    def _remove(self, left: room.PlayerLeft) -> None:
        was_in_match = self.meta.in_match(left.player)
        self._emit(left)
        players = self.meta.players
        if self.meta.host == left.player:
            heirs = (each.id for each in players if each.may_host and each.bot is None)
            self._emit(room.HostChanged(next(heirs, None)))
        if was_in_match and self._hears(contract.Left):
            self._decide(left.player, contract.Left())
        elif self.meta.status is PLAYING:
            self._emit(room.MatchEnded(players.seats(), forfeit=True))

    def _is_resent(self, player: int, id: int, command: Any) -> bool:
        digest = _digest(command)
        last = self.before.receipts.get(player)
        if last is None or id > last.id:
            self._receipt = Receipt(player, id, digest, self.before.seq + 1)
            return False
        if id == last.id and digest == last.digest:
            self._resent = last
            return True
        raise Refusal(
            "stale_id",
            f"Your last command had id {last.id}; a new one needs a higher id.",
            last_id=last.id,
        )

    def _play(self, player: int | None, command: Any) -> None:
        if self.meta.status is not PLAYING:
            if self.meta.status is Status.WAITING:
                raise Refusal("not_started", "The match has not begun yet.")
            if type(command) not in self.game.anytime or not (
                player is None or self.meta.in_match(player)
            ):
                raise Refusal("game_over", "The match is over.")
        self._decide(player, command)

    def _manage(self, player: int, command: Any, password_hash: str | None) -> None:
        meta = self.meta
        if isinstance(command, commands.Rename):
            self._emit(room.PlayerRenamed(player, command.name))
            return
        agrees = (
            isinstance(command, commands.Rematch)
            and self._setup().rematch is RematchPolicy.UNANIMOUS
        )
        if not agrees:
            self._require_host(player, "do that")
        if meta.status is PLAYING:
            raise Refusal("already_started", "A match is being played.")
        match command:
            case commands.Configure(options):
                self._configure(options, password_hash)
            case commands.Arrange(seats):
                if sorted(seats) != sorted(meta.players.seats()):
                    raise Refusal("bad_seats", "Name each player exactly once.")
                self._emit(room.Arranged(seats))
            case commands.Start() if meta.status is Status.OVER:
                raise Refusal("game_over", "The match is over; ask for a rematch.")
            case commands.Rematch() if meta.status is Status.WAITING:
                raise Refusal("not_started", "No match has been played yet.")
            case _ if len(meta.players) < (needed := self._setup().min_players):
                raise Refusal("too_few_players", f"This game needs {needed} players.")
            case _ if agrees:
                self._emit(room.RematchAgreed(player))
            case _:
                self._start()

    def _configure(self, changes: dict[str, Any], password_hash: str | None) -> None:
        options = self._rules.read_options(changes, over=self.meta.options)
        if password_hash is None:
            password_hash = self.meta.password_hash
        self._emit(room.Configured(options, password_hash))
        seated = len(self.meta.players)
        if seated > self._setup().players:
            raise Refusal("room_full", f"{seated} players are seated already.")

    def _settle(self) -> None:
        """End the match if it is decided, and begin one if nothing else is awaited."""
        self._end_if_decided()
        if self.meta.status is not PLAYING and _starts_itself(self.meta, self._setup()):
            self._start()
            self._end_if_decided()

    def _end_if_decided(self) -> None:
        if self.meta.status is PLAYING:
            winners = self.game.result(self.state)
            if winners is not None:
                self._emit(room.MatchEnded(tuple(winners)))

    def _start(self) -> None:
        meta, game = self.meta, self.game
        options = meta.options
        if game.prepare:
            if options not in self._supplies:
                raise Refusal(
                    "not_ready", "What the match needs is not at hand; try again."
                )
            options = self._supplies[options]
        state = game.start(options, meta.players.seats(), self._context.random)
        if meta.match:
            state = game.carry(self.state, state)
        self._emit(room.MatchStarted(state))
        if self._hears(contract.Began):
            self._decide(None, contract.Began())

    def _decide(self, player: int | None, command: Any) -> None:
        context, meta = self._context, self.meta
        if meta is not self.before.meta:
            context = evolve(context, host=meta.host, standing=meta.standing)
        for event in list(self.game.decide(self.state, player, command, context)):
            self._emit(event)

    def _emit(self, event: Any) -> None:
        self.apply(event)
        self._events.append(event)

    def _hears(self, news: type) -> bool:
        status = self.meta.status
        return news in self.game.hears and (
            status is PLAYING or (status is Status.OVER and news in self.game.anytime)
        )

    def _awaits(self, player: Player) -> bool:
        game = self.game
        return game.result(self.state) is None and any(
            True for _ in game.legal(self.state, player.id)
        )

    def _require_host(self, player: int | None, action: str) -> None:
        if player != self.meta.host:
            raise Refusal("not_host", f"Only the host may {action}.")

    def _require_seated(self, player: int) -> None:
        if player not in self.meta.players:
            raise Refusal("no_such_player", f"There is no player {player} here.")

    def _require_room_for_bot(self, by: int) -> None:
        self._require_host(by, "add a bot")
        if len(self.meta.players.bots) >= MOST_BOTS:
            raise Refusal("too_many_bots", f"A room takes {MOST_BOTS} bots at most.")

    def _setup(self) -> Setup:
        return self.meta.setup(self.game)


def _starts_itself(meta: RoomMeta, setup: Setup) -> bool:
    seated = len(meta.players)
    if meta.status is Status.WAITING:
        return setup.start is StartPolicy.AT_ONCE or (
            setup.start is StartPolicy.WHEN_FULL and seated == setup.players
        )
    if setup.rematch is RematchPolicy.AUTOMATIC:
        return setup.start is StartPolicy.AT_ONCE or seated >= setup.min_players
    return len(meta.agreed) == seated >= max(setup.min_players, 1)


def _digest(command: Any) -> str:
    if isinstance(command, commands.Configure):
        # A quick hash of a password would be a quick way to guess it.
        command = commands.Configure(
            dict(sorted(command.options.items())), command.password and "*"
        )
    return blake2b(codec.encode(codec.tagged(command)), digest_size=8).hexdigest()
