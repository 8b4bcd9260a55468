"""Who can play in the arena: chance, a game's own bot, or a user's function."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from typing import Any

from gameserv.bots.driver import BotDriver
from gameserv.bots.levels import driver_for
from gameserv.cli.native_state import native_state
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import SEARCH, Bot, Budget, Turn, levels_by_name
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import RoomState

Report = Callable[[Exception], None]
Entrant = Callable[[int, Random, Report], BotDriver]
"""Makes the driver for one player in one game."""
Function = Callable[[dict[str, Any]], dict[str, Any]]


def is_function(name: str) -> bool:
    return ":" in name


def entrant_named(name: str, rules: Rulebook, settings: Any, budget: Budget) -> Entrant:
    if is_function(name):
        return partial(_FunctionDriver, rules, _load(name))
    levels = levels_by_name(rules.game, rules.bot, settings)
    names = dict.fromkeys(["random", "own", *levels, SEARCH])
    if name not in names:
        raise Refusal(
            "invalid",
            f"{rules.name} has no bot {name!r}; "
            f"name {', '.join(names)} or a module:function",
        )
    if name == "random":
        return lambda player, random, report: BotDriver(
            rules, Bot(player), random, report
        )
    level = rules.read_level(name if name in levels else None, settings)
    return partial(driver_for, rules, level, settings, budget)


def _load(name: str) -> Function:
    # As `python -m` would, so that a file beside the user is found.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        function: Function = resolve_name(name)
    except Exception as error:
        raise Refusal("invalid", f"the bot {name} does not load: {error!r}") from None
    if not callable(function):
        raise Refusal("invalid", f"the bot {name} is not a function")
    return function


class _FunctionDriver(BotDriver):
    """Shows a function the very state that the native API would send."""

    def __init__(
        self,
        rules: Rulebook,
        function: Function,
        player: int,
        random: Random,
        report: Report,
    ) -> None:
        super().__init__(rules, Bot(player), random, report)
        self._function = function

    def _ask(self, room_state: RoomState, turn: Turn) -> Any:
        command = self._function(native_state(self._rules, room_state, self.player))
        return self._rules.commands.structure(command, "command")
