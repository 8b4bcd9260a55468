"""A commit as one fenced message, and finding out what became of one."""

import time
from collections.abc import Sequence

from gameserv.store.base import SNAPSHOT_STRIDE, StoreError, Write
from gameserv.store.postgres.connection import Database, Query, Unanswered

_RETRY_SECONDS = 0.1
_ENTRIES = (
    "%b::bigint, %b::bigint, %b::float8, "
    "%b::text[], %b::bigint[], %b::bytea[], %b::bigint[]"
)
_APPEND = f"SELECT append({_ENTRIES})"
_APPEND_WITH_ROWS = (
    f"SELECT append_with_rows({_ENTRIES}, "
    "%b::text[], %b::boolean[], %b::text[], %b::text[], %b::bytea[], %b::float8[], "
    "%b::text[], %b::bigint[], %b::bytea[], %b::bigint)"
)
# It waits for the commit if that still runs, and fences it if it has yet to arrive.
_SETTLE = """
    UPDATE leases SET batch = greatest(batch, asked),
        called_off = CASE WHEN batch < asked THEN asked ELSE called_off END
    FROM (SELECT %s::bigint AS asked) AS question WHERE epoch = %s
    RETURNING called_off <> asked
"""


class Commits:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._batch = 0

    def commit(
        self, epoch: int, writes: Sequence[Write], now: float, also: Sequence[Query]
    ) -> None:
        self._batch += 1
        more = [w for w in writes if w.row is not None or w.snapshot is not None]
        append = _APPEND_WITH_ROWS if more else _APPEND
        values = (
            *(epoch, self._batch, now),
            [write.room for write in writes],
            [write.seq for write in writes],
            [write.body for write in writes],
            [write.origin for write in writes],
            *(_rows_and_snapshots(more) if more else ()),
        )
        try:
            if also:
                # In a script the values are text.
                self._db.script([(append.replace("%b", "%s"), values), *also])
            else:
                self._db.rows(append, *values)
        except Unanswered as error:
            if not (writes or also) or not self._was_stored(epoch):
                raise StoreError(str(error)) from None

    def _was_stored(self, epoch: int) -> bool:
        """Blocks for as long as the database is away: nobody may be told a guess."""
        while True:
            try:
                return bool(self._db.value(_SETTLE, self._batch, epoch))
            except StoreError:
                time.sleep(_RETRY_SECONDS)


def _rows_and_snapshots(writes: Sequence[Write]) -> list[object]:
    opened = {write.room for write in writes if write.seq == 0}
    # In the order in which rooms are locked to be taken, or the two could deadlock.
    in_order = sorted(writes, key=lambda w: "" if w.room in opened else w.room)
    rows = {write.room: write.row for write in in_order if write.row is not None}
    snapshots = [write for write in writes if write.snapshot is not None]
    return [
        list(rows),
        [id in opened for id in rows],
        [row.game for row in rows.values()],
        [row.status for row in rows.values()],
        [row.listing for row in rows.values()],
        [None if row.due is None else float(row.due) for row in rows.values()],
        [write.room for write in snapshots],
        [write.seq - write.snapshot_age for write in snapshots],
        [write.snapshot for write in snapshots],
        SNAPSHOT_STRIDE,
    ]
