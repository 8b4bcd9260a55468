"""Stones on a board: captures, superko, handicap and area scoring."""

from collections.abc import Iterable
from functools import cache, cached_property
from hashlib import blake2b
from typing import NamedTuple

from attrs import frozen

BLACK, WHITE, EMPTY = 1, -1, 0

MARKS = {BLACK: "X", WHITE: "O", EMPTY: "."}
_COLOURS = {mark: colour for colour, mark in MARKS.items()}


@frozen
class Region:
    """Connected empty points, and the stones around them."""

    points: frozenset[int]
    border: frozenset[int]


class Group(NamedTuple):
    stones: list[int]
    liberties: set[int]


@frozen
class Position:
    size: int
    stones: str
    """A mark for each point, row by row from the top left."""
    turn: int = BLACK
    seen: frozenset[str] = frozenset()
    """Fingerprints of the boards that came before this one."""

    @classmethod
    def empty(cls, size: int) -> "Position":
        return cls(size, MARKS[EMPTY] * size**2)

    @classmethod
    def with_handicap(cls, size: int, handicap: int) -> "Position":
        """From two stones on, they stand on the star points and White begins."""
        if handicap < 2:
            return cls.empty(size)
        points = handicap_points(size, handicap)
        marks = (MARKS[BLACK if each in points else EMPTY] for each in range(size**2))
        return cls(size, "".join(marks), WHITE)

    @classmethod
    def of(cls, size: int, colours: Iterable[int], turn: int) -> "Position":
        return cls(size, "".join(MARKS[each] for each in colours), turn)

    @property
    def is_empty(self) -> bool:
        return not self.stones.strip(MARKS[EMPTY])

    @cached_property
    def colours(self) -> tuple[int, ...]:
        return tuple(_COLOURS[mark] for mark in self.stones)

    @cached_property
    def open_points(self) -> tuple[int, ...]:
        """Where the colour on turn may play; worked out once, however many ask."""
        stones, mark, seen = self.stones, MARKS[self.turn], self.seen
        empty = [point for point, each in enumerate(self.colours) if each == EMPTY]
        # A stone beside an empty point that captures nothing can break only superko.
        beside, neighbours = set(empty), neighbours_on(self.size)
        return tuple(
            point
            for point in empty
            if (
                self.objection(point) is None
                if point in self._last_liberties or beside.isdisjoint(neighbours[point])
                else _fingerprint(f"{stones[:point]}{mark}{stones[point + 1 :]}")
                not in seen
            )
        )

    def objection(self, point: int) -> str | None:
        """Why the colour on turn may not play here, if it may not."""
        if not 0 <= point < self.size**2:
            return "off_board"
        if self.colours[point] != EMPTY:
            return "occupied"
        captured = self.captures(point)
        if not captured and not any(
            self.colours[near] == EMPTY
            or (
                self.colours[near] == self.turn and len(self.groups[near].liberties) > 1
            )
            for near in neighbours_on(self.size)[point]
        ):
            return "suicide"
        if _fingerprint(self._stones_after(point, captured)) in self.seen:
            return "superko"
        return None

    def captures(self, point: int) -> tuple[int, ...]:
        """The stones that a stone on this empty point would take."""
        taken: set[int] = set()
        for near in neighbours_on(self.size)[point]:
            if self.colours[near] == -self.turn:
                stones, liberties = self.groups[near]
                taken.update(stones if len(liberties) == 1 else ())
        return tuple(sorted(taken))

    def placed(self, point: int, captured: Iterable[int]) -> "Position":
        seen = self.seen | {_fingerprint(self.stones)}
        return Position(
            self.size, self._stones_after(point, captured), -self.turn, seen
        )

    def passed(self) -> "Position":
        return Position(self.size, self.stones, -self.turn, self.seen)

    def without(self, points: Iterable[int]) -> "Position":
        marks = list(self.stones)
        for point in points:
            marks[point] = MARKS[EMPTY]
        return Position(self.size, "".join(marks), self.turn)

    def owners(self) -> tuple[int, ...]:
        """Whose each point is: its stone's, or the one colour its area touches."""
        owners = list(self.colours)
        empty = {point for point, colour in enumerate(owners) if colour == EMPTY}
        while empty:
            region = self._flood(empty.pop())
            empty -= region.points
            touching = {self.colours[point] for point in region.border}
            if len(touching) == 1:
                for point in region.points:
                    (owners[point],) = touching
        return tuple(owners)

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
    def _last_liberties(self) -> set[int]:
        """The only points where a stone can capture."""
        in_atari = (g.liberties for g in self.groups.values() if len(g.liberties) == 1)
        return set().union(*in_atari)

    def _flood(self, start: int) -> Region:
        stones, neighbours = self.stones, neighbours_on(self.size)
        points, border, frontier = {start}, set(), [start]
        while frontier:
            for near in neighbours[frontier.pop()]:
                if stones[near] != stones[start]:
                    border.add(near)
                elif near not in points:
                    points.add(near)
                    frontier.append(near)
        return Region(frozenset(points), frozenset(border))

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
