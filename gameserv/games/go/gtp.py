"""A move from another Go program, by the Go Text Protocol (version 2)."""

import atexit
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gameserv.engine.errors import LoggableError
from gameserv.games.go.board import BLACK, EMPTY, WHITE
from gameserv.games.go.model import PASS
from gameserv.games.go.view import View

_COLUMNS = "ABCDEFGHJKLMNOPQRST"
_COLOURS = {BLACK: "black", WHITE: "white"}
_CLEANUP = "kgs-genmove_cleanup"
"""Like `genmove`, but it captures dead stones before it passes."""


class EngineError(LoggableError):
    """The program in `go.engine` failed."""


class Engine:
    def __init__(self, command_line: str) -> None:
        try:
            self._process = subprocess.Popen(
                shlex.split(command_line),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                errors="replace",
            )
        except (OSError, ValueError) as error:
            raise EngineError(f"go.engine cannot be started: {error}") from None

    def ask(self, command: str) -> str:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None and stdout is not None
        with suppress(BrokenPipeError):  # it shows below, as no answer
            print(command, file=stdin, flush=True)
        lines: list[str] = []
        for line in map(str.strip, stdout):
            if line:
                lines.append(line)
            elif lines:
                break
        answer = "\n".join(lines)
        if not answer.startswith("="):
            said = repr(answer[:200]) if answer else "nothing, and ended"
            raise EngineError(f"go.engine answered `{command}` with {said}")
        return answer[1:].strip()

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


_running: dict[str, Engine] = {}
"""Kept between moves, since some programs take long to start."""


def warm_up(command_line: str, size: int) -> None:
    """Wait until the program is ready. Some load a network for each size of board."""
    with _engine(command_line) as engine:
        engine.ask(f"boardsize {size}")


def choose(command_line: str, view: View, seconds: float | None) -> int | None:
    """The program's point or `PASS`; None if it resigns."""
    with _engine(command_line) as engine:
        return _generate(engine, view, seconds)


@contextmanager
def _engine(command_line: str) -> Iterator[Engine]:
    if command_line not in _running:
        _running[command_line] = Engine(command_line)
    try:
        yield _running[command_line]
    except EngineError:
        _running.pop(command_line).close()
        raise


@atexit.register
def close_engines() -> None:
    while _running:
        _running.popitem()[1].close()


def _generate(engine: Engine, view: View, seconds: float | None) -> int | None:
    known = engine.ask("list_commands").split()
    for command in _setup(view):
        engine.ask(command)
    if seconds is not None and "time_settings" in known:
        engine.ask(f"time_settings 0 {max(int(seconds), 1)} 1")
    generate = _CLEANUP if _CLEANUP in known and not view.markings_left else "genmove"
    answer = engine.ask(f"{generate} {_COLOURS[view.turn]}").upper()
    return None if answer == "RESIGN" else move_of(answer, view.size)


def move_of(vertex: str, size: int) -> int:
    for move in range(PASS, size**2):
        if _vertex(move, size) == vertex:
            return move
    raise EngineError(f"go.engine played {vertex[:40]!r}, which is not a point")


def _setup(view: View) -> Iterator[str]:
    """The board before the last move, and then that move, so that a ko is known."""
    yield from (f"boardsize {view.size}", "clear_board", f"komi {view.white_bonus}")
    board = dict(enumerate(view.board))
    last = view.last
    if last is not None:
        board |= dict.fromkeys(last.captured, -last.team)
        board.pop(last.move, None)
        board[last.move] = last.team
    for move, colour in board.items():
        if colour != EMPTY:
            yield f"play {_COLOURS[colour]} {_vertex(move, view.size)}"


def _vertex(move: int, size: int) -> str:
    row, column = divmod(move, size)
    return "PASS" if move == PASS else f"{_COLUMNS[column]}{size - row}"
