"""What a field's annotation says about the values that it can hold."""

import math
from collections.abc import Sequence
from enum import Enum
from itertools import chain, product
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs
from attrs import frozen

from gameserv.engine.contract.values import Between, Length, Size


@frozen
class Field:
    kind: Any
    marks: tuple[Any, ...]
    options: Any
    """The room's options, on which a `Size` depends."""

    @classmethod
    def of(cls, kind: Any, options: Any, marks: tuple[Any, ...] = ()) -> "Field":
        if get_origin(kind) is Annotated:
            return cls(kind.__origin__, (*kind.__metadata__, *marks), options)
        return cls(kind, marks, options)

    @property
    def members(self) -> dict[str, "Field"] | None:
        """The fields of an attrs class."""
        kind = self.kind
        if not (isinstance(kind, type) and attrs.has(kind)):
            return None
        fields = attrs.fields(attrs.resolve_types(kind))
        return {each.name: Field.of(each.type, self.options) for each in fields}

    @property
    def variants(self) -> list["Field"]:
        """The types in a union. Its marks hold for each."""
        kinds = get_args(self.kind) if get_origin(self.kind) in _UNIONS else ()
        return [Field.of(each, self.options, self.marks) for each in kinds]

    @property
    def arguments(self) -> list["Field"]:
        kinds = (each for each in get_args(self.kind) if each is not ...)
        return [Field.of(each, self.options) for each in kinds]

    @property
    def item(self) -> "Field | None":
        """What a collection of one type holds."""
        origin = get_origin(self.kind)
        is_open_tuple = origin is tuple and ... in get_args(self.kind)
        is_collection = is_open_tuple or origin in (list, frozenset, Sequence)
        return self.arguments[0] if is_collection else None

    @property
    def longest(self) -> int | None:
        """The most items that a collection can have."""
        lengths = (mark.high for mark in self.marks if isinstance(mark, Length))
        return next(lengths, None) if self.size is None else self.size

    @property
    def size(self) -> int | None:
        sizes = (mark for mark in self.marks if isinstance(mark, Size))
        return next((mark.of(self.options) for mark in sizes), None)

    def values(self, most: int) -> Sequence[Any] | None:
        """Every value in a fixed order. None if there may be more than `most`."""
        values = self._values(most)
        return None if values is None or values[most : most + 1] else values

    def _values(self, most: int) -> Sequence[Any] | None:
        kind = self.kind
        if kind is int:
            return self._integers()
        if kind is bool:
            return False, True
        if kind is NoneType:
            return (None,)
        if get_origin(kind) is Literal:
            return get_args(kind)
        if isinstance(kind, type) and issubclass(kind, Enum):
            return list(kind)
        if self.variants:
            parts = [each.values(most) for each in self.variants]
            return None if None in parts else list(chain(*filter(None, parts)))
        if get_origin(kind) is tuple and self.item is None:
            return _combinations(self.arguments, most)
        if (members := self.members) is not None:
            rows = _combinations(list(members.values()), most)
            return rows and [
                kind(**dict(zip(members, row, strict=True))) for row in rows
            ]
        return None

    def _integers(self) -> range | None:
        if self.size is not None:
            return range(self.size)
        for mark in self.marks:
            if isinstance(mark, Between) and mark.high not in (None, math.inf):
                return range(math.ceil(mark.low), math.floor(mark.high or 0) + 1)
        return None


_UNIONS = Union, UnionType


def _combinations(fields: Sequence[Field], most: int) -> list[tuple[Any, ...]] | None:
    parts = [each.values(most) or () for each in fields]
    return list(product(*parts)) if 0 < math.prod(map(len, parts)) <= most else None
