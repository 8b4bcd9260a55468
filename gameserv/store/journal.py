"""Group commit: one transaction stores what all rooms produced since the last."""

from collections.abc import Awaitable, Callable
from secrets import token_bytes, token_hex
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine.errors import unavailable
from gameserv.ops.metrics import Meter
from gameserv.ops.shares import Share, payer
from gameserv.store.base import Store, StoreError, Write
from gameserv.store.keyvalue import KeyValueStore

T = TypeVar("T")
Batch = TypeVar("Batch", bound=Callable[[Store], None])
Worker = Callable[[Callable[[], Any]], Deferred[Any]]
"""Runs a blocking function somewhere that keeps the reactor free."""

_PROBE_BYTES = 256 * 1024
# What an address is charged for a row and its index, and for a line of chat.
_ROW_BYTES, _BATCH_BYTES = 50, 600

_log = Logger()


async def call_store(
    store: Store,
    worker: Callable[[Any], Awaitable[Any]],
    function: Callable[[Store], T],
) -> T:
    try:
        result: T = await worker(lambda: function(store))
    except StoreError as error:
        _log.error("The store failed: {error}", error=error)
        raise unavailable() from None
    return result


class Writer(Protocol):
    def on_commit(self) -> None:
        """The oldest of your writes is stored."""

    def roll_back(self) -> None:
        """None of your outstanding writes will be stored. Tell nobody yet."""

    def failed(self) -> None:
        """Every writer has rolled back, so it is safe to say so."""


class Journal:
    def __init__(
        self,
        store: Store,
        worker: Worker,
        clock: IReactorTime,
        now: Callable[[], float],
    ) -> None:
        self._store = store
        self._worker = worker
        self._clock = clock
        self._now = now
        self._writes: list[Write] = []
        self._writers: list[tuple[Writer, Share | None]] = []
        self._scheduled: IDelayedCall | None = None
        self._committing = False
        self._when_drained: list[Deferred[None]] = []
        self._began_at = 0.0
        self._batches: dict[str, Any] = {}
        self._probe_due = False
        self.healthy = True
        """Whether the last commit succeeded."""
        self.recovered = True
        """Whether the store has taken a large write since the last failed commit.

        A small commit proves nothing: on a full disk it may reuse old pages.
        """
        self.has_follow_up = False
        """Set when a commit may have left ratings to update or messages to send."""
        self.meter = Meter()

    def append(self, write: Write, writer: Writer) -> None:
        self._writes.append(write)
        self._add(writer, _ROW_BYTES + len(write.body) + len(write.snapshot or b""))

    def batch(self, room: str, make: Callable[[str], Batch], writer: Writer) -> Batch:
        """A room's other data for the next commit. Each call counts as one write."""
        if room not in self._batches:
            self._batches[room] = make(room)
        self._add(writer, _BATCH_BYTES)
        batch: Batch = self._batches[room]
        return batch

    def probe_if_failed(self) -> None:
        """Find out whether a store that failed works again."""
        if not self.recovered:
            self._probe_due = True
            self.commit_soon()

    def commit_soon(self) -> None:
        """Commit after this turn of the reactor, if only the room time."""
        if self._scheduled is None and not self._committing:
            self._scheduled = self._clock.callLater(0, self._commit)

    async def call(self, function: Callable[[Store], T]) -> T:
        """Use the store between commits. Its failure is a refusal."""
        return await call_store(self._store, self._worker, function)

    async def drained(self) -> None:
        """Return once no write awaits its commit."""
        drained: Deferred[None] = Deferred()
        self._when_drained.append(drained)
        self.commit_soon()
        await drained

    async def close(self) -> None:
        await self.drained()
        await self._worker(self._store.close)

    def _add(self, writer: Writer, size: int) -> None:
        if share := payer.get():
            share.wrote(size)
        self._writers.append((writer, share))
        self.commit_soon()

    def _commit(self) -> None:
        writes, writers, now = self._writes, self._writers, self._now()
        batches, probe = self._batches, self._probe_due
        self._writes, self._writers, self._batches = [], [], {}
        self._scheduled, self._committing, self._began_at = None, True, now
        self._probe_due = False

        def commit() -> bool:
            for batch in batches.values():
                batch(self._store)
            self._store.commit(writes, now)
            for write in writes:
                if write.statements:
                    self.has_follow_up = True
            return probe and _takes_large_write(self._store)

        self._worker(commit).addBoth(self._settle, writers)

    def _settle(
        self, outcome: Failure | bool, writers: list[tuple[Writer, Share | None]]
    ) -> None:
        self.meter.commits.add(self._now() - self._began_at)
        if isinstance(outcome, Failure):
            self._fail(outcome, writers)
        else:
            self.healthy = True
            if outcome:
                _log.info("The store works again")
                self.recovered = True
            seconds = self._clock.seconds
            began = seconds()
            for writer, share in writers:
                _guarded(writer.on_commit)
                began, spent = (now := seconds()), now - began
                if share is not None:
                    share.answered(spent)
        self._committing = False
        if self._writers:
            self.commit_soon()
        while self._when_drained and not self._writers:
            self._when_drained.pop().callback(None)

    def _fail(
        self, failure: Failure, writers: list[tuple[Writer, Share | None]]
    ) -> None:
        if self.recovered:
            _log.error("The store cannot commit: {error}", error=failure.value)
        self.healthy = self.recovered = False
        self._probe_due = True
        self.meter.failed_commits += 1
        # What is queued may build on what was lost.
        everybody = dict(writers + self._writers)
        for _, share in writers + self._writers:
            if share is not None:
                share.answered(0)
        self._writes, self._writers, self._batches = [], [], {}
        # One room's answer can set off a command in another, at once.
        for writer in everybody:
            _guarded(writer.roll_back)
        for writer in everybody:
            _guarded(writer.failed)


def _guarded(callback: Callable[[], None]) -> None:
    """One room's fault must not stop the commits of the others."""
    try:
        callback()
    except BaseException:
        _log.failure("A room failed after a commit")


def _takes_large_write(store: Store) -> bool:
    key_values = KeyValueStore.of_server(store)
    try:
        key_values.claim(
            key := f"probe/{token_hex(8)}", token_bytes(_PROBE_BYTES), True
        )
        key_values.remove(key)
    except StoreError:
        return False
    return True
