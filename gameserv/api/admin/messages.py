"""What the operator sends, by a route or a command."""

from typing import Annotated

from attrs import frozen

from gameserv.engine.contract.values import Between, Length


@frozen
class NewBan:
    target: Annotated[str, Length(1, 64)]
    hours: Annotated[float | None, Between(0.001, 10**6)] = None
    reason: Annotated[str, Length(0, 500)] = ""


@frozen
class Announcement:
    text: Annotated[str, Length(0, 500)]
    minutes: Annotated[float, Between(0.01, 7 * 24 * 60)] = 10
