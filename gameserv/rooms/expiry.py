"""The end of rooms: they expire or are closed, and are then deleted.

All times are room time, so neither the wall clock nor a downtime ages a room.
"""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from twisted.logger import Logger

from gameserv.engine import operations
from gameserv.engine.errors import Refusal
from gameserv.engine.state import Status
from gameserv.engine.transaction import Transaction
from gameserv.ops.settings import Expiry
from gameserv.rooms.archive import no_such_room
from gameserv.rooms.trimming import ROWS_AT_ONCE, Trimmer
from gameserv.store.base import CLOSED, Store

if TYPE_CHECKING:
    from gameserv.rooms.registry import Rooms

SWEEP_SECONDS = 60
_HOUR = 3600
_ROOMS_AT_ONCE = 200

_log = Logger()


@operations.operation("close")
def _close(transaction: Transaction, reason: str) -> None:
    transaction.close(reason)


@operations.operation("expel")
def _expel(transaction: Transaction, player: int) -> None:
    transaction.leave(player, reason="This was the server's operator.", kicked=True)


class Expirer:
    def __init__(self, rooms: "Rooms", expiry: Expiry) -> None:
        self._rooms = rooms
        self._expiry = expiry
        self._lives = {
            Status.WAITING: expiry.abandoned_hours * _HOUR,
            Status.PLAYING: expiry.abandoned_hours * _HOUR,
            Status.OVER: expiry.finished_hours * _HOUR,
        }
        shortest = min(filter(None, self._lives.values()), default=math.inf)
        self.sweep_seconds = max(min(shortest / 4, SWEEP_SECONDS), 0.1)
        self._trimmers = {
            name: Trimmer(rooms, name, expiry.standing_matches)
            for name, rules in rooms.games.items()
            if rules.game.standing is not None
        }
        self._visited: set[str] = set()
        """Since the last sweep. The next one tells the store of them once more."""
        self._unnoted: set[str] = set()

    def visit(self, id: str) -> None:
        if id not in self._visited:
            self._visited.add(id)
            self._unnoted.add(id)

    async def note_visits(self) -> None:
        """Store the first visits at once, so that a crash forgets none."""
        ids, self._unnoted = self._unnoted, set()
        try:
            await self._touch(list(ids))
        except Refusal:
            self._unnoted |= ids
            raise

    async def sweep(self) -> None:
        rooms = self._rooms
        # Whoever is here now may leave unnoticed, so he counts for the next one too.
        attended = {room.id for room in rooms.in_memory() if room.presence.attended}
        self._unnoted |= self._visited | attended
        self._visited = attended
        await self.note_visits()
        # Or a crash of an idle server would wind room time back by all its idling.
        rooms.journal.commit_soon()
        for game in rooms.games:
            await self._for_idle(game, CLOSED, math.inf, self.erase)
            for status, life in self._lives.items():
                if life and (before := rooms.now() - life) > 0:
                    expire = partial(self._expire, before=before)
                    await self._for_idle(game, status.value, before, expire)
        for id in self._trimmers:
            await _despite_refusal(self._tend_standing(id))

    async def close(self, id: str) -> None:
        """As the operator: tell those in the room, and delete it, damaged or not."""
        rooms = self._rooms
        info = await rooms.with_store(lambda store: store.room(id))
        if info is None:
            raise no_such_room()
        if info.status != CLOSED:
            try:
                room = await rooms.get(id, visit=False)
                await room.ask(_close("The server's operator closed this room."))
            except Refusal as refusal:
                if refusal.code != "unreadable" and info.game in rooms.games:
                    raise
                mark = partial(rooms.with_store, lambda store: store.erase(id, 0))
                if not await rooms.as_owner(id, mark):
                    raise
        _log.info("The operator closed room {id}", id=id)
        await _despite_refusal(self.erase(id))

    async def remove_player(self, id: str, player: int) -> None:
        if await self._rooms.with_store(lambda store: store.room(id)) is None:
            raise no_such_room()  # or asking would open a standing room
        await (await self._rooms.get(id, visit=False)).ask(_expel(player))
        _log.info("The operator removed {player} from room {id}", player=player, id=id)

    async def erase(self, id: str) -> bool:
        """Delete the room if it is closed. False if that is another node's to do."""

        def erase_some(store: Store) -> bool:
            info = store.room(id)
            if info is None or info.status != CLOSED:
                return True
            return store.erase(id, ROWS_AT_ONCE)

        async def erase_all() -> None:
            while not await self._rooms.with_store(erase_some):
                pass

        self._rooms.forget(id)
        return await self._rooms.as_owner(id, erase_all)

    async def _touch(self, ids: list[str]) -> None:
        def touch(some: list[str], now: float, store: Store) -> None:
            store.touch(some, now)

        for first in range(0, len(ids), _ROOMS_AT_ONCE):
            some = ids[first : first + _ROOMS_AT_ONCE]
            await self._rooms.with_store(partial(touch, some, self._rooms.now()))

    async def _for_idle(
        self,
        game: str,
        status: str,
        before: float,
        action: Callable[[str], Awaitable[object]],
    ) -> None:
        stayed: set[str] = set()
        while True:
            found = await self._rooms.with_store(
                lambda store: store.idle(
                    game, status, before, len(stayed) + _ROOMS_AT_ONCE
                )
            )
            fresh = [id for id in found if id not in stayed][:_ROOMS_AT_ONCE]
            if not fresh:
                return
            for id in fresh:
                await _despite_refusal(action(id))
            stayed.intersection_update(found)
            stayed.update(fresh)

    async def _expire(self, id: str, before: float) -> None:
        rooms = self._rooms

        async def close_if_still_idle() -> None:
            room = await rooms.get(id, visit=False)
            info = await rooms.with_store(lambda store: store.room(id))
            if info is None or info.seen >= before or id in self._visited:
                return
            # Loading it may have ended its match, and the finished have their own time.
            life = self._lives[room.head.meta.status]
            if life and info.seen + life < rooms.now() and not room.presence.attended:
                await room.ask(_close("This room has expired."))

        if id not in self._trimmers and await rooms.as_owner(id, close_if_still_idle):
            await self.erase(id)

    async def _tend_standing(self, id: str) -> None:
        rooms, trimmer = self._rooms, self._trimmers[id]

        async def renew_if_empty() -> None:
            room = await rooms.get(id, visit=False)
            info = await rooms.with_store(lambda store: store.room(id))
            quiet = info and info.seen < rooms.now() - 2 * self.sweep_seconds
            if quiet and not room.presence.attended and id not in self._visited:
                _log.info("Room {id} starts afresh: its match never ended", id=id)
                await room.ask(_close("This room starts afresh."))

        if 0 < self._expiry.standing_entries < await trimmer.trim():
            await rooms.as_owner(id, renew_if_empty)
            await self.erase(id)


async def _despite_refusal(work: Awaitable[object]) -> None:
    """One room's trouble must not stop the sweep, and the next one tries again."""
    try:
        await work
    except Refusal:
        return
