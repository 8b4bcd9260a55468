"""The shapes of moderation in the API. The `gameserv` command reads some too."""

from typing import Annotated

from attrs import frozen

from gameserv.community.moderation.tables.actions import Action
from gameserv.community.moderation.tables.bans import Ban
from gameserv.community.moderation.tables.reports import Report
from gameserv.engine.contract.values import Between, Length
from gameserv.rooms.stored.summaries import Summary


@frozen
class NewBan:
    target: Annotated[str, Length(1, 64)]
    hours: Annotated[float | None, Between(0.001, 10**6)] = None
    reason: Annotated[str, Length(0, 500)] = ""
    stop_newcomers: Annotated[
        bool, "For a person: admit nobody new from their last address for a day"
    ] = True


@frozen
class Banned:
    banned: str
    kind: str
    newcomers_from: Annotated[str | None, "The address that admits no newcomers"]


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
    report_count: int
    next: Annotated[str | None, "Pass it as `after` for older reports"]
    names: Annotated[dict[str, str], "Of the people in `bans` and `log`, by id"]
    proxies: Annotated[list[str], "Addresses that stand for many clients"]


@frozen
class Summaries:
    rooms: list[Summary]
    next: Annotated[str | None, "Pass it as `after` for more"] = None


@frozen
class FoundRoom(Summary):
    people: Annotated[list[str], "The first few names, without guests and bots"]


@frozen
class FoundRooms:
    rooms: list[FoundRoom]


@frozen
class Closure:
    closed: bool


@frozen
class ListedPerson:
    id: str
    name: str
    created: float
    seen: Annotated[float | None, "To within an hour; null if they have no device"]
    devices: int


@frozen
class ListedPeople:
    people: list[ListedPerson]
    next: Annotated[str | None, "Pass it as `after` for more"]
