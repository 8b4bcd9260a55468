"""What rooms need of a database. It sees bodies as bytes and knows no game."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from attrs import define, frozen

from gameserv.engine.errors import LoggableError
from gameserv.store.sql import Sql, Statement

T = TypeVar("T")

CLOSED = "closed"
"""The last status of a room, from its closing until the last of it is deleted."""

SNAPSHOT_STRIDE = 1000
"""A room keeps one snapshot, the newest, in each run of so many entries."""

TABLES = {
    "rooms": (
        *("number", "id", "game", "status", "listing"),
        *("due", "seen", "base", "damage"),
    ),
    "entries": ("room", "seq", "body"),
    "snapshots": ("room", "seq", "body"),
    "shelf": ("game", "key", "until_restart", "room", "value"),
    "counters": ("game", "key", "last"),
    "people": ("id", "name", "created", "erased"),
    "devices": ("id", "person", "key_hash", "label", "created", "seen"),
    "codes": ("hash", "purpose", "device", "expires"),
    "passkeys": ("id", "person", "public_key", "sign_count", "label", "created"),
    "subscriptions": ("device", "endpoint", "public_key", "auth_secret"),
    "seats": ("room", "player", "person", "name", "seated", "awaited", "alerted"),
    "matches": (
        *("number", "room", "room_number", "seq", "game"),
        *("reason", "rated", "pending", "ended"),
    ),
    "standings": (
        *("match", "player", "person", "name"),
        *("rank", "score", "team", "departure"),
    ),
    "ratings": ("person", "game", "mu", "sigma", "games"),
    "rating_changes": ("person", "game", "games", "match", "mu_before", "mu", "sigma"),
    "outbox": (
        *("id", "channel", "room", "player", "device", "body"),
        *("created", "expires", "due", "attempts"),
    ),
    "bans": ("target", "kind", "reason", "created", "until"),
    "reports": ("id", "room", "player", "address", "created", "details"),
    "actions": ("number", "at", "action", "target", "detail", "until"),
}
"""With the room time, all that a store holds. A table follows those it references."""


class StoreError(LoggableError):
    """The database could not do it, and did none of it."""


class StoreDamaged(StoreError):
    """What was asked for is spoiled, so asking again will not help."""


class StoreConflict(StoreError):
    """A unique key is taken, or a referenced row is gone."""


@frozen
class RoomRow:
    game: str
    listing: bytes | None
    due: float | None
    status: str = "waiting"


@define
class Write:
    """One entry, and whatever must be stored with it."""

    room: str
    seq: int
    body: bytes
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


class Store(Sql, Protocol):
    """Calls block, and come one at a time. Each may raise `StoreError`."""

    def commit(self, writes: Sequence[Write], now: float) -> None:
        """Store all of `writes` and the room time, or nothing.

        A snapshot replaces earlier ones of its `SNAPSHOT_STRIDE`, but never the base.
        """

    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        """What rebuilds a room as it was at `upto`, or as it is. None if it is closed.

        Without `snapshots` it begins at the base, and it never has anything older.
        """

    def entries(self, room: str, first: int, last: int) -> Sequence[bytes]:
        """The bodies from one `seq` to another, both included."""

    def snapshots(
        self, room: str, first: int, last: int
    ) -> Sequence[tuple[int, bytes]]:
        """Likewise the snapshots, each with its `seq`."""

    def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> Sequence[tuple[int, bytes]]:
        """Numbers and listings of listed rooms, from past number `after` if not 0."""

    def room(self, room: str) -> RoomInfo | None:
        """Even of one that is closed or set aside."""

    def rooms(self, game: str | None, after: int, limit: int) -> Sequence[RoomInfo]:
        """Likewise of all, by number, from past number `after`."""

    def usage(self) -> Usage: ...

    def keep_reserve(self) -> None:
        """Hold a little disk space back, if the store can."""

    def use_reserve(self) -> None:
        """Free that space, so that something can be deleted from a full disk."""

    def clock(self) -> float:
        """Room time at the last commit."""

    def deadlines(self) -> Sequence[tuple[str, float]]:
        """Each room that has a deadline, with it."""

    def forget_connections(self) -> None:
        """Drop the claims that were to last only until a restart."""

    def touch(self, rooms: Sequence[str], now: float) -> None:
        """Somebody is in these rooms. Any node may say so; `seen` never goes back."""

    def idle(self, game: str, status: str, before: float, limit: int) -> Sequence[str]:
        """Rooms last seen before that room time, the longest idle first."""

    def set_aside(self, room: str, damage: str | None) -> None:
        """Keep a room out of `listed`, `deadlines` and `idle`; or with None, stop."""

    def trim(self, room: str, base: int, snapshot: bytes, most: int) -> bool:
        """Make the snapshot at `base` stand for all up to it, and delete some of that.

        Each call deletes up to `most` entries, oldest first, and the snapshots among
        them. True once none is left. A base never moves back.
        """

    def erase(self, room: str, most: int) -> bool:
        """Make a room `CLOSED`, with no listing, deadline or damage, and delete some.

        Each call deletes as `trim` does. With the last entry go the room's row, its
        seats and its key-values: then the id is free, and the answer is True.
        """

    # See `KeyValueStore` for these.

    def kv_count(self, game: str, key: str) -> int: ...

    def kv_put(
        self,
        game: str,
        key: str,
        value: bytes,
        replace: bool,
        until_restart: bool,
        room: str | None = None,
    ) -> bytes: ...

    def kv_get(self, game: str, key: str) -> bytes | None: ...

    def kv_keys(self, game: str, prefix: str) -> list[str]: ...

    def kv_remove(self, game: str, key: str, holding: bytes | None) -> bool: ...

    def kv_size(self, game: str) -> int: ...

    # For moving a whole store while no server runs on it.

    def dump(self, table: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        """The rows of one of `TABLES`, in batches, in any order."""

    def fill(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """Add rows that `dump` gave. Later rooms and matches get higher numbers."""

    def close(self) -> None: ...


class StoreAccess(Protocol):
    """A store, used off the reactor. Its failure is a `Refusal`."""

    async def with_store(self, use: Callable[[Store], T]) -> T: ...

    async def read(self, use: Callable[[Store], T]) -> T:
        """For calls that change nothing. They run beside commits, not between them."""
