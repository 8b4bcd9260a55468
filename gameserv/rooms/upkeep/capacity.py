"""How many rooms may be in memory, in all and for one address."""

from itertools import islice
from weakref import WeakSet

from gameserv.engine.errors import Refusal
from gameserv.net.limits import too_fast
from gameserv.ops.metrics import Meter
from gameserv.ops.settings import Limits
from gameserv.ops.shares import Share
from gameserv.rooms.cache import RoomCache
from gameserv.rooms.live.room import Room

_KEPT = 0.9
"""Unloading many at once spares a search for each new room."""


class Capacity:
    def __init__(self, cache: RoomCache, limits: Limits, meter: Meter) -> None:
        self._cache = cache
        self._meter = meter
        self._most = limits.rooms_in_memory
        self._most_each = limits.rooms_per_address if limits.rooms_per_minute else 0
        self._next_search = 0

    def check(self, share: Share) -> None:
        """Refuse a new room if there is no space for it."""
        if 0 < self._most_each <= len(share.rooms or ()):
            in_use = sum(map(_is_in_use, share.rooms or ()))
            if in_use >= self._most_each:
                raise too_fast("rooms of yours are in use", 60)
        self.make_space(insist=True)
        if 0 < self._most <= len(self._cache):
            raise Refusal("server_full", "The server is full; try again later.")

    def count(self, room: Room, share: Share) -> None:
        if self._most_each and share.address is not None:
            share.rooms = share.rooms or WeakSet()
            share.rooms.add(room)

    def make_space(self, insist: bool = False) -> None:
        """Unload idle rooms. A stored room is loaded even if none is idle."""
        size = len(self._cache)
        if not 0 < self._most <= size or (size < self._next_search and not insist):
            return
        surplus = size - int(self._most * _KEPT)
        for room in list(islice(self._cache.idle(), surplus)):
            room.end(Refusal("unavailable", "The server is busy; try again."))
            self._cache.remove(room.id)
            self._meter.rooms[room.rules.name].discard(room)
            self._meter.evictions += 1
        self._next_search = int(len(self._cache) / _KEPT)


def _is_in_use(room: Room) -> bool:
    return not room.stopped and (room.attended or room.head.due is not None)
