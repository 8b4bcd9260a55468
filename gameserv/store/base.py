"""What rooms need of a database. It sees bodies as bytes and knows no game."""

from collections.abc import Sequence
from typing import Protocol

from attrs import define, frozen


class StoreError(Exception):
    """The database could not do it, and did none of it."""


@frozen
class RoomRow:
    game: str
    listing: bytes | None
    due: float | None


@define
class Write:
    """One entry, and whatever must be stored with it."""

    room: str
    seq: int
    body: bytes
    row: RoomRow | None = None
    """The room's row, if this entry changes it."""
    snapshot: bytes | None = None


@frozen
class StoredRoom:
    game: str
    snapshot: bytes | None
    entries: Sequence[tuple[int, bytes]]
    """Those after the snapshot, by `seq`."""


class Store(Protocol):
    """Calls block, and come one at a time. Each may raise `StoreError`."""

    def commit(self, writes: Sequence[Write], now: float) -> None:
        """Store all of `writes` and the room time, or nothing."""

    def load(self, room: str, upto: int | None, snapshots: bool) -> StoredRoom | None:
        """What rebuilds a room as it was at `upto`, or as it is."""

    def entries(self, room: str, first: int, last: int) -> Sequence[bytes]:
        """The bodies from one `seq` to another, both included."""

    def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> Sequence[tuple[int, bytes]]:
        """Numbers and listings of listed rooms, from past number `after` if not 0."""

    def number_of(self, room: str) -> int:
        """The number that `listed` gives a stored room. It never changes."""

    def clock(self) -> float:
        """Room time at the last commit."""

    def deadlines(self) -> Sequence[tuple[str, float]]:
        """Each room that has a deadline, with it."""

    def forget_connections(self) -> None:
        """Drop the claims that were to last only until a restart."""

    # See `Shelf` for these.

    def shelf_count(self, game: str, key: str) -> int: ...

    def shelf_put(
        self, game: str, key: str, value: bytes, replace: bool, until_restart: bool
    ) -> bytes: ...

    def shelf_get(self, game: str, key: str) -> bytes | None: ...

    def shelf_keys(self, game: str, prefix: str) -> list[str]: ...

    def shelf_remove(self, game: str, key: str, holding: bytes | None) -> bool: ...

    def close(self) -> None: ...
