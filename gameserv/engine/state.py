"""A room as one immutable value, and how events carry it forward."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import Any

from attrs import frozen

from gameserv.engine import events as room
from gameserv.engine.game import Game, Setup, Streamed
from gameserv.engine.roster import Roster
from gameserv.engine.values import Map, evolve

_ROOM_EVENTS = frozenset(room.STORED_NAMES)


class Status(Enum):
    WAITING = "waiting"
    PLAYING = "playing"
    OVER = "over"


# An enum's member is slow to look up, and every move asks for this one.
PLAYING = Status.PLAYING


@frozen
class RoomMeta:
    """All that a move leaves alone."""

    options: Any = None
    listed: bool = False
    password_hash: str = ""
    standing: bool = False
    players: Roster = Roster()
    next_player: int = 0
    host: int | None = None
    status: Status = Status.WAITING
    match: int = 0
    """How many matches have begun."""
    winners: tuple[int, ...] = ()
    forfeit: bool = False
    agreed: frozenset[int] = frozenset()
    """Who wants a rematch."""
    closed: str = ""
    """Why the room is no more."""

    @property
    def in_list(self) -> bool:
        """A listed room leaves the list with its last player."""
        return (
            self.listed
            and not self.closed
            and bool(self.players or not self.next_player)
        )

    def in_match(self, player: int | None) -> bool:
        """Whether the game's state knows this player."""
        seated = self.players.get(player)
        return seated is not None and seated.first_match <= self.match

    def setup(self, game: Game[Any]) -> Setup:
        if self.standing and game.standing is not None:
            return game.standing
        return game.setup_for(self.options)


@frozen
class Receipt:
    """A player's last accepted command, kept so that a resend is not done again."""

    player: int
    id: int
    digest: str
    seq: int


@frozen
class RoomState:
    seq: int = -1
    at: float = 0
    """The room time of the last entry."""
    meta: RoomMeta = RoomMeta()
    state: Any = None
    """The game's state; None before the first match."""
    moved_at: float = 0
    receipts: Map[int, Receipt] = Map()
    due: float | None = None

    @property
    def lobby(self) -> RoomMeta:
        """The released name of `meta`, which tests reach through `Sandbox.table`."""
        return self.meta


@frozen
class Change:
    """One entry of the journal, with the tables on both sides of it."""

    before: RoomState
    events: Sequence[Any]
    after: RoomState
    seq: int
    receipt: Receipt | None = None

    @property
    def streamed(self) -> bool:
        """Whether it has events, and all of them `Streamed`."""
        for event in self.events:
            if not isinstance(event, Streamed):
                return False
        return bool(self.events)


class Fold:
    """Applies the events of one entry, making no table until they are all in."""

    def __init__(self, game: Game[Any], room_state: RoomState, at: float) -> None:
        self.game = game
        self.before = room_state
        self.at = at
        self.meta = room_state.meta
        self.state = room_state.state
        self._moved_at = room_state.moved_at
        self._receipts = room_state.receipts

    def apply(self, event: Any) -> None:
        if type(event) not in _ROOM_EVENTS:
            self.state = self.game.evolve(self.state, event)
            if not isinstance(event, Streamed):
                self._moved_at = self.at
            return
        self.meta = _evolve_meta(self.meta, event)
        if isinstance(event, room.MatchStarted):
            self.state, self._moved_at = event.state, self.at
        elif isinstance(event, room.PlayerLeft):
            self._receipts = self._receipts.without(event.player)

    def room_state(self, receipt: Receipt | None) -> RoomState:
        receipts = self._receipts
        if receipt is not None:
            receipts = receipts.set(receipt.player, receipt)
        return RoomState(
            self.before.seq + 1,
            self.at,
            self.meta,
            self.state,
            self._moved_at,
            receipts,
            self._due(),
        )

    def _due(self) -> float | None:
        if self.meta.status is not PLAYING or self.meta.closed:
            return None
        deadline = self.game.deadline(self.state)
        if deadline is not None:
            if not math.isfinite(deadline):
                raise ValueError("a deadline must be a finite number, or None")
            return deadline
        turn_seconds = self.meta.setup(self.game).turn_seconds
        return self._moved_at + turn_seconds if turn_seconds else None


def _evolve_meta(meta: RoomMeta, event: Any) -> RoomMeta:
    players = meta.players
    match event:
        case room.Opened(options, listed, password_hash, standing):
            return RoomMeta(options, listed, password_hash, standing)
        case room.Configured(options, password_hash):
            # Those who agreed to a rematch agreed to other options.
            return evolve(
                meta, options=options, password_hash=password_hash, agreed=frozenset()
            )
        case room.PlayerJoined(player):
            return evolve(meta, players=players.add(player), next_player=player.id + 1)
        case room.PlayerLeft(player):
            agreed = meta.agreed - {player}
            return evolve(meta, players=players.remove(player), agreed=agreed)
        case room.PlayerRenamed(player, name):
            renamed = evolve(players[player], name=name)
            return evolve(meta, players=players.replace(renamed))
        case room.StandInChanged(player, bot):
            seat = evolve(players[player], bot=bot)
            return evolve(meta, players=players.replace(seat))
        case room.HostChanged(host):
            return evolve(meta, host=host)
        case room.Arranged(seats):
            return evolve(meta, players=Roster.of(players[seat] for seat in seats))
        case room.MatchStarted():
            return evolve(
                meta,
                status=Status.PLAYING,
                match=meta.match + 1,
                winners=(),
                forfeit=False,
                agreed=frozenset(),
            )
        case room.MatchEnded(winners, forfeit):
            return evolve(meta, status=Status.OVER, winners=winners, forfeit=forfeit)
        case room.RematchAgreed(player):
            return evolve(meta, agreed=meta.agreed | {player})
        case room.Closed(reason):
            return evolve(meta, closed=reason)
    raise TypeError(f"{event!r} is not a room's event")
