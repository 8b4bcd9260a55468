"""The code that uses undocumented parts of Twisted or Autobahn.

An optimisation is skipped if its parts are missing. `check_libraries` stops the start
if a part is missing that the server cannot work without.
"""

import time
from functools import cached_property
from typing import Any

from autobahn.twisted.websocket import WebSocketServerProtocol
from autobahn.websocket.protocol import TrafficStats, WebSocketProtocol
from autobahn.websocket.utf8validator import Utf8Validator
from twisted.internet import tcp
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.web.http import HTTPChannel, Request

from gameserv.engine.errors import CannotStart

_BUFFERS = ("dataBuffer", "_tempDataLen", "socket", "TLS", "disconnecting", "connected")
_PARSER = ("data", "current_frame", "inside_message")
_POLLING = ("_poller", "_selectables", "_doReadOrWrite")
_WHOLE_TEXT, _MASKED, _SMALL = 0x81, 0x80, 126
_OPEN = WebSocketProtocol.STATE_OPEN
_EVENTS_PER_TURN = 64
_EMPTY_PONG = b"\x8a\x80"

# Methods that we override. If one were renamed, a limit would silently stop working.
_HOOKS = {
    HTTPChannel: ("headerReceived", "requestDone", "writeHeaders", "writeSequence"),
    Request: ("gotLength", "handleContentChunk", "process"),
    WebSocketServerProtocol: ("dropConnection", "sendCloseFrame"),
}

# What only the handshake needed, and what `_Defaults` replaces.
_SPARE = frozenset(
    {
        "_results",
        "_valid_events",
        "is_closed",
        "peer",
        "trafficStats",
        "utf8validator",
        "_transport_details",
        "_wskey",
        "http_headers",
        "http_request_data",
        "http_request_host",
        "http_request_params",
        "http_request_path",
        "http_request_uri",
        "http_response_data",
        "http_status_line",
        "is_open",
        "send_queue",
        "websocket_extensions",
        "websocket_extensions_in_use",
        "websocket_origin",
        "websocket_protocol_in_use",
        "websocket_protocols",
    }
)

_number = int.from_bytes
_log = Logger()


def check_libraries() -> None:
    for kind, names in _HOOKS.items():
        if missing := [name for name in names if not hasattr(kind, name)]:
            raise CannotStart(
                f"{kind.__module__}.{kind.__name__} has no {missing[0]}; install the "
                "versions of Twisted and Autobahn that gameserv asks for"
            )


def use_monotonic_time(reactor: Any) -> None:
    """Twisted's timers would follow changes to the system clock."""
    offset = reactor.seconds() - time.monotonic()
    reactor.seconds = lambda: time.monotonic() + offset


def was_upgraded(channel: Any) -> bool:
    """Autobahn takes the transport away from an HTTP channel that it upgrades."""
    return channel is not None and channel.transport is None


def dispatch_directly(reactor: Any) -> bool:
    """Have an epoll reactor hand on each event without first making a log context.

    It also limits the events per turn, so that timers and commits still run when
    many clients send at once. The kernel keeps the rest for the next turn.
    """
    if type(reactor).__name__ != "EPollReactor" or not all(
        hasattr(reactor, name) for name in _POLLING
    ):
        return False
    poll, selectables = reactor._poller.poll, reactor._selectables
    read_or_write = reactor._doReadOrWrite

    def turn(timeout: float | None) -> None:
        for fd, event in poll(timeout, _EVENTS_PER_TURN):
            if fd in selectables:
                try:
                    read_or_write(selectables[fd], fd, event)
                except Exception:
                    _log.failure("A connection failed as it closed")

    reactor.doIteration = turn
    return True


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
        try:
            sent = transport.socket.send(data)
        except OSError:  # full or broken: Twisted finds out which
            sent = 0
        if sent == len(data):
            return
        data = data[sent:]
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
    at, length = 0, len(data)
    if length == 6 and data.startswith(_EMPTY_PONG):
        return b""  # the answer to our heartbeat, which only has to arrive
    while at + 6 <= length and data[at] == _WHOLE_TEXT and protocol.state == _OPEN:
        size, start = data[at + 1] - _MASKED, at + 6
        end = start + size
        if size < 0 or size >= _SMALL or end > length:
            break
        mask = _number((data[at + 2 : start] * 32)[:size])
        text = (_number(data[start:end]) ^ mask).to_bytes(size)
        if not text.isascii():
            break
        protocol.onMessage(text, False)
        at = end
    return data[at:]


