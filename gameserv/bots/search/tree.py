"""Information set Monte Carlo tree search: a new sample of the secrets each time.

A node is what one player sees, so no player in the tree acts on another's secrets.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from attrs import define

from gameserv.bots.search.rewards import Rewards
from gameserv.bots.search.simulator import CannotSearch, Simulator, candidates
from gameserv.engine.contract.bot import Budget
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal

_EXPLORATION = 0.8
_MOST_ITERATIONS = 20_000


@define
class _Edge:
    visits: int = 0
    offers: int = 0
    """How often the command was legal at this node, which depends on the sample."""
    reward: float = 0


_Node = dict[Any, _Edge]


class _OutOfTime(Exception):
    pass


class Tree:
    def __init__(self, simulator: Simulator, player: int, legal: Sequence[Any]) -> None:
        self.playouts = 0
        self._simulator = simulator
        self._player = player
        self._legal = legal
        self._root: _Node = {}
        self._nodes: dict[tuple[int, bytes], _Node] = {}
        self._rewards = Rewards(simulator)
        self._end = math.inf

    def grow(self, sample: Callable[[], Any], budget: Budget) -> None:
        if budget.iterations is None:
            self._end = time.monotonic() + budget.seconds
        failures, cause = 0, None
        for iteration in budget:
            state = sample()
            try:
                self._play_out(state)
            except _OutOfTime:
                break
            except Exception as error:  # a sample may be an impossible state
                failures, cause = failures + 1, error
            if budget.iterations is None and iteration >= _MOST_ITERATIONS:
                break
        if failures > self.playouts:
            name = cause.code if isinstance(cause, Refusal) else type(cause).__name__
            raise CannotSearch(
                f"the rules fail in most simulated matches, with {name}"
            ) from cause

    def best(self) -> Any:
        root = self._root
        return max(root, key=lambda each: (root[each].visits, root[each].reward))

    def _play_out(self, first: Any) -> None:
        simulator = self._simulator
        simulator.rewind()
        state, path = self._descend(first)
        steps = len(path)
        for later in simulator.random_play(state):
            state, steps = later, steps + 1
            if time.monotonic() > self._end:
                raise _OutOfTime
            if self._rewards.can_stop(first, state, steps):
                break
        rewards = self._rewards.of(first, state)
        for player, edge in path:
            edge.visits += 1
            edge.reward += rewards[player]
        self.playouts += 1

    def _descend(self, state: Any) -> tuple[Any, list[tuple[int, _Edge]]]:
        """Follow the most promising commands, up to the first that is untried."""
        simulator, path, visited = self._simulator, [], set()
        node, player, legal = self._root, self._player, self._legal
        while True:
            command = self._select(node, legal)
            path.append((player, node[command]))
            state = simulator.after(state, player, command)
            if not node[command].visits:
                return state, path
            state, step = simulator.past_timeouts(state)
            if step is None:
                return state, path
            player, legal = step[0], candidates(step[1])
            key = player, codec.encode(simulator.game.view(state, player))
            if key in visited:
                return state, path
            visited.add(key)
            node = self._nodes.setdefault(key, {})

    def _select(self, node: _Node, legal: Sequence[Any]) -> Any:
        """UCB1."""
        untried, best, highest = [], None, -math.inf
        for command in legal:
            edge = node.get(command) or node.setdefault(command, _Edge())
            edge.offers += 1
            if not edge.visits:
                untried.append(command)
                continue
            bonus = _EXPLORATION * math.sqrt(math.log(edge.offers) / edge.visits)
            if (worth := edge.reward / edge.visits + bonus) > highest:
                best, highest = command, worth
        return self._simulator.random.choice(untried) if untried else best
