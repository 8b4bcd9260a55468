"""Seeded games between one entrant and another."""

from collections.abc import Sequence
from enum import Enum
from random import Random
from typing import Any

from attrs import frozen

from gameserv.bots.driver import BotDriver
from gameserv.cli.arena.entrants import Entrant, Report
from gameserv.engine import commands
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.state import Status
from gameserv.testing import Sandbox

_MOST_STEPS = 20_000


class Outcome(Enum):
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"


@frozen
class Contest:
    rules: Rulebook
    options: Any
    players: int
    contender: Entrant
    rival: Entrant
    report: Report
    """Hears each failure of a bot, whose move is then made at random."""

    def play(self, seed: int) -> Outcome:
        """One game. The contender's side goes round the table with the seed."""
        sandbox = Sandbox(type(self.rules.game), self.players, self.options, seed=seed)
        if sandbox.table.meta.status is Status.WAITING:
            sandbox.do(sandbox.table.meta.host, commands.Start())
        seats, sides = sandbox.players, self.rules.bot.sides(self.players)
        own = set(seats[seed % sides :: sides])
        # Not the game's own stream, or a bot's choices would follow the shuffle.
        random = Random(f"bots {seed}")
        drivers = [
            (self.contender if seat in own else self.rival)(seat, random, self.report)
            for seat in seats
        ]
        for _ in range(_MOST_STEPS):
            if sandbox.winners is not None:
                return _outcome(set(sandbox.winners), own)
            self._step(sandbox, drivers, random)
        raise Refusal("endless", f"it is not over after {_MOST_STEPS} steps")

    def _step(
        self, sandbox: Sandbox, drivers: Sequence[BotDriver], random: Random
    ) -> None:
        room_state = sandbox.table
        for driver in drivers:
            driver.see(room_state)
        awaited = [
            (driver, legal) for driver in drivers if (legal := driver.legal(room_state))
        ]
        if not awaited:
            if room_state.due is None:
                raise Refusal("stuck", "nobody can move and no clock runs")
            sandbox.time_out()
            return
        driver, legal = random.choice(awaited)
        try:
            sandbox.do(driver.player, driver.choose(room_state, legal))
        except Refusal as refusal:
            self.report(refusal)
            sandbox.do(driver.player, random.choice(legal))


def _outcome(winners: set[int], own: set[int]) -> Outcome:
    if winners and winners <= own:
        return Outcome.WON
    return Outcome.LOST if winners and not winners & own else Outcome.DRAWN