def share_options(kind: type, factory: Any) -> None:
    """Autobahn copies to each connection the options that its class does not have."""
    for name in getattr(kind, "CONFIG_ATTRS", ()):
        if not hasattr(kind, name):
            value = getattr(factory, name)
            setattr(kind, name, staticmethod(value) if callable(value) else value)
    # It also pretty-prints these for every connection, which is half of a handshake.
    kind.CONFIG_ATTRS = ("maxMessagePayloadSize",)  # type: ignore[attr-defined]


class _Defaults:
    """What Autobahn sets on every connection, and few connections change or use."""

    send_queue: Any = ()  # only for chopped writes, which we never ask for
    triggered = closedByMe = failedByMe = droppedByMe = wasClean = False
    wasMaxFramePayloadSizeExceeded = wasMaxMessagePayloadSizeExceeded = False
    wasServerConnectionDropTimeout = wasServingFlashSocketPolicyFile = False
    wasOpenHandshakeTimeout = wasCloseHandshakeTimeout = False
    wasNotCleanReason: Any = None
    localCloseCode: Any = None
    localCloseReason: Any = None
    remoteCloseCode: Any = None
    remoteCloseReason: Any = None
    trackedTimings: Any = None
    openHandshakeTimeoutCall: Any = None
    closeHandshakeTimeoutCall: Any = None
    autoPingTimeoutCall: Any = None
    autoPingPending: Any = None
    autoPingPendingCall: Any = None
    autoPingPendingSent: Any = None
    autoPingPendingSeq = send_state = 0
    websocket_version = 13
    _perMessageCompress: Any = None
    _valid_events: Any = None
    _results: Any = None
    peer: Any = ""
    trafficStats = TrafficStats()  # nobody reads them, so all share one

    @cached_property
    def utf8validator(self) -> Any:
        return Utf8Validator()

    @cached_property
    def is_closed(self) -> Any:
        return Deferred()


class _Quiet:
    """Drops Autobahn's warnings about misbehaving clients."""

    def debug(self, *arguments: object, **fields: object) -> None:
        pass

    info = warn = debug
    error = staticmethod(_log.error)
    failure = staticmethod(_log.failure)


class LeanProtocol(WebSocketServerProtocol, _Defaults):  # type: ignore[misc]
    """Autobahn's protocol with less memory per connection, and hooks for closing."""

    __slots__ = (
        "connected",
        "current_frame",
        "data",
        "factory",
        "inside_message",
        "maxMessagePayloadSize",
        "state",
        "transport",
    )

    log: Any = _Quiet()
    transport: Any

    def closing(self) -> None:
        """Called before any close frame is sent, ours or Autobahn's."""

    def send_close(self, code: int, reason: str) -> None:
        # `sendClose` refuses the codes that only a server may send.
        self.sendCloseFrame(code, reason.encode("ascii", "replace")[:123])

    def abort(self) -> None:
        self.dropConnection(abort=True)

    def sendCloseFrame(self, *arguments: Any, **named: Any) -> None:
        self.closing()
        super().sendCloseFrame(*arguments, **named)

    def dropConnection(self, abort: bool = False) -> None:
        # After a malformed close frame Autobahn queues its 1002 and then resets the
        # connection, which would discard that answer.
        super().dropConnection(abort and not self.wasClean)

    def connectionLost(self, reason: Any = None) -> None:
        super().connectionLost(reason)
        self.is_closed = None  # a reference cycle, which only the collector could free


def slim(protocol: Any) -> None:
    """Free an open protocol's handshake data, and values that its class also has."""
    kind, own, transport = type(protocol), vars(protocol), protocol.transport
    if type(transport) is tcp.Server:  # its names are those of the HTTP channel
        transport.logstr = transport.repstr = "WebSocket"
    if own.keys() >= _SPARE and not (protocol.send_queue or protocol.inside_message):
        # A new dictionary, since one never shrinks.
        protocol.__dict__ = {
            name: value
            for name, value in own.items()
            if name not in _SPARE and getattr(kind, name, own) is not value
        }
