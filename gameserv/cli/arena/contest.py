"""Seeded games between one entrant and another."""

import traceback
from collections.abc import Sequence
from enum import Enum
from random import Random
from typing import Any

from attrs import frozen

from gameserv.bots.driver import BotDriver, legal_commands, optional_commands
from gameserv.cli.arena.entrants import Report, entrant_named
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import Budget
from gameserv.engine.errors import Refusal
from gameserv.engine.room import commands
from gameserv.engine.room.state import Status
from gameserv.testing import Sandbox

_MOST_STEPS = 20_000


class Outcome(Enum):
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"


@frozen
class Played:
    """One game's record, in plain values that can come from another process."""

    outcome: Outcome | None = None
    faults: Sequence[str] = ()
    """Each failure of a bot, whose move was then made at random."""
    fallback: str | None = None
    """Why the level `search` left a move to the game's own bot."""
    problem: tuple[str, str] | None = None
    """The code and message of what kept the game from ending."""


@frozen
class Contest:
    rules: Rulebook
    options: Any
    settings: Any
    players: int
    contender: str
    rival: str
    budget: Budget

    def play(self, seed: int) -> Played:
        try:
            return self._play(seed)
        except Refusal as refusal:
            problem = f"the game with seed {seed} fails: {refusal}"
            return Played(problem=(refusal.code, problem))

    def _play(self, seed: int) -> Played:
        """The contender's side goes round the table with the seed."""
        rules = self.rules
        sandbox = Sandbox(
            type(rules.game), self.players, self.options, self.settings, seed
        )
        if sandbox.room_state.meta.status is Status.WAITING:
            sandbox.do(sandbox.room_state.meta.host, commands.Start())
        seats, sides = sandbox.players, rules.bot.sides(self.players)
        own = set(seats[seed % sides :: sides])
        # Not the game's own stream, or a bot's choices would follow the shuffle.
        random = Random(f"bots {seed}")
        errors: list[Exception] = []
        contender, rival = (
            entrant_named(name, rules, self.settings, self.budget)
            for name in (self.contender, self.rival)
        )
        drivers = [
            (contender if seat in own else rival)(seat, random, errors.append)
            for seat in seats
        ]
        done = None
        for _ in range(_MOST_STEPS):
            if sandbox.winners is not None:
                fallback = next((d.fallback for d in drivers if d.fallback), None)
                outcome = _outcome(set(sandbox.winners), own)
                return Played(outcome, list(map(_describe, errors)), fallback)
            if (work := rules.game.background(sandbox.state)) == done:
                _step(sandbox, drivers, random, errors.append)
            else:
                done = work
                sandbox.run_background()
        raise Refusal("endless", f"it is not over after {_MOST_STEPS} steps")


def _step(
    sandbox: Sandbox, drivers: Sequence[BotDriver], random: Random, report: Report
) -> None:
    room_state = sandbox.room_state
    rules = sandbox.rules
    for driver in drivers:
        driver.remember([room_state.state])
    awaited = [d for d in drivers if legal_commands(rules, room_state, d.player)]
    if not awaited:
        if room_state.due is None:
            raise Refusal("stuck", "nobody can move and no clock runs")
        sandbox.time_out()
        return
    driver = random.choice(awaited)
    may = optional_commands(rules, room_state, driver.player, may_resign=True)
    try:
        sandbox.do(driver.player, driver.move((), room_state, may))
    except Refusal as refusal:
        report(refusal)
        legal = legal_commands(rules, room_state, driver.player)
        sandbox.do(driver.player, random.choice(legal))


def _describe(error: Exception) -> str:
    if isinstance(error, Refusal):
        return f"A bot's command was refused: {error}"
    return "".join(traceback.format_exception(error)).rstrip()


def _outcome(winners: set[int], own: set[int]) -> Outcome:
    if winners and winners <= own:
        return Outcome.WON
    return Outcome.LOST if winners and not winners & own else Outcome.DRAWN
