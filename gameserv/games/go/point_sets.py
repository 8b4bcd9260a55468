"""Sets of points as integers, a bit for each: one operation covers the whole board."""

from collections.abc import Iterator
from functools import cache


class Grid:
    """Which points touch, on one size of board."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.all = (1 << size**2) - 1
        first_column = sum(1 << size * row for row in range(size))
        self._with_left = self.all ^ first_column
        self._with_right = self.all ^ first_column << size - 1

    def beside(self, points: int) -> int:
        """The points with a neighbour among `points`."""
        across = (points & self._with_left) >> 1 | (points & self._with_right) << 1
        return across | points >> self._size | points << self._size & self.all

    def beside_two(self, points: int) -> int:
        """The points with at least two neighbours among `points`."""
        left, right = (points & self._with_left) >> 1, (points & self._with_right) << 1
        up, down = points >> self._size, points << self._size & self.all
        return left & right | up & down | (left | right) & (up | down)

    def flood(self, start: int, within: int) -> int:
        """`start`, and all of `within` that is connected to it."""
        while (grown := start | self.beside(start) & within) != start:
            start = grown
        return start

    def parts(self, points: int) -> Iterator[int]:
        """The connected parts of `points`."""
        while points:
            part = self.flood(points & -points, points)
            points ^= part
            yield part

    def in_atari(self, stones: int, empty: int) -> Iterator[tuple[int, int]]:
        """Each group among `stones` that has one liberty, and that liberty."""
        # Most groups have a stone with two liberties, and need no closer look.
        safe = self.flood(self.beside_two(empty) & stones, stones)
        for group in self.parts(stones ^ safe):
            liberties = self.beside(group) & empty
            if liberties.bit_count() == 1:
                yield group, liberties


grid = cache(Grid)


def members(points: int) -> list[int]:
    """The points of a set, in ascending order."""
    return [point for point, bit in enumerate(bin(points)[:1:-1]) if bit == "1"]
