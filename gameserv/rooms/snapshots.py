"""A crowd's snapshot, made a slice at a time so that it holds up no other room."""

from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import Any

from orjson import Fragment
from twisted.internet.interfaces import IReactorTime

from gameserv import codec
from gameserv.catalog import Rulebook
from gameserv.rooms.table import Table
from gameserv.values import Map

SLICE = 500
"""Players, or items of a map, in one turn of the reactor: a millisecond or two."""


class SlowSnapshot:
    """Comes to the very `body` of `records.write_snapshot`."""

    def __init__(self, rules: Rulebook, table: Table, clock: IReactorTime) -> None:
        self.table = table
        self.body: bytes | None = None
        self._clock = clock
        self._steps = _write(rules, table)
        clock.callLater(0, self._step)

    def _step(self) -> None:
        try:
            next(self._steps)
        except StopIteration as end:
            self.body = end.value
        else:
            self._clock.callLater(0, self._step)


def _write(rules: Rulebook, table: Table) -> Generator[None, None, bytes]:
    lobby, players = codec.fields_of(table.lobby), []
    for some in _slices(lobby.pop("players")):
        players.append(codec.encode(some)[1:-1])
        yield
    fields = yield from _fields(table)
    if table.state is not None:
        fields["state"] = yield from _fields(table.state)
    return codec.encode(
        {
            "version": rules.game.version,
            "players": Fragment(b"[%b]" % b",".join(players)),
            "table": fields | {"lobby": lobby},
        }
    )


def _fields(value: object) -> Generator[None, None, dict[str, Any]]:
    """Its fields, with the maps among them encoded: those grow with a crowd."""
    fields = codec.fields_of(value)
    for name, field in fields.items():
        if isinstance(field, Map):
            parts = []
            for some in _slices(field.items()):
                parts.append(codec.encode(dict(some))[1:-1])
                yield
            fields[name] = Fragment(b"{%b}" % b",".join(parts))
    return fields


def _slices(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    while some := list(islice(rest, SLICE)):
        yield some
