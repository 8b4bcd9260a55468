"""A time limit that is moved with every request, and so must be cheap to move."""

import math
from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class Deadline:
    """Postponing it keeps the timer, which fires early and is then set again."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._due = self._fires_at = math.inf
        self._action: Callable[[], None] | None = None
        self._timer: IDelayedCall | None = None

    def set(self, seconds: float, action: Callable[[], None]) -> None:
        """Replace the previous deadline. 0 seconds means never."""
        self._due = self._clock.seconds() + seconds if seconds else math.inf
        self._action = action
        if self._due < self._fires_at:
            self._stop_timer()
            self._fires_at = self._due
            self._timer = self._clock.callLater(seconds, self._fire)

    def clear(self) -> None:
        self._due, self._action = math.inf, None

    def cancel(self) -> None:
        """Clear it, and stop the timer too."""
        self.clear()
        self._stop_timer()

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer, self._fires_at = None, math.inf

    def _fire(self) -> None:
        self._timer, self._fires_at = None, math.inf
        action, left = self._action, self._due - self._clock.seconds()
        if action is None or left == math.inf:
            return
        if left > 1e-6:
            self.set(left, action)
        else:
            self.clear()
            action()
