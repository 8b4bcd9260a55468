"""Group commit: one transaction stores what all rooms produced since the last."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine.errors import Refusal
from gameserv.ops.metrics import Meter
from gameserv.store.base import Store, StoreError, Write

T = TypeVar("T")
Worker = Callable[[Callable[[], Any]], Deferred[Any]]
"""Runs a blocking function somewhere that keeps the reactor free."""

_log = Logger()


def unavailable() -> Refusal:
    return Refusal("unavailable", "The server cannot reach its store; try again soon.")


def restarting() -> Refusal:
    return Refusal("unavailable", "The server is restarting; try again soon.")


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
        self._writers: list[Writer] = []
        self._scheduled: IDelayedCall | None = None
        self._committing = False
        self._when_drained: list[Deferred[None]] = []
        self._began_at = 0.0
        self.healthy = True
        self.meter = Meter()

    def append(self, write: Write, writer: Writer) -> None:
        self._writes.append(write)
        self._writers.append(writer)
        self.commit_soon()

    def commit_soon(self) -> None:
        """Commit after this turn of the reactor, if only the room time."""
        if self._scheduled is None and not self._committing:
            self._scheduled = self._clock.callLater(0, self._commit)

    async def call(self, function: Callable[[Store], T]) -> T:
        """Use the store between commits. Its failure is a refusal."""
        try:
            result: T = await self._worker(lambda: function(self._store))
        except StoreError as error:
            _log.error("The store failed: {error}", error=error)
            raise unavailable() from None
        return result

    async def drained(self) -> None:
        """Return once no write awaits its commit."""
        drained: Deferred[None] = Deferred()
        self._when_drained.append(drained)
        self.commit_soon()
        await drained

    async def close(self) -> None:
        await self.drained()
        await self._worker(self._store.close)

    def _commit(self) -> None:
        writes, writers, now = self._writes, self._writers, self._now()
        self._writes, self._writers = [], []
        self._scheduled, self._committing, self._began_at = None, True, now
        outcome = self._worker(lambda: self._store.commit(writes, now))
        outcome.addBoth(self._settle, writers)

    def _settle(self, outcome: Failure | None, writers: list[Writer]) -> None:
        self.meter.commits.add(self._now() - self._began_at)
        if outcome is None:
            if not self.healthy:
                _log.info("The store works again")
            self.healthy = True
            for writer in writers:
                writer.on_commit()
        else:
            if self.healthy:
                _log.error("The store cannot commit: {error}", error=outcome.value)
            self.healthy = False
            self.meter.failed_commits += 1
            # What is queued may build on what was lost.
            writers += self._writers
            self._writes, self._writers = [], []
            # One room's answer can set off a command in another, at once.
            for writer in dict.fromkeys(writers):
                writer.roll_back()
            for writer in dict.fromkeys(writers):
                writer.failed()
        self._committing = False
        if self._writes:
            self.commit_soon()
        while self._when_drained and not self._writes:
            self._when_drained.pop().callback(None)
