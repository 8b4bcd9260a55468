"""A beginner at Go: it captures, flees atari, spreads out and keeps its eyes."""

from gameserv import Random
from gameserv.games.go.board import EMPTY, Position, neighbours_on
from gameserv.games.go.model import PASS
from gameserv.games.go.view import View


def choose(view: View, position: Position, random: Random) -> int:
    """A point, or `PASS`."""
    # Where dead stones will be marked, counting them as alive would mislead.
    if (
        view.after_pass
        and not view.markings_left
        and view.lead(sum(position.owners())) > 0
    ):
        return PASS
    survey = _Survey(position, view.turn)
    worths = {
        point: worth + random.random()
        for point in view.open_points
        if (worth := survey.worth(point)) is not None
    }
    return max(worths, key=worths.__getitem__, default=PASS)


class _Survey:
    """The groups on a board, and what a stone would do to them."""

    def __init__(self, position: Position, colour: int) -> None:
        self._size, self._board, self._own = position.size, position.colours, colour
        self._neighbours = neighbours_on(position.size)
        self._groups = position.groups

    def worth(self, point: int) -> float | None:
        """None for a move that is worse than a pass."""
        around = self._neighbours[point]
        liberties: set[int] = set()
        friends = captured = rescued = 0
        pressure = 0.0
        for near in around:
            if self._board[near] == EMPTY:
                liberties.add(near)
                continue
            stones, theirs = self._groups[near]
            if self._board[near] == self._own:
                friends += 1
                liberties |= theirs
                rescued += len(stones) * (len(theirs) == 1)
            elif len(theirs) == 1:
                captured += len(stones)
            else:
                pressure += 4 / len(theirs)
        liberties.discard(point)
        fills_eye = friends == len(around) and not rescued
        if fills_eye or (len(liberties) < 2 and not captured):
            return None
        urgency = 10 * captured + (8 if len(liberties) > 2 else 2) * rescued
        shape = min(len(liberties), 4) / 2 + min(self._line(point), 2) - friends / 2
        return urgency + pressure + shape

    def _line(self, point: int) -> int:
        """How far a point is from the edge."""
        row, column = divmod(point, self._size)
        return min(row, column, self._size - 1 - row, self._size - 1 - column)
