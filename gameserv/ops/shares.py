"""Each address's share of the server: its time, its stored bytes and its rooms.

All work for an address goes through its `Share`, whether it comes from a socket, a
request, a replay or a bot. After a few milliseconds of it the reactor gets a turn, so
other addresses never wait behind a flood. An idle server loses no speed by that.
"""

import math
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any, TypeVar
from weakref import WeakSet, WeakValueDictionary

from twisted.internet.defer import Deferred, DeferredSemaphore
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine.errors import Refusal
from gameserv.ops.settings import Limits

T = TypeVar("T")

AGE_SECONDS = 60
_TURN_SECONDS = 0.002
_TURN_BYTES = 64 * 1024
_TIME_BURST_SECONDS = 2
_BYTES_BURST_SECONDS = 600
_CONTENDED_SECONDS = 2
_LONGEST_DEBT_SECONDS, _LONGEST_QUEUE_SECONDS = 0.5, 3
_COMMIT_SECONDS = 0.25
_MOST_REPLAYS_WAITING = 32
_NEARLY_FULL_FACTOR = 20

payer: ContextVar["Share | None"] = ContextVar("payer", default=None)
"""Whose work is running. A coroutine keeps the one that it began with."""

_log = Logger()


class Share:
    def __init__(self, shares: "Shares", address: str | None) -> None:
        self.address = address
        self.seconds = 0.0
        """Of the server's time, in all."""
        self.stored_bytes = 0
        self.rooms: WeakSet[Any] | None = None
        """The rooms in memory that it made."""
        self._shares = shares
        self._now = shares.clock.seconds
        self._limited = address is not None and shares.limited
        self._turn_seconds = self._reply_seconds = 0.0
        self._turn_bytes = self._uncommitted = 0
        # Each budget is the time until which its use so far is paid for.
        self._time_paid = self._bytes_paid = -math.inf
        self._queue: deque[tuple[float, Callable[[], object]]] | None = None
        self._timer: IDelayedCall | None = None
        self._awaits_commit = False
        self._reads: DeferredSemaphore | None = None
        self._replays: DeferredSemaphore | None = None

    @property
    def is_free(self) -> bool:
        """Whether `run` would act at once."""
        return self._queue is None and self._turn_seconds < _TURN_SECONDS

    def run(self, action: Callable[..., object], *arguments: object) -> None:
        """Do it now if the share allows, and otherwise in its turn."""
        if self.is_free or not self._limited:
            self.run_now(action, *arguments)
        else:
            self.later(lambda: action(*arguments))

    def run_now(self, action: Callable[..., object], *arguments: object) -> None:
        shares, began, outer = self._shares, self._now(), payer.set(self)
        if shares.last is not self:
            shares.last, shares.contended_at = self, began
        try:
            action(*arguments)
        finally:
            payer.reset(outer)
            self.charge(self._now() - began)

    def later(self, action: Callable[[], object]) -> None:
        """Do it in its turn, after the reactor has had one."""
        if self._queue is None:
            self._queue = deque()
            self._rest()
        self._queue.append((self._now(), action))

    def call(self, job: Callable[[], T]) -> Deferred[T]:
        """`later`, for a coroutine."""
        done: Deferred[T] = Deferred()

        def do() -> None:
            if done.called:  # the client has hung up
                return
            try:
                result = job()
            except BaseException:
                done.errback(Failure())
            else:
                done.callback(result)

        self.later(do)
        return done

    def check(self) -> None:
        """Refuse a request that would have to wait long."""
        if self._queue:
            now = self._now()
            wait, queued = self._debt(now), now - self._queue[0][0]
            is_contended = now - self._shares.contended_at < _CONTENDED_SECONDS
            if wait > _LONGEST_DEBT_SECONDS or (
                is_contended and queued > _LONGEST_QUEUE_SECONDS
            ):
                self._shares.refusals += 1
                raise _too_much(max(wait, 1))

    def charge(self, seconds: float) -> None:
        self.seconds += seconds
        if self._limited:
            self._turn_seconds += seconds

    def wrote(self, size: int) -> None:
        """An entry awaits its commit. `answered` must follow."""
        self._uncommitted += 1
        self.stored(size)

    def stored(self, size: int) -> None:
        self.stored_bytes += size
        self._turn_bytes += size
        if self._turn_bytes > _TURN_BYTES and self._limited:
            self._turn_seconds += _TURN_SECONDS

    def answered(self, seconds: float) -> None:
        """It took so long to tell everybody of that entry."""
        self._uncommitted -= 1
        self._reply_seconds += (seconds - self._reply_seconds) / 8
        self.charge(seconds)
        if self._awaits_commit and self._timer is not None and not self._uncommitted:
            self._timer.cancel()
            self._rest()

    async def read(
        self, worker: Callable[[Callable[[], T]], Awaitable[T]], job: Callable[[], T]
    ) -> T:
        """Run `job` on a thread that all share. One job of each address waits there."""

        def timed() -> T:
            began = time.thread_time()
            try:
                return job()
            finally:
                spent.append(time.thread_time() - began)

        if not self._limited:
            return await worker(job)
        spent: list[float] = []
        self._reads = reads = self._reads or DeferredSemaphore(1)
        await reads.acquire()
        try:
            return await worker(timed)
        finally:
            self.charge(sum(spent))
            reads.release()

    @asynccontextmanager
    async def replaying(self) -> AsyncIterator[None]:
        """One replay at a time, since each holds a room's past in memory."""
        if not self._limited:
            yield
            return
        self._replays = replays = self._replays or DeferredSemaphore(1)
        if len(replays.waiting) >= _MOST_REPLAYS_WAITING:
            self._shares.refusals += 1
            raise _too_much(1)
        await replays.acquire()
        try:
            yield
        finally:
            self._shares.clock.callLater(0, replays.release)

    def is_in_debt(self) -> bool:
        """Whether forgetting this share would give its address a fresh budget."""
        return self._bytes_paid > self._now() - _BYTES_BURST_SECONDS / 2

    def _rest(self) -> None:
        """Pay for the last turn, and wait for as long as that takes."""
        shares, now = self._shares, self._now()
        if self._limited:
            time_paid = max(self._time_paid, now - _TIME_BURST_SECONDS)
            # Time that nobody else wants is free.
            if shares.time_share and now - shares.contended_at < _CONTENDED_SECONDS:
                self._time_paid = time_paid + self._turn_seconds / shares.time_share
            if rate := shares.bytes_per_second:
                bytes_paid = max(self._bytes_paid, now - _BYTES_BURST_SECONDS)
                self._bytes_paid = bytes_paid + self._turn_bytes / rate
        self._turn_seconds, self._turn_bytes, self._awaits_commit = 0, 0, False
        self._timer = shares.clock.callLater(self._debt(now), self._work)

    def _debt(self, now: float) -> float:
        return max(self._time_paid - now, self._bytes_paid - now, 0)

    def _work(self) -> None:
        self._timer, queue, began = None, self._queue, self._now()
        assert queue is not None
        if self._awaits_commit:  # it is overdue, and other work must not wait with it
            self._awaits_commit, self._reply_seconds = False, 0
        while queue:
            # A commit's answers all come at once, so they must fit in a turn too.
            if (
                self._limited
                and self._uncommitted * self._reply_seconds > _TURN_SECONDS
            ):
                self._timer = self._shares.clock.callLater(_COMMIT_SECONDS, self._work)
                self._awaits_commit = True
                break
            with _log.failuresHandled("Queued work failed"):
                self.run_now(queue.popleft()[1])
            spent = max(self._turn_seconds, self._now() - began)
            if spent >= _TURN_SECONDS:
                self._rest()
                break
        if self._timer is None:
            self._queue = None


