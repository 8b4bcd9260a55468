"""A commit as one fenced statement, and finding out what became of one."""

import time
from collections.abc import Sequence

from gameserv.store.base import SNAPSHOT_STRIDE, StoreError, Write
from gameserv.store.postgres.connection import Database, Unanswered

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


class Commits:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._batch = 0

    def commit(self, epoch: int, writes: Sequence[Write], now: float) -> None:
        self._batch += 1
        more = [w for w in writes if w.row is not None or w.snapshot is not None]
        try:
            self._db.rows(
                _APPEND_WITH_ROWS if more else _APPEND,
                *(epoch, self._batch, now),
                [write.room for write in writes],
                [write.seq for write in writes],
                [write.body for write in writes],
                [write.origin for write in writes],
                *(_rows_and_snapshots(more) if more else ()),
            )
        except Unanswered as error:
            if not writes or not self._was_stored(epoch, writes[0]):
                raise StoreError(str(error)) from None

    def _was_stored(self, epoch: int, write: Write) -> bool:
        """Blocks for as long as the database is away: nobody may be told a guess."""
        while True:
            try:
                # Waits for the statement if it still runs, and fences it if it is late.
                self._db.rows(
                    "UPDATE leases SET batch = greatest(batch, %s) WHERE epoch = %s",
                    *(self._batch, epoch),
                )
                query = "SELECT body FROM entries WHERE room = %s AND seq = %s"
                return bool(self._db.value(query, write.room, write.seq) == write.body)
            except StoreError:
                time.sleep(_RETRY_SECONDS)


def _rows_and_snapshots(writes: Sequence[Write]) -> list[object]:
    rows = {write.room: write.row for write in writes if write.row is not None}
    opened = {write.room for write in writes if write.seq == 0}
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
