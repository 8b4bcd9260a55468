"""Commands that leave the player a choice, such as an amount or some cards of a hand.

A `Range` is an integer and a `Pick` is a tuple, each equal to its first value. So an
offer is its own valid example, for whatever encodes, compares or hashes it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import islice
from random import Random
from typing import Any, Self

import attrs

from gameserv.engine.contract.values import free_fields


class Range(int):
    """In place of an integer: any from `low` to `high`, both included."""

    low: int
    high: int

    def __new__(cls, low: int, high: int) -> Self:
        if low > high:
            raise ValueError(f"Range({low}, {high}) is empty; offer no such command")
        self = super().__new__(cls, low)
        self.low, self.high = int(low), int(high)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (self.low, self.high)

    def __repr__(self) -> str:
        return f"Range({self.low}, {self.high})"

    def problem_with(self, value: Any) -> str | None:
        if isinstance(value, int) and self.low <= value <= self.high:
            return None
        return f"must be from {self.low} to {self.high}"

    def draw(self, random: Random) -> int:
        return random.randint(self.low, self.high)

    def every(self) -> Iterator[int]:
        return iter(range(self.low, self.high + 1))

    def some(self, most: int) -> list[int]:
        """Both ends, and ever larger steps between them, as amounts are chosen."""
        span = self.high - self.low + 1
        if span <= most:
            return list(self.every())
        steps = (round(span ** (step / most)) - 1 for step in range(1, most - 1))
        return sorted({self.low, self.high, *(self.low + step for step in steps)})

    def described(self) -> dict[str, Any]:
        return {"low": self.low, "high": self.high}


class Pick(tuple[Any, ...]):
    """In place of a tuple: any `count` of `items`, in any order.

    An item may repeat as often as it does in `items`. `count` may be a `Range`.
    """

    items: tuple[Any, ...]
    size: Range

    def __new__(cls, items: Iterable[Any], count: int) -> Self:
        items = tuple(items)
        size = count if isinstance(count, Range) else Range(count, count)
        if not 0 <= size.low <= len(items):
            raise ValueError(
                f"nobody can pick {size.low} of {len(items)} items; "
                "offer no such command"
            )
        self = super().__new__(cls, items[: size.low])
        self.items, self.size = items, Range(size.low, min(size.high, len(items)))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Pick, (self.items, self.size)

    def __repr__(self) -> str:
        return f"Pick({self.items!r}, {self.size!r})"

    def problem_with(self, value: Any) -> str | None:
        low, high = self.size.low, self.size.high
        if not isinstance(value, tuple) or not low <= len(value) <= high:
            count = low if low == high else f"{low} to {high}"
            return f"must have {count} item{'s' * (high != 1)}"
        for item in Counter(value) - Counter(self.items):
            name = item.value if isinstance(item, Enum) else item
            held = self.items.count(item)
            return (
                f"may have {name!r} only {held} time{'s' * (held != 1)}"
                if held
                else (f"may not have {name!r}")
            )
        return None

    def draw(self, random: Random) -> tuple[Any, ...]:
        places = random.sample(range(len(self.items)), self.size.draw(random))
        return tuple(self.items[place] for place in sorted(places))

    def every(self) -> Iterator[tuple[Any, ...]]:
        """Each selection once, whatever its order and however items repeat."""
        items = list(Counter(self.items).elements())

        def selections(start: int, size: int) -> Iterator[tuple[Any, ...]]:
            if not size:
                yield ()
                return
            for at in range(start, len(items) - size + 1):
                if at == start or items[at] != items[at - 1]:
                    for rest in selections(at + 1, size - 1):
                        yield items[at], *rest

        return (each for size in self.size.every() for each in selections(0, size))

    def some(self, most: int) -> list[tuple[Any, ...]]:
        first = list(islice(self.every(), most + 1))
        if len(first) <= most:
            return first
        random = Random(0)
        return list(dict.fromkeys(self.draw(random) for _ in range(most)))

    def described(self) -> dict[str, Any]:
        return {"items": self.items, **self.size.described()}


CHOICES = frozenset([Range, Pick])


def choices_in(offer: Any) -> dict[str, Range | Pick]:
    """The fields of a command that hold a choice."""
    found = {}
    for field in getattr(offer, "__attrs_attrs__", ()):
        if type(value := getattr(offer, field.name)) in CHOICES:
            found[field.name] = value
    return found


def example_of(offer: Any) -> Any:
    """The offer with plain values, so that no `Range` or `Pick` gets into a state."""
    if not (choices := choices_in(offer)):
        return offer
    plain = {
        n: int(c) if isinstance(c, Range) else tuple(c) for n, c in choices.items()
    }
    return attrs.evolve(offer, **plain)


def drawn_from(offer: Any, random: Random) -> Any:
    """The offer with each choice made at random."""
    if not (choices := choices_in(offer)):
        return offer
    return attrs.evolve(offer, **{n: c.draw(random) for n, c in choices.items()})


def variants_of(offer: Any, most: int | None = None) -> Iterator[Any]:
    """Each command that the offer stands for, or `most` values for each choice."""

    def chosen(command: Any, rest: Sequence[tuple[str, Range | Pick]]) -> Iterator[Any]:
        if not rest:
            yield command
            return
        name, choice = rest[0]
        for value in choice.every() if most is None else choice.some(most):
            yield from chosen(attrs.evolve(command, **{name: value}), rest[1:])

    return chosen(offer, list(choices_in(offer).items()))


def is_offered(command: Any, offers: Iterable[Any]) -> bool:
    """`command in offers`, with regard to their choices and `Free` fields."""
    offers = offers if isinstance(offers, list | tuple) else list(offers)
    return command in offers or None in _problems(command, offers)


def wrong_choice(command: Any, offers: Iterable[Any]) -> tuple[str, str] | None:
    """The field and its problem, if only a choice keeps the command from an offer."""
    return next(filter(None, _problems(command, offers)), None)


def _problems(command: Any, offers: Iterable[Any]) -> Iterator[tuple[str, str] | None]:
    """For each offer with the same fixed fields: its first wrong choice, if any."""
    kind: type = type(command)
    if not attrs.has(kind):
        return
    names = attrs.fields_dict(kind).keys() - free_fields(kind)
    for offer in offers:
        if type(offer) is not kind:
            continue
        choices = choices_in(offer)
        if all(
            getattr(offer, n) == getattr(command, n) for n in names - choices.keys()
        ):
            found = (
                (n, c.problem_with(getattr(command, n))) for n, c in choices.items()
            )
            yield next(((name, problem) for name, problem in found if problem), None)
