"""Whether an enclosed group can be captured, by reading out every line of play.

Playouts blunder in a seki and in a small eye space. Such fights have few moves.
All sets of points are as in point_sets.py.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gameserv.games.go.board import Position
from gameserv.games.go.point_sets import Grid, grid

_MOST_EMPTY_POINTS = 12
_FEW_LIBERTIES = 4, 2
"""An attacking group with no more than these takes part in the fight. The smaller
fight is read if the larger is too long."""
_POSITIONS_IN_A_FIGHT = 3000
_MOST_DEPTH = 40


class _TooLong(Exception):
    pass


class Reader:
    """Reads the fights on one board, with a limit on the work for all of them."""

    def __init__(self, position: Position, most_positions: int) -> None:
        self._position, self._shape = position, grid(position.size)
        self._lost: set[int] = set()
        self._left = most_positions

    def survives(self, group: int, region: int, dead: int) -> bool:
        """Whether a group is shown to live if its owner moves first.

        `region` is the space that the attacker encloses it in. Its friends elsewhere
        that are `dead` give it no help.
        """
        if group not in self._lost and self._read(group, region, dead):
            return True
        self._lost.add(group)
        return False

    def _read(self, group: int, region: int, dead: int) -> bool:
        position, shape = self._position, self._shape
        colour = position.colour_of(group)
        defenders = position.set_of(colour) & (region | ~dead)
        attackers = position.set_of(-colour)
        empty = shape.all ^ (defenders | attackers)
        around = shape.flood(shape.beside(region) & attackers, attackers)
        walls = shape.flood(shape.beside(defenders & ~region) & around, around)
        areas = (_area(shape, region, around, empty, few) for few in _FEW_LIBERTIES)
        for area in dict.fromkeys(areas):
            if (area & empty).bit_count() > _MOST_EMPTY_POINTS:
                continue
            limit = min(self._left, _POSITIONS_IN_A_FIGHT)
            fight = _Fight(position.size, group, walls, area, limit)
            try:
                return fight.is_held(_Line(defenders, attackers))
            except _TooLong:
                continue
            finally:
                self._left -= fight.positions
        return False


def _area(shape: Grid, region: int, attackers: int, empty: int, few: int) -> int:
    for group in shape.parts(attackers):
        liberties = shape.beside(group) & empty
        if liberties.bit_count() <= few:
            region |= group | liberties
    return region


class _Line(NamedTuple):
    """The position that a line of play has reached."""

    defenders: int
    attackers: int
    ko: int = 0


class _Fight:
    """The attacker must capture `target`, and keep the `walls` that cut it off.

    Stones are played in `area`, or to settle an atari near it. Nobody has a ko
    threat, and the attacker may pass only to wait for a ko.
    """

    def __init__(
        self, size: int, target: int, walls: int, area: int, limit: int
    ) -> None:
        self.positions = 0
        self._shape, self._target, self._walls = grid(size), target, walls
        self._area, self._limit = area, limit
        self._near = area | self._shape.beside(area)
        self._captured: dict[_Line, bool] = {}

    def is_held(self, start: _Line) -> bool:
        known = 0
        while self._defends(start, depth=0):
            # A line that was cut short as a circle may lead to a capture found later.
            self._captured = {line: True for line, won in self._captured.items() if won}
            if len(self._captured) == known:
                return True
            known = len(self._captured)
        return False

    def _defends(self, line: _Line, depth: int) -> bool:
        defenders, attackers, ko = line
        answers = [_Line(defenders, attackers)]
        for own, other, new_ko in self._moves(defenders, attackers, ko):
            if self._walls & ~other:
                return True
            answers.append(_Line(own, other, new_ko))
        answers.sort(key=lambda answer: answer.attackers.bit_count())  # captures first
        return not all(self._captures(answer, depth) for answer in answers)

    def _captures(self, line: _Line, depth: int) -> bool:
        if line not in self._captured and depth < _MOST_DEPTH:
            if self.positions >= self._limit:
                raise _TooLong
            self.positions += 1
            self._captured[line] = False  # going in a circle captures nothing
            moves = self._moves(line.attackers, line.defenders, line.ko)
            tries = [_Line(other, own, ko) for own, other, ko in moves]
            if line.ko:
                tries.append(_Line(line.defenders, line.attackers))
            self._captured[line] = any(
                self._target & ~each.defenders for each in tries
            ) or not all(self._defends(each, depth + 1) for each in tries)
        return self._captured.get(line, False)

    def _moves(self, own: int, other: int, ko: int) -> Iterator[tuple[int, int, int]]:
        """After each legal move: both sides' stones, and the point that is a ko."""
        shape = self._shape
        empty = shape.all ^ (own | other)
        last_liberties = list(shape.in_atari(other, empty))
        untried = empty & self._area & ~ko
        for group, last in *last_liberties, *shape.in_atari(own, empty):
            if group & self._near:
                untried |= last & ~ko
        while untried:
            stone = untried & -untried
            untried ^= stone
            around, free = shape.beside(stone), empty ^ stone
            taken = sum(group for group, last in last_liberties if last == stone)
            if taken or around & free or shape.beside(shape.flood(stone, own)) & free:
                is_ko = taken.bit_count() == 1 and around & other == around
                yield own | stone, other ^ taken, taken if is_ko else 0
