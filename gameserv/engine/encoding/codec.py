"""JSON to frozen values and back, strictly: `true` is not 1, and 1.5 is no card."""

import math
import re
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
import orjson
from cattrs import Converter
from cattrs.errors import BaseValidationError, ForbiddenExtraKeysError
from cattrs.fns import identity
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from gameserv.engine.contract.choices import Pick
from gameserv.engine.contract.room_setup import Seats
from gameserv.engine.contract.values import Between, Length, Map, read_key
from gameserv.engine.errors import Refusal

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]

_SCALARS = {
    int: "an integer",
    bool: "true or false",
    str: "a string",
    float: "a number",
}

_converter = Converter()


class ValidationError(Refusal):
    """A value of the wrong shape, and the field where it goes wrong."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__("invalid", f"{field or 'The value'} {problem}.", field=field)
        self.field = field
        self.problem = problem


def parse(data: bytes | str) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise Refusal("not_json", f"That is not JSON: {error}.") from None


def encode(value: object) -> bytes:
    return orjson.dumps(value, _plain, orjson.OPT_NON_STR_KEYS)


def encode_sparsely(value: object) -> bytes:
    """Without fields that have their default, so adding a field changes nothing."""
    return orjson.dumps(value, _sparse, orjson.OPT_NON_STR_KEYS)


def fields_of(value: object) -> dict[str, Any]:
    """The top level of an attrs value, ready for `encode`."""
    return _unstructurer(type(value))(value)  # type: ignore[arg-type]


def structure(raw: object, kind: type[T], field: str = "") -> T:
    """`raw` as a `kind`, or `ValidationError`. `field` is where `raw` stood."""
    try:
        return _converter.structure(raw, kind)
    except (BaseValidationError, ValidationError, ValueError) as error:
        raise _explain(error, field) from None


def prepare(kinds: Iterable[Any]) -> None:
    """Build the converters now, so that no move pays for them."""
    for kind in kinds:
        _converter.get_structure_hook(kind)
        _converter.get_unstructure_hook(kind)


@cache
def tag_of(kind: type) -> str:
    """A class's name on the wire and in the store: `QuickStart` is `quick_start`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


def tagged(value: object) -> dict[str, Any]:
    kind: type = type(value)
    return {"type": tag_of(kind), **_unstructurer(kind)(value)}


class Tagged:
    """Reads objects whose `type` field says which of several classes they are."""

    def __init__(self, kinds: Iterable[type]) -> None:
        self.kinds: dict[str, type] = {}
        # Made on first use, since a kind may have a field that is of this union.
        self._readers: dict[str, Hook] = {}
        for kind in kinds:
            if self.kinds.setdefault(tag_of(kind), kind) is not kind:
                raise TypeError(f"the name {tag_of(kind)!r} is taken twice")
            if "type" in attrs.fields_dict(kind):
                raise TypeError(f"{kind.__name__} may not have a field named 'type'")

    def structure(self, raw: object, field: str = "") -> Any:
        if not isinstance(raw, dict):
            raise ValidationError(field, "must be an object")
        fields = raw.copy()
        tag = fields.pop("type", None)
        try:
            read = self._readers[tag]
        except (KeyError, TypeError):
            if not isinstance(tag, str) or tag not in self.kinds:
                raise ValidationError(
                    _within(field, "type"), _one_of(self.kinds)
                ) from None
            read = self._readers[tag] = _fields_reader(self.kinds[tag])
        try:
            return read(fields, None)
        except (BaseValidationError, ValidationError, ValueError) as error:
            raise _explain(error, field) from None


def _is_union(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType)


def _plain(value: Any) -> Any:
    kind: type = type(value)
    return _simplifier(kind)(value)


@cache
def _simplifier(kind: type) -> Callable[[Any], Any]:
    if attrs.has(kind):
        return _unstructurer(kind)
    if issubclass(kind, Map):
        return Map.as_dict
    if issubclass(kind, frozenset):
        return _ordered
    if issubclass(kind, Seats | Pick):
        return tuple
    raise TypeError(f"a {kind.__name__} cannot be written as JSON")


def _sparse(value: Any) -> Any:
    kind: type = type(value)
    return sparse_fields_of(kind)(value)


@cache
def sparse_fields_of(kind: type) -> Callable[[Any], Any]:
    if not attrs.has(kind):
        return _simplifier(kind)
    as_they_are: dict[str, Any] = {
        each.name: override(unstruct_hook=identity) for each in attrs.fields(kind)
    }
    return make_dict_unstructure_fn(
        kind, _converter, _cattrs_omit_if_default=True, **as_they_are
    )


def _ordered(items: Iterable[Any]) -> list[Any]:
    """A set in a fixed order, since its own can betray how it was built."""
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=encode)


@cache
def _unstructurer(kind: type) -> Callable[[object], dict[str, Any]]:
    return _converter.get_unstructure_hook(kind)


def _within(field: str, name: str) -> str:
    return f"{field}.{name}" if field and name else field or name


def _one_of(choices: Iterable[object]) -> str:
    return "must be one of " + ", ".join(encode(each).decode() for each in choices)


