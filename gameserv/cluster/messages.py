"""What nodes tell each other.

A message is a JSON object with its class's name as `type`. A reader ignores fields that
it does not know, so a new field needs only a default. Any other change raises
`MESSAGE_FORMAT` in `store/postgres/schema.py`, which keeps such nodes apart.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gameserv.engine.encoding.codec import tag_of
from gameserv.rooms.live.presence import Who


class Subscribe(NamedTuple):
    room_number: int | None
    connections: list[tuple[Who, int]]


class Unsubscribe(NamedTuple):
    pass


class Propose(NamedTuple):
    request: int
    operation: Any


class Prepare(NamedTuple):
    options: Any


class Say(NamedTuple):
    player: int
    text: str
    audience: Sequence[int] | None
    channel: str | None


class SendSignal(NamedTuple):
    signal: Any


class Refresh(NamedTuple):
    request: int


class Attach(NamedTuple):
    player: Who


class Detach(NamedTuple):
    player: Who


class Touch(NamedTuple):
    player: int


class Subscribed(NamedTuple):
    """The journal up to `seq` holds all that the follower asked before."""

    seq: int
    now: float
    present: list[Who]
    absences: list[tuple[int, float]]


class Entry(NamedTuple):
    seq: int
    body: Any
    request: int | None
    arrived: list[int]


class Refused(NamedTuple):
    request: int
    code: str
    message: str
    details: dict[str, Any]


class Unchanged(NamedTuple):
    request: int
    seq: int


class Refreshed(NamedTuple):
    request: int


class PresenceChanged(NamedTuple):
    player: Who
    absent_seconds: float | None


class Said(NamedTuple):
    message: Any


class Signalled(NamedTuple):
    signal: Any


class Gone(NamedTuple):
    pass


class Moved(NamedTuple):
    """The store names another leader now."""


TO_LEADER = (
    *(Subscribe, Unsubscribe, Propose, Prepare, Say),
    *(SendSignal, Refresh, Attach, Detach, Touch),
)
_TO_FOLLOWER = (
    *(Subscribed, Entry, Refused, Unchanged, Refreshed),
    *(PresenceChanged, Said, Signalled, Gone, Moved),
)


class RollCall(NamedTuple):
    number: int


class Here(NamedTuple):
    number: int


class Bye(NamedTuple):
    pass


class Adopt(NamedTuple):
    number: int
    present: dict[str, list[Who]]


class Adopted(NamedTuple):
    number: int


_TO_NODE = RollCall, Here, Bye, Adopt, Adopted
_KINDS: dict[str, Any] = {
    tag_of(kind): kind for kind in (*TO_LEADER, *_TO_FOLLOWER, *_TO_NODE)
}
_NAMES = {kind: name for name, kind in _KINDS.items()}

Message = tuple[Any, ...]


class Envelope(NamedTuple):
    peer: int
    room: str
    subscription: int
    """The follower's. A message to the node itself has neither this nor a room."""
    message: Message


def write(message: Any, room: str = "", subscription: int = 0) -> dict[str, Any]:
    to = {"room": room, "subscription": subscription}
    return {"type": _NAMES[type(message)], **to, **message._asdict()}


def read(peer: int, raw: dict[str, Any]) -> Envelope:
    kind = _KINDS[raw["type"]]
    message = kind(**{name: raw[name] for name in kind._fields if name in raw})
    return Envelope(peer, raw["room"], raw["subscription"], message)
