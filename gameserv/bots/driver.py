"""One bot in one seat: what it is shown, its notes, and what happens if it fails."""

import copyreg
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import Bot, Budget, Turn
from gameserv.engine.contract.choices import drawn_from, is_offered
from gameserv.engine.contract.game import Game
from gameserv.engine.room import allowed
from gameserv.engine.room.commands import Resign
from gameserv.engine.room.state import RoomState

_MOST_LEGAL = 1000
"""A game may offer commands without end."""

_DEFAULT_BUDGET = Budget()


@cache
def _rulebook(name: str, kind: type[Game[Any]]) -> Rulebook:
    return Rulebook(name, kind)


# A rulebook travels as its game's class, and each process builds it once.
copyreg.pickle(Rulebook, lambda rules: (_rulebook, (rules.name, type(rules.game))))


def legal_commands(
    rules: Rulebook, room_state: RoomState, player: int
) -> Sequence[Any]:
    return tuple(islice(allowed.legal(rules, room_state, player), _MOST_LEGAL))


def optional_commands(
    rules: Rulebook, room_state: RoomState, player: int, may_resign: bool
) -> Sequence[Any]:
    """The game's `may`. Of the room's own commands, a bot gets only `Resign`."""
    may = tuple(islice(allowed.game_may(rules, room_state, player), _MOST_LEGAL))
    if may_resign and Resign() in allowed.room_may(rules, room_state, player):
        return (*may, Resign())
    return may


def takes_notes(kind: type[Bot]) -> bool:
    return kind.remember is not Bot.remember


class BotDriver:
    """Runs a bot in this process. The bot never gets more than its player's view."""

    def __init__(
        self,
        rules: Rulebook,
        bot: Bot,
        random: Random,
        report: Callable[[Exception], None],
        settings: Any = None,
        budget: Budget = _DEFAULT_BUDGET,
    ) -> None:
        self.player = bot.player
        self.bot = bot
        self.notes: Any = None
        self.fallback: str | None = None
        """Why the level `search` last left a move to `bot`."""
        self.failed = False
        """Whether a move was a random one, because `bot` failed."""
        self._rules = rules
        self._random = random
        self._report = report
        self._settings = rules.default_settings if settings is None else settings
        self._budget = budget

    def move(
        self, unseen: Iterable[Any], room_state: RoomState, may: Sequence[Any] = ()
    ) -> Any:
        """Catch up on the game's `unseen` states, and give the seat's command.

        It is None unless the seat is awaited, and a random legal one if the bot fails.
        """
        self.remember(unseen)
        legal = legal_commands(self._rules, room_state, self.player)
        if not legal:
            return None
        try:
            view = self._rules.game.view(room_state.state, self.player)
            turn = Turn(
                view, legal, self.notes, self._random, self._settings, self._budget, may
            )
            return self._ask(room_state, turn)
        except Exception as error:
            self._report(error)
            self.failed = True
            return drawn_from(self._random.choice(legal), self._random)

    def remember(self, states: Iterable[Any]) -> None:
        """Let the bot take notes of these states of the game."""
        for state in states if takes_notes(type(self.bot)) else ():
            try:
                view = self._rules.game.view(state, self.player)
                self.notes = self.bot.remember(self.notes, view)
            except Exception as error:
                self._report(error)

    def _ask(self, room_state: RoomState, turn: Turn) -> Any:
        command = drawn_from(self.bot.choose_with(turn), self._random)
        # `may` lists only examples of some commands, so the room judges those.
        if not is_offered(command, turn.legal) and type(command) not in map(
            type, turn.may
        ):
            raise ValueError(f"the bot chose {command!r}, which is not in `legal`")
        return command
