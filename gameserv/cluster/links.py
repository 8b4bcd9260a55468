"""Messages between nodes, each delivered once and in order, over a lossy relay.

A node is addressed by the epoch of its lease. A link lasts as long as both leases:
whether a peer is alive is never decided here.
"""

from collections import deque
from collections.abc import Callable
from operator import itemgetter
from typing import Any, Protocol

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from gameserv.engine.encoding import codec
from gameserv.store.postgres.schema import MESSAGE_FORMAT

_WINDOW = 256
"""Packets on their way to one peer. Past that, messages gather into larger ones."""
_PACKET_MESSAGES = 500
_CONFIRM_EVERY = 32
_CHECK_SECONDS = 0.1
_RESEND_CHECKS = 4
_HEAD = itemgetter("peer", "process", "confirmed", "again", "number")

_log = Logger()


class Relay(Protocol):
    reached: bool
    """Whether it has ever been connected."""

    @property
    def works(self) -> bool: ...

    def listen(self, channel: str, receive: Callable[[bytes], None]) -> None: ...

    def publish(self, channel: str, message: bytes) -> None: ...

    def close(self) -> None: ...


class Exchange(Protocol):
    def may_receive(self) -> bool:
        """If not, what arrives is ignored, and so sent again."""

    def received(self, peer: int, message: Any) -> None: ...

    def lost(self, peer: int) -> None: ...


class _Link:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        self.process: int | None = None
        self.waiting: deque[bytes] = deque()
        self.unconfirmed: deque[bytes] = deque()
        self.confirmed = 0
        """How many of our packets the peer has."""
        self.quiet_checks = 0
        self.taken = 0
        """How many of the peer's packets we have."""
        self.early: dict[int, bytes] = {}
        self.owed = 0
        self.asked_again = False


class Links:
    """A packet is a line of JSON about the link, then a JSON list of messages."""

    def __init__(
        self, clock: IReactorTime, relay: Relay, cluster: str, exchange: Exchange
    ) -> None:
        self._clock = clock
        self._relay = relay
        self._cluster = cluster
        self._exchange = exchange
        self._links: dict[int, _Link] = {}
        self._gone: set[int] = set()
        self._epoch = self._process = 0
        self._met_stranger = False
        self._flush: IDelayedCall | None = None
        self._check = clock.callLater(_CHECK_SECONDS, self._check_all)

    def begin(self, epoch: int) -> None:
        """Be this node from now on. Nothing that was on its way is sent."""
        self._gone.add(self._epoch)
        self._links.clear()
        self._epoch, self._process = epoch, self._process or epoch
        self._relay.listen(self._channel_of(epoch), self._receive)

    def peers(self) -> list[int]:
        return list(self._links)

    def backlog(self) -> int:
        return max((len(link.waiting) for link in self._links.values()), default=0)

    def is_gone(self, peer: int) -> bool:
        return peer in self._gone

    def send(self, peer: int, message: Any) -> None:
        if peer not in self._gone:
            self._link(peer).waiting.append(codec.encode(message))
            if self._flush is None:
                self._flush = self._clock.callLater(0, self._flush_all)

    def drop(self, peer: int) -> None:
        """The peer's lease has ended."""
        self._gone.add(peer)
        if self._links.pop(peer, None) is not None:
            self._exchange.lost(peer)

    def close(self) -> None:
        if self._flush is not None:
            self._flush.cancel()
            self._flush_all()
        self._check.cancel()
        self._gone.update(self._links)
        self._links.clear()
        self._relay.close()

    def _channel_of(self, epoch: int) -> str:
        return f"gameserv:{self._cluster}:{epoch}"

    def _link(self, peer: int) -> _Link:
        if peer not in self._links:
            self._links[peer] = _Link(self._channel_of(peer))
        return self._links[peer]

    def _flush_all(self) -> None:
        self._flush = None
        for link in self._links.values():
            self._pack(link)

    def _pack(self, link: _Link) -> None:
        waiting = link.waiting
        while waiting and len(link.unconfirmed) < _WINDOW:
            count = min(len(waiting), _PACKET_MESSAGES)
            body = b"[%b]" % b",".join([waiting.popleft() for _ in range(count)])
            link.unconfirmed.append(body)
            self._publish(link, link.confirmed + len(link.unconfirmed), body)

    def _publish(
        self, link: _Link, number: int = 0, body: bytes = b"", again: bool = False
    ) -> None:
        link.owed = 0
        head = codec.encode(
            {
                "format": MESSAGE_FORMAT,
                "peer": self._epoch,
                "process": self._process,
                "confirmed": link.taken,
                "again": again,
                "number": number,
            }
        )
        self._relay.publish(link.channel, head + b"\n" + body)

    def _resend(self, link: _Link) -> None:
        link.quiet_checks = 0
        for number, body in enumerate(link.unconfirmed, 1):
            self._publish(link, link.confirmed + number, body)

    def _check_all(self) -> None:
        self._check = self._clock.callLater(_CHECK_SECONDS, self._check_all)
        for link in self._links.values():
            link.quiet_checks += bool(link.unconfirmed)
            # Two packets ask; a peer that is only busy is not buried in copies.
            if link.quiet_checks >= _RESEND_CHECKS:
                link.quiet_checks = 0
                for index in sorted({0, len(link.unconfirmed) - 1}):
                    number = link.confirmed + index + 1
                    self._publish(link, number, link.unconfirmed[index])
            elif link.owed:
                self._publish(link)
            link.asked_again = False

    def _receive(self, packet: bytes) -> None:
        line, _, body = packet.partition(b"\n")
        head = codec.parse(line)
        if type(head) is not dict or head["format"] != MESSAGE_FORMAT:
            if not self._met_stranger:
                _log.error("A node of another version of gameserv shares this store")
            self._met_stranger = True
            return
        peer, process, confirmed, again, number = _HEAD(head)
        if peer in self._gone or not self._exchange.may_receive():
            return
        link = self._link(peer)
        if link.process is None:
            link.process = process
            self._drop_former_lives(process)
            if peer in self._gone:
                return
        while link.confirmed < confirmed:
            link.unconfirmed.popleft()
            link.confirmed, link.quiet_checks = link.confirmed + 1, 0
        if again:
            self._resend(link)
        if link.waiting:
            self._pack(link)
        if number:
            self._take(peer, link, number, body)

    def _take(self, peer: int, link: _Link, number: int, body: bytes) -> None:
        link.owed += 1
        if number > link.taken:
            link.early[number] = body
        while link.taken + 1 in link.early:
            link.taken += 1
            for message in codec.parse(link.early.pop(link.taken)):
                with _log.failuresHandled("A message from another node failed"):
                    self._exchange.received(peer, message)
        if link.early and not link.asked_again:
            link.asked_again = True
            self._publish(link, again=True)
        if link.owed >= _CONFIRM_EVERY:
            self._publish(link)

    def _drop_former_lives(self, process: int) -> None:
        """A process takes a new lease only once its last has ended."""
        lives = [peer for peer, link in self._links.items() if link.process == process]
        for peer in sorted(lives)[:-1]:
            self.drop(peer)
