"""The commands that every room understands, whatever its game."""

import unicodedata
from typing import Annotated, Any

from attrs import field, frozen

from gameserv.engine.codec import ValidationError
from gameserv.engine.values import Length

Name = Annotated[str, Length(1, 40)]
Password = Annotated[str | None, Length(0, 128)]


def clean_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise ValidationError("name", "must not be blank")
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name):
        raise ValidationError("name", "must be one line without control characters")
    return name


@frozen
class Start:
    """The host begins the first match."""


@frozen
class Rematch:
    """Begin, or agree to, another match in this room."""


@frozen
class Configure:
    """Between matches, the host changes the options named; the others stay."""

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


ROOM_COMMANDS = (Start, Rematch, Configure, Arrange, Rename)
