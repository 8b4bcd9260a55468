"""Seeded games between one entrant and another."""

import traceback
from collections.abc import Mapping, Sequence
from enum import Enum
from pathlib import Path
from random import Random
from typing import Any

from attrs import field, frozen

from gameserv.bots.driver import BotDriver, legal_commands, optional_commands
from gameserv.cli.arena.entrants import FunctionDriver, Report, entrant_named
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import Budget
from gameserv.engine.contract.choices import drawn_from
from gameserv.engine.encoding import codec, records
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import MatchEnded
from gameserv.testing.match import MOST_STEPS, Match


class Outcome(Enum):
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"


@frozen
class Played:
    """One game's record, in plain values that can come from another process."""

    seed: int
    outcome: Outcome | None = None
    contender_seats: Sequence[int] = ()
    winning_seats: Sequence[int] = ()
    """Empty after a draw."""
    scores: Mapping[int, float] = field(factory=dict)
    moves: int = 0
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
    folder: Path | None = None
    """Where each game is saved."""

    def file_name(self, seed: int) -> str:
        return f"{self.rules.name}-{seed}.jsonl"

    def play(self, seed: int) -> Played:
        match = None
        try:
            match = Match(self.rules, self.players, self.options, self.settings, seed)
            return self._play(match, seed)
        except Refusal as refusal:
            problem = f"the game with seed {seed} fails: {refusal}"
            return Played(seed, problem=(refusal.code, problem))
        finally:
            # A game that failed is the one that an author most wants to read.
            if match and self.folder:
                self._save(match, self.folder / self.file_name(seed))

    def _play(self, match: Match, seed: int) -> Played:
        """The contender's side goes round the table with the seed."""
        rules = self.rules
        seats, count = match.players, rules.bot.sides(self.players)
        sides = [seats[first::count] for first in range(count)]
        own = sides[seed % count]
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
        for driver in drivers:
            if isinstance(driver, FunctionDriver):
                driver.changes = match.changes
        moves = 0
        for _ in range(MOST_STEPS):
            if (ending := match.ending) is not None:
                won = (side for side in sides if _outcome(ending, side) is Outcome.WON)
                return Played(
                    seed,
                    _outcome(ending, own),
                    own,
                    next(won, ()),
                    {
                        e.player: e.score
                        for e in ending.standings
                        if e.score is not None
                    },
                    moves,
                    list(map(_describe, errors)),
                    next((d.fallback for d in drivers if d.fallback), None),
                )
            if not match.run_new_background():
                moves += _step(match, drivers, random, errors.append)
        raise Refusal("endless", f"it is not over after {MOST_STEPS} steps")

    def _save(self, match: Match, file: Path) -> None:
        """In the format of `gameserv export`."""
        with file.open("wb") as lines:
            for change in match.changes:
                entry = records.write_entry(self.rules, change)
                line = {"room": file.stem, "game": self.rules.name, "seq": change.seq}
                line |= records.without_credentials(entry)
                lines.write(codec.encode(line) + b"\n")


def _step(
    match: Match, drivers: Sequence[BotDriver], random: Random, report: Report
) -> bool:
    """Whether a player moved. If none can, time passes."""
    rules, room_state = match.rules, match.room_state
    for driver in drivers:
        driver.remember([room_state.state])
    awaited = [d for d in drivers if legal_commands(rules, room_state, d.player)]
    if not awaited:
        match.pass_time()
        return False
    driver = random.choice(awaited)
    may = optional_commands(rules, room_state, driver.player, may_resign=True)
    try:
        match.do(driver.player, driver.move((), room_state, may))
    except Refusal as refusal:
        report(refusal)
        legal = legal_commands(rules, room_state, driver.player)
        match.do(driver.player, drawn_from(random.choice(legal), random))
    return True


def _describe(error: Exception) -> str:
    if isinstance(error, Refusal):
        return f"A bot's command was refused: {error}"
    return "".join(traceback.format_exception(error)).rstrip()


def _outcome(ending: MatchEnded, side: Sequence[int]) -> Outcome:
    winners, own = set(ending.winners), set(side)
    if winners and winners <= own:
        return Outcome.WON
    return Outcome.LOST if winners and not winners & own else Outcome.DRAWN
