"""What random play reached, so that `gameserv check` can say what it did not test."""

import inspect
import linecache
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from statistics import median_low
from types import CodeType, FrameType
from typing import Any, Literal, get_args, get_origin

import attrs

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.encoding import codec
from gameserv.engine.room.state import RoomState
from gameserv.testing.generate import without_marks
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.steps import TimeOut
from gameserv.testing.trial import MatchSandbox

_TRACED = ("result", "decide", "evolve")
_MOST_LINES = 12


class Coverage:
    def __init__(self, rules: Rulebook) -> None:
        self.longest_match: list[RoomState] = []
        self._rules = rules
        self._accepted: Counter[type] = Counter()
        self._lengths: list[int] = []
        self._endings: Counter[str] = Counter()
        self._phases: dict[str, set[object]] = defaultdict(set)
        self._choices: dict[str, list[object]] = {}
        self._code = {
            code: name for name in _TRACED for code in _code_of(type(rules.game), name)
        }
        self._run: set[tuple[CodeType, int]] = set()

    def follow(self, steps: Iterator[Sandbox]) -> None:
        """Play one match to its end."""
        with self._tracing():
            *_, sandbox = steps
        assert isinstance(sandbox, MatchSandbox)
        self._accepted += sandbox.accepted
        self._lengths.append(
            sum(sandbox.accepted[kind] for kind in self._rules.game.commands)
        )
        self._endings[_ending(sandbox)] += 1
        if len(sandbox.changes) > len(self.longest_match):
            self.longest_match = [change.after for change in sandbox.changes]
        for change in sandbox.changes:
            self._note_phases(change.after.state, "")

    def summary(self) -> Iterator[str]:
        lengths = self._lengths
        yield (
            f"Moves in a match: {min(lengths)} to {max(lengths)}, "
            f"median {median_low(lengths)} (matches: {len(lengths)})"
        )
        endings = self._endings.most_common()
        yield "Endings: " + ", ".join(f"{name} ({count})" for name, count in endings)

    def gaps(self) -> Iterator[str]:
        commands = self._rules.game.commands
        if never := [kind for kind in commands if not self._accepted[kind]]:
            yield "commands never accepted: " + ", ".join(map(codec.tag_of, never))
        if attrs.fields(self._rules.game.Options):
            yield "other options than these; choose them with --options"
        for path, choices in self._choices.items():
            if never_held := [c for c in choices if c not in self._phases[path]]:
                yield f"`{path}` never reached: " + ", ".join(map(_name, never_held))
        for function in _TRACED:
            if lines := self._lines_never_run(function):
                what = "endings never reached; " if function == "result" else ""
                yield "\n      ".join(
                    [f"{what}lines of `{function}` never run:", *lines]
                )

    def _note_phases(self, value: Any, prefix: str) -> None:
        """A phase is a field of the state with a fixed set of values or of classes."""
        if not attrs.has(type(value)) or isinstance(value, self._rules.game.Options):
            return
        for field in attrs.fields(attrs.resolve_types(type(value))):
            path, held = prefix + field.name, getattr(value, field.name)
            if path not in self._choices:
                self._choices[path] = _choices(without_marks(field.type))
            if self._choices[path]:
                self._phases[path].add(type(held) if attrs.has(type(held)) else held)
            self._note_phases(held, f"{path}.")

    def _lines_never_run(self, function: str) -> list[str]:
        every, run = set(), set()
        for code in (code for code, name in self._code.items() if name == function):
            for *_, number in code.co_lines():
                if number is not None and number != code.co_firstlineno:
                    every.add((code.co_filename, number))
                    if (code, number) in self._run:
                        run.add((code.co_filename, number))
        lines = [
            f"{Path(file).name}:{number}: {linecache.getline(file, number).strip()}"
            for file, number in sorted(every - run)
            # The first line of each stretch is enough.
            if (file, number - 1) not in every - run
        ]
        more = len(lines) - _MOST_LINES
        return lines[:_MOST_LINES] + [f"and {more} more"] * (more > 0)

    @contextmanager
    def _tracing(self) -> Iterator[None]:
        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            self._run.add((frame.f_code, frame.f_lineno))
            return on_line

        def on_call(frame: FrameType, event: str, _: Any) -> Any:
            return on_line if id(frame.f_code) in traced else None

        traced, tracer = set(map(id, self._code)), sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(tracer)


def _code_of(game: type, name: str) -> Iterable[CodeType]:
    function = inspect.unwrap(getattr(game, name))
    own = inspect.isfunction(function) and function is not getattr(Game, name)
    return [function.__code__] if own else []


def _choices(kind: Any) -> list[object]:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return list(kind)
    if get_origin(kind) is Literal or codec.is_record_union(kind):
        return [each for each in get_args(kind) if each is not type(None)]
    return []


def _name(choice: object) -> str:
    if isinstance(choice, Enum):
        return choice.name
    return choice.__name__ if isinstance(choice, type) else repr(choice)


def _ending(sandbox: Sandbox) -> str:
    if sandbox.room_state.meta.forfeit:
        return "a player left"
    winners = len(sandbox.winners or ())
    ending = ["no winner", "one winner", "several winners"][min(winners, 2)]
    return ending + (" after a timeout" if sandbox.steps[-1] == TimeOut() else "")
