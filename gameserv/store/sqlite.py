"""The store in one SQLite file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gameserv.errors import CannotStart
from gameserv.store.base import StoredRoom, StoreError, Write
from gameserv.store.schema import migrate

_LAST_SEQ = 2**63 - 1
_ROWS_PER_INSERT = 300


class SqliteStore:
    def __init__(self, path: str, sync: str = "full") -> None:
        try:
            # Opened here, then used by the journal's one thread alone.
            self._db = sqlite3.connect(
                path, timeout=2, isolation_level=None, check_same_thread=False
            )
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute(f"PRAGMA synchronous = {sync}")
            self._db.execute(f"PRAGMA fullfsync = {sync == 'full'}")
            migrate(self._db)
        except sqlite3.Error as error:
            raise CannotStart(f"cannot open the store {path}: {error}") from None

    def commit(self, writes: Sequence[Write], now: float) -> None:
        with self._transaction() as db:
            # Python gives up its lock for each step of a statement, and waits for it
            # again: many rows in one statement wait once.
            for first in range(0, len(writes), _ROWS_PER_INSERT):
                some = writes[first : first + _ROWS_PER_INSERT]
                db.execute(
                    "INSERT INTO entries VALUES " + ",".join(["(?,?,?)"] * len(some)),
                    [part for w in some for part in (w.room, w.seq, w.body)],
                )
            for write in writes:
                if write.snapshot is not None:
                    db.execute(
                        "INSERT OR REPLACE INTO snapshots VALUES (?,?,?)",
                        (write.room, write.seq, write.snapshot),
                    )
                if write.row is not None:
                    db.execute(
                        "UPDATE rooms SET game = ?, listing = ?, due = ? WHERE id = ?"
                        if write.seq
                        else "INSERT INTO rooms (game, listing, due, id) "
                        "VALUES (?,?,?,?)",
                        (write.row.game, write.row.listing, write.row.due, write.room),
                    )
            db.execute("UPDATE clock SET now = ?", (now,))

    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        found = self._rows("SELECT game FROM rooms WHERE id = ?", room)
        if not found:
            return None
        last = _LAST_SEQ if upto is None else upto
        newest = self._rows(
            "SELECT seq, body FROM snapshots WHERE room = ? AND seq <= ? "
            "ORDER BY seq DESC LIMIT 1",
            room,
            last if snapshots else -1,
        )
        covered, snapshot = newest[0] if newest else (-1, None)
        entries = self._rows(
            "SELECT seq, body FROM entries WHERE room = ? AND seq > ? AND seq <= ? "
            "ORDER BY seq",
            room,
            covered,
            last,
        )
        return StoredRoom(found[0][0], snapshot, entries)

    def listed(
        self, game: str | None, after: int, limit: int
    ) -> Sequence[tuple[int, bytes]]:
        return self._rows(
            "SELECT number, listing FROM rooms INDEXED BY rooms_listed "
            "WHERE listing IS NOT NULL AND number > ? AND game = coalesce(?, game) "
            "ORDER BY number LIMIT ?",
            after,
            game,
            limit,
        )

    def clock(self) -> float:
        return float(self._rows("SELECT now FROM clock")[0][0])

    def deadlines(self) -> Sequence[tuple[str, float]]:
        return self._rows("SELECT id, due FROM rooms WHERE due IS NOT NULL")

    def close(self) -> None:
        self._db.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            # The connection's own context commits, or rolls back.
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._db
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error
