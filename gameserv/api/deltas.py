"""The difference between two states, as a JSON Patch (RFC 6902).

It has only `add`, `remove` and `replace`, so that a client applies it in a few lines.
"""

from bisect import bisect_left
from functools import lru_cache
from itertools import compress, count
from operator import lt, ne
from typing import Any

from gameserv.api.members import Members, text_of
from gameserv.engine.encoding import codec

Parts = tuple[bytes, Members]
"""A state: the members that rarely change, as `,"name":value` and so on; the rest."""

SMALL = 200
"""A value of up to so many bytes is replaced whole. One operation has about 50."""

_ADD = b'{"op":"add","path":%b,"value":%b}'
_REPLACE = b'{"op":"replace","path":%b,"value":%b}'
_REMOVE = b'{"op":"remove","path":%b}'


def patch_between(old: Parts, new: Parts) -> bytes:
    """The operations, without the brackets of their array."""
    operations: list[bytes] = []
    if old[0] != new[0]:
        operations += _of_shared(old[0], new[0])
    _compare_members(old[1], new[1], "", operations)
    return b",".join(operations)


@lru_cache(16)
def _of_shared(*parts: bytes) -> list[bytes]:
    old, new = (codec.parse(b"{%b}" % part[1:]) for part in parts)
    operations: list[bytes] = []
    for members in old, new:
        members.update({name: codec.encode(each) for name, each in members.items()})
    _compare_members(old, new, "", operations)
    return operations


def _compare_members(old: Members, new: Members, path: str, found: list[bytes]) -> None:
    if (names := list(new)) == list(old):
        changed = compress(names, map(ne, old.values(), new.values()))
    elif path:
        found += _of_texts(text_of(old), text_of(new), path)
        return
    else:  # the order of a state's own members means nothing
        found += [_REMOVE % _place(path, name)[1] for name in old if name not in new]
        found += [
            _ADD % (_place(path, name)[1], text_of(new[name]))
            for name in new
            if name not in old
        ]
        changed = compress(names, (n in old and old[n] != new[n] for n in names))
    for name in changed:
        before, after, (place, quoted) = old[name], new[name], _place(path, name)
        if isinstance(after, bytes) and len(after) <= SMALL:
            found.append(_REPLACE % (quoted, after))
        elif isinstance(before, dict) and isinstance(after, dict):
            _compare_members(before, after, place, found)
        else:
            found += _of_texts(text_of(before), text_of(after), place)


@lru_cache(1024)
def _place(path: str, name: str) -> tuple[str, bytes]:
    """A member's path, and that as JSON."""
    place = f"{path}/{name.replace('~', '~0').replace('/', '~1')}"
    return place, codec.encode(place)


@lru_cache(32)
def _of_texts(old: bytes, new: bytes, path: str) -> list[bytes]:
    """Cached, since a room's viewers share most members."""
    if len(new) > SMALL and len(old) > SMALL // 2:
        operations, patched = _edit(codec.parse(old), codec.parse(new), path, new)
        # Python's `==` overlooks the order of members, and finds true equal to 1.
        if codec.encode(patched) == new:
            return operations
    return [_REPLACE % (codec.encode(path), new)]


def _edit(old: Any, new: Any, path: str, text: bytes = b"") -> tuple[list[bytes], Any]:
    """The operations, and what they make of `old`, which this uses up."""
    text = text or codec.encode(new)
    if len(text) > SMALL and type(old) is type(new) and type(new) in _EDITORS:
        operations = _EDITORS[type(new)](old, new, path)
        if sum(map(len, operations)) < len(text):
            return operations, old
    return [_REPLACE % (codec.encode(path), text)], new


def _edit_object(old: dict[str, Any], new: dict[str, Any], path: str) -> list[bytes]:
    found = []
    for name in [name for name in old if name not in new]:
        found.append(_REMOVE % _place(path, name)[1])
        del old[name]
    for name, value in new.items():
        if name not in old:
            found.append(_ADD % (_place(path, name)[1], codec.encode(value)))
            old[name] = value
        elif old[name] != value:
            more, old[name] = _edit(old[name], value, _place(path, name)[0])
            found += more
    return found


def _edit_array(old: list[Any], new: list[Any], path: str) -> list[bytes]:
    """Items are matched from both ends, so one insertion costs one operation."""
    found = []

    def remove(index: int) -> None:
        found.append(_REMOVE % codec.encode(f"{path}/{index}"))
        del old[index]

    def add(index: int, item: Any) -> None:
        found.append(_ADD % (codec.encode(f"{path}/{index}"), codec.encode(item)))
        old.insert(index, item)

    if _is_ascending(old) and _is_ascending(new):
        # A sorted set of numbers, such as a board's free points, changes anywhere.
        for gone in sorted(set(old) - set(new), reverse=True):
            remove(bisect_left(old, gone))
        for come in sorted(set(new) - set(old)):
            add(bisect_left(old, come), come)
        return found
    shortest, tail = min(len(old), len(new)), 0
    if len(old) != len(new):
        tail = next(compress(count(), map(ne, old[::-1], new[::-1])), shortest)
    paired = shortest - tail
    for index in list(compress(range(paired), map(ne, old, new))):
        more, old[index] = _edit(old[index], new[index], f"{path}/{index}")
        found += more
    for _ in range(len(old) - shortest):
        remove(paired)
    for index in range(paired, len(new) - tail):
        add(index, new[index])
    return found


def _is_ascending(items: list[Any]) -> bool:
    try:
        return all(map(lt, items, items[1:])) and set(map(type, items)) == {int}
    except TypeError:
        return False


_EDITORS: dict[type, Any] = {dict: _edit_object, list: _edit_array}
