"""The `Store` protocol on PostgreSQL."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from gameserv.store.base import TABLES, RoomInfo, StoredRoom, Usage, Write
from gameserv.store.postgres.commits import Commits
from gameserv.store.postgres.connection import Database, Query, for_psycopg, without_nul
from gameserv.store.postgres.leases import Leases
from gameserv.store.sql import Statement

_LARGEST = 2**63 - 1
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
_INFO = (
    "SELECT number, id, game, status, seen, base, damage, "
    "coalesce((SELECT max(seq) FROM entries WHERE room = id), -1) FROM rooms"
)
# One statement, so one view of the room even while its owner trims it.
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
_PUT = """
    INSERT INTO shelf SELECT %s, %s, given.room, %s, %s
    FROM (SELECT %s::text AS room) AS given
    WHERE room IS NULL OR EXISTS (SELECT FROM rooms WHERE id = given.room)
    ON CONFLICT (game, key) DO UPDATE
    SET room = excluded.room, value = excluded.value, epoch = excluded.epoch
    WHERE %s OR (SELECT ended FROM leases WHERE epoch = shelf.epoch)
    RETURNING true
"""


class PostgresStore:
    """It commits only to rooms that it holds, under the lease `epoch`."""

    def __init__(self, url: str) -> None:
        self.db = Database(url)
        self.leases = Leases(self.db)
        self._commits = Commits(self.db)
        self.epoch = 0
        self.wall_clock: Callable[[], float] = time.time

    def commit(self, writes: Sequence[Write], now: float) -> None:
        if writes or self.epoch:
            also = self._queries(each for w in writes for each in w.statements)
            self._commits.commit(self.epoch, writes, now, also)
        else:  # the time of the store that this one is filled from
            self.db.rows("UPDATE leases SET clock = %s WHERE epoch = 0", now)

    def select(self, text: str, *values: object) -> list[Any]:
        query, given = for_psycopg(Statement(text, values), self.wall_clock())
        return self.db.rows(query, *given)

    def execute(self, *statements: Statement) -> list[int]:
        return self.db.script(self._queries(statements)) if statements else []

    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        last = _LARGEST if upto is None else upto
        for game, snapshot, seqs, bodies in self.db.rows(
            _LOAD, last, snapshots, last, without_nul(room)
        ):
            entries = list(zip(seqs or (), bodies or (), strict=True))
            return StoredRoom(game, snapshot, entries)
        return None

    def entries(self, room: str, first: int, last: int) -> Sequence[bytes]:
        return [
            body for (body,) in self._between("body FROM entries", room, first, last)
        ]

    def entries_with_origins(
        self, room: str, first: int, last: int
    ) -> Sequence[tuple[int, bytes, int | None]]:
        return self._between("seq, body, origin FROM entries", room, first, last)

    def snapshots(
        self, room: str, first: int, last: int
    ) -> Sequence[tuple[int, bytes]]:
        return self._between("seq, body FROM snapshots", room, first, last)

    def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> Sequence[tuple[int, bytes]]:
        past, order = ("<", "DESC") if newest_first else (">", "ASC")
        of_game = "game = %s AND" if game else ""
        return self.db.rows(
            f"SELECT number, listing FROM rooms WHERE {of_game} "
            f"listing IS NOT NULL AND damage IS NULL AND number {past} %s "
            f"ORDER BY number {order} LIMIT %s",
            *([without_nul(game)] if game else []),
            *(after or (_LARGEST if newest_first else 0), limit),
        )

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

    def room(self, room: str) -> RoomInfo | None:
        found = self.db.rows(f"{_INFO} WHERE id = %s", without_nul(room))
        return RoomInfo(*found[0]) if found else None

    def rooms(self, game: str | None, after: int, limit: int) -> Sequence[RoomInfo]:
        found = self.db.rows(
            f"{_INFO} WHERE number > %s AND game = coalesce(%s, game) "
            "ORDER BY number LIMIT %s",
            *(after, game and without_nul(game), limit),
        )
        return [RoomInfo(*row) for row in found]

    def clock(self) -> float:
        return float(self.db.value("SELECT max(clock) FROM leases"))

    def deadlines(self) -> Sequence[tuple[str, float]]:
        """Of the rooms that it holds, in its node's time."""
        return self.db.rows(
            "SELECT id, due - shift FROM rooms "
            "WHERE epoch = %s AND due IS NOT NULL AND damage IS NULL",
            self.epoch,
        )

    def forget_connections(self) -> None:
        """Those of other nodes end with their leases."""
        self.db.rows("DELETE FROM shelf WHERE epoch = %s", self.epoch)

    def touch(self, rooms: Sequence[str], now: float) -> None:
        # Skipping what is locked avoids a deadlock with a commit, or another node.
        self.db.rows(
            "UPDATE rooms SET seen = %s WHERE id IN (SELECT id FROM rooms "
            "WHERE id = ANY (%s) AND seen < %s FOR NO KEY UPDATE SKIP LOCKED)",
            *(now, list(rooms), now),
        )

    def idle(self, game: str, status: str, before: float, limit: int) -> Sequence[str]:
        """Without the rooms of other live nodes, which see to their own."""
        query = (
            "SELECT id FROM rooms JOIN leases USING (epoch) "
            "WHERE game = %s AND status = %s AND seen < %s AND damage IS NULL "
            "AND (ended OR epoch = %s) ORDER BY seen LIMIT %s"
        )
        found = self.db.rows(query, game, status, before, self.epoch, limit)
        return [id for (id,) in found]

    def set_aside(self, room: str, damage: str | None) -> None:
        query = "UPDATE rooms SET damage = %s WHERE id = %s"
        self.db.rows(query, damage and without_nul(damage), without_nul(room))

    def trim(self, room: str, base: int, snapshot: bytes, most: int) -> bool:
        query = "SELECT trim_room(%s, %s, %s, %s, %s)"
        return bool(self.db.value(query, self.epoch, room, base, snapshot, most))

    def erase(self, room: str, most: int) -> bool:
        query = "SELECT erase_room(%s, %s, %s)"
        return bool(self.db.value(query, self.epoch, without_nul(room), most))

    def kv_count(self, game: str, key: str) -> int:
        query = (
            "INSERT INTO counters VALUES (%s, %s, 1) ON CONFLICT (game, key) "
            "DO UPDATE SET last = counters.last + 1 RETURNING last"
        )
        return int(self.db.value(query, game, key.encode()))

    def kv_put(
        self,
        game: str,
        key: str,
        value: bytes,
        replace: bool,
        until_restart: bool,
        room: str | None = None,
    ) -> bytes:
        epoch = self.epoch if until_restart else None
        while not self.db.rows(_PUT, game, key.encode(), value, epoch, room, replace):
            if not replace and (held := self.kv_get(game, key)) is not None:
                return held
            if room is not None and self.room(room) is None:
                break
        return value

    def kv_get(self, game: str, key: str) -> bytes | None:
        query = "SELECT value FROM standing_shelf WHERE game = %s AND key = %s"
        value: bytes | None = self.db.value(query, game, key.encode())
        return value

    def kv_keys(self, game: str, prefix: str) -> list[str]:
        found = self.db.rows(
            "SELECT key FROM standing_shelf "
            "WHERE game = %s AND key >= %s AND key < %s ORDER BY key",
            *(game, prefix.encode(), prefix.encode() + b"\xff"),
        )
        return [key.decode() for (key,) in found]

    def kv_remove(self, game: str, key: str, holding: bytes | None) -> bool:
        query = (
            "DELETE FROM shelf WHERE game = %s AND key = %s "
            "AND value = coalesce(%s, value) RETURNING true"
        )
        return bool(self.db.rows(query, game, key.encode(), holding))

    def kv_size(self, game: str) -> int:
        query = (
            "SELECT coalesce(sum(length(value)), 0) FROM shelf "
            "WHERE game = %s AND room IS NOT NULL"
        )
        return int(self.db.value(query, game))

    def dump(self, table: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        columns = TABLES[table]
        names = ",".join(columns).replace("until_restart", "(epoch IS NOT NULL)::int")
        with self.db.connected() as connection, connection.transaction():
            cursor = connection.cursor("dump", binary=True)
            with cursor.execute(f"SELECT {names} FROM {table}"):
                while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                    yield [tuple(map(_dumped, columns, row)) for row in rows]

    def fill(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        columns = TABLES[table]
        names = ",".join(columns).replace("until_restart", "epoch")
        with self.db.connected() as connection, connection.transaction():
            with connection.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(tuple(map(_filled, columns, row)))
            if table in ("rooms", "matches", "actions"):
                connection.execute(_RENUMBER)

    def close(self) -> None:
        self.db.close()

    def _queries(self, statements: Iterable[Statement]) -> list[Query]:
        now = self.wall_clock()
        return [for_psycopg(each, now) for each in statements]

    def _between(self, what: str, room: str, first: int, last: int) -> list[Any]:
        query = f"SELECT {what} WHERE room = %s AND seq BETWEEN %s AND %s ORDER BY seq"
        return self.db.rows(query, without_nul(room), first, last)


def _dumped(column: str, value: Any) -> Any:
    return value.decode() if column == "key" else value


def _filled(column: str, value: Any) -> Any:
    if column == "until_restart":
        return 0 if value else None
    return value.encode() if column == "key" else value
