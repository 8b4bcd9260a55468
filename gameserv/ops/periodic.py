"""Work that a server repeats for as long as it runs."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from gameserv.engine.errors import Refusal

_log = Logger()


class PeriodicTasks:
    def __init__(self, clock: IReactorTime, store_works: Callable[[], bool]) -> None:
        self._clock = clock
        self._store_works = store_works
        self._loops: list[LoopingCall] = []

    def every(self, seconds: float, action: Callable[[], object]) -> None:
        loop = LoopingCall(action)
        loop.clock = self._clock
        loop.start(seconds, now=False)
        self._loops.append(loop)

    def with_store_every(
        self, seconds: float, work: Callable[[], Awaitable[None]]
    ) -> None:
        """Each run waits for the last, and none is tried on a failing store."""

        async def run() -> None:
            with _log.failuresHandled("A periodic task failed"), suppress(Refusal):
                if self._store_works():
                    await work()

        self.every(seconds, lambda: Deferred.fromCoroutine(run()))

    def stop(self) -> None:
        while self._loops:
            self._loops.pop().stop()
