"""Stones on a board: captures, superko, handicap, and whose each point is."""

from collections.abc import Iterable
from functools import cache, cached_property
from hashlib import blake2b
from typing import NamedTuple

from attrs import frozen

from gameserv.games.go.point_sets import grid, members

BLACK, WHITE, EMPTY = 1, -1, 0

MARKS = {BLACK: "X", WHITE: "O", EMPTY: "."}
_COLOURS = {mark: colour for colour, mark in MARKS.items()}
_AS_BITS = {
    colour: str.maketrans({mark: str(int(mark == own)) for mark in _COLOURS})
    for colour, own in MARKS.items()
}


class Group(NamedTuple):
    stones: list[int]
    liberties: set[int]


class _Prospects(NamedTuple):
    """What the colour on turn could do, if there were no superko."""

    playable: int
    """The set of empty points where a stone would have a liberty, or capture."""
    captures: dict[int, int]
    """The set of stones that a stone would take, by its point."""


@frozen
class Position:
    size: int
    stones: str
    """A mark for each point, row by row from the top left."""
    turn: int = BLACK
    seen: frozenset[str] = frozenset()
    """Fingerprints of the boards that came before this one."""
    vacated: frozenset[int] | None = None
    """Where stones were captured, if known. Only there can a stone repeat a board."""

    @classmethod
    def empty(cls, size: int) -> "Position":
        return cls(size, MARKS[EMPTY] * size**2, vacated=frozenset())

    @classmethod
    def with_handicap(cls, size: int, handicap: int) -> "Position":
        """From two stones on, they stand on the star points and White begins."""
        if handicap < 2:
            return cls.empty(size)
        points = handicap_points(size, handicap)
        marks = (MARKS[BLACK if each in points else EMPTY] for each in range(size**2))
        return cls(size, "".join(marks), WHITE, vacated=frozenset())

    @classmethod
    def of(cls, size: int, colours: Iterable[int], turn: int) -> "Position":
        """A position with no past."""
        stones = "".join(MARKS[each] for each in colours)
        return cls(size, stones, turn, vacated=frozenset())

    @property
    def is_empty(self) -> bool:
        return not self.stones.strip(MARKS[EMPTY])

    @cached_property
    def colours(self) -> tuple[int, ...]:
        return tuple([_COLOURS[mark] for mark in self.stones])

    @cached_property
    def open_points(self) -> tuple[int, ...]:
        """Where the colour on turn may play; worked out once, however many ask."""
        points = members(self._prospects.playable)
        doubtful = points if self.vacated is None else self.vacated.intersection(points)
        barred = set(filter(self._repeats, doubtful))
        return tuple([point for point in points if point not in barred])

    def objection(self, point: int) -> str | None:
        """Why the colour on turn may not play here, if it may not."""
        if not 0 <= point < self.size**2:
            return "off_board"
        if self.stones[point] != MARKS[EMPTY]:
            return "occupied"
        if not self._prospects.playable >> point & 1:
            return "suicide"
        return "superko" if self._repeats(point) else None

    def captures(self, point: int) -> tuple[int, ...]:
        """The stones that a stone on this empty point would take."""
        taken = self._prospects.captures.get(point)
        return tuple(members(taken)) if taken else ()

    def set_of(self, colour: int) -> int:
        """The points that hold this colour, or are `EMPTY`, as in point_sets.py."""
        return int(self.stones.translate(_AS_BITS[colour])[::-1], 2)

    def colour_of(self, group: int) -> int:
        return self.colours[group.bit_length() - 1]

    def placed(self, point: int, captured: tuple[int, ...]) -> "Position":
        stones = self._stones_after(point, captured)
        seen = self.seen | {_fingerprint(self.stones)}
        vacated = None if self.vacated is None else self.vacated.union(captured)
        return Position(self.size, stones, -self.turn, seen, vacated)

    def passed(self) -> "Position":
        return Position(self.size, self.stones, -self.turn, self.seen, self.vacated)

    def without(self, points: Iterable[int]) -> "Position":
        marks = list(self.stones)
        for point in points:
            marks[point] = MARKS[EMPTY]
        return Position(self.size, "".join(marks), self.turn)

    def owners(self) -> tuple[int, ...]:
        """Whose each point is: its stone's, or the one colour its area touches."""
        shape, empty = grid(self.size), self.set_of(EMPTY)
        black = shape.flood(self.set_of(BLACK), empty)
        white = shape.flood(self.set_of(WHITE), empty)
        return tuple((black >> p & 1) - (white >> p & 1) for p in range(self.size**2))

    @cached_property
    def groups(self) -> dict[int, Group]:
        """The group that each stone is in."""
        colours, neighbours = self.colours, neighbours_on(self.size)
        found: dict[int, Group] = {}
        for start, colour in enumerate(colours):
            if colour == EMPTY or start in found:
                continue
            group = found[start] = Group([start], set())
            for stone in group.stones:
                for near in neighbours[stone]:
                    if colours[near] == EMPTY:
                        group.liberties.add(near)
                    elif colours[near] == colour and near not in found:
                        found[near] = group
                        group.stones.append(near)
        return found

    @cached_property
    def _prospects(self) -> _Prospects:
        shape, empty = grid(self.size), self.set_of(EMPTY)
        own = self.set_of(self.turn)
        for group, _ in shape.in_atari(own, empty):
            own ^= group
        playable = shape.beside(empty | own) & empty
        captures: dict[int, int] = {}
        for group, liberty in shape.in_atari(self.set_of(-self.turn), empty):
            point = liberty.bit_length() - 1
            captures[point] = captures.get(point, 0) | group
            playable |= liberty
        return _Prospects(playable, captures)

    def _repeats(self, point: int) -> bool:
        if self.vacated is not None and point not in self.vacated:
            return False
        stones = self._stones_after(point, self.captures(point))
        return _fingerprint(stones) in self.seen

    def _stones_after(self, point: int, captured: Iterable[int]) -> str:
        stones = self.stones[:point] + MARKS[self.turn] + self.stones[point + 1 :]
        for each in captured:
            stones = stones[:each] + MARKS[EMPTY] + stones[each + 1 :]
        return stones


@cache
def neighbours_on(size: int) -> tuple[tuple[int, ...], ...]:
    return tuple(
        tuple(
            size * r + c
            for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
            if 0 <= r < size and 0 <= c < size
        )
        for row in range(size)
        for col in range(size)
    )


def handicap_points(size: int, count: int) -> list[int]:
    """The usual fixed placement of two to nine stones."""
    near = 2 if size < 13 else 3
    middle, far = size // 2, size - 1 - near
    corners = [(near, far), (far, near), (far, far), (near, near)]
    sides = [(middle, near), (middle, far), (near, middle), (far, middle)]
    centre = [(middle, middle)] if count >= 5 and count % 2 else []
    places = (corners + sides)[: count - len(centre)] + centre
    return [size * row + column for row, column in places]


def _fingerprint(stones: str) -> str:
    return blake2b(stones.encode(), digest_size=12).hexdigest()
