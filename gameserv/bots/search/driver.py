"""Chooses by search, or else says why not and lets the game's own bot choose."""

from functools import partial
from typing import Any

from gameserv.bots.driver import BotDriver
from gameserv.bots.search.sampler import Sampler
from gameserv.bots.search.simulator import CannotSearch, Simulator, candidates
from gameserv.bots.search.survey import survey
from gameserv.bots.search.tree import Tree
from gameserv.engine.contract.bot import Bot, Turn
from gameserv.engine.room.state import RoomState


class SearchDriver(BotDriver):
    def _ask(self, room_state: RoomState, turn: Turn) -> Any:
        legal = candidates(turn.legal)
        if len(legal) == 1:
            # Nothing to search, but the game's bot may prefer a command of `may`.
            return super()._ask(room_state, turn)
        try:
            return self._search(room_state, turn, legal)
        except CannotSearch as reason:
            self.fallback = str(reason)
            if isinstance(reason.__cause__, Exception):
                self._report(reason.__cause__)
            return super()._ask(room_state, turn)

    def _search(self, room_state: RoomState, turn: Turn, legal: list[Any]) -> Any:
        rules, timed = self._rules, turn.budget.iterations is None
        prior = survey(rules, room_state, turn.settings, timed)
        simulator = Simulator(rules, room_state, turn.settings, turn.random)
        could_hold = partial(self.bot.could_hold, turn)
        sampler = Sampler(simulator, room_state.state, self.player, prior, could_hold)
        tree = Tree(simulator, self.player, legal)
        tree.grow(sampler.sample, turn.budget)
        # Against chance any playout helps. A game's own bot is harder to improve on.
        needed = len(legal) if timed and rules.bot is not Bot else 1
        if tree.playouts < needed:
            raise CannotSearch("the time budget is too short to try each move")
        return tree.best()
