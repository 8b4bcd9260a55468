"""The store in one SQLite file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gameserv.errors import CannotStart
from gameserv.store.base import StoredRoom, StoreError, Write
from gameserv.store.schema import migrate

_LARGEST = 2**63 - 1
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
        last = _LARGEST if upto is None else upto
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

    def entries(self, room: str, first: int, last: int) -> Sequence[bytes]:
        query = (
            "SELECT body FROM entries WHERE room = ? AND seq BETWEEN ? AND ? "
            "ORDER BY seq"
        )
        return [body for (body,) in self._rows(query, room, first, last)]

    def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> Sequence[tuple[int, bytes]]:
        past, order = ("<", "DESC") if newest_first else (">", "ASC")
        return self._rows(
            "SELECT number, listing FROM rooms INDEXED BY rooms_listed "
            f"WHERE listing IS NOT NULL AND number {past} ? "
            f"AND game = coalesce(?, game) ORDER BY number {order} LIMIT ?",
            after or (_LARGEST if newest_first else 0),
            game,
            limit,
        )

    def number_of(self, room: str) -> int:
        return int(self._rows("SELECT number FROM rooms WHERE id = ?", room)[0][0])

    def clock(self) -> float:
        return float(self._rows("SELECT now FROM clock")[0][0])

    def deadlines(self) -> Sequence[tuple[str, float]]:
        return self._rows("SELECT id, due FROM rooms WHERE due IS NOT NULL")

    def forget_connections(self) -> None:
        self._rows("DELETE FROM shelf WHERE until_restart")

    def shelf_count(self, game: str, key: str) -> int:
        with self._transaction() as db:
            db.execute(
                "INSERT INTO counters VALUES (?,?,1) "
                "ON CONFLICT (game, key) DO UPDATE SET last = last + 1",
                (game, key),
            )
            query = "SELECT last FROM counters WHERE game = ? AND key = ?"
            return int(self._rows(query, game, key)[0][0])

    def shelf_put(
        self, game: str, key: str, value: bytes, replace: bool, until_restart: bool
    ) -> bytes:
        with self._transaction() as db:
            held = None if replace else self.shelf_get(game, key)
            if held is not None:
                return held
            row = (game, key, value, until_restart)
            db.execute("INSERT OR REPLACE INTO shelf VALUES (?,?,?,?)", row)
            return value

    def shelf_get(self, game: str, key: str) -> bytes | None:
        found = self._rows(
            "SELECT value FROM shelf WHERE game = ? AND key = ?", game, key
        )
        return found[0][0] if found else None

    def shelf_keys(self, game: str, prefix: str) -> list[str]:
        query = (
            "SELECT key FROM shelf WHERE game = ? AND key >= ? AND key < ? ORDER BY key"
        )
        return [
            key for (key,) in self._rows(query, game, prefix, prefix + "\U0010ffff")
        ]

    def shelf_remove(self, game: str, key: str, holding: bytes | None) -> bool:
        with self._transaction() as db:
            removal = db.execute(
                "DELETE FROM shelf WHERE game = ? AND key = ? "
                "AND value = coalesce(?, value)",
                (game, key, holding),
            )
            return removal.rowcount > 0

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
