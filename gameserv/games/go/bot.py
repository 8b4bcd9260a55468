"""A beginner at Go: it captures, flees atari, spreads out and keeps its eyes."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gameserv import Bot, Random
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, EMPTY, KOMI, MARKS, Position, neighbours_on


class GoBot(Bot):
    arena_options: ClassVar[Mapping[str, Any]] = {"teams": True}

    def choose(
        self,
        view: m.View,
        legal: Sequence[m.Vote | m.Pass],
        notes: None,
        random: Random,
    ) -> m.Vote | m.Pass:
        position = Position(view.size, "".join(MARKS[each] for each in view.board))
        if view.last and view.last.move == m.PASS and _leads(position, view.turn):
            return m.Pass()
        survey = _Survey(position, view.turn)
        worths = {
            point: worth + random.random()
            for point in view.open_points
            if (worth := survey.worth(point)) is not None
        }
        return m.Vote(max(worths, key=worths.__getitem__)) if worths else m.Pass()


def _leads(position: Position, colour: int) -> bool:
    """Whether this colour wins if the game ends as it stands."""
    return (sum(position.owners()) > KOMI) == (colour == BLACK)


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
