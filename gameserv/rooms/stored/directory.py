"""The public list of rooms."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.listing import Listing, StoredListing
from gameserv.rooms.cache import RoomCache
from gameserv.rooms.live.room import Room
from gameserv.rooms.stored.archive import no_such_room
from gameserv.store.access import StoreAccess


class Directory:
    def __init__(
        self, db: StoreAccess, cache: RoomCache, load: Callable[[str], Awaitable[Room]]
    ) -> None:
        self._db = db
        self._cache = cache
        self._load = load

    async def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool = False
    ) -> list[tuple[int, Listing]]:
        """Listed rooms, each with the number that pages past it."""
        found = await self.stored(game, after, limit, newest_first)
        # A connection keeps its room in memory, so a stopped server left these.
        stale = [
            one.id for _, one in found if one.fleeting and one.id not in self._cache
        ]
        for id in stale:
            with suppress(Refusal):
                await (await self._load(id)).settled()
        if stale:
            found = await self.stored(game, after, limit, newest_first)
        return [(number, listing.shown()) for number, listing in found]

    async def stored(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> list[tuple[int, StoredListing]]:
        rows = await self._db.read(
            lambda store: store.listed(game, after, limit, newest_first)
        )
        return [
            (n, codec.structure(codec.parse(row), StoredListing)) for n, row in rows
        ]

    async def number_of(self, room: Room) -> int:
        """The number that `listed` gives this room."""
        info = await self._db.read(lambda store: store.room(room.id))
        if info is None:
            raise no_such_room()
        return info.number
