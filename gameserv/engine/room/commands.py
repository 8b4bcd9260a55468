"""The commands that every room understands, whatever its game."""

from typing import Annotated, Any

from attrs import field, frozen

from gameserv.engine.contract.values import Length
from gameserv.engine.room.names import clean_name

Name = Annotated[str, Length(1, 40)]
Password = Annotated[str | None, Length(0, 128)]


@frozen
class Start:
    """The host begins the first match."""


@frozen
class Rematch:
    """Begin, or agree to, another match in this room."""


@frozen
class Configure:
    """The host changes the password or, between matches, the options named."""

    options: dict[str, Any] = field(factory=dict)
    password: Annotated[Password, 'A new password; "" removes it'] = None


@frozen
class Arrange:
    """Between matches, the host puts all the players in a new seat order."""

    seats: tuple[int, ...]


@frozen
class Rename:
    """Change your own name."""

    name: Name = field(converter=clean_name)


@frozen
class Resign:
    """Give up the match for your side, and keep your seat."""


@frozen
class Claim:
    """End the match as abandoned, because this awaited player is away."""

    player: int


@frozen
class StandIn:
    """Have a bot play for this player, who is away, until they return."""

    player: int


@frozen
class SetJoinable:
    """The host allows or stops new joins."""

    joinable: bool


@frozen
class PickSeat:
    """Between matches, pick your team and role. Null leaves the choice to the room."""

    team: str | None = None
    role: str | None = None


@frozen
class Mute:
    """The host stops a player's chat, or allows it again."""

    player: int
    muted: bool = True


@frozen
class Undo:
    """Ask to take back your last move, or agree to another player's request."""


@frozen
class DeclineUndo:
    """Decline a request to undo, or withdraw your own."""


RESERVED_COMMANDS = (Start, Rematch, Configure, Arrange, Rename)
REPLACEABLE_COMMANDS = (
    Resign,
    Claim,
    StandIn,
    SetJoinable,
    PickSeat,
    Mute,
    Undo,
    DeclineUndo,
)
"""A game's own command of the same name takes the place of one of these."""
ROOM_COMMANDS = RESERVED_COMMANDS + REPLACEABLE_COMMANDS
