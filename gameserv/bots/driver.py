"""A bot in its seat: what it is shown, what it keeps, and what happens if it fails."""

from collections.abc import Callable, Sequence
from itertools import islice
from random import Random
from typing import Any

from gameserv.engine import transaction
from gameserv.engine.catalog import Rulebook
from gameserv.engine.game import Bot
from gameserv.engine.state import Status, Table

_MOST_LEGAL = 1000
"""A game may offer commands without end."""


class Mind:
    """Stands between a table and a bot, which never gets more than a view."""

    def __init__(
        self,
        rules: Rulebook,
        bot: Bot,
        random: Random,
        report: Callable[[Exception], None],
    ) -> None:
        self.player = bot.player
        self.takes_notes = type(bot).remember is not Bot.remember
        self._rules = rules
        self._bot = bot
        self._random = random
        self._report = report
        self._match = 0
        self._notes: Any = None

    def legal(self, table: Table) -> Sequence[Any]:
        offered = transaction.legal(self._rules, table, self.player)
        return tuple(islice(offered, _MOST_LEGAL))

    def see(self, table: Table) -> None:
        if table.lobby.match != self._match:
            self._match, self._notes = table.lobby.match, None
        if self.takes_notes and table.lobby.status is Status.PLAYING:
            try:
                self._notes = self._bot.remember(self._notes, self._view(table))
            except Exception as error:
                self._report(error)

    def choose(self, table: Table, legal: Sequence[Any]) -> Any:
        if table.lobby.status is not Status.PLAYING:
            return legal[0]  # all that is asked of a guest is to agree to a rematch
        try:
            return self._ask(table, legal)
        except Exception as error:
            self._report(error)
            return self._random.choice(legal)

    def _ask(self, table: Table, legal: Sequence[Any]) -> Any:
        command = self._bot.choose(self._view(table), legal, self._notes, self._random)
        if command not in legal:
            raise ValueError(f"the bot chose {command!r}, which is not in `legal`")
        return command

    def _view(self, table: Table) -> Any:
        return self._rules.game.view(table.state, self.player)
