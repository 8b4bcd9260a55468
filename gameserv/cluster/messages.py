"""What nodes tell each other about a room.

On a link a message is a list: its name, the room's id, the number of the follower's
subscription, and then its fields in order. Names and field order are the protocol.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


TO_LEADER: dict[str, Any] = {
    "subscribe": Subscribe,
    "unsubscribe": Unsubscribe,
    "propose": Propose,
    "prepare": Prepare,
    "say": Say,
    "signal": SendSignal,
    "refresh": Refresh,
    "attach": Attach,
    "detach": Detach,
    "touch": Touch,
}
TO_FOLLOWER: dict[str, Any] = {
    "subscribed": Subscribed,
    "entry": Entry,
    "refused": Refused,
    "unchanged": Unchanged,
    "refreshed": Refreshed,
    "presence": PresenceChanged,
    "said": Said,
    "signalled": Signalled,
    "gone": Gone,
    "moved": Moved,
}
_KINDS = TO_LEADER | TO_FOLLOWER
_NAMES = {kind: name for name, kind in _KINDS.items()}

RoomMessage = tuple[Any, ...]


class Envelope(NamedTuple):
    peer: int
    room: str
    subscription: int
    message: RoomMessage
    for_leader: bool


def write(room: str, subscription: int, message: RoomMessage) -> list[Any]:
    return [_NAMES[type(message)], room, subscription, *message]


def read(peer: int, raw: Sequence[Any]) -> Envelope:
    name, room, subscription, *fields = raw
    return Envelope(peer, room, subscription, _KINDS[name](*fields), name in TO_LEADER)
