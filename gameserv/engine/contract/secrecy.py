"""Finding and replacing the fields of a value that are marked `Secret`."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from operator import is_
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import attrs

from gameserv.engine.contract.values import Map, Secret

Replace = Callable[[Any, str, Any, Secret], Any]
"""Given the holder, a field's name, its value and its mark, returns a new value."""


@cache
def secret_marks(kind: type) -> dict[str, Secret]:
    """The marked fields of one attrs class."""
    return {
        field.name: mark
        for field in attrs.fields(attrs.resolve_types(kind))
        if (mark := _mark_of(field.type))
    }


def secret_fields(
    kind: Any, within: frozenset[type] = frozenset()
) -> Iterator[tuple[type, str]]:
    """Each class and field with a mark, at any depth; some may come twice.

    This includes marks that are too deep in a field's type for `secret_marks`.
    """
    if not (isinstance(kind, type) and attrs.has(kind)):
        for part in get_args(kind):
            yield from secret_fields(part, within)
    elif kind not in within:
        for field in attrs.fields(attrs.resolve_types(kind)):
            if _mentions_secret(field.type):
                yield kind, field.name
            yield from secret_fields(field.type, within | {kind})


def has_secrets(kind: Any) -> bool:
    """Whether a field of this type, or of any type inside it, is marked."""
    return any(secret_fields(kind))


def replace_secrets(value: Any, replace: Replace) -> Any:
    """`value` with each marked field replaced. Unchanged parts are shared."""
    kind = type(value)
    if kind in (int, str):
        return value
    if isinstance(value, tuple | frozenset | list):
        items = [replace_secrets(item, replace) for item in value]
        return value if all(map(is_, items, value)) else kind(items)
    if isinstance(value, Map | dict):
        pairs = {key: replace_secrets(item, replace) for key, item in value.items()}
        return value if all(map(is_, pairs.values(), value.values())) else kind(pairs)
    if not attrs.has(kind):
        return value
    marks, changes = secret_marks(kind), {}
    for field in _fields_with_secrets(kind):
        before = getattr(value, field.name)
        held = replace_secrets(before, replace)
        if field.name in marks:
            held = replace(value, field.name, held, marks[field.name])
        if held is not before and field.init:
            changes[field.alias] = held
    return attrs.evolve(value, **changes) if changes else value


def secret_items(held: Any) -> dict[Any, Any]:
    """A field's items by the keys that `Secret.known` gets."""
    if isinstance(held, Map | dict):
        return dict(held.items())
    return dict(enumerate(held)) if isinstance(held, tuple | list) else {None: held}


def with_items(held: Any, items: Mapping[Any, Any]) -> Any:
    """The inverse of `secret_items`."""
    if isinstance(held, Map | dict):
        return type(held)(items)
    return type(held)(items.values()) if isinstance(held, tuple | list) else items[None]


def hidden_keys(holder: Any, held: Any, mark: Secret, viewer: int | None) -> list[Any]:
    """The keys of the items that `viewer` may not know."""
    return [key for key in secret_items(held) if not mark.known(holder, key, viewer)]


@cache
def _fields_with_secrets(kind: type) -> list[Any]:
    """The others, such as a board, are not worth a walk at every move."""
    fields = attrs.fields(attrs.resolve_types(kind))
    return [field for field in fields if _may_hold_secret(field.type, {kind})]


def _may_hold_secret(kind: Any, seen: set[type]) -> bool:
    if isinstance(kind, Secret) or kind in (Any, None, object, tuple, frozenset, Map):
        return True
    if not (isinstance(kind, type) and attrs.has(kind)):
        return any(_may_hold_secret(part, seen) for part in get_args(kind))
    return kind in seen or any(
        _may_hold_secret(field.type, seen | {kind})
        for field in attrs.fields(attrs.resolve_types(kind))
    )


def _mark_of(kind: Any, in_item: bool = False) -> Secret | None:
    """A mark on the field, on one side of its union, or on each of its items."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        marks = (extra for extra in parts if isinstance(extra, Secret))
        return next(marks, None) or _mark_of(parts[0], in_item)
    if origin in (Union, UnionType):
        return next(filter(None, (_mark_of(part, in_item) for part in parts)), None)
    if in_item or not parts:
        return None
    if origin in (Map, dict):
        return _mark_of(parts[1], in_item=True)
    if origin in (frozenset, list) or (origin is tuple and parts[-1] is ...):
        return _mark_of(parts[0], in_item=True)
    return None


def _mentions_secret(kind: Any) -> bool:
    return isinstance(kind, Secret) or any(map(_mentions_secret, get_args(kind)))
