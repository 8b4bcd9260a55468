"""A live room's past, replayed from the journal on the share of whoever asks."""

from collections.abc import AsyncIterator, Sequence
from functools import partial

from gameserv.engine.encoding import codec, records
from gameserv.engine.encoding.drift import RulesChanged
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import Change, RoomState, Status
from gameserv.ops.shares import Shares
from gameserv.rooms.live.log import RoomLog
from gameserv.rooms.live.room import Room
from gameserv.rooms.stored import archive
from gameserv.rooms.stored.loader import Loader
from gameserv.store.access import StoreAccess
from gameserv.store.base import Store

ENTRIES_AT_ONCE = 200


class History:
    def __init__(self, db: StoreAccess, shares: Shares, loader: Loader) -> None:
        self._db = db
        self._shares = shares
        self._loader = loader

    async def state_at(self, id: str, seq: int) -> RoomState:
        loaded = await self._loader.load(id, seq)
        if loaded is None:
            raise archive.no_such_room()
        return loaded.room_state

    async def public_state_at(self, room: Room, seq: int) -> RoomState:
        """`state_at` for a client, who may not look into a running match."""
        if not 0 <= seq <= room.committed.seq:
            raise Refusal("no_such_seq", f"This room is at seq {room.committed.seq}.")
        async with self._shares.current().replaying():
            past = await self.state_at(room.id, seq)
        now = room.committed.meta
        running = now.status is Status.PLAYING and past.meta.match in (0, now.match)
        if running and not room.rules.game.open_past:
            raise Refusal("forbidden", "A match's history opens when it is over.")
        return past

    async def log(self, room: Room, after: int) -> RoomLog:
        """The room's log, with all of its latest match that came `after` a `seq`."""
        await room.log().recall(after, partial(self.match_changes, room))
        return room.log()

    async def latest_match(self, room: Room) -> list[Change]:
        return [change async for change in self.match_changes(room)]

    async def match_changes(self, room: Room, back: int = 0) -> AsyncIterator[Change]:
        """Each entry of the room's latest match, or of the one `back` before that.

        The first begins the match. The last begins the next one, if there is one.
        """
        share = self._shares.current()
        async with share.replaying():
            first, last = await self._find_match(room, back)
            state = await self.state_at(room.id, first - 1) if first else RoomState()
            for start in range(first, last + 1, ENTRIES_AT_ONCE):
                end = min(start + ENTRIES_AT_ONCE - 1, last)
                for bodies in archive.slices(await self._entries(room, start, end)):
                    for change in await share.call(
                        partial(_replay, room, state, bodies)
                    ):
                        state = change.after
                        yield change

    async def _find_match(self, room: Room, back: int) -> tuple[int, int]:
        """It reads from the end, since a standing room's past may be long."""
        last = room.committed.seq
        for end in range(last, -1, -ENTRIES_AT_ONCE):
            bodies = await self._entries(room, end - ENTRIES_AT_ONCE + 1, end)
            for seq, body in zip(range(end, -1, -1), reversed(bodies), strict=False):
                if archive.starts_match(body):
                    if not back:
                        return seq, last
                    back, last = back - 1, seq
            if not bodies:
                break
        raise archive.trimmed()

    async def _entries(self, room: Room, first: int, last: int) -> Sequence[bytes]:
        def read(store: Store) -> Sequence[bytes]:
            return store.entries(room.id, first, last)

        return await self._db.read(read)


def _replay(room: Room, state: RoomState, bodies: Sequence[bytes]) -> list[Change]:
    changes, checked = [], archive.last_checkable(list(enumerate(bodies)))
    for index, entry in enumerate(map(codec.parse, bodies)):
        try:
            changes.append(
                records.read_change(room.rules, state, entry, index == checked)
            )
        except RulesChanged:
            raise archive.rules_changed() from None
        state = changes[-1].after
    return changes
