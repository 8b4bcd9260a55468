"""The shapes of the routes of people. Times are seconds since 1970."""

from typing import Annotated, Any

from attrs import field, frozen

from gameserv.community.people.tables.invitations import InvitingRoom
from gameserv.community.people.tables.seats import SeatedRoom
from gameserv.engine.contract.result import MatchResult
from gameserv.engine.contract.values import Length
from gameserv.engine.room.commands import Name
from gameserv.engine.room.names import clean_name

Label = Annotated[str, Length(0, 60), "What to call this device in your list"]


@frozen
class NewPerson:
    name: Name = field(converter=clean_name)
    bot: Annotated[bool, "Whether it is a program. This never changes"] = False
    device: Label = ""
    invitation: Annotated[str | None, "The code of a server for members"] = None


@frozen
class NewName:
    name: Name = field(converter=clean_name)


@frozen
class PersonKey:
    id: str
    key: Annotated[str, "Send it as `Person-Key`; it is shown only once"]


@frozen
class Me:
    id: str
    name: str
    bot: bool
    rooms: Annotated[tuple[SeatedRoom, ...], "Your turn first; 100 at most"]
    invitations: Annotated[tuple[InvitingRoom, ...], "Rooms that hold a seat for you"]


@frozen
class Match:
    number: Annotated[int, "Of all the matches on this server"]
    room: str
    game: str
    result: MatchResult
    player: Annotated[int, "Your number in it"]
    seq: Annotated[int, "At which it ended"]
    ended: float
    rated: bool
    replayable: Annotated[bool, "Whether the room still exists"]


@frozen
class Matches:
    matches: tuple[Match, ...]
    next: Annotated[str | None, "Pass it as `after` for more; null on the last page"]


@frozen
class LinkCode:
    code: Annotated[str, "Works once, within five minutes; the operator's, a day"]
    url: Annotated[str, "The page that takes the code"]
    qr: Annotated[tuple[str, ...], "The QR code of `url`, row by row; 1 is dark"]


@frozen
class Link:
    code: Annotated[str, Length(1, 40)]
    device: Label = ""


@frozen
class DeviceInfo:
    id: str
    label: str
    created: float
    seen: Annotated[float, "To within an hour"]
    current: bool


@frozen
class PasskeyInfo:
    id: str
    label: str
    created: float


@frozen
class Devices:
    devices: tuple[DeviceInfo, ...]
    passkeys: tuple[PasskeyInfo, ...]


@frozen
class Credential:
    credential: Annotated[dict[str, Any], "A `PublicKeyCredential` as JSON"]
    device: Label = ""


@frozen
class Profile:
    id: str
    name: str
    bot: Annotated[bool, "Whether it is a program"]


@frozen
class Opponent:
    id: str
    name: str
    bot: bool


@frozen
class Opponents:
    opponents: Annotated[tuple[Opponent, ...], "The latest first; 20 at most"]
