"""Requests that wait for a tournament to change, on whichever node that happens."""

from collections import defaultdict

from twisted.internet.defer import Deferred

from gameserv.api.poll import POLL_SECONDS
from gameserv.community.tournaments.log import Log
from gameserv.rooms.registry import Rooms

_IDS_AT_ONCE = 200


class Watchers:
    def __init__(self, log: Log, rooms: Rooms) -> None:
        self._log = log
        self._clock = rooms.clock
        self._waiting: dict[str, dict[Deferred[None], int]] = defaultdict(dict)

    async def wait(self, id: str, version: int) -> None:
        changed: Deferred[None] = Deferred()
        self._waiting[id][changed] = version
        timer = self._clock.callLater(POLL_SECONDS, changed.callback, None)
        try:
            await changed
        finally:
            if timer.active():
                timer.cancel()
            del self._waiting[id][changed]
            if not self._waiting[id]:
                del self._waiting[id]

    async def wake(self) -> None:
        """Called at intervals, so that a burst of results is one answer."""
        ids = list(self._waiting)
        for first in range(0, len(ids), _IDS_AT_ONCE):
            versions = await self._log.versions(ids[first : first + _IDS_AT_ONCE])
            for id, version in versions.items():
                for changed, seen in list(self._waiting.get(id, {}).items()):
                    if seen < version and not changed.called:
                        changed.callback(None)
