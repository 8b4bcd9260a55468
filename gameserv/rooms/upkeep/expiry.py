"""Closes and deletes the rooms that nobody uses.

All times are room time, so neither the wall clock nor a downtime ages a room.
"""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from twisted.logger import Logger

from gameserv.engine.errors import Refusal
from gameserv.engine.room.operations import close
from gameserv.engine.room.state import Status
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.rooms.upkeep.trimming import Trimmer
from gameserv.store.base import CLOSED

SWEEP_SECONDS = 60
MOST_UNATTENDED_ENTRIES = 5000
_HOUR = 3600
_ROOMS_AT_ONCE = 200

_log = Logger()


class _Ticking(NamedTuple):
    """An idle room that only its clock keeps."""

    seen: float
    seq: int
    """When it was first found idle."""
    due: float


class Expirer:
    def __init__(self, rooms: Rooms) -> None:
        expiry = rooms.settings.expiry
        self._rooms = rooms
        self._expiry = expiry
        self._ticking: dict[str, _Ticking] = {}
        self._lives = {
            (Status.WAITING, False): expiry.abandoned_hours * _HOUR,
            (Status.PLAYING, False): expiry.abandoned_hours * _HOUR,
            (Status.OVER, False): expiry.finished_hours * _HOUR,
            **{(status, True): expiry.contest_hours * _HOUR for status in Status},
        }
        """By a room's status, and whether the store marks it as `kept`."""
        shortest = min(filter(None, self._lives.values()), default=math.inf)
        self.sweep_seconds = max(min(shortest / 4, SWEEP_SECONDS), 0.1)
        self._trimmers = {
            name: Trimmer(rooms, name, expiry.standing_matches)
            for name, rules in rooms.games.items()
            if rules.game.standing is not None
        }
        rooms.tasks.with_store_every(self.sweep_seconds, self.sweep)

    async def sweep(self) -> None:
        rooms = self._rooms
        await rooms.visits.end_period(r.id for r in rooms.cache.all() if r.attended)
        # Or a crash of an idle server would wind room time back by all its idling.
        rooms.journal.commit_soon()
        for game in rooms.games:
            for kept in False, True:
                await self._for_idle(game, CLOSED, kept, math.inf, rooms.erase)
            for (status, kept), life in self._lives.items():
                if life and (before := rooms.now() - life) > 0:
                    expire = partial(self._expire, before=before)
                    await self._for_idle(game, status.value, kept, before, expire)
        stale = rooms.now() - 10 * SWEEP_SECONDS
        self._ticking = {
            id: each for id, each in self._ticking.items() if each.due > stale
        }
        for id in self._trimmers:
            await _despite_refusal(self._tend_standing(id))

    async def _for_idle(
        self,
        game: str,
        status: str,
        kept: bool,
        before: float,
        action: Callable[[str], Awaitable[object]],
    ) -> None:
        stayed: set[str] = set()
        while True:
            found = await self._rooms.db.run(
                lambda store: store.idle(
                    game, status, before, len(stayed) + _ROOMS_AT_ONCE, kept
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
            await room.settled()
            info = await rooms.db.run(lambda store: store.room(id))
            if info is None or info.seen >= before or id in rooms.visits.recent:
                return
            meta = room.head.meta
            if meta.terms.report_to and meta.status is not Status.OVER:
                rooms.visits.add(id)  # whatever awaits its result will close it
                return
            if self._keeps_for_clock(room, info.seen):
                return
            # Loading it may have ended its match, and the finished have their own time.
            life = self._lives[room.head.meta.status, bool(info.kept)]
            if life and info.seen + life < rooms.now() and not room.presence.attended:
                await room.ask(close("This room has expired."))

        if id in self._trimmers or (
            id in self._ticking and self._ticking[id].due > rooms.now()
        ):
            return
        if await rooms.as_leader(id, close_if_still_idle):
            await rooms.erase(id)

    def _keeps_for_clock(self, room: Room, seen: float) -> bool:
        """A running clock keeps an idle room, unless it plays on alone without end."""
        head, earlier = room.head, self._ticking.pop(room.id, None)
        first = earlier.seq if earlier and earlier.seen == seen else head.seq
        if head.due is None or head.due < room.now() - self.sweep_seconds:
            return False
        if head.seq - first > MOST_UNATTENDED_ENTRIES:
            return False
        self._ticking[room.id] = _Ticking(
            seen, first, self._rooms.now() + head.due - room.now()
        )
        return True

    async def _tend_standing(self, id: str) -> None:
        rooms, trimmer = self._rooms, self._trimmers[id]

        async def renew_if_empty() -> None:
            room = await rooms.get(id, visit=False)
            info = await rooms.db.run(lambda store: store.room(id))
            quiet = info and info.seen < rooms.now() - 2 * self.sweep_seconds
            if quiet and not room.presence.attended and id not in rooms.visits.recent:
                _log.info("Room {id} starts afresh: its match never ended", id=id)
                await room.ask(close("This room starts afresh."))

        if 0 < self._expiry.standing_entries < await trimmer.trim():
            await rooms.as_leader(id, renew_if_empty)
            await rooms.erase(id)


async def _despite_refusal(work: Awaitable[object]) -> None:
    """One room's trouble must not stop the sweep, and the next one tries again."""
    try:
        await work
    except Refusal:
        return
