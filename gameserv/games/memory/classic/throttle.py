"""A rate limit that delays messages, for a protocol with no way to refuse one."""

from collections.abc import Callable, Hashable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from gameserv.classic import RateLimiter


class Throttle:
    def __init__(self, clock: IReactorTime, per_second: int) -> None:
        self._clock = clock
        self._limiter = RateLimiter(per_second)
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._timer: IDelayedCall | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, action: Callable[[], None], key: Hashable | None = None) -> None:
        """Do `action` in its turn. It replaces one that still waits under `key`."""
        key = object() if key is None else key
        self._waiting.pop(key, None)
        self._waiting[key] = action
        if self._timer is None:
            self._run()

    def stop(self) -> None:
        self._waiting.clear()
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _run(self) -> None:
        self._timer = None
        while self._waiting:
            if wait := self._limiter.take(self._clock.seconds()):
                self._timer = self._clock.callLater(wait, self._run)
                return
            self._waiting.pop(next(iter(self._waiting)))()
