"""Counting what one client may ask for."""

import math
from collections import Counter
from collections.abc import Hashable

from twisted.internet.interfaces import IReactorTime

from gameserv.errors import Refusal


def too_fast(what: str, wait: float) -> Refusal:
    seconds = math.ceil(wait)
    return Refusal(
        "too_fast", f"Too many {what}; try again in {seconds} s.", retry_after=seconds
    )


class Pace:
    """At most `count` in a burst, refilled evenly over `period`. 0 lifts it."""

    __slots__ = ("_full_at", "_period", "_step")

    def __init__(self, count: int, period: float = 1) -> None:
        self._step = period / count if count else 0
        self._period = period
        self._full_at = -math.inf

    def take(self, now: float) -> float:
        """0 if one more is allowed; else the seconds until it is."""
        full_at = max(self._full_at, now) + self._step
        wait = full_at - now - self._period
        if wait > self._step / 1000:  # a margin for rounding
            return wait
        self._full_at = full_at
        return 0


class Paces:
    """A `Pace` for each key, forgotten once it would be full again."""

    def __init__(
        self, clock: IReactorTime, what: str, count: int, period: float = 1
    ) -> None:
        self._clock = clock
        self._what = what
        self._count = count
        self._period = period
        self._recent: dict[Hashable, Pace] = {}
        self._older: dict[Hashable, Pace] = {}
        self._aged_at = clock.seconds()

    def charge(self, key: Hashable) -> None:
        """Count one, or refuse it. None, as for a Unix socket's peer, is free."""
        if key is None or not self._count:
            return
        now = self._clock.seconds()
        if now - self._aged_at > self._period:
            self._older, self._recent, self._aged_at = self._recent, {}, now
        pace = self._recent.get(key)
        if pace is None:
            pace = self._older.pop(key, None) or Pace(self._count, self._period)
            self._recent[key] = pace
        if wait := pace.take(now):
            raise too_fast(self._what, wait)


class Occupancy:
    """Open connections by address."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._open: Counter[str | None] = Counter()

    def enter(self, address: str | None) -> bool:
        """Count a connection, which must `leave`; and say if it is within the limit."""
        self._open[address] += 1
        return address is None or not self._most or self._open[address] <= self._most

    def leave(self, address: str | None) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]
