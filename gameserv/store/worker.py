"""A thread for blocking work, at less cost a job than Twisted's pool."""

from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorFromThreads
from twisted.python.failure import Failure

from gameserv.engine.errors import restarting

Job = Callable[[], Any]


class WorkerThread:
    """A `Worker` that does its jobs in order. A stopping process does not await it."""

    def __init__(self, reactor: IReactorFromThreads, name: str) -> None:
        self._reactor = reactor
        self._jobs: SimpleQueue[tuple[Job, Deferred[Any]]] = SimpleQueue()
        self._dismissed = False
        self._idle_seconds: float | None = None
        self._idle_job: Job = lambda: None
        self._thread = Thread(target=self._work, name=name, daemon=True)

    def __call__(self, job: Job) -> Deferred[Any]:
        done: Deferred[Any] = Deferred()
        self._jobs.put((job, done))
        return done

    def start(self) -> None:
        self._thread.start()

    def when_idle(self, seconds: float, job: Job) -> None:
        """Do `job` whenever no other has come for so long. It must not raise."""
        self._idle_seconds, self._idle_job = seconds, job

    def dismiss(self) -> None:
        """Refuse every job that has not begun."""
        self._dismissed = True

    def _work(self) -> None:
        while True:
            try:
                self._do(*self._jobs.get(timeout=self._idle_seconds))
            except Empty:
                self._idle_job()

    def _do(self, job: Job, done: Deferred[Any]) -> None:
        try:
            if self._dismissed:
                raise restarting()
            result = job()
        except BaseException:
            self._reactor.callFromThread(done.errback, Failure())
        else:
            self._reactor.callFromThread(done.callback, result)