def _explain(error: BaseException, field: str) -> ValidationError:
    while isinstance(error, BaseValidationError):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if hasattr(note, "name"):
                field = _within(field, note.name)
    match error:
        case ValidationError():
            return ValidationError(_within(field, error.field), error.problem)
        case ForbiddenExtraKeysError():
            known = ", ".join(attrs.fields_dict(error.cl)) or "none"
            extra = min(error.extra_fields)[:40]
            return ValidationError(
                _within(field, extra), f"is unknown (fields: {known})"
            )
        case KeyError():
            return ValidationError(field, "is required")
    return ValidationError(field, str(error))


def _scalar(raw: Any, kind: type) -> Any:
    if type(raw) is kind and kind is not float:
        return raw
    if kind not in _SCALARS:  # an enum, which cattrs sends here by its base
        return _choice(kind)(raw, kind)
    if kind is float and type(raw) in (int, float) and math.isfinite(raw):
        return float(raw)
    raise ValueError(f"must be {_SCALARS[kind]}")


@cache
def _choice(kind: Any) -> Hook:
    members = get_args(kind) or list(kind)
    values = [getattr(member, "value", member) for member in members]

    by_value = {(type(v), v): each for v, each in zip(values, members, strict=True)}

    def hook(raw: Any, _: Any) -> Any:
        try:
            return by_value[type(raw), raw]
        except (KeyError, TypeError):
            raise ValueError(_one_of(values)) from None

    return hook


def _bounded(kind: Any) -> Hook:
    base, *extras = get_args(kind)
    inner = _converter.get_structure_hook(base)
    bounds = [extra for extra in extras if isinstance(extra, Between | Length)]
    if not bounds:
        return inner if base is Any else lambda raw, _: inner(raw, base)
    as_it_is = {int, str} & {base, *(get_args(base) if _is_union(base) else ())}

    def hook(raw: Any, _: Any) -> Any:
        value = raw if type(raw) in as_it_is else inner(raw, base)
        for bound in bounds if value is not None else ():
            bound.check(value)
        return value

    return hook


@cache
def _fields_reader(kind: Any) -> Hook:
    attrs.resolve_types(kind)
    return make_dict_structure_fn(kind, _converter, _cattrs_forbid_extra_keys=True)


def _record(kind: Any) -> Hook:
    inner = _fields_reader(kind)

    def hook(raw: Any, _: Any = None) -> Any:
        if not isinstance(raw, dict):
            raise ValueError("must be an object")
        return inner(raw, kind)

    return hook


def _collection(kind: Any) -> Hook:
    build, items = get_origin(kind), get_args(kind)
    fixed = build is tuple and items[-1] is not ...

    def hook(raw: Any, _: Any) -> Any:
        if not isinstance(raw, list):
            raise ValueError("must be a list")
        if fixed and len(raw) != len(items):
            raise ValueError(f"must have {len(items)} items")
        if not fixed and items[0] in (int, str) and set(map(type, raw)) == {items[0]}:
            return build(raw)
        return build(
            structure(item, items[index if fixed else 0], str(index))
            for index, item in enumerate(raw)
        )

    return hook


def _map(kind: Any) -> Hook:
    key_kind, value_kind = get_args(kind)

    def hook(raw: Any, _: Any) -> Any:
        if not isinstance(raw, dict):
            raise ValueError("must be an object")
        return get_origin(kind)(
            (read_key(key, key_kind), structure(item, value_kind, key))
            for key, item in raw.items()
        )

    return hook


def is_record_union(kind: Any) -> bool:
    members = set(get_args(kind)) - {NoneType} if _is_union(kind) else set()
    return len(members) > 1 and all(map(attrs.has, members))


def _record_union(kind: Any) -> Hook:
    reader = Tagged(member for member in get_args(kind) if member is not NoneType)
    optional = NoneType in get_args(kind)
    return lambda raw, _: None if raw is None and optional else reader.structure(raw)


def _needs_tags(kind: Any) -> bool:
    return is_record_union(kind) or any(map(_needs_tags, get_args(kind)))


def _unstructure_record(kind: Any) -> Callable[[Any], dict[str, Any]]:
    # orjson walks values far faster than Python does, and hands nested records back
    # to `_plain`. Only a field whose type decides on a tag needs cattrs.
    attrs.resolve_types(kind)
    shallow: dict[str, Any] = {
        field.name: override(unstruct_hook=identity)
        for field in attrs.fields(kind)
        if not _needs_tags(field.type)
    }
    return make_dict_unstructure_fn(kind, _converter, **shallow)


def _unstructure_map(kind: Any) -> Callable[[Any], dict[Any, Any]]:
    inner = _converter.get_unstructure_hook(get_args(kind)[1])
    return lambda value: {key: inner(item) for key, item in value.items()}


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and attrs.has(kind)


def _made_with(*origins: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) in origins


def _register() -> None:
    for kind in (*_SCALARS, Enum):
        _converter.register_structure_hook(kind, _scalar)
    reads = _converter.register_structure_hook_factory
    reads(_is_record, _record)
    reads(_made_with(Literal), _choice)
    reads(_made_with(Map, dict), _map)
    reads(is_record_union, _record_union)
    reads(_made_with(tuple, frozenset), _collection)
    reads(_made_with(Annotated), _bounded)

    writes = _converter.register_unstructure_hook_factory
    writes(_is_record, _unstructure_record)
    writes(_made_with(Map), _unstructure_map)
    writes(is_record_union, lambda _: lambda value: value and tagged(value))


_register()
