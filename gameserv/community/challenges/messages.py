"""The shapes of challenges in the API."""

from typing import Annotated, Literal

from attrs import field, frozen

from gameserv.engine.contract.values import Length

Status = Literal["open", "accepted", "declined", "withdrawn", "expired"]


@frozen
class Named:
    id: str
    name: str
    bot: bool = field(converter=bool)


@frozen
class Received:
    by: Annotated[Named | None, "null if it was sent without a key"]
    rated: bool
    expires: Annotated[float | None, "In seconds since 1970; null for never"]


@frozen
class Sent:
    id: Annotated[str, "The room's"]
    game: str
    to: Named
    status: Status
    reason: Annotated[str | None, "Why it was declined, if they said"]


@frozen
class NewBlock:
    person: Annotated[str, Length(1, 64), "A person's id"]


@frozen
class Blocks:
    blocked: tuple[Named, ...]
