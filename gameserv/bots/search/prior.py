"""What a game's secret fields can hold, and which of them share a deck of cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

import attrs
from attrs import Factory, frozen

from gameserv.engine.contract.secrecy import (
    hidden_keys,
    replace_secrets,
    secret_items,
    secret_marks,
)
from gameserv.engine.contract.values import Map, Secret

Field = tuple[Any, ...]
"""A class and the name of its field. A public tuple of tuples adds an index."""
Contents = dict[Field, Counter[Any]]

_MOSTLY = 0.75
_EVERYBODY: Any = object()


@frozen
class Prior:
    values: dict[Field, list[Any]] = Factory(dict)
    """The single values that each secret field was seen to hold."""
    deck: Counter[Any] = Factory(Counter)
    """How many copies of each value there are, as in a pack of cards."""
    dealt: frozenset[Field] = frozenset()
    """The fields, public ones too, between which the deck is shared out."""
    whole_items: dict[Field, list[Any]] = Factory(dict)
    """Examples for the fields in which even an item's size is secret."""

    def undealt(self, state: Any, viewer: int) -> Counter[Any]:
        """The deck without what `viewer` can see of it."""
        seen = _contents(state, viewer, {type(value) for value in self.deck})
        return self.deck - _total(seen, self.dealt)


def learn(
    starts: Sequence[Any], later: Sequence[Any], secret_sizes: frozenset[Field]
) -> Prior:
    """From simulated states: first ones, and ones that random play led to."""
    states = [*starts, *later]
    values: dict[Field, Counter[Any]] = defaultdict(Counter)
    for state in states:
        for field, leaf, secret in _leaves(state, _EVERYBODY, set()):
            if secret:
                values[field][leaf] += 1
    kinds = {type(leaf) for counts in values.values() for leaf in counts}
    contents = [_contents(state, _EVERYBODY, kinds) for state in states]
    # The largest first, since a smaller field may only repeat what is in it.
    by_size = sorted(values, key=lambda field: -values[field].total())
    cards = [field for field in by_size if not _is_like_dice(field, contents)]
    deck = _deck(cards, contents, len(starts))
    public = {field: None for each in contents for field in each if field not in values}
    dealt = _dealt([*cards, *public], contents, deck)
    pack = _packs(
        [field for field in cards if field in dealt], contents[len(starts) :], values
    )
    return Prior(
        {
            field: sorted(pack.get(field) or counts.elements(), key=repr)
            for field, counts in values.items()
        },
        deck,
        dealt,
        _whole_items(states, secret_sizes),
    )


def _packs(
    fields: Sequence[Field], contents: Sequence[Contents], values: Contents
) -> dict[Field, set[Any]]:
    """What each field can hold: what it has held, and what its cards come from.

    So resources never turn up among the event cards, though both are secret.
    """
    packs = {field: set(values[field]) for field in fields}
    for field, source in permutations(fields, 2):
        gains = drawn = 0
        for before, after in pairwise(contents):
            if gained := after.get(field, Counter()) - before.get(field, Counter()):
                lost = before.get(source, Counter()) - after.get(source, Counter())
                gains, drawn = gains + 1, drawn + (gained <= lost)
        if drawn > _MOSTLY * gains:
            packs[field] |= values[source].keys()
    return packs


def _whole_items(
    states: Sequence[Any], fields: frozenset[Field]
) -> dict[Field, list[Any]]:
    found: dict[Field, list[Any]] = {field: [] for field in fields}

    def collect(holder: Any, name: str, held: Any, mark: Secret) -> Any:
        if (field := (type(holder), name)) in fields:
            found[field] += secret_items(held).values()
        return held

    for state in states if fields else ():
        replace_secrets(state, collect)
    return found


def parts_of(item: Any) -> Iterator[Any]:
    """The single values in a secret item, such as the cards of a hand."""
    if type(item) in (tuple, list, frozenset):
        for part in item:
            yield from parts_of(part)
    else:
        yield item


def _is_like_dice(field: Field, contents: Sequence[Contents]) -> bool:
    """Whether the field was ever full of one value, as no deal of cards would be."""
    held = [each[field] for each in contents if field in each]
    size = max(counts.total() for counts in held)
    return size > 1 and any(size in counts.values() for counts in held)


def _deck(
    fields: Sequence[Field], contents: Sequence[Contents], starts: int
) -> Counter[Any]:
    deck: Counter[Any] = Counter()
    for start in contents[:starts]:
        deck |= _total(start, fields)
    for each in contents:
        for field in each.keys() & fields:
            deck |= each[field]
    return deck


def _dealt(
    fields: Sequence[Field], contents: Sequence[Contents], deck: Counter[Any]
) -> frozenset[Field]:
    """As many of the fields as never hold more between them than the deck has."""
    dealt, used = [], [Counter[Any]() for _ in contents]
    for field in fields:
        held = [(at, each[field]) for at, each in enumerate(contents) if field in each]
        if all(
            used[at][leaf] + count <= deck[leaf]
            for at, counts in held
            for leaf, count in counts.items()
        ):
            dealt.append(field)
            for at, counts in held:
                used[at].update(counts)
    return frozenset(dealt)


def _total(contents: Contents, fields: Any) -> Counter[Any]:
    return sum((contents[field] for field in contents.keys() & fields), Counter())


def _contents(state: Any, viewer: int, kinds: set[type]) -> Contents:
    contents: Contents = defaultdict(Counter)
    for field, leaf, _ in _leaves(state, viewer, kinds):
        contents[field][leaf] += 1
    return dict(contents)


def _leaves(
    value: Any, viewer: int, kinds: set[type], field: Field = (), depth: int = 0
) -> Iterator[tuple[Field, Any, bool]]:
    """The secret values that `viewer` knows, and the public ones of these `kinds`."""
    kind = type(value)
    if kind in kinds and field:
        yield field, value, False
    elif kind in (tuple, list, frozenset, Map, dict):
        for index, item in enumerate(value.values() if kind in (Map, dict) else value):
            # In a list of (card, player) pairs, only the first column is cards.
            column = (*field, index) if depth and kind is tuple else field
            yield from _leaves(item, viewer, kinds, column, depth + 1)
    elif attrs.has(kind):
        marks = secret_marks(kind)
        for name in (each.name for each in attrs.fields(kind)):
            held = getattr(value, name)
            if name not in marks:
                yield from _leaves(held, viewer, kinds, (kind, name))
                continue
            items = secret_items(held)
            if viewer is not _EVERYBODY:
                for key in hidden_keys(value, held, marks[name], viewer):
                    del items[key]
            for leaf in parts_of(tuple(items.values())):
                yield (kind, name), leaf, True
