"""The commands of `legal` and `may` as JSON, and the choices that they leave."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from gameserv.api.members import remembered
from gameserv.engine.contract.choices import CHOICES
from gameserv.engine.encoding import codec

_MOST_KNOWN = 4096

_known: dict[int, bytes] = {}
"""The JSON of some commands, by their `id`."""
_alive: list[object] = []
"""Those commands, so that no other object gets their `id`."""


def encode_commands(commands: list[Any]) -> tuple[bytes, list[Any]]:
    """With their choices. A game that offers the same objects again pays least."""
    texts: list[Any] = list(map(_known.get, map(id, commands)))
    if all(texts):
        return b"[%b]" % b",".join(texts), []
    raw = list(map(codec.tagged, commands))
    choices, new = choices_of(raw), texts.index(None)
    # Only one at a time, since many games make their commands anew for each state.
    if not choices and remembered(command := commands[new]) is command:
        if len(_alive) >= _MOST_KNOWN:
            _known.clear()
            _alive.clear()
        _alive.append(command)
        _known[id(command)] = codec.encode(raw[new])
    return codec.encode(raw), choices


def tagged(commands: Iterable[Any], most: int) -> list[dict[str, Any]]:
    return [codec.tagged(each) for each in islice(commands, most)]


def choices_of(commands: list[dict[str, Any]]) -> list[Any]:
    """What may stand in place of the examples in these tagged commands."""
    if CHOICES.isdisjoint(map(type, chain.from_iterable(map(dict.values, commands)))):
        return []
    return [
        {"command": command, "fields": fields}
        for command in commands
        if (
            fields := {
                n: v.described() for n, v in command.items() if type(v) in CHOICES
            }
        )
    ]
