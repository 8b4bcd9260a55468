"""Random values that fit a schema, for commands that `legal` cannot list."""

import math
from collections.abc import Collection, Iterator, Sequence
from random import Random
from string import ascii_lowercase
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.schema import Schema, tagged_schema

_AWKWARD = "aZ7 <é'\"ß字🎲"
_LONGEST = 200
"""Of a generated text or list, unless its schema asks for more."""


def random_command(
    rules: Rulebook, kind: type, random: Random, hints: Sequence[Any] = ()
) -> Any:
    """A command of the right shape. Its class may still raise `Refusal`."""
    return rules.commands.structure(random_json(tagged_schema(kind), random, hints))


def refilled(
    rules: Rulebook,
    command: Any,
    names: Collection[str],
    random: Random,
    hints: Sequence[Any],
) -> Any:
    """The command with random values in the fields named."""
    raw = codec.parse(codec.encode(codec.tagged(command)))
    for name, schema in tagged_schema(type(command))["properties"].items():
        if name in names:
            raw[name] = random_json(schema, random, hints)
    return rules.commands.structure(raw)


def hints_in(state: Any) -> list[Any]:
    """The texts and numbers in a state. With these, a guess is sometimes right."""
    return list(dict.fromkeys(_scalars(codec.parse(codec.encode(state)))))


def random_json(schema: Schema, random: Random, hints: Sequence[Any] = ()) -> Any:
    def inner(part: Schema) -> Any:
        return random_json(part, random, hints)

    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return random.choice(schema["enum"])
    if "anyOf" in schema:
        rest = {key: value for key, value in schema.items() if key != "anyOf"}
        return inner(rest | random.choice(schema["anyOf"]))
    match schema.get("type"):
        case "object":
            return {name: inner(v) for name, v in schema.get("properties", {}).items()}
        case "array" if "prefixItems" in schema:
            return [inner(each) for each in schema["prefixItems"]]
        case "array":
            low = schema.get("minItems", 0)
            count = random.randint(low, min(schema.get("maxItems", low + 4), low + 4))
            return [inner(schema["items"]) for _ in range(count)]
        case "string":
            return _text(schema, random, hints)
        case "integer" | "number":
            return _number(schema, random, hints)
        case "boolean":
            return random.random() < 0.5
    return None


def random_word(random: Random, shortest: int, longest: int) -> str:
    return "".join(random.choices(ascii_lowercase, k=random.randint(shortest, longest)))


def without_marks(kind: Any) -> Any:
    """`X`, for `Annotated[X, ...]` or `X | None`."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return without_marks(parts[0])
    if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        return without_marks(parts[parts[0] is NoneType])
    return kind


def _text(schema: Schema, random: Random, hints: Sequence[Any]) -> str:
    low = schema.get("minLength", 0)
    high = max(min(schema.get("maxLength", _LONGEST), _LONGEST), low)
    fitting = [h for h in hints if isinstance(h, str) and low <= len(h) <= high]
    choice = random.random()
    if fitting and choice < 0.4:
        return random.choice(fitting)
    if choice < 0.8:
        return random_word(random, max(low, min(3, high)), min(low + 8, high))
    length = random.choice([low, high, min(low + 2, high)])
    return (
        " " * length if choice < 0.85 else "".join(random.choices(_AWKWARD, k=length))
    )


def _number(schema: Schema, random: Random, hints: Sequence[Any]) -> float:
    low = schema.get("minimum", random.choice([-2, 0, 0]))
    high = schema.get("maximum", low + random.choice([8, 100, 10**6]))
    whole = schema["type"] == "integer"
    if whole:
        low, high = math.ceil(low), math.floor(high)
    kinds = (int,) if whole else (int, float)
    fitting = [h for h in hints if type(h) in kinds and low <= h <= high]
    choice, number = random.random(), random.uniform(low, high)
    if fitting and choice < 0.3:
        number = random.choice(fitting)
    elif choice < 0.5:
        number = random.choice([low, high])
    return round(number) if whole else number


def _scalars(raw: Any) -> Iterator[Any]:
    if isinstance(raw, dict | list):
        for item in raw.values() if isinstance(raw, dict) else raw:
            yield from _scalars(item)
    elif type(raw) in (str, int, float):
        yield raw
