"""One client, whichever transport carries it: its queue, heartbeat and events."""

import secrets
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from functools import partial
from typing import Any, Protocol

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine.encoding import codec
from gameserv.net.limits import RateLimiter
from gameserv.net.socketio import framing as f
from gameserv.net.socketio.framing import Message
from gameserv.net.websocket.protocol import NORMAL, POLICY
from gameserv.ops.settings import Limits

PING_SECONDS = 25
PONG_SECONDS = 20
PROBE_SECONDS = 10
MOST_QUEUED = 1000
"""The limit on unsent packets and waits, and on received events that are held back."""

_MOST_QUEUED_CHARACTERS = 2**20
_PACKETS_IN_A_BODY = 16  # Python's client rejects more

_log = Logger()


@frozen
class Event:
    name: str
    argument: Any


@frozen
class Wait:
    """Holds back what is sent after it. Heartbeats pass."""

    seconds: float


class Handler(Protocol):
    """What an application makes each time a client joins the namespace."""

    def received(self, event: Event, too_fast: bool) -> None: ...

    def ended(self) -> None: ...


class Link(Protocol):
    """A WebSocket."""

    def send(self, text: bytes) -> None: ...

    def close(self, code: int = NORMAL, reason: str = "") -> None: ...


class Registry(Protocol):
    clock: IReactorTime
    limits: Limits

    def established(self, session: "Session") -> None: ...

    def forget(self, session: "Session") -> None: ...


