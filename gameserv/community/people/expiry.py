"""Erasing the people who were made, never played, and did not come back."""

from collections.abc import Iterable
from functools import partial

from gameserv.community.feature import Feature
from gameserv.community.people.erasure import Eraser
from gameserv.community.people.identity import SEEN_SECONDS
from gameserv.community.people.tables import people
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.registry import Rooms

_HOUR = 3600
_AT_ONCE = 100


class Unplayed:
    def __init__(
        self, rooms: Rooms, features: Iterable[Feature], eraser: Eraser
    ) -> None:
        self._db = rooms.db
        self._life = rooms.settings.expiry.unplayed_hours * _HOUR
        self._features = features
        self._eraser = eraser

    def start(self, tasks: PeriodicTasks) -> None:
        if self._life:
            tasks.with_store_every(_HOUR, self._sweep)

    async def _sweep(self) -> None:
        # A device's last use is stored only so exactly.
        due = partial(people.unplayed, life=self._life + SEEN_SECONDS, limit=_AT_ONCE)
        after = ""
        while found := await self._db.read(partial(due, after=after)):
            for person in found:
                if not any([await each.needs(person) for each in self._features]):
                    await self._eraser.erase(person)
            after = found[-1]
