"""What rooms need of a database. It sees bodies as bytes and knows no game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import define, frozen

from gameserv.engine.errors import LoggableError
from gameserv.store.sql import Sql, Statement, sql

CLOSED = "closed"
"""The last status of a room, from its closing until the last of it is deleted."""

SNAPSHOT_STRIDE = 1000
"""A room keeps one snapshot, the newest, in each run of so many entries."""

LARGEST = 2**63 - 1

_INFO = (
    "SELECT number, id, game, status, seen, base, damage, kept, "
    "coalesce((SELECT max(seq) FROM entries WHERE room = id), -1) FROM rooms"
)


class StoreError(LoggableError):
    """The database could not do it, and did none of it."""


class StoreDamaged(StoreError):
    """What was asked for is spoiled, so asking again will not help."""


class StatementFailed(StoreError):
    """The store works, but rejects one of the statements."""


class StoreConflict(StatementFailed):
    """A unique key is taken, or a referenced row is gone."""


@frozen
class RoomRow:
    game: str
    listing: bytes | None
    due: float | None
    status: str = "waiting"


@define
class Write:
    """One entry, and whatever must be stored with it. With no `body`, only that."""

    room: str
    seq: int
    body: bytes | None
    row: RoomRow | None = None
    """The room's row, if this entry changes it. Entry 0 makes it."""
    snapshot: bytes | None = None
    origin: int | None = None
    """In a cluster, what another node calls the request that led to it."""
    snapshot_age: int = 0
    """How many entries before this one the snapshot was taken."""
    statements: Sequence[Statement] = ()
    """For the tables outside the journal. They run after the room's row is written."""


@frozen
class RoomInfo:
    number: int
    """What `listed` and `rooms` page by. It never changes, and is never used again."""
    id: str
    game: str
    status: str
    seen: float
    """The room time of its making, or of the last `touch`."""
    base: int
    """The last `seq` that was trimmed away, or -1."""
    damage: str | None
    """Why it is set aside."""
    kept: int
    """1 if `expiry.contest_hours` applies to it, and else 0."""
    seq: int
    """Of its last entry; -1 if it has none."""


@frozen
class StoredRoom:
    game: str
    snapshot: bytes | None
    entries: Sequence[tuple[int, bytes]]
    """Those after the snapshot, by `seq`."""


@frozen
class Usage:
    bytes: int
    free_bytes: int | None = None
    """On the store's disk, if that is known."""
    disk_bytes: int = 0


class Store(Sql, ABC):
    """Calls block, and come one at a time. Each may raise `StoreError`.

    A backend writes only what differs. All other SQL is portable.
    """

    epoch = 0
    """Of this server's lease. Claims that stand for its connections end with it."""

    @abstractmethod
    def commit(self, writes: Sequence[Write], now: float) -> None:
        """Store all of `writes` and the room time, or nothing.

        A snapshot replaces earlier ones of its `SNAPSHOT_STRIDE`, but never the base.
        """

    @abstractmethod
    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        """What rebuilds a room as it was at `upto`, or as it is. None if it is closed.

        Without `snapshots` it begins at the base, and it never has anything older.
        """

    @abstractmethod
    def usage(self) -> Usage: ...

    @abstractmethod
    def keep_reserve(self) -> None:
        """Hold a little disk space back, if the store can."""

    @abstractmethod
    def use_reserve(self) -> None:
        """Free that space, so that something can be deleted from a full disk."""

    def purge_log(self) -> bool:
        """Drop the old rows that a write-ahead log holds. False if it is in use now."""
        return True

    @abstractmethod
    def clock(self) -> float:
        """Room time at the last commit."""

    @abstractmethod
    def deadlines(self) -> Sequence[tuple[str, float]]:
        """Each room that has a deadline, with it."""

    @abstractmethod
    def touch(self, rooms: Sequence[str], now: float) -> None:
        """Somebody is in these rooms. Any node may say so; `seen` never goes back."""

    @abstractmethod
    def idle(
        self, game: str, status: str, before: float, limit: int, kept: bool = False
    ) -> Sequence[str]:
        """Rooms last seen before that room time, the longest idle first."""

    @abstractmethod
    def trim(self, room: str, base: int, snapshot: bytes, most: int) -> bool:
        """Make the snapshot at `base` stand for all up to it, and delete some of that.

        Each call deletes up to `most` entries, oldest first, and the snapshots among
        them. True once none is left. A base never moves back.
        """

    @abstractmethod
    def erase(self, room: str, most: int) -> bool:
        """Make a room `CLOSED`, with no listing, deadline or damage, and delete some.

        Each call deletes as `trim` does. With the last entry go the room's row
        and all that references it: then the id is free, and the answer is True.
        """

    # For moving a whole store while no server runs on it.

    @abstractmethod
    def dump(self, table: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        """The rows of one of `schema.tables`, in batches, in any order."""

    @abstractmethod
    def fill(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """Add rows that `dump` gave. Later rooms and matches get higher numbers."""

    @abstractmethod
    def close(self) -> None: ...

    def entries(self, room: str, first: int, last: int) -> Sequence[bytes]:
        """The bodies from one `seq` to another, both included."""
        return [body for (body,) in self.between("entries", "body", room, first, last)]

    def snapshots(
        self, room: str, first: int, last: int
    ) -> Sequence[tuple[int, bytes]]:
        """Likewise the snapshots, each with its `seq`."""
        return self.between("snapshots", "seq, body", room, first, last)

    def between(
        self, table: str, columns: str, room: str, first: int, last: int
    ) -> list[Any]:
        return self.select(
            f"SELECT {columns} FROM {table} WHERE room = ? AND seq BETWEEN ? AND ? "
            "ORDER BY seq",
            *(room, first, last),
        )

    def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> Sequence[tuple[int, bytes]]:
        """Numbers and listings of listed rooms, from past number `after` if not 0."""
        past, order = ("<", "DESC") if newest_first else (">", "ASC")
        return self.select(
            f"SELECT number, listing FROM rooms WHERE {'game = ? AND' if game else ''} "
            f"listing IS NOT NULL AND damage IS NULL AND number {past} ? "
            f"ORDER BY number {order} LIMIT ?",
            *([game] if game else []),
            *(after or (LARGEST if newest_first else 0), limit),
        )

    def room(self, room: str) -> RoomInfo | None:
        """Even of one that is closed or set aside."""
        found = self.select(f"{_INFO} WHERE id = ?", room)
        return RoomInfo(*found[0]) if found else None

    def rooms(self, game: str | None, after: int, limit: int) -> Sequence[RoomInfo]:
        """Likewise of all, by number, from past number `after`."""
        found = self.select(
            f"{_INFO} WHERE number > ? AND game = coalesce(?, game) "
            "ORDER BY number LIMIT ?",
            *(after, game, limit),
        )
        return [RoomInfo(*row) for row in found]

    def set_aside(self, room: str, damage: str | None) -> None:
        """Keep a room out of `listed`, `deadlines` and `idle`; or with None, stop."""
        self.execute(sql("UPDATE rooms SET damage = ? WHERE id = ?", damage, room))

    def forget_connections(self) -> None:
        """Drop the claims that were to last only until a restart."""
        self.execute(sql("DELETE FROM shelf WHERE epoch = ?", self.epoch))
