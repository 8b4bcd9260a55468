"""A crowd's snapshot, made a slice at a time so that it holds up no other room."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from orjson import Fragment
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import Cooperator

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.values import Map
from gameserv.engine.encoding import codec, records
from gameserv.engine.room.state import RoomState

SLICE = 500
"""Players, or items of a map, in one turn of the reactor: a millisecond or two."""


class IncrementalSnapshot:
    """Its `body` is what `records.write_snapshot` gives, once it is finished."""

    def __init__(
        self, rules: Rulebook, room_state: RoomState, clock: IReactorTime
    ) -> None:
        self.room_state = room_state
        self.body: bytes | None = None
        # One slice in each turn of the reactor.
        cooperator = Cooperator(lambda: lambda: True, partial(clock.callLater, 0))
        cooperator.cooperate(self._build(rules))

    def _build(self, rules: Rulebook) -> Iterator[None]:
        self.body = yield from _write(rules, self.room_state)


def _write(rules: Rulebook, room_state: RoomState) -> Generator[None, None, bytes]:
    parts = []
    for some in _slices(room_state.meta.players):
        parts.append(codec.encode(some)[1:-1])
        yield
    players = Fragment(b"[%b]" % b",".join(parts))
    receipts = yield from _encode_map(room_state.receipts)
    state = None if room_state.state is None else codec.fields_of(room_state.state)
    # Of a game's state, it is the maps that grow with a crowd.
    for name, field in (state or {}).items():
        if state and isinstance(field, Map):
            state[name] = yield from _encode_map(field)
    return records.join_snapshot(rules, room_state, players, state, receipts)


def _encode_map(items: Map[Any, Any]) -> Generator[None, None, Fragment]:
    parts = []
    for some in _slices(items.items()):
        parts.append(codec.encode(dict(some))[1:-1])
        yield
    return Fragment(b"{%b}" % b",".join(parts))


def _slices(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    while some := list(islice(rest, SLICE)):
        yield some
