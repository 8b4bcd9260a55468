"""Interrupts a game's code that does not return.

A timer signal looks at each thread's stack a few times a second, so a move itself
pays nothing. A loop inside one call to C, such as `sum(count())`, cannot be stopped.
"""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from inspect import isfunction, unwrap
from types import CodeType, FrameType

from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.contract.bot import Bot
from gameserv.engine.contract.game import Game

_CHECKS = 8
"""How often the stacks are looked at within one time limit."""


class GameTimeout(BaseException):
    """Not an `Exception`, so that a game's own `except Exception` cannot hide it."""


class Watchdog:
    def __init__(self, games: Catalog, seconds: float) -> None:
        self._seconds = seconds
        self._entry_points = {
            id(code): code for rules in games.values() for code in _code_of(rules)
        }
        self._calls: dict[int, tuple[FrameType, int]] = {}
        """By thread, the call into a game, and how many checks have seen it."""

    def start(self) -> None:
        """Call this on the main thread."""
        if self._seconds:
            signal.signal(signal.SIGALRM, self._check)
            signal.siginterrupt(signal.SIGALRM, False)
            interval = self._seconds / _CHECKS
            signal.setitimer(signal.ITIMER_REAL, interval, interval)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)

    def _check(self, _: int, interrupted: FrameType | None) -> None:
        # Checks are counted, not seconds, so a paused process blames no game.
        main = threading.get_ident()
        earlier, self._calls = self._calls, {}
        for thread, frame in (sys._current_frames() | {main: interrupted}).items():
            if call := self._call_into_game(frame):
                seen, checks = earlier.get(thread, (call, 0))
                self._calls[thread] = call, checks + 1 if seen is call else 1
        overdue = [id for id, (_, checks) in self._calls.items() if checks > _CHECKS]
        for thread in set(overdue) - {main}:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(GameTimeout)
            )
        if main in overdue:
            raise GameTimeout

    def _call_into_game(self, frame: FrameType | None) -> FrameType | None:
        outermost = None
        while frame is not None:
            if id(frame.f_code) in self._entry_points:
                outermost = frame
            frame = frame.f_back
        return outermost


def _code_of(rules: Rulebook) -> Iterator[CodeType]:
    """Each function by which the server enters a game's code."""
    game = type(rules.game)
    values = (*game.commands, *game.events, game.Options, rules.state_kind)
    classes = {*game.__mro__, *rules.bot.__mro__, *values, Game, Bot}
    members = [member for kind in classes for member in vars(kind).values()]
    for member in (*members, rules.prepare):
        function = unwrap(getattr(member, "__func__", member))
        if isfunction(function):
            yield from _with_nested(function.__code__)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    """A generator expression that a method returns runs after the method has ended."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
