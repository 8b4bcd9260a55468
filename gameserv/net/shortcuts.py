"""All that leans on undocumented parts of Twisted or Autobahn.

Each shortcut is taken only where those parts are found, and else the stock way is.
"""

from contextlib import suppress
from typing import Any

from twisted.internet import tcp

_BUFFERS = ("dataBuffer", "_tempDataLen", "socket", "TLS", "disconnecting", "connected")
_PARSER = ("data", "current_frame", "inside_message")
_WHOLE_TEXT, _MASKED, _SMALL = 0x81, 0x80, 126


def can_write_directly(transport: Any) -> bool:
    """Whether this is plain TCP, in a Twisted that keeps its buffers where we look."""
    return type(transport) is tcp.Server and all(
        hasattr(transport, name) for name in _BUFFERS
    )


def write_directly(transport: Any, data: bytes) -> None:
    """`transport.write`, but without two epoll calls and a turn of the reactor.

    Only what the kernel will not take at once goes through Twisted's buffer.
    """
    queued = transport.dataBuffer or transport._tempDataLen
    if transport.connected and not (queued or transport.TLS or transport.disconnecting):
        with suppress(OSError):  # full or broken: Twisted finds out which
            data = data[transport.socket.send(data) :]
    if data:
        transport.write(data)


def can_read_directly(protocol: Any) -> bool:
    """Whether this open Autobahn protocol keeps its parser's state where we look."""
    return all(hasattr(protocol, name) for name in _PARSER) and not (
        0 < protocol.maxMessagePayloadSize < _SMALL
    )


def read_directly(protocol: Any, data: bytes) -> bytes:
    """Deliver the whole, small text frames that `data` begins with; return the rest.

    Anything else, and so every error, is left to Autobahn's own parser.
    """
    if protocol.data or protocol.current_frame or protocol.inside_message:
        return data
    at = 0
    while len(data) - at >= 6 and protocol.state == protocol.STATE_OPEN:
        size = data[at + 1] - _MASKED
        start, end = at + 6, at + 6 + size
        if data[at] != _WHOLE_TEXT or not 0 <= size < _SMALL or end > len(data):
            break
        mask = int.from_bytes((data[at + 2 : start] * 32)[:size])
        text = (int.from_bytes(data[start:end]) ^ mask).to_bytes(size)
        if not text.isascii():
            break
        protocol.onMessage(text, False)
        at = end
    return data[at:]
