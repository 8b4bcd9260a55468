"""What happens to a room besides its game. These names and fields are stored."""

from typing import Any

from attrs import frozen

from gameserv.engine.roster import Player


@frozen
class Opened:
    options: Any
    listed: bool = False
    password_hash: str = ""
    standing: bool = False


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
    kicked: bool = False
    reason: str = ""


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
class HostChanged:
    host: int | None


@frozen
class Arranged:
    seats: tuple[int, ...]


@frozen
class MatchStarted:
    state: Any


@frozen
class MatchEnded:
    winners: tuple[int, ...]
    forfeit: bool = False


@frozen
class RematchAgreed:
    player: int


@frozen
class Closed:
    """The last event of a room, which is then deleted."""

    reason: str


ROSTER_EVENTS = (
    PlayerJoined,
    PlayerLeft,
    PlayerRenamed,
    StandInChanged,
    HostChanged,
    Arranged,
)
STORED_NAMES: dict[type, str] = {
    Opened: "room.opened",
    Configured: "room.configured",
    PlayerJoined: "room.player_joined",
    PlayerLeft: "room.player_left",
    PlayerRenamed: "room.player_renamed",
    StandInChanged: "room.stand_in_changed",
    HostChanged: "room.host_changed",
    Arranged: "room.arranged",
    MatchStarted: "room.match_started",
    MatchEnded: "room.match_ended",
    RematchAgreed: "room.rematch_agreed",
    Closed: "room.closed",
}
"""Every event of a room, with its name in the journal. A name never changes."""
