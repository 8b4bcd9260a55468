"""The chance of one move, as a value that is stored with the move."""

from collections.abc import Iterable
from random import Random
from typing import Any, Self

from attrs import frozen


class NoChance(Exception):
    """`move.random` of a move that has none. The room then gives it some."""


class LoadedRandom(Random):
    """Its next `randint`, `randrange` and `choice` give the `forced` results."""

    def __init__(self, seed: int | str = 0, forced: Iterable[Any] = ()) -> None:
        super().__init__(seed)
        self.forced = tuple(forced)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if not self.forced:
            return super().randrange(start, stop, step)
        numbers = range(start) if stop is None else range(start, stop, step)
        return int(self.choice(numbers))

    def choice(self, seq: Any) -> Any:
        if not self.forced:
            return super().choice(seq)
        wanted, self.forced = self.forced[0], self.forced[1:]
        for item in seq:
            if wanted in (item, getattr(item, "value", item)):
                return item
        raise ValueError(f"the forced result {wanted!r} is not in {seq!r}")

    def getstate(self) -> tuple[Any, ...]:
        return super().getstate(), self.forced

    def setstate(self, state: tuple[Any, ...]) -> None:
        super().setstate(state[0])
        self.forced = state[1]


@frozen
class Chance:
    """Each move has a seed of its own, so that no result says anything of the next."""

    seed: str
    forced: tuple[Any, ...] = ()
    """Only a sandbox forces results."""

    @classmethod
    def draw(cls, source: Random) -> Self:
        forced = getattr(source, "forced", ())
        if forced:
            source.forced = ()  # type: ignore[attr-defined]
        return cls(f"{source.getrandbits(128):032x}", forced)

    def generator(self) -> Random:
        return LoadedRandom(self.seed, self.forced)
