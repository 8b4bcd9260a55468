"""Who ends up with each point over many playouts."""

from operator import add
from random import Random
from statistics import fmean

from gameserv.games.go.board import BLACK, WHITE, Position
from gameserv.games.go.playouts.fast_board import NO_CELL, FastBoard
from gameserv.games.go.playouts.policy import play_out
from gameserv.games.go.point_sets import grid, members

_CLEAR = 0.3
"""A group that is kept in 65% of the playouts is alive."""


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

    def weak_groups(self) -> list[int]:
        """The groups that are not clearly alive, as sets of points; strongest first.

        Playouts defend badly, so they often let a hopeless invasion live.
        """
        shares, position = self.shares(), self._position
        kept = {
            group: colour * fmean(shares[point] for point in members(group))
            for colour in (BLACK, WHITE)
            for group in grid(position.size).parts(position.set_of(colour))
        }
        weak = (group for group in kept if kept[group] < _CLEAR)
        return sorted(weak, key=kept.__getitem__, reverse=True)
