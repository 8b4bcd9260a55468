"""One match between programs, as the arena and the environments play it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.errors import Refusal
from gameserv.engine.room.commands import Start
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.state import PLAYING, Status
from gameserv.testing.sandbox import Sandbox

MOST_STEPS = 20_000
"""A match that is longer counts as endless."""


def read_table(
    rules: Rulebook, given: Mapping[str, Any], asked: int | None, name: str
) -> tuple[Any, int]:
    """The options, and the number of players: by default the fewest, from two.

    `name` is what the user calls the number that they `asked` for.
    """
    usual = dict(rules.bot.arena_options)
    if asked is not None and "players" in usual:
        usual["players"] = asked
    options = rules.read_options({**usual, **given})
    setup = rules.game.setup_for(options)
    fewest = min(max(setup.min_players, 2), setup.players)
    if asked is not None and not fewest <= asked <= setup.players:
        raise Refusal(
            "invalid",
            f"{name} must be from {fewest} to {setup.players} with these options",
        )
    return options, asked or fewest


@cache
def _without_undo(game: type[Game[Any]]) -> Rulebook:
    """A program takes no move back, so its moves need not be checked for that."""
    rules = Rulebook("match", game)
    rules.hooks -= {"undoable"}
    return rules


class Match(Sandbox):
    """A sandbox whose match has begun."""

    def __init__(
        self, rules: Rulebook, players: int, options: Any, settings: Any, seed: int
    ) -> None:
        game: type = type(rules.game)
        super().__init__(_without_undo(game), players, options, settings, seed)
        self._finished_work: object = None
        if self.room_state.meta.status is Status.WAITING:
            self.do(self.room_state.meta.host, Start())

    @property
    def ending(self) -> MatchEnded | None:
        """How the match ended, even if a rematch has begun by itself."""
        meta = self.room_state.meta
        if meta.status is PLAYING and meta.match == 1:
            return None
        events = (event for change in self.changes for event in change.events)
        return next((each for each in events if type(each) is MatchEnded), None)

    def run_new_background(self) -> bool:
        """Whether there was `background` work that had not been done."""
        work = self.rules.game.background(self.state)
        is_new, self._finished_work = work != self._finished_work, work
        if is_new:
            self.run_background()
        return is_new

    def pass_time(self) -> None:
        """Nobody can move, so jump to the deadline."""
        if self.deadline is None:
            raise Refusal("stuck", "nobody can move and no clock runs")
        self.time_out()
