"""All that leans on Twisted's undocumented parts, with a stock way to fall back on."""

from contextlib import suppress
from typing import Any

from twisted.internet import tcp

_BUFFERS = ("dataBuffer", "_tempDataLen", "socket", "TLS", "disconnecting", "connected")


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