class Shares:
    def __init__(self, clock: IReactorTime, limits: Limits) -> None:
        self.clock = clock
        self.limited = bool(limits.messages_per_second)
        self.time_share = limits.time_share
        self.last: Share | None = None
        self.contended_at = -math.inf
        """When work for one address last followed work for another."""
        self.refusals = 0
        self.store_is_full = False
        self._bytes_per_second = limits.stored_megabytes_per_hour * 1e6 / 3600
        self._own = Share(self, None)
        self._live: WeakValueDictionary[str, Share] = WeakValueDictionary()
        self._recent: set[Share] = set()
        self._marks: dict[Share, tuple[float, int]] = {}

    @property
    def bytes_per_second(self) -> float:
        return self._bytes_per_second / (
            _NEARLY_FULL_FACTOR if self.store_is_full else 1
        )

    def of(self, address: str | None) -> Share:
        """None, as for a Unix socket's peer, is not limited."""
        if address is None:
            return self._own
        share = self._live.get(address)
        if share is None:
            share = self._live[address] = Share(self, address)
        self._recent.add(share)
        return share

    def current(self) -> Share:
        return payer.get() or self._own

    def age(self) -> None:
        """Forget the addresses that have gone, and begin a new period for `usage`."""
        self._marks = {each: (each.seconds, each.stored_bytes) for each in self._kept()}
        self._recent = set()

    def usage(self) -> Iterator[tuple[Share, float, int]]:
        """Each address's seconds and stored bytes since the last `age`."""
        for share in list(self._live.values()):
            seconds, stored = self._marks.get(share, (0, 0))
            yield share, share.seconds - seconds, share.stored_bytes - stored

    def _kept(self) -> Iterator[Share]:
        for share, seconds, _ in self.usage():
            if seconds or share in self._recent or share.rooms or share.is_in_debt():
                yield share


def _too_much(wait: float) -> Refusal:
    seconds = math.ceil(wait)
    message = f"Your address is using too much of the server; try again in {seconds} s."
    return Refusal("too_fast", message, retry_after=seconds)
