"""Autobahn's WebSocket with the limits, the heartbeat and slow readers handled."""

import struct
from collections.abc import Coroutine
from typing import Any

from autobahn.twisted.resource import WebSocketResource
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web.resource import IResource

from gameserv.engine.errors import Refusal
from gameserv.net import shortcuts
from gameserv.net.depth import too_deep
from gameserv.net.http import wants_socket
from gameserv.net.http.request import Request
from gameserv.net.limits import Occupancy, RateLimiter, too_fast
from gameserv.net.websocket.fanout import Fanout
from gameserv.net.websocket.intake import SLICE_BYTES, Intake
from gameserv.ops.metrics import Timings
from gameserv.ops.settings import Limits
from gameserv.ops.shares import Share

NORMAL, NOT_JSON, POLICY, FAULT, RESTART = 1000, 1007, 1008, 1011, 1012

_BEAT_SECONDS = 1
_BEATS_PER_SWEEP = 13
"""A silent link is pinged at its second sweep and dropped at its third: by 39 s."""
_CLOSE_SECONDS = 2
_BACKLOG_BYTES = 2**20
_JOINED_BYTES = 4096
_HELD_MESSAGES = 1000
_PING = b"\x89\x00"
_OPEN = WebSocketServerProtocol.STATE_OPEN
_SHORT_HEADS = [bytes([0x81, size]) for size in range(126)]
_medium_head = struct.Struct("!BBH").pack

_log = Logger()


def frame(text: bytes) -> bytes:
    """A whole text frame. A server does not mask, so one serves every reader."""
    size = len(text)
    if size < 126:
        return _SHORT_HEADS[size] + text
    if size < 2**16:
        return _medium_head(0x81, 126, size) + text
    return struct.pack("!BBQ", 0x81, 127, size) + text


