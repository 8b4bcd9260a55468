"""Room time, and the one scheduler that wakes rooms at their deadlines."""

import heapq
import math
from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class RoomClock:
    """Seconds that servers have run on this store."""

    def __init__(self, clock: IReactorTime, resume_at: float) -> None:
        self._clock = clock
        self.offset = resume_at - clock.seconds()
        self._last = resume_at

    def now(self) -> float:
        # Always later than before, so that even a pause of 0 moves a deadline.
        now = self._clock.seconds() + self.offset
        self._last = now if now > self._last else math.nextafter(self._last, math.inf)
        return self._last


class Scheduler:
    """Wakes each room by its id, so the room need not be in memory until then.

    A room may be woken early, and then books again. That way a clock that restarts
    with every move costs no timer a move.
    """

    def __init__(
        self, clock: IReactorTime, time: RoomClock, wake: Callable[[str], None]
    ) -> None:
        self._clock = clock
        self._time = time
        self._wake = wake
        self._booked: dict[str, float] = {}
        self._queue: list[tuple[float, str]] = []
        self._timer: IDelayedCall | None = None

    def __bool__(self) -> bool:
        return bool(self._booked)

    def book(self, room: str, due: float) -> None:
        if due < self._booked.get(room, math.inf):
            self._booked[room] = due
            heapq.heappush(self._queue, (due, room))
            if self._queue[0] == (due, room):
                self._set_timer()

    def stop(self) -> None:
        self._booked.clear()
        self._queue.clear()
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        if self._queue:
            # The floor keeps a rounding error from waking us again at once.
            wait = max(self._queue[0][0] - self._time.now(), 1e-6)
            self._timer = self._clock.callLater(wait, self._ring)

    def _ring(self) -> None:
        now, rooms = self._time.now(), []
        while self._queue and self._queue[0][0] <= now:
            due, room = heapq.heappop(self._queue)
            if self._booked.get(room) == due:
                del self._booked[room]
                rooms.append(room)
        self._set_timer()
        for room in rooms:
            self._wake(room)
