"""Monte Carlo tree search with RAVE (rapid action value estimation).

RAVE credits a move for every playout in which its colour played there at any time,
so a few hundred playouts say something about every point.
"""

from collections.abc import Iterable
from random import Random

from gameserv.games.go.board import BLACK, Position
from gameserv.games.go.model import PASS
from gameserv.games.go.playouts.fast_board import NO_CELL, FastBoard
from gameserv.games.go.playouts.policy import play_out
from gameserv.games.go.playouts.priors import priors

_EVEN_PRIOR = 10
"""Every move starts as if it had won half of this many playouts."""
_RAVE_EQUIVALENCE = 1000
"""The visits at which a move's own results come to outweigh its RAVE results."""
_VISITS_TO_EXPAND = 6
_MARGIN_WEIGHT = 0.1
"""The part of a reward that depends on the margin, so that a won game is still
played sensibly."""


class _Move:
    __slots__ = (
        "cell",
        "rave_tries",
        "rave_wins",
        "replies",
        "tries",
        "visits",
        "wins",
    )

    def __init__(self, cell: int, weight: int) -> None:
        self.cell = cell
        self.visits = 0
        self.tries = self.rave_tries = _EVEN_PRIOR + abs(weight)
        self.wins = self.rave_wins = _EVEN_PRIOR / 2 + max(weight, 0)
        self.replies: list[_Move] = []


def _value(move: _Move) -> float:
    tries, rave_tries = move.tries, move.rave_tries
    rave = rave_tries / (rave_tries + tries + tries * rave_tries / _RAVE_EQUIVALENCE)
    return rave * move.rave_wins / rave_tries + (1 - rave) * move.wins / tries


class Search:
    """Call `step` as often as time allows, and at least once."""

    def __init__(
        self,
        position: Position,
        allowed: Iterable[int],
        last: int,
        white_bonus: float,
        random: Random,
    ) -> None:
        """`allowed` and `last` are points. White's score includes `white_bonus`."""
        self.playouts = 0
        self._wins = 0
        self._board, self._colour = FastBoard(position), position.turn
        self._white_bonus, self._random = white_bonus, random
        cells = self._board.geometry.cells
        weights = priors(
            self._board, self._colour, NO_CELL if last == PASS else cells[last]
        )
        legal = {cells[point] for point in allowed}
        self._moves = self._expand({c: w for c, w in weights.items() if c in legal})

    @property
    def best(self) -> int:
        """The most visited point, or `PASS` if no move makes sense."""
        move = max(self._moves, key=lambda move: (move.visits, _value(move)))
        return self._board.geometry.points.get(move.cell, PASS)

    @property
    def win_rate(self) -> float:
        return self._wins / self.playouts

    def step(self) -> None:
        """Walk down the tree, play out from there, and record the result."""
        board, colour, moves = self._board.copy(), self._colour, self._moves
        path = []
        while moves:
            move = max(moves, key=_value)
            path.append((moves, move))
            board.play(move.cell, colour)
            colour = -colour
            move.visits += 1
            if move.visits == _VISITS_TO_EXPAND:
                move.replies = self._expand(priors(board, colour, move.cell))
            moves = move.replies
        played = play_out(board, colour, move.cell, self._random)
        lead = sum(board.owners()) - self._white_bonus
        self.playouts += 1
        self._wins += lead * self._colour >= 0
        margin = 0.5 + lead / (2 * len(board.geometry.cells))
        won = 0.5 if lead == 0 else lead > 0
        reward = (1 - _MARGIN_WEIGHT) * won + _MARGIN_WEIGHT * margin
        _record(path, played, colour, reward)

    def _expand(self, weights: dict[int, int]) -> list[_Move]:
        moves = [_Move(cell, weight) for cell, weight in weights.items()]
        self._random.shuffle(moves)
        return moves or [_Move(NO_CELL, 0)]


def _record(
    path: list[tuple[list[_Move], _Move]], played: list[int], colour: int, reward: float
) -> None:
    """`colour` began the playout, and `reward` is Black's."""
    first_colour = {}
    for index in range(len(played) - 1, -1, -1):
        first_colour[played[index]] = -colour if index % 2 else colour
    for siblings, move in reversed(path):
        colour = first_colour[move.cell] = -colour
        gain = reward if colour == BLACK else 1 - reward
        move.tries += 1
        move.wins += gain
        for sibling in siblings:
            if first_colour.get(sibling.cell) == colour:
                sibling.rave_tries += 1
                sibling.rave_wins += gain
