"""A room in a cluster: on one node its writer, on others a copy that follows.

It is the same object in either role, so connections outlast a change of owner.
"""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import evolve

from gameserv.cluster.followers import Followers
from gameserv.cluster.following import Following
from gameserv.cluster.operations import Forwarded
from gameserv.cluster.presence import SharedPresence, Who
from gameserv.engine import operations
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.events import Closed, PlayerJoined
from gameserv.engine.operations import Operation
from gameserv.engine.state import Change, Fold, RoomState
from gameserv.rooms.absence import Absence
from gameserv.rooms.clock import RoomClock
from gameserv.rooms.room import Outcome, Reply, Room, Services, ignore
from gameserv.store.base import Write
from gameserv.store.journal import unavailable

if TYPE_CHECKING:
    from gameserv.cluster.rooms import ClusterRooms

_RETRY_SECONDS = 0.25
_NO_LEASE = operations.refuse(unavailable().code, unavailable().message)


class SharedRoom(Room):
    presence: SharedPresence

    def __init__(
        self,
        home: "ClusterRooms",
        id: str,
        rules: Rulebook,
        settings: Any,
        services: Services,
        room_state: RoomState,
        unsnapshotted: int,
    ) -> None:
        super().__init__(id, rules, settings, services, room_state, unsnapshotted)
        self.home = home
        self.number: int | None = None
        self.presence = SharedPresence(
            services.clock, self._presence_changed, home.node.roll_call
        )
        self.following: Following | None = None
        """None while this node owns the room."""
        self.followers = Followers(self)
        self.listen(self.followers)
        self._on_their_way: deque[Write] = deque()
        self._forwarded: Forwarded | None = None

    def lead(self, shift: float) -> None:
        """This node owns the room from now on. `resume` sets it going."""
        services = self._services
        self.following = None
        self.set_time(self.home.now() + shift)
        self.presence.lead(self.committed.meta, not self.home.node.alone)
        self._absence = Absence(self, services.clock)
        self._bots = services.bots(self)

    def follow(self) -> Following:
        """Another node owns the room, or will. No commit may be on its way."""
        if self.following is None:
            self._absence.stop()
            self._bots.stop()
            self.unlisten(self.followers)
            self.followers = Followers(self)
            self.listen(self.followers)
            self.following = Following(self)
            self.presence.follow(self.following.send)
            self.home.keep(self, False)
        return self.following

    def set_time(self, now: float) -> None:
        time = RoomClock(self._services.clock, max(now, self.committed.at))
        self._services = evolve(self._services, time=time)

    def propose(self, operation: Operation, reply: Reply = ignore) -> None:
        if self.following is None:
            super().propose(operation, reply)
        else:
            self.following.ask(operation, reply)

    def in_turn(self, action: Callable[[], None]) -> None:
        if self.following is None:
            super().in_turn(action)
        else:
            self.following.in_turn(action)

    def say(self, player: int, text: str) -> None:
        if self.following is not None:
            self.following.say(player, text)
        elif self.home.node.holds():
            super().say(player, text)

    def resume(self) -> None:
        if self.following is None and self.home.node.is_sound():
            super().resume()
        elif self.following is None:
            self._retries.later(_RETRY_SECONDS, self.resume)

    def wake(self) -> None:
        if self.following is None:
            super().wake()

    def stop(self) -> None:
        super().stop()
        if self.following is not None:
            self.following.end()
        self.home.keep(self, False)

    def on_commit(self) -> None:
        change = self._outbox[0][0]
        assert isinstance(change, Change)
        self.followers.on_commit(self._on_their_way.popleft(), change)
        super().on_commit()

    def roll_back(self) -> None:
        self._on_their_way.clear()
        super().roll_back()

    # For `Following`.

    def take(self, outcome: Outcome, reply: Reply) -> None:
        """Give the owner's answer, and show what it committed."""
        if isinstance(outcome, Refusal) or outcome.after is outcome.before:
            self._queue(outcome, reply)
            return
        self.head = outcome.after
        self._unsnapshotted += 1
        self._outbox.append((outcome, reply))
        super().on_commit()

    def next_in_turn(self, action: Callable[[], None]) -> None:
        self._queue(None, action)

    def tell_all(self, player: int, text: str) -> None:
        self._queue(None, lambda: self._tell_all(player, text))

    def close_copy(self, why: str) -> None:
        """Show everybody out of a copy that can follow no further."""
        if not self.committed.meta.closed:
            fold, event = (
                Fold(self.rules.game, self.committed, self.committed.at),
                Closed(why),
            )
            fold.apply(event)
            after = fold.room_state(None)
            self.take(Change(self.committed, [event], after, after.seq), ignore)

    def _propose(self, operation: Operation, reply: Reply) -> Outcome:
        self._forwarded = operation if isinstance(operation, Forwarded) else None
        if not self.home.node.is_sound():
            # If the lease outlasts this, the drops that it refuses are made up for.
            operation, self._untidy = _NO_LEASE, True
            if self.committed.seq >= 0:
                self._retries.later(_RETRY_SECONDS, self.resume)
        return super()._propose(operation, reply)

    def _write(self, change: Change) -> Write:
        write = super()._write(change)
        if self._forwarded is not None:
            write.origin = self._forwarded.origin
        self._on_their_way.append(write)
        return write

    def _greet(self, change: Change) -> None:
        forwarded = self._forwarded
        super()._greet(change)
        for event in change.events:
            if forwarded is not None and isinstance(event, PlayerJoined):
                self.presence.move_to(forwarded.node, event.player.id)

    def _run_timeouts(self) -> None:
        if self.head.due is not None and self.home.node.is_sound():
            super()._run_timeouts()

    def _schedule(self, due: float) -> None:
        wait = due - self.now()
        if not self.home.node.is_sound():
            wait = max(wait, _RETRY_SECONDS)
        super()._schedule(self.home.now() + wait)

    def _presence_changed(self, player: Who) -> None:
        if not self._stopped:
            self.followers.noticed(player)
        super()._presence_changed(player)
