"""Which node should own a room: consistent hashing, exactly as nginx does it.

So `hash ... consistent` in nginx sends a room's clients straight to its leader.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from zlib import crc32

WEIGHT = 10
"""Of each server in nginx. With a weight of 1, shares would differ by up to a fifth."""
_POINTS = 160 * WEIGHT


class Ring:
    def __init__(self, names: Iterable[str]) -> None:
        points = sorted((point, name) for name in names for point in _points_of(name))
        self._points = [point for point, _ in points]
        self._names = [name for _, name in points]

    def owner_of(self, room: str) -> str | None:
        if not self._points:
            return None
        place = bisect_left(self._points, crc32(room.encode()))
        return self._names[place % len(self._names)]


@lru_cache(maxsize=256)
def _points_of(name: str) -> tuple[int, ...]:
    def points() -> Iterator[int]:
        base, point = crc32(f"{host}\0{port}".encode()), 0
        for _ in range(_POINTS):
            point = crc32(point.to_bytes(4, "little"), base)
            yield point

    host, colon, port = name.rpartition(":")
    if not (colon and port.isdigit()):
        host, port = name, ""
    return tuple(points())
