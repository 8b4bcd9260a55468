"""A job's time limit, which does not count its wait for a busy machine."""

from collections.abc import Callable

import psutil
from twisted.internet.interfaces import IReactorTime

_PATIENCE = 20
"""After so many times its limit, a job ends however busy the machine is."""
_SECOND_LOOK_SECONDS = 0.1
_WANTS_TO_RUN = psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP


class TimeLimit:
    """Calls `overran` once `seconds` have passed, unless the process is being starved.

    It is starved while it wants to run, and has had less CPU time than that.
    """

    def __init__(
        self, clock: IReactorTime, pid: int, seconds: float, overran: Callable[[], None]
    ) -> None:
        self._clock = clock
        self._pid = pid
        self._seconds = seconds
        self._overran = overran
        self._latest = clock.seconds() + _PATIENCE * seconds
        self._cpu_before, _ = _usage(pid, children=False)
        self._timer = clock.callLater(seconds, self._look, False)

    def cancel(self) -> None:
        if self._timer.active():
            self._timer.cancel()

    def _look(self, again: bool) -> None:
        cpu, wants_to_run = _usage(self._pid, children=True)
        owed = self._seconds - (cpu - self._cpu_before)
        if wants_to_run and owed > 0 and self._clock.seconds() < self._latest:
            wait = max(owed, _SECOND_LOOK_SECONDS)
            self._timer = self._clock.callLater(wait, self._look, False)
        elif again:
            self._overran()
        else:  # its answer may be waiting for a reactor that was held up
            self._timer = self._clock.callLater(_SECOND_LOOK_SECONDS, self._look, True)


def _usage(pid: int, children: bool) -> tuple[float, bool]:
    """Its CPU seconds, and whether it wants to run, or with `children` one of those."""
    try:
        process = psutil.Process(pid)
        times = process.cpu_times()
        family = [process, *(process.children(recursive=True) if children else ())]
        wants_to_run = any(each.status() in _WANTS_TO_RUN for each in family)
        return times.user + times.system, wants_to_run
    except psutil.Error:
        return 0, False
