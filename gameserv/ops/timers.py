"""Things to do later, at most one under each key."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class Timers:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._calls: dict[object, IDelayedCall] = {}
        self.stopped = False

    def later(
        self, seconds: float, action: Callable[[], object], key: object = None
    ) -> None:
        """Do `action` after a while, unless it is already waiting under this key."""
        key = action if key is None else key

        def ring() -> None:
            del self._calls[key]
            action()

        if key not in self._calls and not self.stopped:
            self._calls[key] = self._clock.callLater(seconds, ring)

    def cancel(self, key: object) -> None:
        if call := self._calls.pop(key, None):
            call.cancel()

    def stop(self) -> None:
        self.stopped = True
        for key in list(self._calls):
            self.cancel(key)
