"""A game clock as a pure value, for a game to keep in its state."""

from collections.abc import Iterable
from typing import Self

from attrs import evolve, frozen

from gameserv.engine.contract.values import Map


@frozen
class FischerClock:
    """Each side has its own time, and gains `increment` seconds with every move.

    A side is any integer, such as a player or a team. Pass `context.now` as `now`,
    and return `deadline` from `Game.deadline`: on `Timeout`, `running` has no time.
    """

    remaining: Map[int, float]
    """Each side's seconds. For the running side, as they were at `since`."""
    increment: float = 0
    cap: float | None = None
    """The increment never raises a side's time above this."""
    running: int | None = None
    since: float = 0

    @classmethod
    def of(
        cls,
        sides: Iterable[int],
        seconds: float,
        increment: float = 0,
        cap: float | None = None,
    ) -> Self:
        """A stopped clock that gives each side `seconds`."""
        return cls(Map((side, seconds) for side in sides), increment, cap)

    @classmethod
    def per_move(cls, sides: Iterable[int], seconds: float) -> Self:
        """A stopped clock that gives `seconds` for each move, and saves none up."""
        return cls.of(sides, seconds, increment=seconds, cap=seconds)

    @property
    def deadline(self) -> float | None:
        """When the running side's time ends, or None if the clock is stopped."""
        if self.running is None:
            return None
        return self.since + self.remaining[self.running]

    def left(self, side: int, now: float) -> float:
        used = now - self.since if side == self.running else 0
        return max(self.remaining[side] - used, 0)

    def start(self, side: int, now: float) -> Self:
        """Run the time of `side`. Whoever was running gets no increment."""
        if side not in self.remaining:
            raise ValueError(f"{side} is not one of the sides {list(self.remaining)}")
        return evolve(self.stop(now), running=side, since=now)

    def stop(self, now: float) -> Self:
        if self.running is None:
            return self
        remaining = self.remaining.set(self.running, self.left(self.running, now))
        return evolve(self, remaining=remaining, running=None)

    def press(self, next_side: int, now: float) -> Self:
        """The running side has moved and gains its increment; `next_side` runs."""
        if self.running is None:
            return self.start(next_side, now)
        left = self.left(self.running, now)
        gained = left + self.increment
        if self.cap is not None:
            gained = max(min(gained, self.cap), left)
        remaining = self.remaining.set(self.running, gained)
        return evolve(self, remaining=remaining, running=None).start(next_side, now)
