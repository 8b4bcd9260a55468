"""The laws as `gameserv check` tries them and tells of them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from traceback import extract_tb
from typing import Any

from gameserv.catalog import Rulebook
from gameserv.testing.laws import GameLaws
from gameserv.testing.secrecy import has_secrets
from gameserv.testing.trial import Failure, Law, shortest

_OURS = Path(__file__).parents[1]


def check(rules: Rulebook, asked: Any, count: int, say: Callable[[str], None]) -> bool:
    """Whether all laws hold. It stops at a broken one, which would mislead the rest."""
    failures: list[Failure] = []

    class Laws(GameLaws):
        game = type(rules.game)
        options = (asked,)
        matches = count
        watched_steps = None

        def broken(self, law: Law, failure: Failure) -> None:
            failures.append(shortest(law, failure))

    for name, test in vars(GameLaws).items():
        if not name.startswith("test_"):
            continue
        law = name.removeprefix("test_").replace("_", " ")
        if test is GameLaws.test_no_secret_leaks and not has_secrets(rules.state_kind):
            say("--  secrecy was not checked: nothing in the state is marked Secret")
            continue
        test(Laws())
        if failures:
            for line in _explain(failures[0]):
                say(line)
            return False
        say(f"ok  {law}")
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
