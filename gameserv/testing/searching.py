"""Whether the bot level `search` can play a game, for `gameserv check`."""

from random import Random
from typing import Any

from gameserv.bots.levels import driver_for
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import SEARCH, Budget, why_no_search
from gameserv.engine.room import turns
from gameserv.engine.room.state import RoomState

_POSITIONS = 3
_BUDGET = Budget(iterations=2)


def search_problem(
    rules: Rulebook, states: list[RoomState]
) -> tuple[str, Exception | None] | None:
    """Why it leaves a move of this match to the default bot, and any error."""
    if reason := why_no_search(rules.game, rules.bot):
        return reason, None
    moves: list[tuple[RoomState, Any]] = [
        (each, player) for each in states for player in turns.awaited(rules.game, each)
    ]
    for room_state, player in moves[:: len(moves) // _POSITIONS + 1]:
        errors: list[Exception] = []
        driver = driver_for(
            rules, SEARCH, None, _BUDGET, player, Random(0), errors.append
        )
        driver.move([room_state.state], room_state)
        if driver.fallback or errors:
            return driver.fallback or "it fails", next(iter(errors), None)
    return None
