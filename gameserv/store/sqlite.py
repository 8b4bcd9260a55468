"""The store in one SQLite file."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from gameserv.engine.errors import CannotStart
from gameserv.store import reserve
from gameserv.store.base import (
    CLOSED,
    LARGEST,
    SNAPSHOT_STRIDE,
    RoomRow,
    StatementFailed,
    Store,
    StoreConflict,
    StoreDamaged,
    StoredRoom,
    StoreError,
    Usage,
    Write,
)
from gameserv.store.permissions import make_private
from gameserv.store.schema import check_sqlite_version, damage_in, migrate, tables
from gameserv.store.sql import Statement, marks, with_time

_ROWS_AT_ONCE = 500
_CHECKPOINT_PAGES = 8000
"""Commits wait during a checkpoint, so make them rarer than SQLite's 1,000 pages."""
_BUSY_MS, _PURGE_MS = 2000, 10
_NOW = "max(now, coalesce((SELECT now FROM entries ORDER BY rowid DESC LIMIT 1), 0))"

T = TypeVar("T")


class SqliteStore(Store):
    def __init__(self, path: str, sync: str = "full", checkpoints: bool = True) -> None:
        """Pass `checkpoints=False` if a server may be running on the same file.

        Before 3.51.3, SQLite can corrupt a file when a checkpoint starts on a log that
        is already copied, just as another process resets that log. That needs two
        processes that checkpoint.
        """
        check_sqlite_version()
        self.wall_clock: Callable[[], float] = time.time
        self._file = None if path == ":memory:" else Path(path)
        self._checkpoints = checkpoints
        pages = _CHECKPOINT_PAGES if checkpoints else 0
        if self._file is not None:
            make_private(self._file)
        try:
            # Opened here, then used by the journal's one thread alone.
            self._db = sqlite3.connect(
                path, _BUSY_MS / 1000, isolation_level=None, check_same_thread=False
            )
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute(f"PRAGMA synchronous = {sync}")
            self._db.execute(f"PRAGMA fullfsync = {sync == 'full'}")
            self._db.execute(f"PRAGMA wal_autocheckpoint = {pages}")
            self._db.execute("PRAGMA foreign_keys = ON")
            # Or an erased name would stay in the file's free space.
            self._db.execute("PRAGMA secure_delete = ON")
            migrate(self._db)
        except sqlite3.Error as error:
            raise CannotStart(f"cannot open the store {path}: {error}") from None

    def commit(self, writes: Sequence[Write], now: float) -> None:
        # Each statement releases the GIL and must wait to get it back. So a batch of
        # plain moves is one statement, which is a transaction by itself.
        more = [w for w in writes if w.row or w.snapshot is not None or w.statements]
        if not writes:
            self._rows("UPDATE clock SET now = ?", now)
        elif not more and len(writes) <= _ROWS_AT_ONCE:
            self._append(writes, now)
        else:
            with self._transaction():
                for some in _batches([w for w in writes if w.body is not None]):
                    self._append(some, now)
                self._write_rows(more, now)
                for write in more:
                    if write.snapshot is not None:
                        seq = write.seq - write.snapshot_age
                        self._write_snapshot(write.room, seq, write.snapshot)
                self._run(each for write in more for each in write.statements)

    def select(self, text: str, *values: object) -> list[Any]:
        return self._rows(text, *with_time(values, self.wall_clock()))

    def execute(self, *statements: Statement) -> list[int]:
        with self._transaction():
            return self._run(statements)

    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        # One consistent read, even while another process trims the room.
        with self._transaction("DEFERRED"):
            query = "SELECT game, base FROM rooms WHERE id = ? AND status != ?"
            if not (found := self._rows(query, room, CLOSED)):
                return None
            game, base = found[0]
            last = LARGEST if upto is None else upto
            newest = self._rows(
                "SELECT seq, body FROM snapshots WHERE room = ? "
                "AND seq BETWEEN ? AND ? ORDER BY seq DESC LIMIT 1",
                room,
                base,
                last if snapshots else min(base, last),
            )
            covered, snapshot = newest[0] if newest else (base, None)
            entries = self.between("entries", "seq, body", room, covered + 1, last)
            return StoredRoom(game, snapshot, entries)

    def usage(self) -> Usage:
        query = (
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        used = self._rows(query)[0][0]
        if self._file is None:
            return Usage(used)
        try:
            disk = shutil.disk_usage(self._file.parent)
        except OSError as error:
            raise StoreError(str(error)) from None
        return Usage(used, disk.free, disk.total)

    def keep_reserve(self) -> None:
        if self._file is not None:
            reserve.keep(self._file)

    def use_reserve(self) -> None:
        if self._file is not None:
            reserve.release(self._file)
        if self._checkpoints:
            # After a whole checkpoint the log is written again from its start.
            with suppress(StoreError):
                self._rows("PRAGMA wal_checkpoint(RESTART)")

    def purge_log(self) -> bool:
        # Commits would wait for as long as this waits for a reader.
        self._rows(f"PRAGMA busy_timeout = {_PURGE_MS}")
        try:
            return not self._rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]
        finally:
            self._rows(f"PRAGMA busy_timeout = {_BUSY_MS}")

    def clock(self) -> float:
        return float(self._rows(f"SELECT {_NOW} FROM clock")[0][0])

    def deadlines(self) -> Sequence[tuple[str, float]]:
        return self._rows(
            "SELECT id, due FROM rooms INDEXED BY rooms_due "
            "WHERE due IS NOT NULL AND damage IS NULL"
        )

    def touch(self, rooms: Sequence[str], now: float) -> None:
        with self._transaction():
            self._rows("UPDATE clock SET now = max(now, ?)", now)
            for some in _batches(rooms):
                self._rows(
                    f"UPDATE rooms SET seen = max(seen, ?) WHERE id IN {marks(some)}",
                    now,
                    *some,
                )

    def idle(
        self, game: str, status: str, before: float, limit: int, kept: bool = False
    ) -> Sequence[str]:
        query = (
            "SELECT id FROM rooms WHERE game = ? AND status = ? AND seen < ? "
            "AND kept = ? AND damage IS NULL ORDER BY seen LIMIT ?"
        )
        return [id for (id,) in self._rows(query, game, status, before, kept, limit)]

    def trim(self, room: str, base: int, snapshot: bytes, most: int) -> bool:
        with self._transaction() as db:
            query = "UPDATE rooms SET base = ?1 WHERE id = ?2 AND base < ?1"
            if db.execute(query, (base, room)).rowcount:
                query = "INSERT OR REPLACE INTO snapshots VALUES (?,?,?)"
                db.execute(query, (room, base, snapshot))
            return self._delete(room, base, most)

    def erase(self, room: str, most: int) -> bool:
        with self._transaction() as db:
            db.execute(
                "UPDATE rooms SET status = ?, listing = NULL, due = NULL, "
                "damage = NULL WHERE id = ?",
                (CLOSED, room),
            )
            done = self._delete(room, LARGEST, most)
            if done:
                db.execute("DELETE FROM rooms WHERE id = ?", (room,))
            return done

    def dump(self, table: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        try:
            cursor = self._db.execute(
                f"SELECT {','.join(tables()[table])} FROM {table}"
            )
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                yield rows
        except sqlite3.Error as error:
            raise _store_error(error) from error

    def fill(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        columns = tables()[table]
        with self._transaction() as db:
            db.executemany(
                f"INSERT INTO {table} ({','.join(columns)}) VALUES {marks(columns)}",
                rows,
            )

    def damage(self) -> str | None:
        """What is wrong with the file itself. It reads all of it."""
        with self._transaction("DEFERRED") as db:
            return damage_in(db)

    def close(self) -> None:
        self._db.close()

    def _run(self, statements: Iterable[Statement]) -> list[int]:
        now = self.wall_clock()
        return [
            self._db.execute(text, with_time(values, now)).rowcount
            for text, values in statements
        ]

    def _append(self, writes: Sequence[Write], now: float) -> None:
        all_but_last = "(?,?,?,NULL)," * (len(writes) - 1)
        self._rows(
            f"INSERT INTO entries VALUES {all_but_last}(?,?,?,?)",
            *[part for w in writes for part in (w.room, w.seq, w.body)],
            now,
        )

    def _write_rows(self, writes: Sequence[Write], now: float) -> None:
        changed: dict[str, RoomRow] = {}
        for write in writes:
            if (row := write.row) is None:
                continue
            if write.seq:
                changed[write.room] = row
            else:
                self._rows(
                    "INSERT INTO rooms (id, game, status, listing, due, seen) "
                    "VALUES (?,?,?,?,?,?)",
                    *(write.room, row.game, row.status, row.listing, row.due, now),
                )
        for some in _batches(list(changed.items())):
            self._rows(
                "UPDATE rooms SET status = column2, listing = column3, due = column4 "
                f"FROM (VALUES {','.join(['(?,?,?,?)'] * len(some))}) "
                "WHERE id = column1",
                *[part for id, r in some for part in (id, r.status, r.listing, r.due)],
            )

    def _write_snapshot(self, room: str, seq: int, body: bytes) -> None:
        self._rows(
            "DELETE FROM snapshots WHERE room = ?1 AND seq >= ?2 "
            "AND seq > (SELECT base FROM rooms WHERE id = ?1)",
            room,
            seq - seq % SNAPSHOT_STRIDE,
        )
        self._rows("INSERT OR IGNORE INTO snapshots VALUES (?,?,?)", room, seq, body)

    def _delete(self, room: str, upto: int, most: int) -> bool:
        """Delete a room's oldest entries; and say whether all up to `upto` are gone."""
        # The row that has the room time may be among them.
        self._rows(f"UPDATE clock SET now = {_NOW}")
        spared = self._rows(
            "SELECT seq FROM entries WHERE room = ? AND seq <= ? "
            "ORDER BY seq LIMIT 1 OFFSET ?",
            *(room, upto, most),
        )
        last = spared[0][0] - 1 if spared else upto
        self._rows("DELETE FROM entries WHERE room = ? AND seq <= ?", room, last)
        self._rows("DELETE FROM snapshots WHERE room = ? AND seq < ?", room, last)
        return not spared

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise _store_error(error) from error

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        try:
            # The connection's own context commits, or rolls back.
            with self._db:
                self._db.execute(f"BEGIN {kind}")
                yield self._db
        except sqlite3.Error as error:
            raise _store_error(error) from error


def _store_error(error: sqlite3.Error) -> StoreError:
    if isinstance(error, sqlite3.IntegrityError):
        return StoreConflict(str(error))
    # Python's own errors, as for a value of a wrong type, have no code.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    kinds = {
        sqlite3.SQLITE_CORRUPT: StoreDamaged,
        sqlite3.SQLITE_ERROR: StatementFailed,
    }
    return kinds.get(code, StoreError)(str(error))


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for first in range(0, len(items), _ROWS_AT_ONCE):
        yield items[first : first + _ROWS_AT_ONCE]
