"""The laws as `gameserv check` runs and reports them."""

import math
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from random import Random
from traceback import extract_tb
from typing import Any, ClassVar

from attrs import frozen

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.secrecy import has_secrets
from gameserv.testing.cores import core_count, on_cores
from gameserv.testing.coverage import Coverage
from gameserv.testing.laws import GameLaws
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.searching import search_problem
from gameserv.testing.trial import Failure, Law, shortest

_OURS = Path(__file__).parents[1]
_FEWEST_MATCHES, _MOST_MATCHES = 3, 100
_ENOUGH_STEPS = 3000
"""Unless told how many matches to play, a core starts none after so many of a law."""
_LAWS = [name for name in vars(GameLaws) if name.startswith("test_")]


class _Laws(GameLaws):
    """One core's share of the matches. It keeps a failure in place of raising it."""

    watched_steps = None
    enough_steps: ClassVar[float]
    failure: Failure | None = None
    played = 0
    _steps = 0

    def __init__(self, share: int = 0, shares: int = 1) -> None:
        self.unchecked: list[str] = []
        self._share, self._shares = share, shares

    def _not_checked(self, problem: str) -> None:
        self.unchecked.append(problem)

    def _numbers(self) -> range:
        first, end = (
            self.matches * n // self._shares for n in (self._share, self._share + 1)
        )
        return range(first, end)

    def holds(self, law: Law, game: type[Game[Any]] | None = None) -> None:
        def counted(steps: Iterator[Sandbox]) -> Iterator[Sandbox]:
            for sandbox in steps:
                self._steps += 1
                yield sandbox

        def unless_enough(steps: Iterator[Sandbox], random: Random) -> None:
            if self._steps < self.enough_steps or self.played < _FEWEST_MATCHES:
                self.played += 1
                law(counted(steps), random)

        if failure := self.first_failure(unless_enough, game or self.game):
            self.failure = shortest(law, failure)


@frozen
class _Outcome:
    played: int
    unchecked: list[str]
    failure: list[str]


def check(
    rules: Rulebook, asked: Any, count: int | None, say: Callable[[str], None]
) -> bool:
    """Whether all laws hold. It stops at a broken one, which would mislead the rest."""

    class Laws(_Laws):
        game = type(rules.game)
        options = (asked,)
        matches = count or _MOST_MATCHES
        enough_steps = math.inf if count else _ENOUGH_STEPS

    def try_law(name: str, share: int) -> _Outcome:
        getattr(laws := Laws(share, cores), name)()
        failure = list(_explain(laws.failure)) if laws.failure else []
        return _Outcome(laws.played, laws.unchecked, failure)

    cores, fewest = min(core_count(), Laws.matches), Laws.matches
    marked = has_secrets(rules.state_kind)
    names = [name for name in _LAWS if marked or name != "test_no_secret_leaks"]
    with on_cores(try_law, product(names, range(cores)), cores) as outcomes:
        for name in names:
            shares = []
            for outcome in islice(outcomes, cores):
                for line in outcome.failure:
                    say(line)
                if outcome.failure:
                    return False
                shares.append(outcome)
            fewest = min(fewest, sum(each.played for each in shares))
            for line in _verdict(name, shares):
                say(line)
    if not marked:
        say("--  secrecy was not checked: nothing in the state is marked Secret")

    coverage, laws = Coverage(rules), Laws()
    laws.holds(lambda steps, random: coverage.follow(steps))
    for line in _explain(laws.failure) if laws.failure else _describe(rules, coverage):
        say(line)
    if laws.failure:
        return False
    if fewest < Laws.matches:
        say("")
        say(f"Little was tried: matches are long, so one law got only {fewest}.")
        say("A rare fault is easily missed. Ask for more with --matches.")
    return True


def _verdict(name: str, shares: list[_Outcome]) -> Iterator[str]:
    played = sum(each.played for each in shares)
    # Each begins with the name of a field, which another share may have varied.
    fields = [{problem.split()[0] for problem in each.unchecked} for each in shares]
    never = set.intersection(*fields)
    if unchecked := [each for each in shares[0].unchecked if each.split()[0] in never]:
        yield f"--  secrecy was not checked in full (matches: {played})"
        yield from (f"      {problem}" for problem in unchecked)
    else:
        yield f"ok  {name.removeprefix('test_').replace('_', ' ')} (matches: {played})"


def _describe(rules: Rulebook, coverage: Coverage) -> Iterator[str]:
    yield ""
    yield from coverage.summary()
    if gaps := list(coverage.gaps()):
        yield "Random play did not test:"
        yield from (f"--  {gap}" for gap in gaps)
    if problem := search_problem(rules, coverage.longest_match):
        reason, error = problem
        yield f"The bot level `search` leaves moves to the default bot: {reason}."
        yield from describe_error(error) if error else ()
    if type(rules.game).decide is Game.decide:
        yield ""
        yield "This game stores its commands and replays them, so editing the rules can"
        yield "change stored matches. Run `gameserv verify` before you serve an edit."


def describe_error(error: BaseException) -> Iterator[str]:
    """The error, and those lines of its traceback that are in the game's own code."""
    yield f"{type(error).__name__}: {error}"
    for frame in extract_tb(error.__traceback__):
        file = Path(frame.filename)
        is_ours = _OURS in file.parents and _OURS / "games" not in file.parents
        if file.is_file() and not is_ours and file.parent.name != "importlib":
            yield f"  in `{frame.name}`, {file}:{frame.lineno}: {frame.line}"


def _explain(failure: Failure) -> Iterator[str]:
    error = failure.error
    if isinstance(error, AssertionError) and str(error):
        yield f"FAILED: {error}"
    else:
        yield "FAILED: " + "\n".join(describe_error(error))
    yield ""
    yield "This is the shortest failing game that was found."
    yield from failure.story()
