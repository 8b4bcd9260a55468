"""What an agent is given: its view as numbers, and the actions that it may take."""

from typing import Any

import numpy as np
from gymnasium import spaces

from gameserv.engine.contract.game import Game
from gameserv.env.actions import Actions, Draft
from gameserv.env.features import Features

Observation = dict[str, Any]

_LARGEST = np.finfo(np.float32).max


class Observer:
    """It is never given a state, so no secret can reach an observation."""

    def __init__(
        self,
        game: Game[Any],
        options: Any,
        players: int,
        actions: Actions,
        example: Any,
    ) -> None:
        """`example` is a view of player 0."""
        self._game = game
        self._players = players
        self._actions = actions
        self.view_type = game.View if type(example) is game.View else None
        self._own: int | None = None
        """The length of the game's own encoding."""
        if (own := game.encode_view(example, 0)) is None:
            features = Features(self.view_type, options)
            names, self._write = features.names, features.write
        else:
            self._own = len(own)
            names = [f"view[{each}]" for each in range(len(own))]
        self._you = len(names)
        self.names = [*names, *(f"you={player}" for player in range(players))]
        self._taken = len(self.names)
        if actions.has_tuples:
            self.names += [f"taken {name}" for name in actions.names]

    def space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-_LARGEST, _LARGEST, (len(self.names),), np.float32),
            action_mask=spaces.Box(0, 1, (len(self._actions.names),), np.int8),
        )

    def observe(self, view: Any, player: int, draft: Draft | None) -> Observation:
        array = np.zeros(len(self.names), np.float32)
        mask = np.zeros(len(self._actions.names), np.int8)
        if self._own is None:
            self._write(array, view)
        else:
            own = self._game.encode_view(view, player)
            if own is None or len(own) != self._own:
                raise ValueError(f"encode_view must always give {self._own} numbers")
            array[: self._own] = own
        # In a room that somebody has left, a player's number can be higher.
        if player < self._players:
            array[self._you + player] = 1
        if draft is not None:
            mask.put(list(draft.offers), 1)
            for action in draft.taken:
                array[self._taken + action] += 1
        return {"observation": array, "action_mask": mask}
