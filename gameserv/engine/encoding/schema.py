"""JSON Schemas of the same types that `codec` reads and writes."""

import inspect
from collections.abc import Iterable
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs

from gameserv.engine.contract.values import Between, Free, Length, Map
from gameserv.engine.encoding.codec import encode, is_record_union, parse, tag_of
from gameserv.engine.room import commands

Schema = dict[str, Any]

_TYPES: dict[Any, str] = {
    NoneType: "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
}


def schema_of(kind: Any) -> Schema:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _annotated(schema_of(parts[0]), parts[1:])
    if origin in (Union, UnionType):
        tags = is_record_union(kind)
        return {
            "anyOf": [
                tagged_schema(part) if tags and attrs.has(part) else schema_of(part)
                for part in parts
            ]
        }
    if origin is Literal:
        return _choice(list(parts))
    if origin is tuple and parts[-1] is not ...:
        return {
            "type": "array",
            "prefixItems": [schema_of(part) for part in parts],
            "minItems": len(parts),
            "maxItems": len(parts),
        }
    if origin in (tuple, frozenset, list):
        return {"type": "array", "items": schema_of(parts[0])}
    if origin in (Map, dict):
        return {"type": "object", "additionalProperties": schema_of(parts[1])}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _choice([member.value for member in kind])
    if attrs.has(kind):
        return _record(kind)
    return {"type": _TYPES[kind]} if kind in _TYPES else {}


def tagged_schema(kind: type) -> Schema:
    """A class as `Tagged` reads it, with its name under `type`."""
    schema = _record(kind)
    schema["properties"] = {"type": {"const": tag_of(kind)}, **schema["properties"]}
    schema["required"] = ["type", *schema["required"]]
    if kind.__module__ == commands.__name__:
        schema["x-room"] = True  # a page draws these itself, and not on the table
    return schema


def one_of(kinds: Iterable[type]) -> Schema:
    return {"oneOf": [tagged_schema(kind) for kind in kinds]}


def _choice(values: list[Any]) -> Schema:
    kinds = {type(value) for value in values}
    shared = schema_of(kinds.pop()) if len(kinds) == 1 else {}
    return {**shared, "enum": values}


def _annotated(schema: Schema, extras: Iterable[object]) -> Schema:
    for extra in extras:
        match extra:
            case str():
                schema["description"] = extra
            case Free():
                schema["x-free"] = True
            case Between(low, None):
                schema["minimum"] = low
            case Between(low, high):
                schema |= {"minimum": low, "maximum": high}
            case Length(low, high) if schema.get("type") == "array":
                schema |= {"minItems": low, "maxItems": high}
            case Length(low, high):
                schema |= {"minLength": low, "maxLength": high}
    return schema


def _record(kind: type) -> Schema:
    properties, required = {}, []
    for field in attrs.fields(attrs.resolve_types(kind)):
        properties[field.name] = schema_of(field.type)
        if field.default is attrs.NOTHING:
            required.append(field.name)
        elif not isinstance(field.default, attrs.Factory):  # type: ignore[arg-type]
            properties[field.name]["default"] = parse(encode(field.default))
    described = {"description": inspect.cleandoc(kind.__doc__)} if kind.__doc__ else {}
    return {
        "title": kind.__name__,
        **described,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
