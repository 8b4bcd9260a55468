"""Rate limits and connection counts."""

import math
from collections import Counter
from collections.abc import Hashable
from copy import copy

from twisted.internet.interfaces import IReactorTime

from gameserv.engine.errors import Refusal


def too_fast(what: str, wait: float) -> Refusal:
    seconds = math.ceil(wait)
    return Refusal(
        "too_fast", f"Too many {what}; try again in {seconds} s.", retry_after=seconds
    )


class RateLimiter:
    """At most `count` in a burst, refilled evenly over `period`. 0 is no limit."""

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


class RateLimiters:
    """A `RateLimiter` for each key, forgotten once it would be full again."""

    def __init__(
        self, clock: IReactorTime, what: str, count: int, period: float = 1
    ) -> None:
        self._clock = clock
        self._what = what
        self._count = count
        self._period = period
        self._recent: dict[Hashable, RateLimiter] = {}
        self._older: dict[Hashable, RateLimiter] = {}
        self._aged_at = clock.seconds()

    def charge(self, key: Hashable) -> None:
        """Count one, or refuse it. None, as for a Unix socket's peer, is free."""
        if key is None or not self._count:
            return
        now = self._clock.seconds()
        if now - self._aged_at > self._period:
            self._older, self._recent, self._aged_at = self._recent, {}, now
        limiter = self._recent.get(key)
        if limiter is None:
            limiter = self._older.pop(key, None) or RateLimiter(
                self._count, self._period
            )
            self._recent[key] = limiter
        if wait := limiter.take(now):
            raise too_fast(self._what, wait)

    def check(self, key: Hashable) -> None:
        """Refuse as `charge` would, but count nothing."""
        limiter = self._recent.get(key) or self._older.get(key)
        if limiter is not None and (wait := copy(limiter).take(self._clock.seconds())):
            raise too_fast(self._what, wait)


class Occupancy:
    """Open connections, by address and in all. A limit of 0 is off."""

    def __init__(self, what: str, most_each: int, most_in_all: int) -> None:
        self.total = 0
        self.most_in_all = most_in_all
        self._what = what
        self._most_each = most_each
        self._open: Counter[str | None] = Counter()

    def enter(self, address: str | None) -> None:
        """Count one, which must `leave`; or refuse it. None counts only in all."""
        self._check(address)
        if 0 < self.most_in_all <= self.total:
            raise Refusal("server_full", "The server is full; try again later.")
        self._add(address, 1)

    def of(self, address: str | None) -> int:
        return self._open[address]

    def leave(self, address: str | None) -> None:
        self._add(address, -1)

    def move(self, old: str | None, new: str | None) -> None:
        """Count one under another address; or refuse, and leave it where it is."""
        self._check(new)
        self._add(new, 1)
        self._add(old, -1)

    def _check(self, address: str | None) -> None:
        if address is not None and 0 < self._most_each <= self._open[address]:
            raise too_fast(f"{self._what} from your address", 1)

    def _add(self, address: str | None, count: int) -> None:
        self.total += count
        self._open[address] += count
        if not self._open[address]:
            del self._open[address]
