"""Twins of a value that differ from it only in what a viewer may not know."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from random import Random
from typing import Any, get_args

import attrs

from gameserv.engine.values import Map, Secret


@cache
def _marks(kind: type) -> dict[str, Secret]:
    return {
        field.name: extra
        for field in attrs.fields(attrs.resolve_types(kind))
        for extra in getattr(field.type, "__metadata__", ())
        if isinstance(extra, Secret)
    }


def has_secrets(kind: Any, within: frozenset[type] = frozenset()) -> bool:
    """Whether a field of this type, or of any type inside it, is marked."""
    if not (isinstance(kind, type) and attrs.has(kind)):
        return any(has_secrets(each, within) for each in get_args(kind))
    return kind not in within and (
        bool(_marks(kind))
        or any(has_secrets(each.type, within | {kind}) for each in attrs.fields(kind))
    )


class Twins:
    """Swaps each secret for another value that its field has been seen to hold.

    A twin may be a state that no play could reach, which is no matter to code that
    never looks at the secret.
    """

    def __init__(self, random: Random) -> None:
        self._random = random
        self._seen: dict[object, dict[object, None]] = defaultdict(dict)

    def of(self, value: Any, viewer: int | None, told: Collection[str] = ()) -> Any:
        """`told` names fields that are no secret here, despite their mark."""
        if isinstance(value, tuple | frozenset | list):
            return type(value)(self.of(item, viewer, told) for item in value)
        if isinstance(value, Map):
            return Map(
                (key, self.of(item, viewer, told)) for key, item in value.items()
            )
        kind = type(value)
        if not attrs.has(kind):
            return value
        changes = {}
        for field in attrs.fields(kind):
            held = self.of(getattr(value, field.name), viewer, told)
            mark = _marks(kind).get(field.name)
            if mark is not None and field.name not in told:
                held = self._disguise(value, field.name, held, mark, viewer)
            changes[field.alias] = held
        return kind(**changes)

    def _disguise(
        self, holder: object, name: str, held: Any, mark: Secret, viewer: int | None
    ) -> Any:
        for leaf in _leaves(held):
            self._seen[name, type(leaf)][leaf] = None
        items = _items(held)
        hidden = [key for key in items if not mark.known(holder, key, viewer)]
        if mark.order_only:
            others = self._random.sample([items[key] for key in hidden], len(hidden))
        else:
            others = [self._other(name, items[key]) for key in hidden]
        items |= dict(zip(hidden, others, strict=True))
        if isinstance(held, Map):
            return Map(items)
        return tuple(items.values()) if isinstance(held, tuple) else items[None]

    def _other(self, name: str, value: Any) -> Any:
        """Sizes stay as they are: how many cards one holds is for all to see."""
        if isinstance(value, Map):
            return Map((key, self._other(name, item)) for key, item in value.items())
        if isinstance(value, tuple):
            return tuple(self._other(name, item) for item in value)
        seen = list(self._seen[name, type(value)])
        if isinstance(value, frozenset):
            seen = list(self._seen[name, type(next(iter(value), None))])
            return frozenset(self._random.sample(seen, len(value)))
        if len(seen) > 1:
            return self._random.choice(seen)
        if isinstance(value, bool):
            return not value
        return value + 1 if type(value) in (int, float) else value


def _items(value: Any) -> dict[Any, Any]:
    if isinstance(value, Map):
        return dict(value)
    return dict(enumerate(value)) if isinstance(value, tuple) else {None: value}


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Map | tuple | frozenset):
        for item in value.values() if isinstance(value, Map) else value:
            yield from _leaves(item)
    else:
        yield value
