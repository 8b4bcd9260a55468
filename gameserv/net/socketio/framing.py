"""Engine.IO and Socket.IO packets as text. No I/O, no clock and no state."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from gameserv.engine.encoding import codec

OPEN, CLOSE, PING, PONG, MESSAGE, UPGRADE, NOOP = "0123456"
CONNECT, DISCONNECT, EVENT, ACK, ERROR = "01234"

_SEPARATOR = "\x1e"
_UTF16 = "utf-16-le"
_LENGTH = re.compile(rb"((?:[0-9]\0){1,10}):\0")
_MESSAGE = re.compile(r"([0-4])(?:(/[^,?]*)[^,]*,?)?([0-9]{0,20})(.*)", re.DOTALL)


class Unreadable(Exception):
    """The client sent something that is not a text packet."""


@frozen
class Message:
    """A Socket.IO packet: what an Engine.IO `MESSAGE` carries."""

    kind: str
    data: Any = None
    namespace: str = "/"
    ack: str = ""


def write_body(version: int, packets: Sequence[str]) -> bytes:
    if version == 4:
        return _SEPARATOR.join(packets).encode()
    return "".join(f"{len(p.encode(_UTF16)) // 2}:{p}" for p in packets).encode()


def read_body(version: int, body: bytes) -> list[str]:
    """The packets of a polling request."""
    text = _decoded(body, "utf-8")
    packets = text.split(_SEPARATOR) if version == 4 else _counted(text)
    return [_checked(packet) for packet in packets]


def read_frame(frame: bytes) -> str:
    """The packet of a WebSocket frame."""
    return _checked(_decoded(frame, "utf-8"))


def write_message(message: Message) -> str:
    namespace = "" if message.namespace == "/" else f"{message.namespace},"
    data = "" if message.data is None else codec.encode(message.data).decode()
    return f"{MESSAGE}{message.kind}{namespace}{message.ack}{data}"


def write_event(name: str, argument: object) -> bytes:
    return f"{MESSAGE}{EVENT}".encode() + codec.encode((name, argument))


def read_message(packet: str) -> Message:
    parts = _MESSAGE.fullmatch(packet, 1)
    if parts is None:
        raise Unreadable
    kind, namespace, ack, text = parts.groups()
    try:
        # Not orjson: a browser can send half a surrogate pair. That is a bad
        # argument, and should not end the session.
        data = json.loads(text) if text else None
    except (ValueError, RecursionError):
        raise Unreadable from None
    if kind == EVENT and not (isinstance(data, list) and data):
        raise Unreadable
    return Message(kind, data, namespace or "/", ack)


def _counted(text: str) -> Iterator[str]:
    """Engine.IO 3 puts a length before each packet, as JavaScript counts it."""
    units, at = text.encode(_UTF16), 0
    while length := _LENGTH.match(units, at):
        at = length.end() + 2 * int(length[1].decode(_UTF16))
        yield _decoded(units[length.end() : at], _UTF16)
    if at != len(units) or not units:
        raise Unreadable


def _checked(packet: str) -> str:
    if not OPEN <= packet[:1] <= NOOP:
        raise Unreadable
    return packet


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise Unreadable from None
