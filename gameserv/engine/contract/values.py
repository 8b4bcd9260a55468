"""Building blocks for states, commands and options."""

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from enum import Enum
from functools import cache
from operator import attrgetter, itemgetter
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    TypeVar,
    get_args,
    get_origin,
)

import attrs
from attrs import frozen
from rpds import HashTrieMap

Key = TypeVar("Key", bound=int | str | Enum)
Value = TypeVar("Value")

__all__ = ["Between", "Free", "Length", "Map", "Secret", "Size", "evolve"]

_MOST_COPIED = 64
"""Up to this size, copying a dictionary is cheaper than changing a trie."""


class Map(Mapping[Key, Value]):
    """An immutable map that costs about the same to change at any size.

    Keys are integers, strings or enum members. It iterates in key order, so that
    rules which walk it stay deterministic. Members of a plain `Enum`, which cannot
    be compared, come in the order of their definition.
    """

    __slots__ = ("_items", "get")
    _items: "dict[Key, Value] | HashTrieMap[Key, Value]"
    get: Callable[..., Any]

    def __init__(
        self, items: Mapping[Key, Value] | Iterable[tuple[Key, Value]] = ()
    ) -> None:
        plain = dict(items)
        self._hold(plain if len(plain) <= _MOST_COPIED else HashTrieMap(plain))

    def set(self, key: Key, value: Value) -> "Map[Key, Value]":
        items = self._items
        if not isinstance(items, dict):
            return _blank(Map)._hold(items.insert(key, value))
        if len(items) < _MOST_COPIED:
            return _blank(Map)._hold({**items, key: value})
        return Map({**items, key: value})

    def without(self, key: Key) -> "Map[Key, Value]":
        if not isinstance(self._items, dict):
            return _blank(Map)._hold(self._items.discard(key))
        rest = self._items.copy()
        rest.pop(key, None)
        return _blank(Map)._hold(rest)

    def items(self) -> ItemsView[Key, Value]:
        return self.as_dict().items()

    def values(self) -> ValuesView[Value]:
        return self.as_dict().values()

    def as_dict(self) -> dict[Key, Value]:
        """A copy, in key order."""
        pairs = _pairs(self._items)
        try:
            return dict(sorted(pairs, key=_first))
        except TypeError:
            return dict(sorted(pairs, key=lambda pair: _position(pair[0])))

    def _hold(self, items: Any) -> "Map[Key, Value]":
        # The container's own `get`, which costs no call into Python.
        self._items, self.get = items, items.get
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Map, (self.as_dict(),)

    def __getitem__(self, key: Key) -> Value:
        return self._items[key]

    def __contains__(self, key: object) -> bool:
        return key in self._items

    def __iter__(self) -> Iterator[Key]:
        try:
            return iter(sorted(self._items))  # type: ignore[type-var]
        except TypeError:
            return iter(sorted(self._items, key=_position))

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        if type(other) is Map and len(self._items) != len(other._items):
            return False
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(frozenset(_pairs(self._items)))

    def __repr__(self) -> str:
        return f"Map({self.as_dict()!r})"


_blank = object.__new__
_first = itemgetter(0)


def _position(key: Any) -> int:
    if not isinstance(key, Enum):
        raise TypeError("a Map's keys must be all integers, strings or enum members")
    return list(type(key)).index(key)


def read_key(text: str, kind: Any) -> Any:
    """A `Map`'s key of this type, from the string that JSON made of it."""
    if get_origin(kind) is Annotated:
        kind = get_args(kind)[0]
    if isinstance(kind, type) and issubclass(kind, Enum):
        for member in kind:
            if str(member.value) == text:
                return member
        raise ValueError(f"has the unknown key {text[:40]!r}")
    return int(text) if kind is int else text


def _pairs(items: Any) -> Any:
    if not isinstance(items, dict):
        # A trie hands its pairs to pickle six times as fast as it iterates.
        match items.__reduce__():
            case _, (list() as pairs,):
                return pairs
    return items.items()


if TYPE_CHECKING:
    from attrs import evolve
else:

    def evolve(value, /, **changes):
        """`attrs.evolve`, at half the cost."""
        places, read = _layout(type(value))
        if read is None or not changes.keys() <= places.keys():
            return attrs.evolve(value, **changes)
        values = list(read(value))
        for name in changes:
            values[places[name]] = changes[name]
        return type(value)(*values)


@cache
def _layout(kind: Any) -> tuple[dict[str, int], Callable[[Any], Any] | None]:
    """Where a class takes each argument, and what reads them all from a value."""
    given = [each for each in attrs.fields(kind) if each.init]
    if len(given) < 2 or any(each.kw_only for each in given):
        return {}, None
    places = {each.alias: place for place, each in enumerate(given)}
    return places, attrgetter(*(each.name for each in given))


@frozen
class Between:
    """Bounds for a number, both included: `Annotated[int, Between(0, 100)]`."""

    low: float
    high: float | None = None

    def check(self, number: float) -> None:
        if self.high is None and number < self.low:
            raise ValueError(f"must be at least {self.low}")
        if self.high is not None and not self.low <= number <= self.high:
            raise ValueError(f"must be from {self.low} to {self.high}")


@frozen
class Length:
    """Bounds for the length of a text or tuple: `Annotated[str, Length(1, 40)]`."""

    low: int
    high: int

    def check(self, value: str | tuple[object, ...]) -> None:
        if not self.low <= len(value) <= self.high:
            unit = "characters" if isinstance(value, str) else "items"
            raise ValueError(f"must have {self.low} to {self.high} {unit}")


@frozen
class Size:
    """For environments, a bound that depends on the options. Nothing checks it.

    With `Size(lambda options: options.cards)`, an integer is one of that many, counted
    from 0, and a tuple has at most that many items.
    """

    of: Callable[[Any], int]


@frozen
class Free:
    """Marks a command's field that the player fills in: `Annotated[str, Free()]`.

    Its value in `legal` or `may` is an example, which bots and timeouts send.
    """


@cache
def free_fields(kind: type) -> frozenset[str]:
    """The names of a command's fields that are marked `Free`."""
    return frozenset(
        field.name
        for field in attrs.fields(attrs.resolve_types(kind))
        if Free() in getattr(field.type, "__metadata__", ())
    )


@frozen
class Secret:
    """Marks a field of a state or event, for the laws to check that it never leaks.

    `known(holder, key, viewer)` says whether a viewer may know one item: `holder` has
    the field, and `key` is the item's key or index, or None in a field of one value.
    By default nobody may know. `Annotated[Map[int, Hand], Secret.OWN]` lets each
    player know the item under their own number.
    """

    OWN: ClassVar["Secret"]

    known: Callable[[Any, Any, int | None], bool] = lambda holder, key, viewer: False
    order_only: bool = False
    """Whether all may know which items there are, but not which is where."""


Secret.OWN = Secret(lambda holder, key, viewer: key == viewer)
