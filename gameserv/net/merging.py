"""Commands that replace each other, such as the steps of a drag."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from twisted.internet.interfaces import IDelayedCall, IReactorTime

T = TypeVar("T")


class Merger(Generic[T]):
    """Passes on one connection's items in order, but with one key only so often.

    `pass_on` gets a run of items with one key, of which the last replaces the rest.
    """

    def __init__(
        self, clock: IReactorTime, seconds: float, pass_on: Callable[[list[T]], None]
    ) -> None:
        self._clock = clock
        self._seconds = seconds
        self._pass_on = pass_on
        self._key: Hashable = None
        self._held: list[T] = []
        self._timer: IDelayedCall | None = None

    def add(self, key: Hashable, item: T) -> None:
        if key != self._key or self._timer is None:
            self.flush()
            self._key, self._held = key, [item]
            self._release()
        else:
            self._held.append(item)

    def flush(self) -> None:
        """Call this before the connection's other requests, and at its end."""
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        held, self._held = self._held, []
        if held:
            self._pass_on(held)

    def _release(self) -> None:
        held, self._held, self._timer = self._held, [], None
        if held:
            self._timer = self._clock.callLater(self._seconds, self._release)
            self._pass_on(held)
