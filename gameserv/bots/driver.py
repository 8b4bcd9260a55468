"""A bot in its seat: what it is shown, what it keeps, and what happens if it fails."""

from collections.abc import Callable, Sequence
from itertools import islice
from random import Random
from typing import Any

from gameserv.engine import allowed
from gameserv.engine.bot import Bot
from gameserv.engine.catalog import Rulebook
from gameserv.engine.state import RoomState, Status

_MOST_LEGAL = 1000
"""A game may offer commands without end."""


class BotDriver:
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

    def legal(self, room_state: RoomState) -> Sequence[Any]:
        offered = allowed.legal(self._rules, room_state, self.player)
        return tuple(islice(offered, _MOST_LEGAL))

    def see(self, room_state: RoomState) -> None:
        if room_state.meta.match != self._match:
            self._match, self._notes = room_state.meta.match, None
        if self.takes_notes and room_state.meta.status is Status.PLAYING:
            try:
                self._notes = self._bot.remember(self._notes, self._view(room_state))
            except Exception as error:
                self._report(error)

    def choose(self, room_state: RoomState, legal: Sequence[Any]) -> Any:
        if room_state.meta.status is not Status.PLAYING:
            return legal[0]  # all that is asked of a guest is to agree to a rematch
        try:
            return self._ask(room_state, legal)
        except Exception as error:
            self._report(error)
            return self._random.choice(legal)

    def _ask(self, room_state: RoomState, legal: Sequence[Any]) -> Any:
        command = self._bot.choose(
            self._view(room_state), legal, self._notes, self._random
        )
        if command not in legal:
            raise ValueError(f"the bot chose {command!r}, which is not in `legal`")
        return command

    def _view(self, room_state: RoomState) -> Any:
        return self._rules.game.view(room_state.state, self.player)
