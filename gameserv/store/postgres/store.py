"""The `Store` protocol on PostgreSQL."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from gameserv.store.base import LARGEST, Store, StoredRoom, Usage, Write
from gameserv.store.postgres.commits import Commits
from gameserv.store.postgres.connection import Database, Query, for_psycopg, without_nul
from gameserv.store.postgres.leases import Leases
from gameserv.store.schema import tables
from gameserv.store.sql import Statement

_ROWS_AT_ONCE = 500
# A match record may name a room that is deleted, and no new room may get its number.
_RENUMBER = """
    SELECT setval(pg_get_serial_sequence('rooms', 'number'), greatest(
        (SELECT max(number) FROM rooms), (SELECT max(room_number) FROM matches)
    )), setval(
        pg_get_serial_sequence('matches', 'number'), (SELECT max(number) FROM matches)
    ), setval(
        pg_get_serial_sequence('actions', 'number'), (SELECT max(number) FROM actions)
    )
"""
# One statement, so one view of the room even while its leader trims it.
_LOAD = """
    SELECT game, snapshot.body, after.seqs, after.bodies FROM rooms
    LEFT JOIN LATERAL (
        SELECT seq, body FROM snapshots WHERE room = id
        AND seq BETWEEN base AND least(%s, CASE WHEN NOT %s THEN base END)
        ORDER BY seq DESC LIMIT 1
    ) AS snapshot ON true,
    LATERAL (
        SELECT array_agg(seq ORDER BY seq) AS seqs,
            array_agg(body ORDER BY seq) AS bodies
        FROM entries
        WHERE room = id AND seq > coalesce(snapshot.seq, base) AND seq <= %s
    ) AS after
    WHERE id = %s AND status <> 'closed'
"""


class PostgresStore(Store):
    """It commits only to rooms that it holds, under the lease `epoch`."""

    def __init__(self, url: str) -> None:
        self.db = Database(url)
        self.leases = Leases(self.db)
        self._commits = Commits(self.db)
        self.wall_clock: Callable[[], float] = time.time

    def commit(self, writes: Sequence[Write], now: float) -> None:
        if writes or self.epoch:
            also = self._queries(each for w in writes for each in w.statements)
            entries = [write for write in writes if write.body is not None]
            self._commits.commit(self.epoch, entries, now, also)
        else:  # the time of the store that this one is filled from
            self.db.rows("UPDATE leases SET clock = %s WHERE epoch = 0", now)

    def select(self, text: str, *values: object) -> list[Any]:
        query, given = for_psycopg(Statement(text, values), self.wall_clock())
        return self.db.rows(query, *given)

    def execute(self, *statements: Statement) -> list[int]:
        return self.db.script(self._queries(statements)) if statements else []

    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        last = LARGEST if upto is None else upto
        for game, snapshot, seqs, bodies in self.db.rows(
            _LOAD, last, snapshots, last, without_nul(room)
        ):
            entries = list(zip(seqs or (), bodies or (), strict=True))
            return StoredRoom(game, snapshot, entries)
        return None

    def usage(self) -> Usage:
        """The database's disk is on another machine, as far as we know."""
        query = (
            "SELECT sum(pg_total_relation_size(oid)) FROM pg_class "
            "WHERE relnamespace = 'gameserv'::regnamespace AND relkind = 'r'"
        )
        return Usage(int(self.db.value(query) or 0))

    def keep_reserve(self) -> None:
        pass

    def use_reserve(self) -> None:
        pass

    def clock(self) -> float:
        return float(self.db.value("SELECT max(clock) FROM leases"))

    def deadlines(self) -> Sequence[tuple[str, float]]:
        """Of the rooms that it holds, in its node's time."""
        return self.db.rows(
            "SELECT id, due - shift FROM rooms "
            "WHERE epoch = %s AND due IS NOT NULL AND damage IS NULL",
            self.epoch,
        )

    def touch(self, rooms: Sequence[str], now: float) -> None:
        # Skipping what is locked avoids a deadlock with a commit, or another node.
        self.db.rows(
            "UPDATE rooms SET seen = %s WHERE id IN (SELECT id FROM rooms "
            "WHERE id = ANY (%s) AND seen < %s FOR NO KEY UPDATE SKIP LOCKED)",
            *(now, list(rooms), now),
        )

    def idle(
        self, game: str, status: str, before: float, limit: int, kept: bool = False
    ) -> Sequence[str]:
        """Without the rooms of other live nodes, which see to their own."""
        query = (
            "SELECT id FROM rooms JOIN leases USING (epoch) "
            "WHERE game = %s AND status = %s AND seen < %s AND damage IS NULL "
            "AND kept = %s AND (ended OR epoch = %s) ORDER BY seen LIMIT %s"
        )
        found = self.db.rows(query, game, status, before, int(kept), self.epoch, limit)
        return [id for (id,) in found]

    def trim(self, room: str, base: int, snapshot: bytes, most: int) -> bool:
        query = "SELECT trim_room(%s, %s, %s, %s, %s)"
        return bool(self.db.value(query, self.epoch, room, base, snapshot, most))

    def erase(self, room: str, most: int) -> bool:
        query = "SELECT erase_room(%s, %s, %s)"
        return bool(self.db.value(query, self.epoch, without_nul(room), most))

    def dump(self, table: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        names = ",".join(tables()[table])
        with self.db.connected() as connection, connection.transaction():
            cursor = connection.cursor("dump", binary=True)
            with cursor.execute(f"SELECT {names} FROM {table}"):
                while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                    yield rows

    def fill(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        names = ",".join(tables()[table])
        with self.db.connected() as connection, connection.transaction():
            with connection.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            if table in ("rooms", "matches", "actions"):
                connection.execute(_RENUMBER)

    def close(self) -> None:
        self.db.close()

    def _queries(self, statements: Iterable[Statement]) -> list[Query]:
        now = self.wall_clock()
        return [for_psycopg(each, now) for each in statements]
