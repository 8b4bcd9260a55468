"""From a level's stored name to the driver that plays it."""

from collections.abc import Callable
from random import Random
from typing import Any

from gameserv.bots.driver import BotDriver
from gameserv.bots.search.driver import SearchDriver
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import SEARCH, Bot, Budget


def driver_for(
    rules: Rulebook,
    level: str,
    settings: Any,
    budget: Budget,
    player: int,
    random: Random,
    report: Callable[[Exception], None],
) -> BotDriver:
    kind = BotDriver
    if level == SEARCH and SEARCH not in rules.bot.levels:
        kind = SearchDriver
        # A bot that makes no deductions for the search may not expect this level.
        if rules.bot.could_hold is Bot.could_hold:
            level = rules.read_level(None, settings)
    return kind(rules, rules.bot(player, level), random, report, settings, budget)
