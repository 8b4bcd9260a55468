"""The difference between two states, as a JSON Patch (RFC 6902).

It has only `add`, `remove` and `replace`, so that a client applies it in a few lines.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from operator import lt
from typing import Any

from gameserv.engine.encoding import codec

Parts = tuple[bytes, ...]
"""A state's members in groups, each as `,"name":value` and so on."""


def patch_between(old: Parts, new: Parts) -> bytes:
    """The operations, without the brackets of their array."""
    changed = (pair for pair in zip(old, new, strict=True) if pair[0] != pair[1])
    return b",".join(filter(None, (_patch_of_part(*pair) for pair in changed)))


@lru_cache(maxsize=32)
def _patch_of_part(old: bytes, new: bytes) -> bytes:
    """Cached, since a crowd shares most parts."""
    before, after = (codec.parse(b"{%b}" % part[1:]) for part in (old, new))
    return b",".join(_of_members(before, after, ""))


def operations(old: Any, new: Any, path: str) -> list[bytes]:
    if _same(old, new):
        return []
    whole = [_operation("replace", path, new)]
    if type(old) is type(new) is dict:
        parts = list(_of_members(old, new, path))
    elif type(old) is type(new) is list:
        parts = list(_of_items(old, new, path))
    else:
        return whole
    return parts if sum(map(len, parts)) < len(whole[0]) else whole


def _of_members(old: dict[str, Any], new: dict[str, Any], path: str) -> Iterator[bytes]:
    def place(name: str) -> str:
        return f"{path}/{name.replace('~', '~0').replace('/', '~1')}"

    kept = [name for name in old if name in new]
    if path and kept != list(new)[: len(kept)]:
        # A client may draw members in their order, which `add` cannot restore.
        yield _operation("replace", path, new)
        return
    for name in old.keys() - new.keys():
        yield _removal(place(name))
    for name, value in new.items():
        if name in old:
            yield from operations(old[name], value, place(name))
        else:
            yield _operation("add", place(name), value)


def _of_items(old: list[Any], new: list[Any], path: str) -> Iterator[bytes]:
    """Items are matched from both ends, so one insertion costs one operation."""
    if _is_ascending(old) and _is_ascending(new):
        yield from _of_ascending(old, new, path)
        return
    shortest, tail = min(len(old), len(new)), 0
    while len(old) != len(new) and tail < shortest and _same(old[~tail], new[~tail]):
        tail += 1
    paired = shortest - tail
    for index in range(paired):
        before, after = old[index], new[index]
        if before != after or type(before) is not int or type(after) is not int:
            yield from operations(before, after, f"{path}/{index}")
    for _ in range(len(old) - shortest):
        yield _removal(f"{path}/{paired}")
    for index in range(paired, len(new) - tail):
        yield _operation("add", f"{path}/{index}", new[index])


def _is_ascending(items: list[Any]) -> bool:
    return set(map(type, items)) == {int} and all(map(lt, items, items[1:]))


def _of_ascending(old: list[int], new: list[int], path: str) -> Iterator[bytes]:
    """A sorted set of numbers, such as a board's free points, changes anywhere."""
    for gone in sorted(set(old) - set(new), reverse=True):
        yield _removal(f"{path}/{bisect_left(old, gone)}")
    for come in sorted(set(new) - set(old)):
        yield _operation("add", f"{path}/{bisect_left(new, come)}", come)


def _same(one: Any, other: Any) -> bool:
    """Python finds true equal to 1, and JSON does not."""
    return bool(one == other) and codec.encode(one) == codec.encode(other)


def _operation(name: str, path: str, value: Any) -> bytes:
    return codec.encode({"op": name, "path": path, "value": value})


def _removal(path: str) -> bytes:
    return codec.encode({"op": "remove", "path": path})
