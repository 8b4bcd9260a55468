"""The job that a worker does for a bot: catch up on its notes, and choose a move."""

import pickle
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

from attrs import frozen

from gameserv.bots.driver import BotDriver
from gameserv.bots.levels import driver_for
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import Bot, Budget
from gameserv.engine.room.state import RoomState
from gameserv.workers.jobs import Fault


@frozen(eq=False)
class States:
    """States of the game that a bot has yet to see. They are pickled only once."""

    states: Sequence[Any]

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self.states)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_states, (self._pickled,)


def _unpickle_states(pickled: bytes) -> States:
    return States(pickle.loads(pickled))


@frozen
class Question:
    """A request for a move."""

    room_state: RoomState
    may: Sequence[Any]
    settings: Any
    budget: Budget


@frozen
class Answer:
    saved: bytes | None
    """The bot and its notes, or None if they cannot be pickled."""
    command: Any
    fault: Fault | None
    """The bot's first error. The job went on without it."""
    fallback: str | None
    """Why the level `search` left this move to the game's own bot, if it did."""
    at_random: bool
    """Whether the command is a random one, in place of the bot's own."""


@frozen
class SeatJob:
    rules: Rulebook
    player: int
    level: str
    seed: int
    saved: bytes | None
    """From the last answer. Without it, `unseen` goes back to the bot's first view."""
    unseen: Sequence[States]
    question: Question | None

    def warm_up(self) -> None:
        rules, question = self.rules, self.question
        if question is not None and rules.bot.warm_up is not Bot.warm_up:
            view = rules.game.view(question.room_state.state, self.player)
            bot = rules.bot(self.player, self.level)
            bot.warm_up(view, question.settings)

    def __call__(self) -> Answer:
        rules, question = self.rules, self.question
        errors: list[Exception] = []
        settings, budget = None, Budget()
        if question is not None:
            settings, budget = question.settings, question.budget
        random = Random(self.seed)
        driver = driver_for(
            rules, self.level, settings, budget, self.player, random, errors.append
        )
        if self.saved is not None:
            driver.bot, driver.notes = pickle.loads(self.saved)
        unseen = (state for batch in self.unseen for state in batch.states)
        command = None
        if question is None:
            driver.remember(unseen)
        else:
            command = driver.move(unseen, question.room_state, question.may)
        fault = Fault.of(errors[0]) if errors else None
        at_random = driver.failed or (driver.fallback is not None and rules.bot is Bot)
        return Answer(_save(driver), command, fault, driver.fallback, at_random)


def _save(driver: BotDriver) -> bytes | None:
    try:
        saved = pickle.dumps((driver.bot, driver.notes))
        pickle.loads(saved)
    except Exception:
        return None
    return saved
