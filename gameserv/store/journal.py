"""Group commit: one transaction stores what all rooms produced since the last."""

from collections.abc import Callable, Collection
from secrets import token_bytes, token_hex
from typing import Any, Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.ops.metrics import Meter
from gameserv.ops.shares import Share, payer
from gameserv.store.base import StatementFailed, Store, StoreError, Write
from gameserv.store.keyvalue import KeyValueStore

Worker = Callable[[Callable[[], Any]], Deferred[Any]]
"""Runs a blocking function somewhere that keeps the reactor free."""

PAUSE_SECONDS = 0.002
"""A commit costs as much as two moves, so a busy server lets a few moves gather."""

_PROBE_BYTES = 256 * 1024
# What an address is charged for a row and its index, and for a line of chat.
_ROW_BYTES, _CHAT_BYTES = 50, 600

_log = Logger()


class Writer(Protocol):
    def on_commit(self) -> None:
        """The oldest of your writes is stored."""

    def roll_back(self) -> None:
        """None of your outstanding writes will be stored. Tell nobody yet."""

    def failed(self) -> None:
        """Every writer has rolled back, so it is safe to say so."""


_Waiting = tuple[Writer, Share | None]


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
        self._writers: list[_Waiting] = []
        self._scheduled: IDelayedCall | None = None
        self._committing = False
        self._when_drained: list[Deferred[None]] = []
        self._began_at = 0.0
        self._last_rooms: list[str] = []
        """Of the last commit's first two writes."""
        self._probe_due = False
        self.pause_seconds = 0.0
        """The least time from one commit's start to the next, while moves overlap."""
        self.healthy = True
        """Whether the last commit succeeded."""
        self.recovered = True
        """Whether the store has taken a large write since the last failed commit.

        A small commit proves nothing: on a full disk it may reuse old pages.
        """
        self.projected = 0
        """How many writes with statements are stored. They may have left work to do."""
        self.meter = Meter()

    def append(self, write: Write, writer: Writer) -> None:
        if share := payer.get():
            size = len(write.body or b"") + len(write.snapshot or b"")
            share.wrote(_ROW_BYTES + size if size else _CHAT_BYTES)
        self._writes.append(write)
        self._writers.append((writer, share))
        self.commit_soon()

    def probe_if_failed(self) -> None:
        """Find out whether a store that failed works again."""
        if not self.recovered:
            self._probe_due = True
            self.commit_soon()

    def commit_soon(self) -> None:
        """Commit after this turn or a short pause, if only the room time."""
        if self._scheduled is None and not self._committing:
            self._scheduled = self._clock.callLater(self._pause(), self._commit)

    async def drained(self) -> None:
        """Return once no write awaits its commit."""
        drained: Deferred[None] = Deferred()
        self._when_drained.append(drained)
        self.commit_soon()
        await drained

    async def close(self) -> None:
        await self.drained()
        await self._worker(self._store.close)

    def _pause(self) -> float:
        """Zero for one table alone, whose next move may be waiting for this one."""
        writes = self._writes
        if not writes or self._last_rooms in ([], [writes[0].room]):
            return 0
        return max(self._began_at + self.pause_seconds - self._now(), 0)

    def _commit(self) -> None:
        writes, writers, now = self._writes, self._writers, self._now()
        probe, self._probe_due = self._probe_due, False
        self._writes, self._writers = [], []
        self._last_rooms = [write.room for write in writes[:2]]
        self._scheduled, self._committing, self._began_at = None, True, now

        def commit() -> tuple[Collection[str], bool]:
            rejected: Collection[str] = ()
            try:
                self._store.commit(writes, now)
            except StatementFailed as error:
                rejected = _commit_apart(self._store, writes, now, error)
            return rejected, probe and _takes_large_write(self._store)

        self._worker(commit).addBoth(self._settle, writes, writers)

    def _settle(
        self,
        outcome: Failure | tuple[Collection[str], bool],
        writes: list[Write],
        writers: list[_Waiting],
    ) -> None:
        self.meter.commits.add(self._now() - self._began_at)
        if isinstance(outcome, Failure):
            if self.recovered:
                _log.error("The store cannot commit: {error}", error=outcome.value)
            self.healthy = self.recovered = False
            self._probe_due = True
            self._fail({each.room for each in writes + self._writes}, writes, writers)
        else:
            rejected, works_again = outcome
            self.healthy = True
            if works_again:
                _log.info("The store works again")
                self.recovered = True
            if rejected:
                self._fail(rejected, writes, writers)
            seconds = self._clock.seconds
            began = seconds()
            for write, (writer, share) in zip(writes, writers, strict=True):
                if write.room in rejected:
                    continue
                if write.statements:
                    self.projected += 1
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
        self, rooms: Collection[str], writes: list[Write], writers: list[_Waiting]
    ) -> None:
        self.meter.failed_commits += 1
        # What these rooms have queued may build on what was lost.
        queued = list(zip(self._writes, self._writers, strict=True))
        both = [*zip(writes, writers, strict=True), *queued]
        lost = [waiting for write, waiting in both if write.room in rooms]
        self._writes = [write for write, _ in queued if write.room not in rooms]
        self._writers = [each for write, each in queued if write.room not in rooms]
        for _, share in lost:
            if share is not None:
                share.answered(0)
        # One room's answer can set off a command in another, at once.
        for writer in dict(lost):
            _guarded(writer.roll_back)
        for writer in dict(lost):
            _guarded(writer.failed)


def _commit_apart(
    store: Store, writes: list[Write], now: float, error: StoreError
) -> set[str]:
    """Store half of the rooms at a time, and return those that were not stored."""
    rooms = sorted({write.room for write in writes})
    if len(rooms) < 2 or not isinstance(error, StatementFailed):
        _log.error("The store rejects {rooms}: {error}", rooms=rooms, error=error)
        return set(rooms)
    middle, rejected = rooms[len(rooms) // 2], set()
    for is_low in True, False:
        half = [write for write in writes if (write.room < middle) is is_low]
        try:
            store.commit(half, now)
        except StoreError as again:
            rejected |= _commit_apart(store, half, now, again)
    return rejected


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
