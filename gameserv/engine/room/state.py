"""A room as one immutable value."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

from attrs import field, frozen

from gameserv.engine.contract.game import Game, Streamed
from gameserv.engine.contract.result import Reason, Standing
from gameserv.engine.contract.room_setup import Setup
from gameserv.engine.contract.values import Map
from gameserv.engine.quick import quick_frozen
from gameserv.engine.room.roster import Leaver, Roster
from gameserv.engine.room.terms import Terms, by_consent


class Status(Enum):
    WAITING = "waiting"
    PLAYING = "playing"
    OVER = "over"


# An enum's member is slow to look up, and every move asks for this one.
PLAYING = Status.PLAYING


@quick_frozen
class RoomMeta:
    """The parts of a room that a move does not change."""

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
    """Who has agreed to the next match."""
    closed: str = ""
    """Why the room was closed."""
    reason: Reason = Reason.PLAYED
    standings: tuple[Standing, ...] = ()
    joinable: bool = True
    away: frozenset[int] = frozenset()
    left: tuple[Leaver, ...] = ()
    """The latest leavers since the match began, oldest first."""
    terms: Terms = Terms()
    rated_result: bool = False
    """Whether the match that has ended changes ratings."""
    changed_options: frozenset[str] = frozenset()
    """The options that the host has changed since the opening, or the last start."""
    absent_host: int | None = None
    """Whose place `host` holds for now."""
    personal: bool = False
    """Whether a person has ever joined, or had a seat reserved."""
    barred: Map[int, str] = Map()
    """The `key_hash` of each player who was removed."""
    muted: Map[int, str] = Map()
    """Likewise of each who left while muted."""
    wins: Map[int, int] = Map()
    """How many matches each seated player has won here. A crowd's are not counted."""
    # A cache. `cached_property` would make every other field slower to read.
    _setups: dict[type, Setup] = field(factory=dict, init=False, eq=False, repr=False)
    moved_to: str = ""
    stalling: Map[int, float] = Map()
    """Who has been warned to move, and the room time at which they are away."""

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

    def leaver(self, player: int | None) -> Leaver | None:
        return next((each for each in self.left if each.player == player), None)

    def setup(self, game: Game[Any]) -> Setup:
        if self.standing and game.standing is not None:
            return game.standing
        if (kind := type(game)) not in self._setups:
            setup, terms = game.setup_for(self.options), self.terms
            agreed = terms.rated or terms.seats
            self._setups[kind] = by_consent(setup) if agreed else setup
        return self._setups[kind]


@quick_frozen
class Receipt:
    """A player's last accepted command, kept so that a resend is not done again."""

    player: int
    id: int
    digest: str
    seq: int


@frozen
class UndoState:
    """What can be taken back, and who has asked for it."""

    checkpoints: Map[int, Any] = Map()
    """The game's state before each player's last move."""
    asker: int | None = None
    agreed: frozenset[int] = frozenset()


@quick_frozen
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
    turn: int = 0
    """The `seq` at which this turn began."""
    undo: UndoState | None = None
    movers: frozenset[int] = frozenset()
    """Who has made a move in this match. A crowd's are not counted."""
    awaited: frozenset[int] | None = field(default=None, init=False, eq=False)
    """A cache, which `turns.awaited` fills."""


@quick_frozen
class Change:
    """One entry of the journal, with the room's state before and after it."""

    before: RoomState
    events: Sequence[Any]
    after: RoomState
    seq: int
    receipt: Receipt | None = None
    undoable_by: int | None = None
    """The player whose move this is, if it can be taken back."""

    @property
    def streamed(self) -> bool:
        """Whether it has events, and all of them `Streamed`."""
        for event in self.events:
            if not isinstance(event, Streamed):
                return False
        return bool(self.events)
