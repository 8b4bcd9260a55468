"""Building blocks for states, commands and options."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, TypeVar

from attrs import frozen
from rpds import HashTrieMap

Key = TypeVar("Key", int, str)
Value = TypeVar("Value")


class Map(Mapping[Key, Value]):
    """An immutable map that costs about the same to change at any size.

    It iterates in key order, so that rules which walk it stay deterministic.
    """

    __slots__ = ("_trie",)
    _trie: "HashTrieMap[Key, Value]"

    def __init__(
        self, items: Mapping[Key, Value] | Iterable[tuple[Key, Value]] = ()
    ) -> None:
        self._trie = HashTrieMap.convert(items)

    def set(self, key: Key, value: Value) -> "Map[Key, Value]":
        return Map(self._trie.insert(key, value))

    def without(self, key: Key) -> "Map[Key, Value]":
        return Map(self._trie.discard(key))

    def get(self, key: Any, default: Any = None) -> Any:
        return self._trie.get(key, default)

    def __getitem__(self, key: Key) -> Value:
        return self._trie[key]

    def __contains__(self, key: object) -> bool:
        return key in self._trie

    def __iter__(self) -> Iterator[Key]:
        return iter(sorted(self._trie))

    def __len__(self) -> int:
        return len(self._trie)

    def __hash__(self) -> int:
        return hash(self._trie)

    def __repr__(self) -> str:
        return f"Map({dict(self)!r})"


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
class Secret:
    """Marks a field of a state or event, for the laws to check that it never leaks.

    `known(holder, key, viewer)` says whether a viewer may know one item: `holder` has
    the field, and `key` is the item's key or index, or None in a field of one value.
    By default nobody may know. `Annotated[Map[int, Hand], Secret.OWN]` lets each
    player know the item under his number.
    """

    OWN: ClassVar["Secret"]

    known: Callable[[Any, Any, int | None], bool] = lambda holder, key, viewer: False
    order_only: bool = False
    """Whether all may know which items there are, but not which is where."""


Secret.OWN = Secret(lambda holder, key, viewer: key == viewer)
