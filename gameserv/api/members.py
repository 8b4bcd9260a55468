"""A JSON object whose members are encoded one by one, so that they can be compared."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import is_not
from typing import Any

import attrs

from gameserv.engine.encoding import codec

Members = dict[str, "bytes | Members"]
"""Each member's JSON by its name. Once it is handed on, nobody changes it."""

_UNKNOWN = object()


def text_of(value: bytes | Members) -> bytes:
    return value if isinstance(value, bytes) else b"{%b}" % joined(value)[1:]


def joined(members: Members) -> bytes:
    """As `,"name":value` and so on, to follow other members."""
    return b"".join([_label(name) + text_of(each) for name, each in members.items()])


def remembered(value: object) -> object:
    """What to know a value by later. One that holds a list or a dict may change."""
    try:
        hash(value)
    except TypeError:
        return _UNKNOWN
    return value


@lru_cache(1024)
def _label(name: str) -> bytes:
    return b",%b:" % codec.encode(name)


class MemberEncoder:
    """Encodes only the members that are not the same objects as in the last value.

    An immutable object has the same JSON whoever sees it, so one encoder serves all
    of a room's viewers.
    """

    __slots__ = ("_names", "_texts", "_values", "size")

    def __init__(self) -> None:
        self._names: list[str] = []
        self._values: dict[str, Any] = {}
        self._texts: dict[str, Any] = {}
        self.size = len(b"{}")
        """Of the last value's whole JSON."""

    def encode(self, value: Any) -> bytes | Members:
        """Plain JSON, for what is not an object with names."""
        if type(value) is dict:
            values = value.copy()
        else:
            values = codec.fields_of(value) if attrs.has(type(value)) else {}
        names = list(values)
        changed: Iterator[str]
        if names and names == self._names:
            texts, size = self._texts.copy(), self.size
            changed = compress(
                names, map(is_not, values.values(), self._values.values())
            )
        elif set(map(type, names)) == {str}:
            texts = dict.fromkeys(names, b"")
            size, changed = len(text_of(texts)), iter(names)
        else:
            text = codec.encode(value)
            self._names, self.size = [], len(text)
            return text
        for name in changed:
            text = codec.encode(values[name])
            size += len(text) - len(texts[name])
            texts[name] = text
            values[name] = remembered(values[name])
        self._names, self._values, self._texts, self.size = names, values, texts, size
        return texts
