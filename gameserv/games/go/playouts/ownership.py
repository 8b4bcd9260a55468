"""Who ends up with each point over many playouts, and so which stones are dead."""

from operator import add
from random import Random
from statistics import fmean

from gameserv.games.go.board import BLACK, WHITE, Position
from gameserv.games.go.playouts.fast_board import NO_CELL, FastBoard
from gameserv.games.go.playouts.policy import play_out

_CLEAR = 0.3
"""A group that is kept in 65% of the playouts is alive, and one lost in 65% is dead."""
_MOVES_FOR_DEAD_STONES = 36_000
"""Divided by the board's points, this is the number of playouts."""


class Ownership:
    """A tally over playouts from one position. Each colour begins half of them."""

    def __init__(self, position: Position, random: Random) -> None:
        self.leads: list[int] = []
        """For each playout, Black's points less White's, without komi."""
        self._position, self._random = position, random
        self._start = FastBoard(position)
        self._totals = [0] * len(self._start.colours)

    def step(self) -> None:
        board = self._start.copy()
        play_out(board, WHITE if len(self.leads) % 2 else BLACK, NO_CELL, self._random)
        owners = board.owners()
        self._totals = list(map(add, self._totals, owners))
        self.leads.append(sum(owners))

    def shares(self) -> list[float]:
        """For each point, from 1 (always Black's) to -1 (always White's)."""
        cells = self._start.geometry.cells
        return [self._totals[cell] / len(self.leads) for cell in cells]

    def dead(self) -> tuple[int, ...]:
        """Groups that are clearly lost, and doubtful ones in the other's territory.

        Playouts defend badly, so they often let a hopeless invasion live.
        """
        shares, position = self.shares(), self._position
        kept = {
            point: position.colours[point] * fmean(shares[each] for each in stones)
            for point, (stones, _) in sorted(position.groups.items())
        }
        doubtful = [point for point in kept if kept[point] < _CLEAR]
        owners = position.without(doubtful).owners()
        return tuple(
            point
            for point in doubtful
            if kept[point] < -_CLEAR or owners[point] == -position.colours[point]
        )


def dead_stones(size: int, stones: str) -> tuple[int, ...]:
    """The same board always gives the same answer."""
    ownership = Ownership(Position(size, stones), Random(stones))
    for _ in range(_MOVES_FOR_DEAD_STONES // size**2):
        ownership.step()
    return ownership.dead()
