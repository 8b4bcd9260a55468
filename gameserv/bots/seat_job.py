"""The job that a worker does for a bot: catch up on its notes, and choose a move."""

import copyreg
import pickle
from collections.abc import Sequence
from functools import cache, cached_property
from random import Random
from typing import Any

from attrs import frozen

from gameserv.bots.driver import BotDriver, legal_commands
from gameserv.bots.jobs import Fault
from gameserv.engine.bot import Budget
from gameserv.engine.catalog import Rulebook
from gameserv.engine.game import Game
from gameserv.engine.state import RoomState


@cache
def _rulebook(name: str, kind: type[Game[Any]]) -> Rulebook:
    return Rulebook(name, kind)


# A rulebook travels as its game's class, and each worker builds it once.
copyreg.pickle(Rulebook, lambda rules: (_rulebook, (rules.name, type(rules.game))))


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

    def __call__(self) -> Answer:
        rules, question = self.rules, self.question
        errors: list[Exception] = []
        if self.saved is None:
            bot, notes = rules.bot(self.player, self.level), None
        else:
            bot, notes = pickle.loads(self.saved)
        settings, budget = None, Budget()
        if question is not None:
            settings, budget = question.settings, question.budget
        driver = BotDriver(
            rules, bot, Random(self.seed), errors.append, settings, budget
        )
        driver.notes = notes
        for batch in self.unseen:
            for state in batch.states:
                driver.remember(state)
        command = None
        if question is not None:
            legal = legal_commands(rules, question.room_state, self.player)
            command = driver.choose(question.room_state, legal, question.may)
        return Answer(_save(driver), command, Fault.of(errors[0]) if errors else None)


def _save(driver: BotDriver) -> bytes | None:
    try:
        saved = pickle.dumps((driver.bot, driver.notes))
        pickle.loads(saved)
    except Exception:
        return None
    return saved