class Session:
    def __init__(
        self,
        registry: Registry,
        version: int,
        address: str | None,
        accept: Callable[["Session"], Handler],
    ) -> None:
        self.id = secrets.token_urlsafe(15)
        self.version = version
        """Of Engine.IO: 3 or 4."""
        self.address = address
        self.alive = True
        self.socket: Link | None = None
        self.probe: Link | None = None
        """A WebSocket that the client is trying, and has yet to switch to."""
        self._registry = registry
        self._limiter = RateLimiter(registry.limits.messages_per_second)
        # Refusing takes time too, and only an event has a way to be refused.
        self._flood = RateLimiter(10 * registry.limits.messages_per_second)
        self._joined = self._probed = False
        self._poll: Deferred[bytes] | None = None
        self._ready: deque[str] = deque()
        self._pending: deque[str | Wait] = deque()
        self._queued_characters = 0
        self._held: list[Callable[[], None]] | None = None
        self._timers: dict[str, IDelayedCall] = {}
        self._accept = accept
        self._handler: Handler | None = accept(self)
        """None after the client has left the namespace."""

    def send(self, items: Iterable[Event | Wait]) -> None:
        for item in items if self.alive and self._handler else ():
            if isinstance(item, Wait):
                if item.seconds:
                    self._pending.append(item)
            elif self.socket is None or self._pending or "wait" in self._timers:
                packet = f.write_event(item.name, item.argument).decode()
                self._queued_characters += len(packet)
                self._pending.append(packet)
            else:
                self.socket.send(f.write_event(item.name, item.argument))
        if self._pending:
            self._advance()

    def finish_first(self, work: Coroutine[Any, Any, None]) -> None:
        """Hold back later events until `work` is done, to keep answers in order."""
        self._held = []
        done = Deferred.fromCoroutine(work)
        done.addErrback(self._fail).addCallback(lambda _: self._release())

    def end(self, code: int = NORMAL) -> None:
        if not self.alive:
            return
        self.alive = False
        self._registry.forget(self)
        for name in list(self._timers):
            self._cancel(name)
        self._ready.clear()
        self._answer_poll([f.CLOSE])
        for link in filter(None, (self.socket, self.probe)):
            link.close(code)
        self._guarded(self._end_handler)

    # The rest is for the transports.

    def open(self, socket: Link | None = None) -> None:
        self.socket = socket
        terms = {
            "sid": self.id,
            "upgrades": [] if socket else ["websocket"],
            "pingInterval": PING_SECONDS * 1000,
            "pingTimeout": PONG_SECONDS * 1000,
        }
        limits = self._registry.limits
        if self.version == 4 and limits.body_bytes:
            terms["maxPayload"] = limits.body_bytes
        self._put(f.OPEN + codec.encode(terms).decode())
        if limits.hello_seconds:
            self._later("hello", limits.hello_seconds, partial(self.end, POLICY))
        if self.version == 3:
            self._join()
        if socket is not None:
            self.came_back()
        self._heard_heartbeat()

    def came_back(self) -> None:
        """Engine.IO 3 has no hello: its client only listens until its user acts."""
        if self.version == 3:
            self._cancel("hello")

    @property
    def polled(self) -> bool:
        return self._poll is not None

    def poll(self) -> Deferred[bytes]:
        """The next body. A client that hangs up on it is gone, as on a socket."""

        def hang_up(poll: Deferred[bytes]) -> None:
            self._poll = None
            self.end()

        poll = self._poll = Deferred(hang_up)
        self._flush()
        return poll

    def receive(self, packet: str) -> None:
        """Raises `Unreadable`."""
        if not self.alive:
            return
        kind = packet[0]
        if self._flood.take(self._registry.clock.seconds()):
            self.end(POLICY)
            return
        if self.version == 3 or kind == f.PONG:
            self._heard_heartbeat()
        if kind == f.CLOSE:
            self._answer_poll([f.NOOP])
            self.end()
        elif kind == f.PING and self.version == 3:
            self._put(f.PONG + packet[1:])
        elif kind == f.MESSAGE:
            self._read(f.read_message(packet))
        if self._joined:
            self._registry.established(self)

    def begin_probe(self, probe: Link) -> None:
        self.probe = probe
        self._later("probe", PROBE_SECONDS, self.drop_probe)

    def receive_probe(self, packet: str) -> None:
        assert self.probe is not None
        if packet == f"{f.PING}probe":
            self.probe.send(f"{f.PONG}probe".encode())
            self._probed = True
            self._flush()
        elif packet == f.UPGRADE and self._probed:
            self._cancel("probe")
            self.socket, self.probe = self.probe, None
            self._flush()
        else:
            self.drop_probe()

    def drop_probe(self) -> None:
        self._cancel("probe")
        probe, self.probe, self._probed = self.probe, None, False
        if probe is not None:
            probe.close()

    def _read(self, message: Message) -> None:
        if message.namespace != "/":
            if message.kind == f.CONNECT:
                reason = "Invalid namespace"
                data = reason if self.version == 3 else {"message": reason}
                self._put(f.write_message(Message(f.ERROR, data, message.namespace)))
        elif message.kind == f.CONNECT and not self._joined:
            self._join()
        elif message.kind == f.DISCONNECT and self._joined:
            self._joined = False
            self._in_order(self._end_handler)
        elif message.kind == f.EVENT and self._joined:
            if message.ack:
                self._put(f.write_message(Message(f.ACK, (), ack=message.ack)))
            name, *arguments = message.data
            too_fast = bool(self._limiter.take(self._registry.clock.seconds()))
            if isinstance(name, str):
                event = Event(name, next(iter(arguments), None))
                self._in_order(partial(self._deliver, event, too_fast))

    def _join(self) -> None:
        self._joined = True
        if self.version == 4:
            self._cancel("hello")
        self._in_order(self._begin_handler)

    def _begin_handler(self) -> None:
        self._handler = self._handler or self._accept(self)
        # Not the session's id, which is a credential.
        data = {"sid": secrets.token_urlsafe(15)} if self.version == 4 else None
        self._put(f.write_message(Message(f.CONNECT, data)))

    def _end_handler(self) -> None:
        handler, self._handler = self._handler, None
        self._cancel("wait")
        while self._pending:
            if isinstance(packet := self._pending.pop(), str):
                self._queued_characters -= len(packet)
        if handler is not None:
            handler.ended()

    def _deliver(self, event: Event, too_fast: bool) -> None:
        assert self._handler is not None
        self._handler.received(event, too_fast)

    def _in_order(self, action: Callable[[], None]) -> None:
        """Do it now, or after the work that was given to `finish_first`."""
        if not self.alive:
            return
        if self._held is None:
            self._guarded(action)
        elif len(self._held) < MOST_QUEUED:
            self._held.append(action)
        else:
            self.end()

    def _release(self) -> None:
        held, self._held = self._held or [], None
        for action in held:
            self._in_order(action)

    def _heard_heartbeat(self) -> None:
        if self.version == 3:
            self._later("heartbeat", PING_SECONDS + PONG_SECONDS, self.end)
        else:
            self._later("heartbeat", PING_SECONDS, self._ping)

    def _ping(self) -> None:
        self._later("heartbeat", PONG_SECONDS, self.end)
        self._put(f.PING)

    def _put(self, packet: str) -> None:
        """Send a packet of the protocol's own, ahead of any wait."""
        if self.alive:
            self._queued_characters += len(packet)
            self._ready.append(packet)
            self._flush()

    def _advance(self) -> None:
        while self._pending and "wait" not in self._timers:
            item = self._pending.popleft()
            if isinstance(item, Wait):
                self._later("wait", item.seconds, self._advance)
            else:
                self._ready.append(item)
        self._flush()

    def _flush(self) -> None:
        if self.socket is not None:
            for packet in self._take(len(self._ready)):
                self.socket.send(packet.encode())
        elif self._poll is not None and (self._ready or self._probed):
            self._answer_poll(self._take(_PACKETS_IN_A_BODY) or [f.NOOP])
        if (
            len(self._ready) + len(self._pending) > MOST_QUEUED
            or self._queued_characters > _MOST_QUEUED_CHARACTERS
        ):
            self.end()

    def _take(self, most: int) -> list[str]:
        packets = [self._ready.popleft() for _ in range(min(most, len(self._ready)))]
        self._queued_characters -= sum(map(len, packets))
        return packets

    def _answer_poll(self, packets: list[str]) -> None:
        poll, self._poll = self._poll, None
        if poll is not None:
            poll.callback(f.write_body(self.version, packets))

    def _later(self, name: str, seconds: float, action: Callable[[], None]) -> None:
        def fire() -> None:
            del self._timers[name]
            action()

        self._cancel(name)
        if self.alive:
            self._timers[name] = self._registry.clock.callLater(seconds, fire)

    def _cancel(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception:
            self._fail(Failure())

    def _fail(self, failure: Failure) -> None:
        _log.failure("A Socket.IO session failed", failure)
        self.end()