class Socket(shortcuts.LeanProtocol):
    """One connection. Override `opened`, `received` and `closed`."""

    # Smaller than a dictionary, and quicker to read.
    __slots__ = (
        "_begun",
        "_held",
        "_intake",
        "_limiter",
        "_reads_directly",
        "_silent_sweeps",
        "_surely_shallow",
        "_writes_directly",
        "address",
        "backed_up",
        "pending",
        "share",
    )

    factory: "Sockets"
    share: Share
    # Autobahn's own timers run on the global reactor, so we use our own.
    openHandshakeTimeout = closeHandshakeTimeout = 0
    failByDrop = False

    _backlog = _held_bytes = 0
    _abort: IDelayedCall | None = None

    def __init__(self) -> None:
        super().__init__()
        self.backed_up = False
        """Whether the client has yet to read what was sent before."""
        self.pending = b""
        """Frames to write at the end of this reactor turn, or with a broadcast."""
        self.address: str | None = None
        """What the limits count this client by."""
        self._begun = self._reads_directly = False
        self._silent_sweeps = 0
        self._intake: Intake | None = None
        self._held: list[tuple[bytes, float]] | None = None

    def opened(self) -> None:
        pass

    def received(self, message: bytes) -> None:
        raise NotImplementedError

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        self.close(POLICY, refusal.message)

    def received_too_deep(self, refusal: Refusal) -> None:
        """Dropped unparsed, like any message that a classic wire cannot read."""

    def check_access(self) -> None:
        """Raise `Refusal` if a new ban shuts this client's player out."""

    def caught_up(self) -> None:
        """The client is no longer backed up."""

    def closed(self) -> None:
        """The end of a connection that `opened`."""

    @property
    def alive(self) -> bool:
        return bool(self.state == _OPEN)

    def send(self, text: bytes) -> None:
        self.send_frames(frame(text))

    def send_frames(self, frames: bytes) -> None:
        pending = self.pending = self.pending + frames
        if self._writes_directly and len(pending) < _JOINED_BYTES:
            # A burst becomes one write, and a turn's writes run back to back, which
            # spares the processor's caches.
            unsent = self.factory.unsent
            if not unsent:
                self.factory.clock.callLater(0, self.factory.flush)
            unsent.append(self)
        else:
            self.flush()

    def flush(self, frames: bytes = b"") -> None:
        """Write the pending frames now, and then these."""
        if self.pending:
            frames, self.pending = self.pending + frames, b""
        if self.state != _OPEN or not frames:
            return
        if self.backed_up:
            self._backlog += len(frames)
            if self._backlog > _BACKLOG_BYTES:
                self.abort()
                return
        if self._writes_directly:
            shortcuts.write_directly(self.transport, frames)
        else:
            self.transport.write(frames)

    def close(self, code: int = NORMAL, reason: str = "") -> None:
        if self.alive:
            self.send_close(code, reason)

    def dismiss(self, why: Refusal) -> None:
        """The client may no longer follow its room."""
        self.close(NORMAL, why.message)

    def finish_first(self, work: Coroutine[Any, Any, None]) -> None:
        """Hold back later messages until `work` is done, to keep answers in order."""
        self._held = []
        done = Deferred.fromCoroutine(work)
        done.addErrback(self._fail).addCallback(lambda _: self._release())

    def sweep(self) -> None:
        self._silent_sweeps += 1
        if self._silent_sweeps > 2:
            self.abort()
        elif self._silent_sweeps == 2 and self.alive:
            self.flush(_PING)

    def connectionMade(self) -> None:
        self._limiter = RateLimiter(self.factory.limits.messages_per_second)
        self._surely_shallow = 2 * self.factory.limits.json_depth
        self._writes_directly = shortcuts.can_write_directly(self.transport)
        super().connectionMade()
        # The HTTP channel was the producer; this also lets it be freed.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)
        self.factory.open[self] = None

    def connectionLost(self, reason: Any = None) -> None:
        if self._abort is not None and self._abort.active():
            self._abort.cancel()
        if self._intake is not None:
            self._intake.finish()
            self._intake = None
        super().connectionLost(reason)
        self.factory.lost(self, self.address)
        if self._begun:
            self.closed()

    def dataReceived(self, data: bytes) -> None:
        share, intake = self.share, self._intake
        if (intake is None or not intake.unread) and (
            (share.is_free and len(data) <= SLICE_BYTES)
            or not (self._begun and self.factory.limits.messages_per_second)
        ):
            share.run_now(self._read, data)
            return
        if intake is None:
            intake = self._intake = Intake(
                share, self.transport, self._read, self._drop_intake
            )
        intake.add(data)

    def _drop_intake(self) -> None:
        self._intake = None

    def _read(self, data: bytes) -> None:
        self._silent_sweeps = 0
        if self._reads_directly:
            if rest := shortcuts.read_directly(self, data):
                super().dataReceived(rest)
            return
        begun = self._begun
        super().dataReceived(data)
        if self._begun and not begun:
            shortcuts.slim(self)

    def closing(self) -> None:
        self.flush()
        if self._abort is None:
            self._abort = self.factory.clock.callLater(
                _CLOSE_SECONDS, self.transport.abortConnection
            )

    def onOpen(self) -> None:
        self._begun = True
        self._reads_directly = shortcuts.can_read_directly(self)
        self._guarded(self.opened)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self._deliver(payload, self._limiter.take(self.factory.seconds()))

    def onMessageFrame(self, payload: Any) -> None:
        # No limit counts empty fragments, so they must not be stored.
        if any(payload):
            super().onMessageFrame(payload)

    def onPing(self, payload: bytes) -> None:
        if not self.backed_up:  # or pongs would pile up for a client that never reads
            super().onPing(payload)

    def pauseProducing(self) -> None:
        self.backed_up = True

    def resumeProducing(self) -> None:
        self.backed_up, self._backlog = False, 0
        self._guarded(self.caught_up)

    def stopProducing(self) -> None:
        pass

    def _deliver(self, message: bytes, wait: float) -> None:
        if self.state != _OPEN:
            return
        if self._held is not None:
            self._held.append((message, wait))
            self._held_bytes += len(message)
            if len(self._held) > _HELD_MESSAGES or self._held_bytes > _BACKLOG_BYTES:
                self.close(POLICY, "Too many messages await an answer.")
        elif len(message) > self._surely_shallow and (
            refusal := too_deep(message, self.factory.limits.json_depth)
        ):
            self._guarded(self.received_too_deep, refusal)
        elif wait:
            self._guarded(self.received_too_fast, message, too_fast("messages", wait))
        else:
            try:
                self.received(message)
            except Exception:
                self._fail(Failure())

    def _release(self) -> None:
        held, self._held = self._held or [], None
        if held:
            self._held_bytes = 0
        for message, wait in held:
            self._deliver(message, wait)

    def _guarded(self, action: Any, *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception:
            self._fail(Failure())

    def _fail(self, failure: Failure) -> None:
        _log.failure("A WebSocket failed", failure)
        self.close(FAULT, "The server failed; its log says why.")


class Sockets(WebSocketServerFactory):
    """All the WebSockets of a server."""

    def __init__(
        self, clock: IReactorTime, limits: Limits, occupancy: Occupancy
    ) -> None:
        super().__init__(server="gameserv", reactor=clock)
        self.setProtocolOptions(
            maxMessagePayloadSize=limits.frame_bytes,
            webStatus=False,
            allowNullOrigin=True,
            versions=[13],
        )
        # Only the size limit differs between servers, and it has its own slot.
        shortcuts.share_options(Socket, self)
        self.clock = clock
        self.seconds = clock.seconds
        self.limits = limits
        self.open: dict[Socket, None] = {}
        self.unsent: list[Socket] = []
        self._occupancy = occupancy
        self._sweeps = Fanout(clock, _sweep)
        self._all_closed: Deferred[None] | None = None
        self.lag = Timings()
        """How late each heartbeat was, which is how long the reactor was blocked."""
        self._await_beat(1)

    def accept(self, request: Request, socket: Socket) -> IResource:
        """The resource that hands this request's connection over to `socket`."""
        if not wants_socket(request):
            raise Refusal("bad_request", "Connect to this address with a WebSocket.")
        socket.factory, socket.address = self, request.address
        socket.share = request.site.shares.of(request.address)
        return WebSocketResource(_Prepared(socket))

    def flush(self) -> None:
        unsent, self.unsent = self.unsent, []
        for socket in unsent:
            socket.flush()

    def lost(self, socket: Socket, address: str | None) -> None:
        # The HTTP channel counted this connection, but is not told when it ends.
        self._occupancy.leave(address)
        del self.open[socket]
        if self._all_closed is not None and not self.open:
            self._all_closed.callback(None)

    async def close(self) -> None:
        self._heartbeat.cancel()
        if self.open:
            done = self._all_closed = Deferred()
            for socket in list(self.open):
                socket.close(RESTART, "The server is restarting.")
            await done.addTimeout(_CLOSE_SECONDS, self.clock, lambda *_: None)
            self._all_closed = None

    def _await_beat(self, count: int) -> None:
        due = self.clock.seconds() + _BEAT_SECONDS
        self._heartbeat = self.clock.callLater(_BEAT_SECONDS, self._beat, count, due)

    def _beat(self, count: int, due: float) -> None:
        self.lag.add(max(self.clock.seconds() - due, 0))
        self._await_beat(count + 1)
        if count % _BEATS_PER_SWEEP == 0:
            self._sweeps.add(self.open)


def _sweep(sockets: list[Socket]) -> None:
    for socket in sockets:
        socket.sweep()


class _Prepared:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket

    def buildProtocol(self, address: object) -> Socket:
        return self._socket
