"""A bounded pool of worker processes, with a time limit for each job."""

import os
import pickle
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

from attrs import define, field
from twisted.internet.defer import Deferred, execute, fail, gatherResults
from twisted.python.failure import Failure

from gameserv.engine.errors import Refusal, restarting
from gameserv.workers.fair_queue import FairQueue
from gameserv.workers.jobs import Fault, JobUnsendable
from gameserv.workers.process import WorkerProcess

Result = TypeVar("Result")

MOST_WAITING = 32
"""Jobs of one key. More are refused, unless they are `patient`."""


class Pool(Protocol):
    @property
    def load(self) -> float:
        """How many keys are waiting for each worker."""

    @property
    def uploads(self) -> "Pool":
        """For what strangers send, which may take all its time, and so no bot's."""

    def run(
        self,
        job: Callable[[], Result],
        *,
        key: Hashable,
        seconds: float,
        patient: bool = False,
    ) -> Deferred[Result]:
        """The result of `job`, which may run for `seconds` at the expense of `key`.

        A worker first calls the job's `warm_up`, if it has one, outside that limit.
        A `patient` job waits however many do, so its caller must bound their number.
        It fails with the job's own `Refusal`, or else with `JobFailed`.
        """


class InlinePool:
    """Does each job at once in this process, with no time limit."""

    load = 0.0

    @property
    def uploads(self) -> "InlinePool":
        return self

    def run(
        self,
        job: Callable[[], Result],
        *,
        key: Hashable,
        seconds: float,
        patient: bool = False,
    ) -> Deferred[Result]:
        return execute(job).addErrback(_as_from_a_worker)


def _as_from_a_worker(failure: Failure) -> Failure:
    if failure.check(Refusal) or failure.value is None:
        return failure
    return Failure(Fault.of(failure.value).as_error())


@define(eq=False)
class _Job:
    key: Hashable
    pickled: bytes
    seconds: float
    answer: Deferred[Any] = field(init=False)


class ProcessPool:
    """Starts workers as jobs need them, and replaces those that die."""

    def __init__(self, reactor: Any, workers: int | None = None) -> None:
        self._reactor = reactor
        # Two at least, so that one long job does not hold up every other.
        self._size = workers or max((os.cpu_count() or 1) - 1, 2)
        self._workers: list[WorkerProcess] = []
        self._queue: FairQueue[_Job] = FairQueue()
        self._stopped = False
        self._uploads: ProcessPool | None = None

    @property
    def load(self) -> float:
        return len(self._queue) / self._size

    @property
    def uploads(self) -> "ProcessPool":
        if self._uploads is None and not self._stopped:
            self._uploads = ProcessPool(self._reactor, max(self._size // 2, 1))
        return self._uploads or self

    def run(
        self,
        job: Callable[[], Result],
        *,
        key: Hashable,
        seconds: float,
        patient: bool = False,
    ) -> Deferred[Result]:
        if self._stopped:
            return fail(restarting())
        if not patient and self._queue.count(key) >= MOST_WAITING:
            return fail(Refusal("unavailable", "The server is busy; try again soon."))
        try:
            queued = _Job(key, pickle.dumps(job), seconds)
        except Exception as error:
            return fail(Fault.of(error, JobUnsendable).as_error())
        queued.answer = Deferred(lambda _: self._queue.remove(key, queued))
        self._queue.put(key, queued)
        self._dispatch()
        return queued.answer

    def stop(self) -> Deferred[Any]:
        """Refuse every job, and wait until the workers are gone."""
        self._stopped = True
        while self._queue:
            self._queue.pop().answer.errback(restarting())
        for worker in self._workers:
            worker.kill()
        ending = [worker.exited for worker in self._workers]
        return gatherResults(
            [*ending, self._uploads.stop()] if self._uploads else ending
        )

    def _dispatch(self) -> None:
        while self._queue:
            worker = next((each for each in self._workers if each.idle), None)
            if worker is None and len(self._workers) >= self._size:
                return
            job = self._queue.pop()
            try:
                worker = worker or self._spawn()
            except OSError as error:
                job.answer.errback(Fault.of(error).as_error())
                continue
            self._queue.reserve(job.key, job.seconds)
            running = worker.run(job.pickled, job.seconds)
            running.addBoth(self._finish, job, self._reactor.seconds())

    def _spawn(self) -> WorkerProcess:
        self._workers.append(WorkerProcess(self._reactor, self._forget))
        return self._workers[-1]

    def _finish(self, result: object, job: _Job, began: float) -> None:
        self._queue.settle(job.key, job.seconds, self._reactor.seconds() - began)
        self._dispatch()
        if not job.answer.called:  # as it is once cancelled
            job.answer.callback(Failure(restarting()) if self._stopped else result)

    def _forget(self, worker: WorkerProcess) -> None:
        self._workers.remove(worker)
        self._dispatch()
