"""Finds what a game hides beyond the values of its `Secret` fields.

The sampler copies all else from the real state, so the search would profit from it.
Two simulated states that look alike to the player to move show where that is.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import attrs

from gameserv.bots.search.prior import Field, parts_of
from gameserv.bots.search.simulator import CannotSearch, Simulator
from gameserv.engine.contract.secrecy import secret_items, secret_marks, with_items
from gameserv.engine.contract.values import Map

_STARTS, _STEPS, _MOST_VARIANTS = 6, 24, 40

_Variant = tuple[Field, bool, Any]
"""The field that differs, whether only in the size of a secret item, and the value."""


def find_leaks(simulator: Simulator) -> frozenset[Field]:
    """The secret fields whose items have secret sizes. Other leaks stop the search."""
    secret_sizes = set()
    for state, other in _pairs(simulator):
        for field, size_only, variant in islice(
            _variants(state, other, ()), _MOST_VARIANTS
        ):
            if not _look_alike(simulator, state, variant):
                continue
            if size_only:
                secret_sizes.add(field)
            elif field[1] in secret_marks(field[0]):
                raise CannotSearch(
                    f"even the keys or length of `{field[1]}` are secret"
                )
            else:
                raise CannotSearch(f"`{field[1]}` is hidden, but not marked `Secret`")
    return frozenset(secret_sizes)


def _pairs(simulator: Simulator) -> Iterator[tuple[Any, Any]]:
    """States that differ by luck, or by a move that the next player does not see."""
    for _ in range(_STARTS):
        other, _ = simulator.past_timeouts(simulator.new_match())
        state, step = simulator.past_timeouts(simulator.new_match())
        yield state, other
        for _ in range(_STEPS):
            if step is None:
                break
            moves = simulator.random.choices(step[1], k=2)
            state, other = (simulator.after(state, step[0], move) for move in moves)
            if state != other and _look_alike(simulator, state, other):
                yield state, other
            state, step = simulator.past_timeouts(state)


def _look_alike(simulator: Simulator, state: Any, other: Any) -> bool:
    view = simulator.game.view
    try:
        return any(
            (legal := simulator.legal(state, seat))
            and view(state, seat) == view(other, seat)
            and legal == simulator.legal(other, seat)
            for seat in simulator.seats
        )
    except Exception:  # a variant may be an impossible state
        return False


def _variants(value: Any, other: Any, field: Field) -> Iterator[_Variant]:
    """`value` with one part at a time taken from `other`, secret values aside."""
    kind = type(value)
    if value == other:
        return
    if kind is type(other) and attrs.has(kind):
        for each in attrs.fields(kind):
            if not each.init:
                continue
            differ = _shapes if each.name in secret_marks(kind) else _variants
            parts = getattr(value, each.name), getattr(other, each.name)
            for where, size_only, part in differ(*parts, (kind, each.name)):
                yield where, size_only, attrs.evolve(value, **{each.alias: part})
        return
    items, others = secret_items(value), secret_items(other)
    if kind in (tuple, Map) and items.keys() == others.keys():
        for key in items:
            for where, size_only, part in _variants(items[key], others[key], field):
                yield where, size_only, with_items(value, {**items, key: part})
    else:
        yield field, False, other


def _shapes(held: Any, other: Any, field: Field) -> Iterator[_Variant]:
    items, others = secret_items(held), secret_items(other)
    if items.keys() != others.keys():
        yield field, False, other
        return
    for key in items:
        if len([*parts_of(items[key])]) != len([*parts_of(others[key])]):
            yield field, True, with_items(held, {**items, key: others[key]})
