"""Snapshots of rooms at rest, and of all rooms at a stop.

A room that loads from its last state needs no replay, so it goes on from exactly that
state, whatever has become of its game's rules.
"""

from collections.abc import Sequence
from contextlib import suppress

from twisted.logger import Logger

from gameserv.engine.encoding import records
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import RoomState
from gameserv.rooms.cache import RoomCache
from gameserv.rooms.live.room import Room
from gameserv.rooms.stored.archive import slices
from gameserv.store.access import StoreAccess
from gameserv.store.base import SNAPSHOT_STRIDE
from gameserv.store.sql import Statement, sql

REST_SECONDS = 30

_log = Logger()


class Checkpoints:
    def __init__(self, db: StoreAccess, cache: RoomCache, unsaved: set[Room]) -> None:
        """`unsaved` gets each room that has entries past its last snapshot."""
        self._db = db
        self._cache = cache
        self._unsaved = unsaved
        self._resting: set[Room] = set()

    async def save_the_resting(self) -> None:
        """Those that have had no entry since the last call."""
        resting = self._resting - self._unsaved
        self._resting |= self._unsaved
        self._unsaved.clear()
        for some in slices(list(resting)):
            await self._save(self._states_of(some))
            self._resting.difference_update(some)

    async def save_all(self) -> None:
        """Once every entry is committed. After a failure it is as after a crash."""
        states = self._states_of([*self._resting | self._unsaved])
        with suppress(Refusal):
            await self._db.run_unchecked(lambda it: it.execute(*_statements(states)))

    async def _save(self, states: list[tuple[Room, RoomState]]) -> None:
        # Not on the reactor or the commits' thread, since a crowd is slow to encode.
        await self._db.execute(*await self._db.read(lambda _: _statements(states)))
        for room, room_state in states:
            room.snapshot_seq = max(room.snapshot_seq, room_state.seq)

    def _states_of(self, rooms: Sequence[Room]) -> list[tuple[Room, RoomState]]:
        """A room that was unloaded counts, unless it has been loaded again."""
        return [
            (room, room.committed)
            for room in rooms
            if room.committed.meta.match
            and not room.committed.meta.closed
            and self._cache.peek(room.id) in (room, None)
        ]


def _statements(states: list[tuple[Room, RoomState]]) -> list[Statement]:
    found = []
    for room, room_state in sorted(states, key=lambda each: each[0].id):
        id, seq = room.id, room_state.seq
        with _log.failuresHandled("A snapshot failed"):
            body = records.write_snapshot(room.rules, room_state)
            found += [
                sql(
                    "DELETE FROM snapshots WHERE room = ? AND seq >= ? AND seq < ? "
                    "AND seq > (SELECT base FROM rooms WHERE id = ?)",
                    *(id, seq - seq % SNAPSHOT_STRIDE, seq, id),
                ),
                sql(
                    "INSERT INTO snapshots SELECT room, seq, ? FROM entries "
                    "WHERE room = ? AND seq = ? ON CONFLICT DO NOTHING",
                    *(body, id, seq),
                ),
            ]
    return found
