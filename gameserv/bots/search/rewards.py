"""When a playout may stop, and what it is worth to each player, from 0 to 1."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from gameserv.bots.search.simulator import Simulator
from gameserv.engine.contract.result import Reason, Result, as_result
from gameserv.engine.room.standings import named_winners

_MOST_STEPS = 2000
_LONG_MATCH = 200
_HORIZON = 16
_NOBODY_WINS, _EVERYBODY_WINS = 0.4, 0.6
"""Either may mean a draw. They differ for the sake of cooperative games."""


class Rewards:
    """Plays a short match to its end, and a long one until the scores change."""

    def __init__(self, simulator: Simulator) -> None:
        self._game = simulator.game
        self._seats = simulator.seats
        self._score = (
            simulator.rules.game.score if "score" in simulator.rules.hooks else None
        )
        self._long = False
        self._total_change = 0.0
        self._changes = 0

    def can_stop(self, first: Any, state: Any, steps: int) -> bool:
        if self._score is None or steps < _HORIZON:
            return steps >= _MOST_STEPS
        if steps >= _LONG_MATCH:
            self._long = True
            return True
        return self._long and self._scores(state) != self._scores(first)

    def of(self, first: Any, last: Any) -> dict[int, float]:
        result = self._game.result(last)
        if result is None:
            return self._by_change_of_lead(first, last)
        winners = self._winners(as_result(result), last)
        if not winners:
            return dict.fromkeys(self._seats, _NOBODY_WINS)
        shared = (len(winners) - 1) / max(len(self._seats) - 1, 1)
        worth = 1 - shared * (1 - _EVERYBODY_WINS)
        return {seat: worth * (seat in winners) for seat in self._seats}

    def _winners(self, result: Result, state: Any) -> Collection[int]:
        if (named := named_winners(result, Reason.PLAYED)) is not None:
            return named
        scores = {**self._scores(state), **result.scores}
        return [player for player in scores if scores[player] == max(scores.values())]

    def _by_change_of_lead(self, first: Any, last: Any) -> dict[int, float]:
        """Scores have no known scale, so a change is measured against the usual one."""
        before, after = _leads(self._scores(first)), _leads(self._scores(last))
        changes = {seat: after[seat] - before[seat] for seat in self._seats}
        self._total_change += max(map(abs, changes.values()))
        self._changes += 1
        scale = 2 * self._total_change / self._changes or 1
        return {seat: (1 + math.tanh(changes[seat] / scale)) / 2 for seat in changes}

    def _scores(self, state: Any) -> dict[int, float]:
        score = self._score
        return {seat: (score and score(state, seat)) or 0 for seat in self._seats}


def _leads(scores: Mapping[int, float]) -> dict[int, float]:
    """How far each player is ahead of the others' average."""
    total, others = sum(scores.values()), max(len(scores) - 1, 1)
    return {seat: score - (total - score) / others for seat, score in scores.items()}
