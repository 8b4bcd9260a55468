"""Who can play in the arena: chance, a game's own bot, or a user's function."""

import sys
from collections.abc import Callable, Sequence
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
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.state import Change, RoomState

Report = Callable[[Exception], None]
Entrant = Callable[[int, Random, Report], BotDriver]
"""Makes the driver for one player in one game."""
Function = Callable[[dict[str, Any]], dict[str, Any]]


def is_function(name: str) -> bool:
    return ":" in name


def entrant_named(name: str, rules: Rulebook, settings: Any, budget: Budget) -> Entrant:
    if is_function(name):
        return partial(FunctionDriver, rules, load_function(name))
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


def load_function(name: str) -> Function:
    """From `module:function`, or from `path/file.py:function`."""
    module, _, attribute = name.rpartition(":")
    # As Python itself would, so that a file beside the user is found.
    folder, importable = Path.cwd(), name
    if module.endswith(".py"):
        folder = Path(module).resolve().parent
        importable = f"{Path(module).stem}:{attribute}"
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        function: Function = resolve_name(importable)
    except Exception as error:
        raise Refusal("invalid", f"the bot {name} does not load: {error!r}") from None
    if not callable(function):
        raise Refusal("invalid", f"the bot {name} is not a function")
    return function


class FunctionDriver(BotDriver):
    """Shows a function the very state that the Python client would."""

    changes: Sequence[Change] = ()
    """Those of the match so far, for its log."""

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
        self._log: list[Any] = []
        self._logged = 0

    def _ask(self, room_state: RoomState, turn: Turn) -> Any:
        rules = self._rules
        for change in self.changes[self._logged :] if "log" in rules.hooks else ():
            lines = ChangeLog(rules.game, change).lines(self.player)
            self._log += codec.parse(codec.encode(lines))
        self._logged = len(self.changes)
        state = native_state(rules, room_state, self.player, whole=True)
        command = self._function(state | {"log": [*self._log]})
        return rules.commands.structure(command, "command")
