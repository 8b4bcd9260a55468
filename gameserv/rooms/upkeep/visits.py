"""When each room was last used. Expiry counts from that time."""

from collections.abc import Callable, Iterable
from functools import partial

from gameserv.engine.errors import Refusal
from gameserv.store.access import StoreAccess
from gameserv.store.base import Store

_ROOMS_AT_ONCE = 200


class Visits:
    def __init__(self, db: StoreAccess, now: Callable[[], float]) -> None:
        self._db = db
        self._now = now
        self.recent: set[str] = set()
        """The rooms visited in this period. The store gets them again at its end."""
        self._unstored: set[str] = set()

    def add(self, id: str) -> None:
        if id not in self.recent:
            self.recent.add(id)
            self._unstored.add(id)

    async def end_period(self, attended: Iterable[str]) -> None:
        # Whoever is here now may leave unnoticed, so they count for the next one too.
        ended, self.recent = self.recent, set(attended)
        self._unstored |= ended | self.recent
        await self.store()

    async def store(self) -> None:
        """Run this often, so that a crash forgets no first visit."""

        def touch(some: list[str], now: float, store: Store) -> None:
            store.touch(some, now)

        ids, self._unstored = list(self._unstored), set()
        try:
            for first in range(0, len(ids), _ROOMS_AT_ONCE):
                some = ids[first : first + _ROOMS_AT_ONCE]
                await self._db.run(partial(touch, some, self._now()))
        except Refusal:
            self._unstored.update(ids)
            raise
