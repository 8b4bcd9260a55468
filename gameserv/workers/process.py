"""The server's end of one worker process."""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from gameserv.workers import jobs
from gameserv.workers.time_limit import TimeLimit

_START_SECONDS = 60
"""For a worker to start, import a job and warm it up."""
_GRACE_SECONDS = 2
"""For a worker that has overrun to write its stack, before it is killed."""
_IDLE_SECONDS = 600
_MOST_STACK_BYTES = 16_000


class WorkerProcess(ProcessProtocol):
    def __init__(
        self, reactor: Any, on_exit: Callable[["WorkerProcess"], None]
    ) -> None:
        self.usable = True
        self.exited: Deferred[None] = Deferred()
        self._reactor = reactor
        self._on_exit = on_exit
        self._answer: Deferred[Any] | None = None
        self._seconds = 0.0
        self._received = bytearray()
        self._begun = False
        self._stack = b""
        self._timer: IDelayedCall | None = None
        self._limit: TimeLimit | None = None
        self._overran = False
        pipes = {jobs.JOBS_FD: "w", jobs.ANSWERS_FD: "r", jobs.STACKS_FD: "r"}
        # The server's own import path, so that a worker finds the same games.
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = reactor.spawnProcess(
            self,
            sys.executable,
            [sys.executable, "-P", "-m", "gameserv.workers.worker"],
            {**os.environ, "PYTHONPATH": path},
            childFDs={0: "w", 1: 1, 2: 2, **pipes},
        )
        self._pid: int = self._process.pid
        self._process.closeStdin()

    @property
    def idle(self) -> bool:
        return self.usable and not self._overran and self._answer is None

    def run(self, job: bytes, seconds: float) -> Deferred[Any]:
        self._answer, self._seconds, self._begun = Deferred(), seconds, False
        header = jobs.JOB_HEADER.pack(len(job))
        self._process.writeToChild(jobs.JOBS_FD, header + job)
        self._set_limit(_START_SECONDS)
        return self._answer

    def kill(self) -> None:
        """End the worker, and any process that its jobs have started."""
        if self.usable:
            self.usable = False
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
            if self._process.pid is not None:  # it may have no group of its own yet
                self._process.signalProcess("KILL")

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        if childFD == jobs.STACKS_FD:
            self._stack = (self._stack + data)[:_MOST_STACK_BYTES]
            return
        if self._overran:
            return
        received, start = self._received, jobs.ANSWER_HEADER.size
        received += data
        while len(received) >= start:
            end = start + jobs.ANSWER_HEADER.unpack_from(received)[0]
            if len(received) < end:
                return
            answer = bytes(received[start:end])
            del received[:end]
            if answer:
                self._set_timer(_IDLE_SECONDS, self.kill)
                self._finish(_read(answer))
            else:
                self._begun = True
                self._set_limit(self._seconds)

    def processExited(self, reason: Failure) -> None:
        self.kill()

    def processEnded(self, reason: Failure) -> None:
        self._cancel_timers()
        stack = self._stack.decode(errors="replace").strip()
        error = jobs.JobFailed(f"the worker died: {reason.value}\n{stack}".strip())
        if self._overran:
            limit = (
                f"{self._seconds:g} s"
                if self._begun
                else f"{_START_SECONDS} s to start"
            )
            error = jobs.JobTimedOut(f"the job took more than {limit}\n{stack}".strip())
        self._finish(Failure(error))
        self._on_exit(self)
        self.exited.callback(None)

    def _finish(self, result: object) -> None:
        answer, self._answer = self._answer, None
        if answer is not None:
            answer.callback(result)

    def _time_out(self) -> None:
        self._overran = True
        if self._process.pid is not None:
            self._process.signalProcess(jobs.GIVE_UP)
        self._set_timer(_GRACE_SECONDS, self.kill)

    def _set_limit(self, seconds: float) -> None:
        self._cancel_timers()
        self._limit = TimeLimit(self._reactor, self._pid, seconds, self._time_out)

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        self._cancel_timers()
        self._timer = self._reactor.callLater(seconds, action)

    def _cancel_timers(self) -> None:
        if self._limit is not None:
            self._limit.cancel()
        if self._timer is not None and self._timer.active():
            self._timer.cancel()


def _read(answer: bytes) -> object:
    try:
        result = pickle.loads(answer)
    except Exception as error:
        result = jobs.Fault.of(error)
    if isinstance(result, jobs.Fault | jobs.Refused):
        return Failure(result.as_error())
    return result
