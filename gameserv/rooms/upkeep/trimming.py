"""A standing room's past, cut to its last matches."""

from functools import partial

from twisted.logger import Logger

from gameserv.engine.encoding import records
from gameserv.engine.room.state import Status
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored.archive import ROWS_AT_ONCE, starts_match
from gameserv.store.base import CLOSED, RoomInfo, Store

_log = Logger()


class Trimmer:
    """Reads the store alone, so a room that nobody uses stays out of memory."""

    def __init__(self, rooms: Rooms, id: str, matches: int) -> None:
        self._rooms = rooms
        self._id = id
        self._matches = matches
        self._number = 0
        self._read = -1
        self._starts: list[int] = []
        """The entries in which the last few matches began, up to `_read`."""

    async def trim(self) -> int:
        """Returns how many entries the latest match has."""
        info = await self._rooms.db.run(lambda store: store.room(self._id))
        if info is None or info.status == CLOSED or info.damage is not None:
            return 0
        await self._find_starts(info)
        kept = self._matches + (info.status == Status.PLAYING.value)
        if self._matches and len(self._starts) >= kept:
            base = self._starts[-kept] - 1
            # The same base again finishes what a stopped server began.
            if len(self._starts) > kept or base == info.base >= 0:
                await self._cut(info, base)
        return info.seq - max([info.base, *self._starts])

    async def _find_starts(self, info: RoomInfo) -> None:
        if info.number != self._number:
            self._number, self._read, self._starts = info.number, -1, []
        # From the end, so that what is to go is never read.
        wanted, known = self._matches + 2, max(self._read, info.base)
        found: list[int] = []
        for last in range(info.seq, known, -ROWS_AT_ONCE):
            first = max(last - ROWS_AT_ONCE, known) + 1
            found[:0] = await self._rooms.db.run(partial(self._page, first, last))
            if len(found) >= wanted:
                break
        starts = [seq for seq in self._starts + found if seq > info.base]
        self._read, self._starts = info.seq, starts[-wanted:]

    def _page(self, first: int, last: int, store: Store) -> list[int]:
        bodies = store.entries(self._id, first, last)
        if len(bodies) <= last - first:  # with a gap, no number could be trusted
            return []
        return [seq for seq, body in enumerate(bodies, first) if starts_match(body)]

    async def _cut(self, info: RoomInfo, base: int) -> None:
        rooms, id = self._rooms, self._id

        def cut_some(snapshot: bytes, store: Store) -> bool:
            now = store.room(id)
            if now is None or now.number != info.number:
                return True
            return store.trim(id, base, snapshot, ROWS_AT_ONCE)

        async def cut() -> None:
            rules = rooms.games[id]
            room_state = await rooms.history.state_at(id, base)
            snapshot = records.write_snapshot(rules, room_state)
            # Nothing could make up for a base that does not read back.
            if (
                room_state.seq != base
                or records.read_snapshot(rules, snapshot) != room_state
            ):
                _log.error(
                    "Room {id} is not trimmed: its state does not read back", id=id
                )
                return
            while not await rooms.db.run(partial(cut_some, snapshot)):
                pass

        if await rooms.db.run(lambda store: store.entries(id, base, base)):
            await rooms.as_leader(id, cut)
