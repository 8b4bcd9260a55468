"""What happens to a room besides its game. These names and fields are stored."""

from typing import Any

from attrs import frozen

from gameserv.engine.contract.result import MatchResult, Reason, Standing
from gameserv.engine.room.roster import Leaver, Player
from gameserv.engine.room.terms import Terms


@frozen
class Opened:
    options: Any
    listed: bool = False
    password_hash: str = ""
    standing: bool = False
    terms: Terms = Terms()


@frozen
class Configured:
    options: Any
    password_hash: str


@frozen
class PlayerJoined:
    player: Player


@frozen
class PlayerLeft:
    player: int
    kicked: bool
    reason: str
    leaver: Leaver


@frozen
class PlayerRenamed:
    player: int
    name: str


@frozen
class StandInChanged:
    """A bot of this level takes a person's seat, or with None gives it back."""

    player: int
    bot: str | None


@frozen
class RandomMovesChanged:
    """The player's bot has failed and moves at random, or it works again."""

    player: int
    at_random: bool


@frozen
class HostChanged:
    host: int | None
    acting: bool = False
    """Whether it is only until the host who is away returns."""


@frozen
class Arranged:
    seats: tuple[int, ...]


@frozen
class MatchStarted:
    state: Any


@frozen
class MatchEnded:
    winners: tuple[int, ...]
    forfeit: bool
    reason: Reason
    standings: tuple[Standing, ...]
    rated: bool = False

    @property
    def result(self) -> MatchResult:
        return MatchResult(
            self.winners, self.forfeit, self.reason, self.standings, self.rated
        )


@frozen
class RematchAgreed:
    """The player agrees to the next match, which may be the first."""

    player: int


@frozen
class Stalled:
    """These players are away from `until` on, unless the game moves."""

    players: tuple[int, ...]
    until: float


@frozen
class AwayChanged:
    """The player has been absent for so long that the others may act, or is back."""

    player: int
    away: bool


@frozen
class JoinableChanged:
    joinable: bool


@frozen
class SeatPicked:
    player: int
    team: str | None
    role: str | None


@frozen
class UndoAsked:
    """The player asks to take back their last move, or agrees to that."""

    player: int


@frozen
class UndoDeclined:
    player: int


@frozen
class Undone:
    """The game goes back to `state`, from before the player's last move."""

    player: int
    state: Any


@frozen
class MuteChanged:
    player: int
    muted: bool


@frozen
class DeviceChanged:
    """A person's device gets a token for their seat, or with "" loses it."""

    player: int
    device: str
    token_hash: str


@frozen
class PersonHidden:
    """The person behind this player has given their profile another name."""

    player: int


@frozen
class Anonymised:
    """The person behind this player, who has left, is erased."""

    player: int


@frozen
class SeatGivenUp:
    """The reserved seat at this place is no longer held for anybody."""

    place: int


@frozen
class MovedOn:
    """The players go on at this page of the server, until another match begins here."""

    to: str


@frozen
class Closed:
    """The last event of a room, which is then deleted."""

    reason: str


ROSTER_EVENTS = (
    PlayerJoined,
    PlayerLeft,
    PlayerRenamed,
    StandInChanged,
    RandomMovesChanged,
    HostChanged,
    Arranged,
    SeatPicked,
    MuteChanged,
    PersonHidden,
)
STORED_NAMES: dict[type, str] = {
    Opened: "room.opened",
    Configured: "room.configured",
    PlayerJoined: "room.player_joined",
    PlayerLeft: "room.player_left",
    PlayerRenamed: "room.player_renamed",
    StandInChanged: "room.stand_in_changed",
    RandomMovesChanged: "room.random_moves_changed",
    HostChanged: "room.host_changed",
    Arranged: "room.arranged",
    MatchStarted: "room.match_started",
    MatchEnded: "room.match_ended",
    RematchAgreed: "room.rematch_agreed",
    Stalled: "room.stalled",
    AwayChanged: "room.away_changed",
    JoinableChanged: "room.joinable_changed",
    SeatPicked: "room.seat_picked",
    UndoAsked: "room.undo_asked",
    UndoDeclined: "room.undo_declined",
    Undone: "room.undone",
    MuteChanged: "room.mute_changed",
    DeviceChanged: "room.device_changed",
    PersonHidden: "room.person_hidden",
    Anonymised: "room.anonymised",
    SeatGivenUp: "room.seat_given_up",
    MovedOn: "room.moved_on",
    Closed: "room.closed",
}
"""Every event of a room, with its name in the journal. A name never changes."""
