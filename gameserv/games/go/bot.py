"""Go's bot levels: a beginner, a tree search, and the operator's own program."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar

from gameserv import Bot, Turn, evolve
from gameserv.engine.room.commands import Resign
from gameserv.games.go import beginner, endgame, gtp
from gameserv.games.go import model as m
from gameserv.games.go.board import Position
from gameserv.games.go.model import PASS
from gameserv.games.go.playouts.search import Search
from gameserv.games.go.view import View

_STRONG, _ENGINE = "strong", "engine"
_OUTLOOK_SHARE = 0.25
"""The most of the budget that goes to asking whether the game is over."""
_SURE_WIN, _PLAYOUTS_WHEN_SURE = 0.95, 100


class GoBot(Bot):
    levels = ("", _STRONG)
    arena_options: ClassVar[Mapping[str, Any]] = {"teams": True}

    @classmethod
    def levels_for(cls, settings: m.Settings) -> Sequence[str]:
        return (*cls.levels, _ENGINE) if settings.engine.strip() else cls.levels

    def warm_up(self, view: View, settings: m.Settings) -> None:
        if self.level == _ENGINE and view.phase is m.Phase.PLAYING:
            gtp.warm_up(settings.engine, view.size)

    def choose_with(self, turn: Turn) -> object:
        view: View = turn.view
        position = Position.of(view.size, view.board, view.turn)
        if view.phase is m.Phase.MARKING:
            return endgame.review_marks(view, position)
        # A team's game is not one member's to give up.
        may_resign = view.duel and Resign() in turn.may
        if self.level == _ENGINE:
            timed = turn.budget.iterations is None
            seconds = turn.budget.seconds if timed else None
            move = gtp.choose(turn.settings.engine, view, seconds)
            if move is None and may_resign:
                return Resign()
            # The program cannot know of a superko, since it gets no history.
            if move is not None and (move == PASS or move in view.open_points):
                return _command(move)
        if (self.level or view.duel) and endgame.is_near(view):
            share = evolve(turn.budget, seconds=_OUTLOOK_SHARE * turn.budget.seconds)
            ticks = islice(share, endgame.PLAYOUTS)
            outlook = endgame.Outlook(view, position, ticks, turn.random)
            if outlook.is_over:
                return m.Pass()
            if outlook.is_lost and may_resign:
                return Resign()
        if self.level:
            return _command(_search(turn, position))
        return _command(beginner.choose(view, position, turn.random))


def _search(turn: Turn, position: Position) -> int:
    view: View = turn.view
    last = view.last.move if view.last else PASS
    search = Search(position, view.open_points, last, view.white_bonus, turn.random)
    for _ in evolve(turn.budget, seconds=(1 - _OUTLOOK_SHARE) * turn.budget.seconds):
        search.step()
        if search.playouts >= _PLAYOUTS_WHEN_SURE and search.win_rate > _SURE_WIN:
            break
    return search.best


def _command(move: int) -> m.Vote | m.Pass:
    return m.Pass() if move == PASS else m.Vote(move)
