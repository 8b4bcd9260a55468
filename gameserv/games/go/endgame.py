"""A bot's manners: when it passes or resigns, and how it marks dead stones."""

from collections.abc import Iterable
from statistics import fmean

from gameserv import Random
from gameserv.games.go import model as m
from gameserv.games.go.board import EMPTY, Position
from gameserv.games.go.dead import dead_among, dead_stones
from gameserv.games.go.playouts.fast_board import SAFE, FastBoard
from gameserv.games.go.playouts.ownership import Ownership
from gameserv.games.go.view import View

PLAYOUTS = 40
_FEWEST_PLAYOUTS_TO_RESIGN = 12
_SETTLED = 0.6
"""A point is settled if one colour gets it in 80% of the playouts."""
_SURE_WIN = 0.8
_MOST_CORRECTIONS = 6
"""After this many changes to the marks by either player, a bot stops correcting."""


def is_near(view: View) -> bool:
    """Whether it is worth asking if the game is over or lost."""
    return view.after_pass or _is_developed(view)


class Outlook:
    """How the game stands for the colour on turn, by one playout for each tick."""

    def __init__(
        self, view: View, position: Position, ticks: Iterable[int], random: Random
    ) -> None:
        self._view, self._position = view, position
        self._ownership = Ownership(position, random)
        for _ in ticks:
            self._ownership.step()
        self._leads = [view.lead(lead) for lead in self._ownership.leads]

    @property
    def is_over(self) -> bool:
        """Whether a pass gives nothing away."""
        view, position = self._view, self._position
        weak = self._ownership.weak_groups() if view.markings_left else []
        owners = position.without(dead_among(position, weak, to_read=0)).owners()
        winning = fmean(lead > 0 for lead in self._leads) >= _SURE_WIN
        if view.after_pass and winning and view.lead(sum(owners)) > 0:
            return True
        board, shares = FastBoard(position), self._ownership.shares()
        return all(
            owner * share >= _SETTLED
            if owner != EMPTY
            else not board.colours[cell] and board.safety(cell, view.turn) is not SAFE
            for owner, share, cell in zip(
                owners, shares, board.geometry.cells, strict=True
            )
        )

    @property
    def is_lost(self) -> bool:
        """A close game is played to its end."""
        return (
            _is_developed(self._view)
            and len(self._leads) >= _FEWEST_PLAYOUTS_TO_RESIGN
            and max(self._leads) < 0
            and fmean(self._leads) < -self._view.size
        )


def review_marks(view: View, position: Position) -> m.Mark | m.Accept | m.Resume:
    """Correct marks that look wrong, whoever they favour.

    If the other player insists, give way unless that changes who wins.
    """
    dead = view.proposal
    if dead is None:
        dead = dead_stones(position.size, position.stones, to_read=0)
    disputed = set(dead).symmetric_difference(view.dead)
    if disputed and view.mark_changes < _MOST_CORRECTIONS:
        return m.Mark(min(disputed))
    own, marked = (
        view.lead(sum(position.without(each).owners())) for each in (dead, view.dead)
    )
    return m.Accept() if own == marked or own * marked > 0 else m.Resume()


def _is_developed(view: View) -> bool:
    return 3 * view.moves >= view.size**2
