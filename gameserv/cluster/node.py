"""One server's lease: renewed while it can be, and replaced once it has run out."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from gameserv.cluster import messages as m
from gameserv.cluster.inbox import in_background
from gameserv.cluster.links import Links, Relay
from gameserv.cluster.roll import RollCalls
from gameserv.engine.errors import unavailable
from gameserv.store.base import StoreError
from gameserv.store.journal import Worker
from gameserv.store.postgres.leases import Leases

T = TypeVar("T")

_BEATS_A_LEASE = 6
_LONGEST_BEAT_SECONDS = 0.5
_TRUSTED_PART = 0.9
"""Of a lease, since two clocks may differ in speed."""
_WAIT_SECONDS = 1
_LONGEST_STALL_SECONDS = 30
_MOST_BACKLOG = 500_000

_log = Logger()


class NodeListener(Protocol):
    """Follows a node's lease, and takes the messages about rooms."""

    def now(self) -> float: ...

    def received(self, envelope: m.Envelope) -> None: ...

    def lost(self, peer: int) -> None:
        """Another node's lease has ended."""

    def renewed(self) -> None: ...

    async def lease_ended(self) -> None:
        """The lease has ended. Return once no commit is on its way."""

    def lease_replaced(self) -> None:
        """There is a new lease."""


class Node:
    def __init__(
        self,
        clock: IReactorTime,
        leases: Leases,
        worker: Worker,
        relay: Relay,
        seconds: float,
        alone: bool,
    ) -> None:
        """`leases` and `worker` are its own, so that no commit delays a renewal."""
        self.clock = clock
        self.alone = alone
        self.seconds = seconds
        self.epoch = 0
        self.relay = relay
        self.links = Links(clock, relay, leases.cluster_id(), self)
        self._roll_calls = RollCalls(self.links)
        self._live: set[int] = set()
        self._leases = leases
        self._worker = worker
        self._good_until = -math.inf
        self._beat_at = clock.seconds()
        self._cut_off = False
        self._ended = False
        self._closed = False
        self._next_beat: IDelayedCall | None = None
        self._waiting: list[Deferred[None]] = []

    def begin(self, now: float) -> bool:
        """Take the first lease, if it can be had. This blocks."""
        asked_at = self.clock.seconds()
        if epoch := self._leases.begin(self.seconds, self.alone, now):
            self.epoch = epoch
            self._hold_from(asked_at)
        return bool(epoch)

    def start(self, listener: NodeListener) -> None:
        self._listener = listener
        self._announce()
        self._beat_in(0)

    def holds(self) -> bool:
        """Whether its rooms are surely still its own. The store checks again."""
        return self.clock.seconds() < self._good_until

    def is_sound(self) -> bool:
        return self.holds() and not self._cut_off

    async def check(self) -> None:
        """Refuse, unless the lease holds or is about to."""
        if not (self.holds() or self._cut_off or self._closed):
            self._waiting.append(renewal := Deferred[None]())
            await renewal.addTimeout(_WAIT_SECONDS, self.clock, lambda *_: None)
        if not self.is_sound():
            raise unavailable()

    def roll_call(self, then: Callable[[], None], peers: Iterable[int] = ()) -> None:
        """Do `then` once all that other nodes have sent so far has arrived."""
        self._roll_calls.call(peers or self._live - {self.epoch}, then)

    def renew_if_late(self) -> None:
        """For another thread. It keeps the lease while the reactor is too busy to.

        A reactor that hangs must lose its rooms in the end, so this has a limit.
        """
        epoch, asked_at = self.epoch, self.clock.seconds()
        late = asked_at - self._beat_at
        if (
            self._closed
            or self._ended
            or not self.seconds / 3 < late < _LONGEST_STALL_SECONDS
        ):
            return
        with suppress(StoreError):
            if self._leases.renew(epoch, self.seconds, self._listener.now()) and (
                epoch == self.epoch and not (self._closed or self._ended)
            ):
                self._good_until = asked_at + self.seconds * _TRUSTED_PART

    async def close(self) -> None:
        """End the lease, so that others take its rooms at once."""
        self._closed, self._good_until = True, -math.inf
        if self._next_beat is not None:
            self._next_beat.cancel()
            self._next_beat = None
        now = self._listener.now()
        try:
            await self._worker(lambda: self._leases.end(self.epoch, now))
        except StoreError:
            _log.warn("The lease could not be ended, and will run out")
        for peer in self.links.peers():
            self.links.send(peer, m.write(m.Bye()))
        self.links.close()

    def may_receive(self) -> bool:
        return self.holds()

    def received(self, peer: int, message: Any) -> None:
        match (envelope := m.read(peer, message)).message:
            case m.RollCall(number):
                self.links.send(peer, m.write(m.Here(number)))
            case m.Here(number):
                self._roll_calls.answered(peer, number)
            case m.Bye():
                if self._next_beat is not None:
                    self._next_beat.reset(0)
            case _:
                self._listener.received(envelope)

    def lost(self, peer: int) -> None:
        self._listener.lost(peer)
        self._roll_calls.lost(peer)

    def _announce(self) -> None:
        _log.info("This node has lease {epoch}", epoch=self.epoch)
        self.links.begin(self.epoch)
        self._roll_calls.clear()

    def _beat_in(self, seconds: float) -> None:
        if not self._closed:
            self._next_beat = self.clock.callLater(
                seconds, lambda: in_background(self._beat())
            )

    async def _beat(self) -> None:
        self._next_beat, self._beat_at = None, self.clock.seconds()
        try:
            if not self._ended:
                await self._renew()
            if self._ended and not self._closed:
                await self._begin_again()
        except StoreError as error:
            self._note_cut_off(error)
        finally:
            self._beat_in(min(self.seconds / _BEATS_A_LEASE, _LONGEST_BEAT_SECONDS))
            waiting, self._waiting = self._waiting, []
            for each in waiting:
                if not each.called:
                    each.callback(None)

    async def _renew(self) -> None:
        # Only those known before the question can be judged by its answer.
        peers, asked_at = self.links.peers(), self.clock.seconds()
        live = await self._ask(
            lambda now: self._leases.renew(self.epoch, self.seconds, now)
        )
        if self._closed:
            return
        # Starting afresh frees what a relay that stays away has piled up.
        if not live or self.links.backlog() > _MOST_BACKLOG:
            _log.warn("Lease {epoch} has ended, and its rooms move", epoch=self.epoch)
            self._ended, self._good_until = True, -math.inf
            await self._listener.lease_ended()
            return
        self._live = live
        self._hold_from(asked_at)
        for peer in peers:
            if peer not in live:
                self.links.drop(peer)
        self._listener.renewed()

    async def _begin_again(self) -> None:
        former, asked_at = self.epoch, self.clock.seconds()
        epoch = await self._ask(
            lambda now: self._leases.begin(self.seconds, self.alone, now, former)
        )
        if epoch is None:
            raise StoreError("another server has it, and one of the two has no relay")
        self.epoch, self._ended = epoch, False
        if not self._closed:
            self._announce()
            self._hold_from(asked_at)
            self._listener.lease_replaced()

    async def _ask(self, question: Callable[[float], T]) -> T:
        now = self._listener.now()
        answer: T = await self._worker(lambda: question(now))
        return answer

    def _hold_from(self, asked_at: float) -> None:
        if self._cut_off:
            _log.info("The store answers again")
        self._cut_off = False
        self._good_until = asked_at + self.seconds * _TRUSTED_PART

    def _note_cut_off(self, error: StoreError) -> None:
        if not self._cut_off:
            _log.error("The store gives no lease: {error}", error=error)
        self._cut_off = True
