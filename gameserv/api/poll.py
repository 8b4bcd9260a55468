"""A request that waits for a newer state."""

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from gameserv.api.audience import Audiences
from gameserv.api.scene import Scene
from gameserv.rooms.events import PlayerLeft
from gameserv.rooms.room import Room

POLL_SECONDS = 25


class LongPoll:
    def __init__(self, room: Room, player: int | None, after: int) -> None:
        self.player = player
        self._room = room
        self._after = after
        self._done: Deferred[Scene | None] = Deferred()

    async def wait(self, audiences: Audiences, clock: IReactorTime) -> Scene:
        """The first scene past `after`, or the present one when time is up."""
        room = self._room
        if room.table.seq > self._after:
            return Scene(room)
        audiences.add(room, self)
        try:
            self._done.addTimeout(POLL_SECONDS, clock, lambda *_: None)
            return await self._done or Scene(room)
        finally:
            audiences.remove(room, self)

    def show(self, scene: Scene) -> None:
        if self._room.table.seq > self._after and not self._done.called:
            self._done.callback(scene)

    def hear(self, chat: bytes) -> None:
        """Chat needs a WebSocket."""

    def dismiss(self, left: PlayerLeft) -> None:
        if not self._done.called:
            self._done.callback(None)
