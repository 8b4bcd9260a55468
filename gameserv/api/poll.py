"""A request that waits for a newer state."""

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from gameserv.api.state_encoder import Scene
from gameserv.api.subscribers import Audiences
from gameserv.engine.errors import Refusal
from gameserv.rooms.room import Room

POLL_SECONDS = 25


class LongPoll:
    def __init__(self, room: Room, player: int | None, after: int) -> None:
        self.player = player
        self._room = room
        self._after = after
        self._done: Deferred[Scene] = Deferred()

    async def wait(self, audiences: Audiences, clock: IReactorTime) -> Scene:
        """The first scene past `after`, or the present one when time is up."""
        room = self._room
        if room.table.seq > self._after:
            return Scene(room)
        audiences.add(room, self)
        timer = clock.callLater(POLL_SECONDS, lambda: self._done.callback(Scene(room)))
        try:
            return await self._done
        finally:
            if timer.active():
                timer.cancel()
            audiences.remove(room, self)

    def show(self, scene: Scene) -> None:
        if self._room.table.seq > self._after and not self._done.called:
            self._done.callback(scene)

    def dismiss(self, why: Refusal) -> None:
        if not self._done.called:
            # To REST, a player who is gone is one whose token is unknown.
            code = "unknown_token" if why.code in ("left", "kicked") else why.code
            self._done.errback(Refusal(code, why.message))
