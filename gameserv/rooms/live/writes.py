"""What the store gets for a change: the entry, and at times a row and a snapshot."""

from collections.abc import Sequence

from twisted.internet.interfaces import IReactorTime

from gameserv.engine.encoding import codec, records
from gameserv.engine.room.listing import listing_of
from gameserv.engine.room.state import Change, RoomState
from gameserv.rooms.live import snapshots
from gameserv.rooms.live.room import Room
from gameserv.rooms.live.services import Projection
from gameserv.store.base import CLOSED, RoomRow, Write

SNAPSHOT_EVERY = 200


class WriteBuilder:
    __slots__ = ("_clock", "_incremental", "_projections", "_room")

    def __init__(
        self, room: Room, clock: IReactorTime, projections: Sequence[Projection]
    ) -> None:
        self._room = room
        self._clock = clock
        self._incremental: snapshots.IncrementalSnapshot | None = None
        self._projections = projections

    def build(self, change: Change) -> Write:
        room, before, after = self._room, change.before, change.after
        write = Write(room.id, after.seq, records.write_entry(room.rules, change))
        meta = after.meta
        relisted = meta is not before.meta and (
            meta.listed or meta.closed or meta.status is not before.meta.status
        )
        # A room may be woken early, so a deadline that only moves later is not stored.
        redue = after.due != before.due and (
            after.due is None or before.due is None or after.due < before.due
        )
        if relisted or redue or after.seq == 0:
            write.row = self._row(after)
        for project in self._projections:
            if statements := project(room, change):
                write.statements = [*write.statements, *statements]
        if after.seq - room.snapshot_seq >= SNAPSHOT_EVERY:
            self._add_snapshot(write, after)
        return write

    def _row(self, after: RoomState) -> RoomRow:
        room, meta, listing = self._room, after.meta, None
        if meta.in_list:
            listing = codec.encode(listing_of(room.id, room.rules, meta))
        status = CLOSED if meta.closed else meta.status.value
        return RoomRow(room.rules.name, listing, after.due, status)

    def _add_snapshot(self, write: Write, after: RoomState) -> None:
        room, crowd, begun = self._room, after.meta.players.count, self._incremental
        # A larger crowd gets snapshots less often, so that each vote costs the same.
        if after.seq - room.snapshot_seq < 4 * crowd:
            return
        if crowd <= snapshots.SLICE:
            write.snapshot = records.write_snapshot(room.rules, after)
        # A snapshot of an earlier match might be of a past that is trimmed away.
        elif begun is not None and begun.room_state.meta.match == after.meta.match:
            write.snapshot = begun.body
            write.snapshot_age = after.seq - begun.room_state.seq
        elif room.committed.meta.match == after.meta.match:
            self._incremental = snapshots.IncrementalSnapshot(
                room.rules, room.committed, self._clock
            )
        if write.snapshot is not None:
            room.snapshot_seq = after.seq - write.snapshot_age
            self._incremental = None
