"""A view as an array of numbers, laid out by the view's types."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from types import NoneType
from typing import Any, get_origin
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gameserv.engine.contract.values import Map
from gameserv.engine.encoding import codec
from gameserv.env.actions import label
from gameserv.env.fields import Field

Array = NDArray[np.float32]
Writer = Callable[[Array, Any], None]
"""Puts a value in its place in an array of zeros."""

_HASHED = 512
_MOST_CHOICES = 512
"""A field with more values is no longer written as a choice of one."""
_MOST_BOUNDED_CHOICES = 64
"""The same for `Between`, since a wide range is usually an amount."""
_MOST_SLOTS = 1000


class Features:
    """What has no layout in its type is hashed, so every view has an array."""

    def __init__(self, kind: type | None, options: Any) -> None:
        self.names: list[str] = []
        self._hashes = False
        self._records: list[Any] = []
        self.write = self._writer(Field.of(kind, options), "view")
        self._hashed_from = len(self.names)
        if self._hashes:
            self._reserve([f"hashed[{each}]" for each in range(_HASHED)])

    def _reserve(self, names: Sequence[str]) -> int:
        self.names += names
        return len(self.names) - len(names)

    def _writer(self, field: Field, path: str) -> Writer:
        others = [each for each in field.variants if each.kind is not NoneType]
        if len(others) == 1:
            return self._optional(others[0], path)
        if (members := field.members) is not None:
            return self._record(field.kind, members, path)
        if field.item is not None:
            return self._collection(field, field.item, path)
        if get_origin(field.kind) is tuple:
            return self._slots(field.arguments, path)
        if get_origin(field.kind) in (Map, Mapping, dict):
            key, value = field.arguments
            return self._map(key, value, path)
        if _is_number(field):
            place = self._reserve([path])
            return lambda array, value: array.__setitem__(place, value)
        if values := _choices(field):
            return self._choice(values, path)
        return self._hashed(path)

    def _places(self, values: Sequence[Any], path: str) -> dict[Any, int]:
        first = self._reserve([f"{path}={label(value)}" for value in values])
        return {value: place for place, value in enumerate(values, first)}

    def _choice(self, values: Sequence[Any], path: str) -> Writer:
        places = self._places(values, path)

        def write(array: Array, value: Any) -> None:
            if value not in places:
                raise _broken(path, repr(value))
            array[places[value]] = 1

        return write

    def _optional(self, field: Field, path: str) -> Writer:
        place, inner = self._reserve([f"{path}?"]), self._writer(field, path)

        def write(array: Array, value: Any) -> None:
            if value is not None:
                array[place] = 1
                inner(array, value)

        return write

    def _record(self, kind: type, members: dict[str, Field], path: str) -> Writer:
        if kind in self._records:  # a tree has no fixed layout
            return self._hashed(path)
        self._records.append(kind)
        parts = [
            (attrgetter(name), self._writer(field, f"{path}.{name}"))
            for name, field in members.items()
        ]
        self._records.pop()

        def write(array: Array, record: Any) -> None:
            for read, inner in parts:
                if (value := read(record)) is not None:
                    inner(array, value)

        return write

    def _collection(self, field: Field, item: Field, path: str) -> Writer:
        longest, ordered = field.longest, get_origin(field.kind) is not frozenset
        if ordered and longest is not None and longest <= _MOST_SLOTS:
            place = self._reserve([f"len({path})"])
            if _is_number(item):
                inner = self._numbers(longest, path)
            else:
                inner = self._slots([item] * longest, path)

            def write(array: Array, items: Any) -> None:
                if len(items) > longest:
                    raise _broken(path, f"{len(items)} items")
                array[place] = len(items)
                inner(array, items)

            return write
        values = _choices(item)
        return self._counts(values, path) if values else self._hashed(path)

    def _numbers(self, count: int, path: str) -> Writer:
        first = self._reserve([f"{path}[{each}]" for each in range(count)])
        return lambda array, items: array.__setitem__(
            slice(first, first + len(items)), items
        )

    def _slots(self, fields: Sequence[Field], path: str) -> Writer:
        slots = [self._writer(each, f"{path}[{n}]") for n, each in enumerate(fields)]

        def write(array: Array, items: Any) -> None:
            for inner, item in zip(slots, items, strict=False):
                inner(array, item)

        return write

    def _counts(self, values: Sequence[Any], path: str) -> Writer:
        places, hashed = self._places(values, path), self._hashed(path)

        def write(array: Array, items: Any) -> None:
            distinct = set(items)
            if not distinct <= places.keys():
                raise _broken(path, repr(items))
            if len(distinct) == len(items):
                array.put([places[item] for item in items], 1)
                return
            np.add.at(array, [places[item] for item in items], 1)
            # With repeats it may be a board, where the order is all that matters.
            hashed(array, items)

        return write

    def _map(self, key: Field, value: Field, path: str) -> Writer:
        if not (keys := _choices(key)):
            return self._hashed(path)
        slots = {each: self._optional(value, f"{path}[{label(each)}]") for each in keys}

        def write(array: Array, items: Any) -> None:
            for key, item in items.items():
                if key not in slots:
                    raise _broken(path, f"the key {key!r}")
                slots[key](array, item)

        return write

    def _hashed(self, path: str) -> Writer:
        self._hashes = True

        def write(array: Array, value: Any) -> None:
            # As JSON, so that a view from a server gives the same array.
            if value != ():
                for place, amount in _hashed_facts(path, codec.encode(value)):
                    array[self._hashed_from + place] += amount

        return write


def _broken(path: str, what: str) -> ValueError:
    return ValueError(f"{path} holds {what}, which its type does not allow")


def _choices(field: Field) -> Sequence[Any] | None:
    is_bounded = field.kind is int and field.size is None
    return field.values(_MOST_BOUNDED_CHOICES if is_bounded else _MOST_CHOICES)


def _is_number(field: Field) -> bool:
    return field.kind in (bool, float) or (field.kind is int and not _choices(field))


@lru_cache(maxsize=256)
def _hashed_facts(path: str, json: bytes) -> list[tuple[int, float]]:
    facts = _facts(path, codec.parse(json))
    return [(crc32(fact.encode()) % _HASHED, amount) for fact, amount in facts]


def _facts(path: str, value: Any) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _facts(f"{path}.{key}", item)
    elif isinstance(value, list):
        for place, item in enumerate(value):
            yield from _facts(f"{path}[{place}]", item)
            if isinstance(item, int | str):  # a card is the same anywhere in a hand
                yield f"{path}={item}", 1
    elif isinstance(value, float):
        yield path, value
    elif value is not None:
        yield f"{path}={value}", 1
