"""Twins of a value: copies that differ only in what one viewer may not know."""

from collections import defaultdict
from collections.abc import Callable, Container
from enum import Enum
from random import Random
from typing import Any, Literal, get_args, get_origin

import attrs
from attrs import frozen

from gameserv.engine.contract.secrecy import (
    hidden_keys,
    replace_secrets,
    secret_items,
    with_items,
)
from gameserv.engine.contract.values import Map, Secret
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.schema import schema_of
from gameserv.testing.generate import random_json, random_word, without_marks

Field = tuple[type, str]
Chosen = Callable[[Field], bool]


@frozen
class Twin:
    value: Any
    varied: frozenset[Field]


class Twins:
    """Makes twins from the values that each field has held, or from invented ones.

    A twin keeps what a real table cannot hide: how many items a field has, whether
    it is None, and which players have an item. It may be a state that no play could
    reach, which does not matter to code that never reads the secret.
    """

    def __init__(self) -> None:
        self._seen: dict[object, dict[object, None]] = defaultdict(dict)
        self.hidden: set[Field] = set()
        """The fields that have held something that a viewer may not know."""

    def of(
        self,
        value: Any,
        viewer: int | None,
        random: Random,
        *,
        players: Container[Any],
        chosen: Chosen = lambda field: True,
        invent: bool = False,
    ) -> Twin:
        varied = set()

        def disguise(holder: Any, name: str, held: Any, mark: Secret) -> Any:
            field = type(holder), name
            if not chosen(field):
                return held
            variation = _Variation(field, self._seen, random, players, invent)
            variation.learn(held)
            hidden = hidden_keys(holder, held, mark, viewer)
            if hidden and held not in (None, (), frozenset()):
                self.hidden.add(field)
            other = variation.of_field(held, hidden, mark.order_only)
            if other == held:
                return held
            varied.add(field)
            return other

        return Twin(replace_secrets(value, disguise), frozenset(varied))


def known_items(value: Any, viewer: int | None) -> list[object]:
    """Which items the viewer may know. A twin is fair only if these stay the same.

    For example, if wolves know each other, no twin may add a wolf for a wolf to see.
    """
    known: list[object] = []

    def note(holder: Any, name: str, held: Any, mark: Secret) -> Any:
        keys = secret_items(held)
        known.extend((name, key) for key in keys if mark.known(holder, key, viewer))
        return held

    replace_secrets(value, note)
    return known


@frozen
class _Variation:
    """Other values for one field."""

    field: Field
    seen: dict[object, dict[object, None]]
    random: Random
    players: Container[Any]
    invent: bool

    def learn(self, value: Any) -> None:
        if isinstance(value, Map | dict):
            value = tuple(value.values())
        if isinstance(value, tuple | frozenset | list):
            for item in value:
                self.learn(item)
        elif value is not None and _is_hashable(value):
            self._like(value)[value] = None

    def of_field(self, held: Any, hidden: list[Any], order_only: bool) -> Any:
        items = secret_items(held)
        if order_only:
            others = self.random.sample([items[key] for key in hidden], len(hidden))
            return with_items(held, items | dict(zip(hidden, others, strict=True)))
        owner, name = self.field
        kind = attrs.fields_dict(owner)[name].type
        for key in hidden:
            item_kind = kind if key is None else _item_kind(kind, key)
            items[key] = self._other(items[key], item_kind)
        if isinstance(held, Map | dict):
            self._move_one(items, [key for key in hidden if key not in self.players])
        return with_items(held, items)

    def _move_one(self, items: dict[Any, Any], hidden: list[Any]) -> None:
        """Keys can be the secret, as in a map of mines by square."""
        keys = self.seen[self.field, "keys"]
        keys.update(dict.fromkeys(hidden))
        spare = [key for key in keys if key not in items and key not in self.players]
        if self.invent and hidden and spare:
            items[self.random.choice(spare)] = items.pop(self.random.choice(hidden))

    def _other(self, value: Any, kind: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, Map | dict | tuple | list):
            items = secret_items(value).items()
            others = {key: self._other(v, _item_kind(kind, key)) for key, v in items}
            return with_items(value, others)
        if isinstance(value, frozenset):
            return self._other_set(value, _item_kind(kind, 0))
        seen = self._like(value)
        if len(seen) > 1 and not self.invent:
            return self.random.choice(list(seen))
        return self._invented(value, without_marks(kind))

    def _other_set(self, value: frozenset[Any], kind: Any) -> frozenset[Any]:
        # In a fixed order, since that of a set of strings changes with each run.
        own = sorted(value, key=codec.encode)
        pool = dict.fromkeys([*own, *(self._other(item, kind) for item in own * 2)])
        return frozenset(self.random.sample(list(pool), len(own)))

    def _invented(self, value: Any, kind: Any) -> Any:
        random = self.random
        if codec.is_record_union(kind) and random.random() < 0.5:
            other = codec.structure(random_json(schema_of(kind), random), kind)
            return value if other is None else other
        if get_origin(kind) is Literal:
            return random.choice(get_args(kind))
        if attrs.has(type(value)):
            fields = attrs.fields(attrs.resolve_types(type(value)))
            given = [(each, getattr(value, each.name)) for each in fields if each.init]
            return type(value)(**{f.alias: self._other(v, f.type) for f, v in given})
        match value:
            case Enum():
                return random.choice(list(type(value)))
            case bool():
                return random.random() < 0.5
            case int() | float():
                # Near and far, since a view may give away a digit or only the sign.
                return value + random.choice([-1, 1]) * round(2 ** random.uniform(0, 9))
            case str():
                return random_word(random, 1, len(value) + 3)
        return value

    def _like(self, value: Any) -> dict[object, None]:
        return self.seen[self.field, type(value)]


def _item_kind(kind: Any, key: Any) -> Any:
    kind = without_marks(kind)
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Map, dict):
        return parts[1]
    if origin is tuple and parts[-1] is not ...:
        return parts[key] if key in range(len(parts)) else Any
    return parts[0] if origin in (tuple, frozenset, list) else Any


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def name_of(field: Field) -> str:
    return f"{field[0].__name__}.{field[1]}"
