"""The shapes of moderation in the API. The `gameserv` command reads some too."""

from typing import Annotated

from attrs import frozen

from gameserv.community.moderation.tables import Action, Ban, Report
from gameserv.engine.contract.values import Between, Length
from gameserv.rooms.stored.summaries import Summary


@frozen
class NewBan:
    target: Annotated[str, Length(1, 64)]
    hours: Annotated[float | None, Between(0.001, 10**6)] = None
    reason: Annotated[str, Length(0, 500)] = ""


@frozen
class NewAnnouncement:
    text: Annotated[str, Length(0, 500)]
    minutes: Annotated[float, Between(0.01, 7 * 24 * 60)] = 10


@frozen
class Announcement:
    text: Annotated[str, "From the server's operator; empty if there is none"]
    seconds_left: float


@frozen
class NewReport:
    player: int
    reason: Annotated[str, Length(0, 500)] = ""


@frozen
class Reported:
    reported: int


@frozen
class Lists:
    reports: list[Report]
    bans: list[Ban]
    log: list[Action]


@frozen
class Summaries:
    rooms: list[Summary]
    next: Annotated[str | None, "Pass it as `after` for more"] = None
