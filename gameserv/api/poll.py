"""A request that waits for a newer state."""

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from gameserv.api.state_encoder import StateEncoder
from gameserv.api.subscribers import SubscribersByRoom
from gameserv.engine.errors import Refusal
from gameserv.rooms.room import Room

POLL_SECONDS = 25


class LongPoll:
    def __init__(self, room: Room, player: int | None, after: int) -> None:
        self.player = player
        self._room = room
        self._after = after
        self._done: Deferred[StateEncoder] = Deferred()

    async def wait(
        self, subscribers_by_room: SubscribersByRoom, clock: IReactorTime
    ) -> StateEncoder:
        """The first scene past `after`, or the present one when time is up."""
        room = self._room
        if room.committed.seq > self._after:
            return StateEncoder(room)
        subscribers_by_room.add(room, self)
        timer = clock.callLater(
            POLL_SECONDS, lambda: self._done.callback(StateEncoder(room))
        )
        try:
            return await self._done
        finally:
            if timer.active():
                timer.cancel()
            subscribers_by_room.remove(room, self)

    def show(self, encoder: StateEncoder) -> None:
        if self._room.committed.seq > self._after and not self._done.called:
            self._done.callback(encoder)

    def dismiss(self, why: Refusal) -> None:
        if not self._done.called:
            # To REST, a player who is gone is one whose token is unknown.
            code = "unknown_token" if why.code in ("left", "kicked") else why.code
            self._done.errback(Refusal(code, why.message))
