"""A number for each action, from the types of a game's commands.

Most commands are one action. A tuple has too many values for that, so its command
takes several: one for the other fields, one for each item, and one to end the tuple.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import product
from typing import Any

import attrs

from gameserv.engine.contract.choices import Pick, Range, choices_in
from gameserv.engine.contract.values import free_fields
from gameserv.engine.encoding import codec
from gameserv.env.fields import Field

_MOST_ACTIONS = 100_000
"""For one command."""
_END = ...
"""Ends a tuple. Unlike `object()`, it is the same in a copy of the environment."""


class CannotEnumerate(TypeError):
    """The game awaits a command that cannot be given action numbers."""


class Actions:
    def __init__(self, commands: Iterable[type], options: Any) -> None:
        self.names: list[str] = []
        self.has_tuples = False
        self._schemas: dict[type, _Schema] = {}
        self._problems: dict[type, str] = {}
        self._known: dict[Any, tuple[int, Any]] = {}
        """The commands that were offered before, and are one action as they stand."""
        for kind in commands:
            try:
                schema = _Schema(kind, options, self.names)
            except CannotEnumerate as problem:
                # No fault unless `legal` offers it: it may be a drag in `may`.
                self._problems[kind] = str(problem)
            else:
                self._schemas[kind] = schema
                self.has_tuples |= bool(schema.tuples)
        if not self.names:
            raise CannotEnumerate(
                "; ".join(self._problems.values()) or "the game has no commands"
            )

    def schema(self, command: Any) -> "_Schema":
        kind = type(command)
        if kind not in self._schemas:
            unlisted = f"{kind.__name__} is legal, so list it in the game's `commands`"
            raise CannotEnumerate(self._problems.get(kind, unlisted))
        return self._schemas[kind]

    def first(self, legal: Iterable[Any]) -> dict[int, list[Any]]:
        """The legal commands, by the action that each begins with."""
        known, offers = self._known, dict[int, list[Any]]()
        for command in legal:
            number, earlier = known.get(command, (0, None))
            # A `Range` is equal to its lowest value, but offers more.
            if earlier is command or (earlier is not None and not choices_in(command)):
                offers[number] = [command]
                continue
            schema = self.schema(command)
            for number, filled in schema.heads(command):
                offers.setdefault(number, []).append(filled)
                if filled is command and not schema.tuples:
                    known[command] = number, command
        return offers

    def with_choices(self, example: Any, fields: Mapping[str, Any]) -> Any:
        """The offer that the API describes by an example and its open `fields`."""
        choices: dict[str, Any] = {}
        for name, field in fields.items():
            choices[name] = Range(field["low"], field["high"])
            if "items" in field:
                kinds = {codec.encode(e): e for e in self.schema(example).tuples[name]}
                items = (kinds[codec.encode(each)] for each in field["items"])
                choices[name] = Pick(items, choices[name])
        return attrs.evolve(example, **choices)


class Draft:
    """A player's command while it is chosen, one action at a time."""

    def __init__(self, actions: Actions, legal: Iterable[Any]) -> None:
        self.offers = actions.first(legal)
        """The actions that can come next, and the commands that each leads to."""
        self.taken: list[int] = []
        self._actions = actions
        self._place = 0
        self._items: tuple[Any, ...] = ()

    def take(self, action: int) -> Any:
        """The command, or None if there is more to choose."""
        offers = self.offers[action]
        schema = self._actions.schema(offers[0])
        if self.taken and schema.items[action] is _END:
            chosen = {list(schema.tuples)[self._place]: self._items}
            offers = [attrs.evolve(offer, **chosen) for offer in offers]
            self._place, self._items = self._place + 1, ()
        elif self.taken:
            self._items += (schema.items[action],)
        self.taken.append(action)
        if self._place == len(schema.tuples):
            return offers[0]
        name, self.offers = list(schema.tuples)[self._place], {}
        for offer in offers:
            for item in _next_items(getattr(offer, name), self._items):
                self.offers.setdefault(schema.number(name, item), []).append(offer)
        # Nobody is asked for an item that they cannot choose.
        return self.take(*self.offers) if len(self.offers) == 1 else None


