"""The shapes of the routes of people. Times are seconds since 1970."""

from typing import Annotated, Any

from attrs import field, frozen

from gameserv.engine.contract.result import MatchResult
from gameserv.engine.contract.values import Length
from gameserv.engine.room.commands import Name
from gameserv.engine.room.names import clean_name
from gameserv.store.seats import SeatedRoom

Label = Annotated[str, Length(0, 60), "What to call this device in your list"]


@frozen
class NewPerson:
    name: Name = field(converter=clean_name)
    device: Label = ""


@frozen
class NewName:
    name: Name = field(converter=clean_name)


@frozen
class PersonKey:
    id: str
    key: Annotated[str, "Send it as `Person-Key`; it is shown only once"]


@frozen
class Rating:
    game: str
    rating: int
    games: int
    provisional: bool


@frozen
class Me:
    id: str
    name: str
    rooms: Annotated[tuple[SeatedRoom, ...], "Your turn first; 100 at most"]
    ratings: tuple[Rating, ...]


@frozen
class RatingChange:
    player: int
    rating: Annotated[int, "After the match"]
    change: int
    provisional: bool


@frozen
class Match:
    room: str
    game: str
    result: MatchResult
    player: Annotated[int, "Your number in it"]
    seq: Annotated[int, "At which it ended"]
    ended: float
    rated: bool
    replayable: Annotated[bool, "Whether the room still exists"]
    ratings: tuple[RatingChange, ...]


@frozen
class Matches:
    matches: tuple[Match, ...]
    next: Annotated[str | None, "Pass it as `after` for more; null on the last page"]


@frozen
class LinkCode:
    code: Annotated[str, "Works once, within five minutes"]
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
    push: Annotated[bool, "Whether it gets turn alerts"]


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
class PushKey:
    public_key: Annotated[str, "The `applicationServerKey`, in base64url"]


@frozen
class PushKeys:
    p256dh: Annotated[str, Length(1, 200)]
    auth: Annotated[str, Length(1, 100)]


@frozen
class PushSubscription:
    """As a browser's `toJSON` gives it."""

    endpoint: Annotated[str, Length(1, 2000)]
    keys: PushKeys
    expirationTime: float | None = None


@frozen
class Ranked:
    id: str
    name: str
    rating: int
    games: int
    provisional: bool


@frozen
class Leaderboard:
    people: Annotated[tuple[Ranked, ...], "The best 100, best first"]


@frozen
class PastRating:
    at: float
    rating: int


@frozen
class RatingHistory(Rating):
    history: Annotated[tuple[PastRating, ...], "After each of the last 200 matches"]


@frozen
class Profile:
    id: str
    name: str
    ratings: tuple[RatingHistory, ...]


@frozen
class Done:
    pass
