"""A request that waits for a newer state."""

from twisted.internet.defer import Deferred

from gameserv.api.state_encoder import StateEncoder
from gameserv.api.subscribers import NativeSubscribers
from gameserv.engine.errors import Refusal
from gameserv.rooms.live.room import Room

POLL_SECONDS = 25


class LongPoll:
    def __init__(self, room: Room, player: int | None, after: int) -> None:
        self._player = player
        self._room = room
        self._after = after
        self._done: Deferred[StateEncoder] = Deferred()

    async def wait(self) -> StateEncoder:
        """The first state past `after`, or the present one when time is up."""
        room, player = self._room, self._player
        if room.committed.seq > self._after:
            return StateEncoder(room)
        if player is not None:
            room.presence.attach(player)
        (subscribers := NativeSubscribers.of(room)).add(self, player)
        timer = room.clock.callLater(
            POLL_SECONDS, lambda: self._done.callback(StateEncoder(room))
        )
        try:
            return await self._done
        finally:
            if timer.active():
                timer.cancel()
            subscribers.remove(self)
            if player in room.committed.meta.players and player is not None:
                room.presence.touch(player)
                room.presence.detach(player)

    def show(self, encoder: StateEncoder) -> None:
        if self._room.committed.seq > self._after and not self._done.called:
            self._done.callback(encoder)

    def check_access(self) -> None:
        """The route does that before it answers."""

    def dismiss(self, why: Refusal) -> None:
        if not self._done.called:
            # To REST, a player who is gone is one whose token is unknown.
            code = "unknown_token" if why.code in ("left", "kicked") else why.code
            self._done.errback(Refusal(code, why.message, **why.details))
