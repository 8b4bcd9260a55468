"""A mutable board that is quick to copy and to play on. It knows only simple ko.

The board has a border, so a cell's number is not the point's. A set of cells is an
integer with one bit for each.
"""

from copy import copy
from enum import IntEnum
from functools import cache
from typing import Self

from gameserv.games.go.board import BLACK, EMPTY, WHITE, Position

NO_CELL = 0
"""A border cell, which stands for a pass and for no ko."""
CODES = {EMPTY: 0, BLACK: 1, WHITE: 2}
BORDER_CODE = 3

_LARGEST_KILLING_SHAPE = 6


class Safety(IntEnum):
    POINTLESS = 0
    """Illegal, or it fills an eye, or it gives away a large group."""
    SACRIFICE = 1
    SAFE = 2


# An enum's member is slow to look up.
POINTLESS, SACRIFICE, SAFE = Safety


class Geometry:
    """Lookup tables for one size of board, by cell."""

    def __init__(self, size: int) -> None:
        self.size = size
        width = self.width = size + 1
        self.cells = [
            width * (row + 1) + column + 1
            for row in range(size)
            for column in range(size)
        ]
        self.points = {cell: point for point, cell in enumerate(self.cells)}
        every = range(width * (size + 2) + 1)

        def around(*steps: int) -> list[tuple[int, ...]]:
            return [
                tuple(cell + step for step in steps if cell + step in self.points)
                for cell in every
            ]

        self.neighbours = around(-width, -1, 1, width)
        self.diagonals = around(-width - 1, -width + 1, width - 1, width + 1)
        self.bits = [1 << cell for cell in every]
        self.adjacent = [sum(1 << each for each in near) for near in self.neighbours]
        self.border = sum(
            BORDER_CODE << 2 * cell for cell in every if cell not in self.points
        )


geometry = cache(Geometry)


class FastBoard:
    """Each chain of stones is filed under one of its cells, its head."""

    def __init__(self, position: Position) -> None:
        shape = self.geometry = geometry(position.size)
        count = len(shape.bits)
        self.colours = [EMPTY] * count
        self.head = [NO_CELL] * count
        self.stones: list[tuple[int, ...]] = [()] * count
        self.adjacent = [0] * count
        """By head: the cells beside the chain. Those in `empty` are its liberties."""
        self.free = list(shape.cells)
        self.empty = sum(shape.bits[cell] for cell in shape.cells)
        self.codes = shape.border
        """Two bits for each cell, from which a pattern is cut in one step."""
        self.ko = NO_CELL
        for cell, colour in zip(shape.cells, position.colours, strict=True):
            if colour != EMPTY:
                self.play(cell, colour)

    def copy(self) -> Self:
        twin = copy(self)
        twin.colours, twin.head = self.colours[:], self.head[:]
        twin.stones, twin.adjacent = self.stones[:], self.adjacent[:]
        twin.free = self.free[:]
        return twin

    def liberties(self, cell: int) -> int:
        return self.adjacent[self.head[cell]] & self.empty

    def play(self, cell: int, colour: int) -> None:
        """Make a legal move, or pass."""
        self.ko = NO_CELL
        if cell == NO_CELL:
            return
        shape, colours, heads = self.geometry, self.colours, self.head
        stones, adjacent = self.stones, self.adjacent
        self.empty ^= shape.bits[cell]
        self.codes += CODES[colour] << 2 * cell
        self.free.remove(cell)
        colours[cell] = colour
        head = heads[cell] = cell
        stones[cell], adjacent[cell] = (cell,), shape.adjacent[cell]
        captured = 0
        for near in shape.neighbours[cell]:
            if colours[near] == colour:
                other = heads[near]
                if other != head:
                    if len(stones[other]) > len(stones[head]):
                        head, other = other, head
                    for stone in stones[other]:
                        heads[stone] = head
                    stones[head] += stones[other]
                    adjacent[head] |= adjacent[other]
            elif colours[near] and not adjacent[heads[near]] & self.empty:
                captured += self._remove(heads[near])
        if captured == 1 == len(stones[head]) == self.liberties(cell).bit_count():
            self.ko = self.free[-1]

    def safety(self, cell: int, colour: int) -> Safety:
        """What a stone on this empty cell would risk."""
        shape, empty = self.geometry, self.empty
        liberties = shape.adjacent[cell] & empty
        if liberties & (liberties - 1):
            return SAFE
        if cell == self.ko:
            return POINTLESS
        colours, heads, adjacent = self.colours, self.head, self.adjacent
        elsewhere = empty ^ shape.bits[cell]
        enclosed = not liberties
        for near in shape.neighbours[cell]:
            if colours[near] == colour:
                liberties |= adjacent[heads[near]] & elsewhere
            elif colours[near]:
                if not adjacent[heads[near]] & elsewhere:
                    return SAFE
                enclosed = False
        if not liberties or (enclosed and self._is_eye(cell, colour)):
            return POINTLESS
        if liberties & (liberties - 1):
            return SAFE
        return SACRIFICE if self._makes_killing_shape(cell, colour) else POINTLESS

    def owners(self) -> list[int]:
        """By cell, whose it is once no sensible move is left."""
        colours, neighbours = self.colours, self.geometry.neighbours
        owners = colours[:]
        for cell in self.free:
            owners[cell] = sum({colours[near] for near in neighbours[cell]})
        return owners

    def _remove(self, head: int) -> int:
        chain, code = self.stones[head], CODES[self.colours[head]]
        for stone in chain:
            self.colours[stone] = EMPTY
            self.empty |= 1 << stone
            self.codes -= code << 2 * stone
        self.free += chain
        return len(chain)

    def _is_eye(self, cell: int, colour: int) -> bool:
        diagonals, colours = self.geometry.diagonals[cell], self.colours
        cuts = 0 if len(diagonals) == 4 else 1
        for near in diagonals:
            cuts += colours[near] == -colour
        if cuts < 2:
            return True
        return len({self.head[near] for near in self.geometry.neighbours[cell]}) == 1

    def _makes_killing_shape(self, cell: int, colour: int) -> bool:
        """Whether the captured chain would leave room for only one eye.

        Any other sacrifice would break a seki, in which both sides live.
        """
        neighbours, chain = self.geometry.neighbours, {cell}
        for near in neighbours[cell]:
            if self.colours[near] == colour:
                stones = self.stones[self.head[near]]
                if len(stones) >= _LARGEST_KILLING_SHAPE:
                    return False
                chain.update(stones)
        if len(chain) <= 3:
            return True
        for centre in chain:
            rest = chain.difference(neighbours[centre], [centre])
            # One more stone may complete a square with the centre.
            if len(rest) <= 1 and all(
                len(chain.intersection(neighbours[each])) == 2 for each in rest
            ):
                return True
        return False
