"""The laws as `gameserv check` tries them and tells of them."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from traceback import extract_tb
from typing import Any, ClassVar

from gameserv.engine.catalog import Rulebook
from gameserv.engine.game import Game
from gameserv.testing.laws import GameLaws
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.secrecy import has_secrets
from gameserv.testing.trial import Failure, Law, shortest

_OURS = Path(__file__).parents[1]
_MOST_MATCHES = 100
_ENOUGH_STEPS = 2000


class _Laws(GameLaws):
    """Keeps its failure, shortened. Unless told how many, it plays fewer long games."""

    watched_steps = None
    enough_steps: ClassVar[float]
    failure: Failure | None = None
    played = 0
    _steps = 0

    def holds(self, law: Law, game: type[Game[Any]] | None = None) -> None:
        def counted(steps: Iterator[Sandbox]) -> Iterator[Sandbox]:
            for sandbox in steps:
                self._steps += 1
                yield sandbox

        def unless_enough(steps: Iterator[Sandbox], random: Random) -> None:
            if self._steps < self.enough_steps:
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

    for name, test in vars(GameLaws).items():
        if not name.startswith("test_"):
            continue
        if test is GameLaws.test_no_secret_leaks and not has_secrets(rules.state_kind):
            say("--  secrecy was not checked: nothing in the state is marked Secret")
            continue
        test(laws := Laws())
        if laws.failure:
            for line in _explain(laws.failure):
                say(line)
            return False
        law = name.removeprefix("test_").replace("_", " ")
        say(f"ok  {law} (matches: {laws.played})")
    return True


def _explain(failure: Failure) -> Iterator[str]:
    error = failure.error
    if isinstance(error, AssertionError) and str(error):
        yield f"FAILED: {error}"
    else:
        yield f"FAILED: {type(error).__name__}: {error}"
        for frame in extract_tb(error.__traceback__):
            file = Path(frame.filename)
            if _OURS not in file.parents or _OURS / "games" in file.parents:
                yield f"  in `{frame.name}`, {file}:{frame.lineno}: {frame.line}"
    yield ""
    yield "This is the shortest failing game that was found."
    yield from failure.story()
