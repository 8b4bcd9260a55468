"""The laws as `gameserv check` runs and reports them."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from traceback import extract_tb
from typing import Any, ClassVar

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.secrecy import has_secrets
from gameserv.testing.coverage import Coverage
from gameserv.testing.laws import GameLaws
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.trial import Failure, Law, shortest

_OURS = Path(__file__).parents[1]
_FEWEST_MATCHES, _MOST_MATCHES = 3, 100
_ENOUGH_STEPS = 3000
"""Unless told how many matches to play, a law starts none after so many steps."""


class _Laws(GameLaws):
    """Keeps a failure, shortened, in place of raising it."""

    watched_steps = None
    enough_steps: ClassVar[float]
    failure: Failure | None = None
    played = 0
    _steps = 0

    def __init__(self) -> None:
        self.unchecked: list[str] = []

    def _not_checked(self, problem: str) -> None:
        self.unchecked.append(problem)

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


def check(
    rules: Rulebook, asked: Any, count: int | None, say: Callable[[str], None]
) -> bool:
    """Whether all laws hold. It stops at a broken one, which would mislead the rest."""

    class Laws(_Laws):
        game = type(rules.game)
        options = (asked,)
        matches = count or _MOST_MATCHES
        enough_steps = math.inf if count else _ENOUGH_STEPS

    def broken(laws: _Laws) -> bool:
        for line in _explain(laws.failure) if laws.failure else ():
            say(line)
        return laws.failure is not None

    for name, test in vars(GameLaws).items():
        if not name.startswith("test_"):
            continue
        if test is GameLaws.test_no_secret_leaks and not has_secrets(rules.state_kind):
            say("--  secrecy was not checked: nothing in the state is marked Secret")
            continue
        test(laws := Laws())
        if broken(laws):
            return False
        law = name.removeprefix("test_").replace("_", " ")
        if laws.unchecked:
            say(f"--  secrecy was not checked in full (matches: {laws.played})")
            for problem in laws.unchecked:
                say(f"      {problem}")
        else:
            say(f"ok  {law} (matches: {laws.played})")

    coverage, laws = Coverage(rules), Laws()
    laws.holds(lambda steps, random: coverage.follow(steps))
    if broken(laws):
        return False
    for line in _describe(rules, coverage):
        say(line)
    return True


def _describe(rules: Rulebook, coverage: Coverage) -> Iterator[str]:
    yield ""
    yield from coverage.summary()
    if gaps := list(coverage.gaps()):
        yield "Random play did not test:"
        yield from (f"--  {gap}" for gap in gaps)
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
