"""Writes the game so far as a test that uses `Sandbox`."""

import os
from enum import Enum
from itertools import count
from pathlib import Path
from pprint import pformat
from textwrap import indent
from typing import Any

import attrs

import gameserv
from gameserv.cli.dev.session import Session
from gameserv.engine.contract.values import Map
from gameserv.testing.steps import Background, Do, Force, Join, SetState, Step

_TEST = """\
import sys
from pathlib import Path
from unittest import TestCase

from gameserv.testing import Sandbox

sys.path.insert(0, str(Path(__file__).parent / {root!r}))

{imports}


class Played(TestCase):
    maxDiff = None

    def test_the_game_goes_as_it_did(self):
{body}
"""


def save_test(session: Session) -> Path:
    """The test replays the actions shown as done, and checks each view at the end."""
    loaded, _ = session.ready()
    sandbox = session.replay(loaded, session.actions[: session.position]).sandbox
    writer = _Writer()
    arguments = [writer.name_of(type(loaded.rules.game)), f"seed={session.table.seed}"]
    if loaded.options != loaded.rules.default_options:
        arguments.append(f"options={writer.source(loaded.options)}")
    lines = [f"table = Sandbox({', '.join(arguments)})"]
    lines += map(writer.step, sandbox.steps)
    lines.append(f"self.assertEqual(table.winners, {sandbox.winners})")
    for player in (*sandbox.players, None):
        lines.append(f"view = {writer.source(sandbox.view(player))}")
        lines.append(f"self.assertEqual(table.view({player}), view)")

    folder = session.source.project / "tests"
    folder.mkdir(exist_ok=True)
    text = _TEST.format(
        root=Path(os.path.relpath(session.source.root, folder)).as_posix(),
        imports=writer.imports(),
        body=indent("\n".join(lines), " " * 8),
    )
    files = (folder / f"test_played_{number}.py" for number in count(1))
    file = next(each for each in files if not each.exists())
    file.write_text(text, "utf-8")
    return file


class _Code(str):
    """Source that `pformat` prints as it is."""

    def __repr__(self) -> str:
        return str(self)


class _Writer:
    """Turns values into source, and notes what that must import."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        """The module of each imported name."""
        self._modules: set[str] = set()

    def imports(self) -> str:
        lines = [f"import {module}" for module in sorted(self._modules)]
        for module in sorted(set(self._names.values())):
            names = sorted(n for n, where in self._names.items() if where == module)
            lines.append(f"from {module} import {', '.join(names)}")
        return "\n".join(lines)

    def name_of(self, kind: type) -> str:
        outermost = kind.__qualname__.partition(".")[0]
        is_public = getattr(gameserv, outermost, None) is kind
        module = "gameserv" if is_public else kind.__module__
        if self._names.setdefault(outermost, module) == module:
            return kind.__qualname__
        self._modules.add(module)
        return f"{module}.{kind.__qualname__}"

    def step(self, step: Step) -> str:
        match step:
            case Join(name=name):
                return f"table.join({name!r})"
            case Do(player, command):
                return f"table.do({player}, {self.source(command)})"
            case Force(results):
                return f"table.force({', '.join(map(repr, results))})"
            case SetState(state):
                return f"table.state = {self.source(state)}"
            case Background():
                return "table.run_background()"
        return "table.time_out()"

    def source(self, value: Any) -> str:
        return pformat(self._printable(value), width=72, compact=True, sort_dicts=False)

    def _printable(self, value: Any) -> Any:
        kind, each = type(value), self._printable
        if isinstance(value, Enum):
            return _Code(f"{self.name_of(kind)}.{value.name}")
        if isinstance(value, Map):
            return _Code(f"{self.name_of(kind)}({each(dict(value.items()))!r})")
        if attrs.has(kind):
            fields = (field for field in attrs.fields(kind) if field.init)
            given = (f"{f.alias}={each(getattr(value, f.name))!r}" for f in fields)
            return _Code(f"{self.name_of(kind)}({', '.join(given)})")
        if isinstance(value, dict):
            return {each(key): each(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return tuple(map(each, value))
        if isinstance(value, list | set | frozenset):
            return kind(map(each, value))
        return value