def _next_items(offered: tuple[Any, ...], taken: tuple[Any, ...]) -> Iterator[Any]:
    if not isinstance(offered, Pick):
        yield offered[len(taken)] if len(taken) < len(offered) else _END
        return
    if len(taken) < offered.size.high:
        yield from Counter(offered.items) - Counter(taken)
    if len(taken) >= offered.size.low:
        yield _END


class _Schema:
    """The actions of one class of command. Their names are added to `names`."""

    def __init__(self, kind: type, options: Any, names: list[str]) -> None:
        self._kind = kind
        self._values: dict[str, Sequence[Any]] = {}
        self.tuples: dict[str, Sequence[Any]] = {}
        for name, field in (Field.of(kind, options).members or {}).items():
            is_tuple = field.item and field.kind.__origin__ is tuple
            if is_tuple and field.item and name not in free_fields(kind):
                self.tuples[name] = _values_of(field.item, f"{kind.__name__}.{name}[]")
            else:
                self._values[name] = _values_of(field, f"{kind.__name__}.{name}")
        if math.prod(map(len, self._values.values())) > _MOST_ACTIONS:
            raise CannotEnumerate(
                f"{kind.__name__} has more than {_MOST_ACTIONS:,} values: declare "
                f"narrower bounds for {', '.join(self._values)}, or split the command"
            )
        tag = codec.tag_of(kind)
        self._heads: dict[tuple[Any, ...], int] = {}
        for values in product(*self._values.values()):
            self._heads[values] = len(names)
            fields = (
                f"{n}={label(v)}" for n, v in zip(self._values, values, strict=True)
            )
            names.append(" ".join([tag, *fields]))
        self.items: dict[int, Any] = {}
        self._numbers: dict[tuple[str, Any], int] = {}
        for name, items in self.tuples.items():
            for item in (*items, _END):
                self.items[len(names)], self._numbers[name, item] = item, len(names)
                names.append(
                    f"{tag} {name}" + ("." if item is _END else f"+{label(item)}")
                )

    def heads(self, offer: Any) -> Iterator[tuple[int, Any]]:
        """The first actions that an offer allows, each with its command."""
        free = free_fields(self._kind)
        choices: list[Iterable[Any]] = []
        is_open = False
        for name, known in self._values.items():
            value = getattr(offer, name)
            if name in free or isinstance(value, Range | Pick):
                is_open = True
                choices.append(
                    known if name in free else self._within(name, value.every())
                )
            else:
                choices.append(self._within(name, [value]))
        for values in product(*choices):
            fields = dict(zip(self._values, values, strict=True))
            yield (
                self._heads[values],
                attrs.evolve(offer, **fields) if is_open else offer,
            )

    def _within(self, name: str, values: Iterable[Any]) -> Iterator[Any]:
        for value in values:
            if value not in self._values[name]:
                raise self._outside(name, value)
            yield value

    def number(self, name: str, item: Any) -> int:
        if (name, item) not in self._numbers:
            raise self._outside(name, item)
        return self._numbers[name, item]

    def _outside(self, name: str, value: Any) -> CannotEnumerate:
        return CannotEnumerate(
            f"{self._kind.__name__}.{name} is {value!r} in a legal command, which its "
            "type does not allow: declare wider bounds"
        )


def label(value: Any) -> str:
    return str(value.value if isinstance(value, Enum) else value)


def _values_of(field: Field, path: str) -> Sequence[Any]:
    if (values := field.values(_MOST_ACTIONS)) is not None:
        return values
    raise CannotEnumerate(
        f"{path} has too many possible values: declare it as a Literal, an Enum, a "
        f"bool, or Annotated[int, Between(low, high)] with at most {_MOST_ACTIONS:,}; "
        "or use Size, if the bounds depend on the options"
    )
