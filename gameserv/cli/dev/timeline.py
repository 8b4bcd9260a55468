"""A game as the list of what was done, so that it can be replayed under new rules."""

import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from attrs import frozen

import gameserv
from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.wording import as_json
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import RoomState
from gameserv.rooms.live.watchdog import GameTimeout
from gameserv.testing import Sandbox

GAME_FAULTS = (Exception, GameTimeout, SystemExit)

NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu")

_OURS = Path(gameserv.__file__).parent


@frozen
class Action:
    """It holds JSON, because the game's own classes are replaced at each reload."""

    kind: Literal["command", "timeout", "background", "chance", "state"]
    player: int | None = None
    command: Any = None
    """Or the forced results, or the new state."""

    def apply(self, sandbox: Sandbox) -> None:
        if self.kind == "timeout":
            sandbox.time_out()
        elif self.kind == "background":
            sandbox.run_background()
        elif self.kind == "chance":
            sandbox.force(*self.command)
        elif self.kind == "state":
            kind = sandbox.rules.state_kind
            sandbox.state = codec.structure(self.command, kind, "state")
        else:
            command = sandbox.rules.commands.structure(self.command, "command")
            sandbox.do(self.player, command)

    def __str__(self) -> str:
        if self.kind == "chance":
            return f"Chance will give {as_json(self.command)}"
        if self.kind == "state":
            return "The state is edited"
        if self.player is None:
            is_clock = self.kind == "timeout"
            return "The clock runs out" if is_clock else "The background work ends"
        fields = dict(self.command)
        words = [fields.pop("type"), *(f"{k}={as_json(v)}" for k, v in fields.items())]
        return f"{NAMES[self.player]}: {' '.join(words)}"


class Timeline:
    """Replays actions up to the first that fails."""

    def __init__(
        self,
        rules: Rulebook,
        players: int,
        options: Any,
        seed: int,
        actions: Sequence[Action],
    ) -> None:
        self.sandbox = Sandbox(type(rules.game), 0, options, seed=seed)
        for name in NAMES[:players]:
            self.sandbox.join(name)
        self.states: list[RoomState] = [self.sandbox.room_state]
        """Before the first action, and after each one that worked."""
        self.forced: list[tuple[Any, ...]] = [()]
        """The results that wait to be used, beside each of those states."""
        self.failure: str | None = None
        for action in actions:
            try:
                self.add(action)
            except GAME_FAULTS as error:
                self.failure = describe(error)
                break

    def add(self, action: Action) -> None:
        """If it raises, the random stream is as before, so a replay still agrees."""
        sandbox = self.sandbox
        before = sandbox.random.getstate(), sandbox.now
        try:
            action.apply(sandbox)
        except GAME_FAULTS:
            sandbox.random.setstate(before[0])
            sandbox.now = before[1]
            raise
        self.states.append(sandbox.room_state)
        self.forced.append(sandbox.random.forced)


def describe(error: BaseException) -> str:
    """A refusal's words, or a traceback that begins in the game's own code."""
    if isinstance(error, Refusal):
        return f"Refused ({error.code}): {error}"
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if _is_the_games(frame.filename)]
    lines = list(report.format())
    if isinstance(error, GameTimeout):
        lines[-1] = "This call did not return in time, so it was interrupted."
    return "".join(lines).rstrip()


def _is_the_games(filename: str) -> bool:
    file = Path(filename)
    is_ours = _OURS in file.parents and _OURS / "games" not in file.parents
    return file.is_file() and not is_ours and file.parent.name != "importlib"
