"""One node's view of the cluster: who leads a room, and how to reach them."""

from collections.abc import Sequence
from contextlib import suppress

from gameserv.cluster import messages
from gameserv.cluster.node import Node
from gameserv.engine.errors import Refusal
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.store.base import Store
from gameserv.store.postgres.leases import Lease
from gameserv.store.postgres.store import PostgresStore

_ADOPTED_AT_ONCE = 1000


class Cluster:
    """What a room's leader and its followers need of their node."""

    def __init__(self, node: Node, rooms: Rooms, store: PostgresStore) -> None:
        self.node = node
        self.rooms = rooms
        self.store = store
        self.leaving = False
        self.subscriptions: dict[str, tuple[int, int]] = {}
        """By room, the leader that this node last subscribed to, and the number."""
        self.newly_led: set[str] = set()
        """Rooms that this node leads, and has not yet compared with the ring."""
        self.arriving: dict[str, list[int | None]] = {}
        """Who is present in the rooms that are being handed to this node."""
        self._adopting = False
        self._unscheduled = False
        """Whether this node may hold deadlines that its scheduler does not know."""

    def send(
        self, peer: int, room: str, subscription: int, message: messages.Message
    ) -> None:
        self.node.links.send(peer, messages.write(message, room, subscription))

    def take_newly_led(self) -> list[Room]:
        ids, self.newly_led = self.newly_led, set()
        rooms = [room for id in ids if (room := self.rooms.cache.peek(id))]
        self.newly_led = {
            room.id for room in rooms if room.committed.seq < 0 and not room.stopped
        }
        return [room for room in rooms if room.committed.seq >= 0]

    def reschedule(self) -> None:
        """Another node may have given this one rooms with deadlines."""
        self._unscheduled = True

    async def lease_of(
        self, id: str, games: Sequence[str] | None = None, take: bool = True
    ) -> Lease | None:
        """Who leads a room. If nobody does, this node may `take` it."""
        rooms, epoch, now = self.rooms, self.node.epoch, self.rooms.now()
        try:
            lease = await rooms.db.run(
                lambda _: self.store.leases.find(
                    id, games or list(rooms.games), epoch if take else None, now
                )
            )
        except Refusal:
            self._unscheduled = True
            raise
        if lease and lease.epoch == self.node.epoch and lease.due is not None:
            rooms.scheduler.book(id, lease.due - lease.shift)
        return lease

    async def take(self, ids: list[str]) -> None:
        """Take many rooms in one statement, or each would wait for a disk sync."""
        epoch, now = self.node.epoch, self.rooms.now()
        with suppress(Refusal):
            await self.rooms.db.run(lambda _: self.store.leases.take(ids, epoch, now))

    async def adopt_deadlines(self) -> None:
        """Take rooms with a deadline and no leader, though nobody asks for them."""
        if self._adopting or self.leaving:
            return
        rooms, epoch, now = self.rooms, self.node.epoch, self.rooms.now()
        unscheduled, self._unscheduled, self._adopting = self._unscheduled, False, True

        def adopt(store: Store) -> Sequence[tuple[str, float]]:
            games = list(rooms.games)
            adopted = self.store.leases.adopt(games, epoch, now, _ADOPTED_AT_ONCE)
            return store.deadlines() if unscheduled else adopted

        try:
            for id, due in await rooms.db.run(adopt):
                if not rooms.db.closed:
                    rooms.scheduler.book(id, due)
        except Refusal:
            self._unscheduled = True
        finally:
            self._adopting = False

    async def entries(
        self, id: str, first: int, last: int
    ) -> Sequence[tuple[int, bytes, int | None]]:
        """Each with its `seq`, and the forwarded request that led to it."""
        return await self.rooms.db.run(
            lambda store: store.between("entries", "seq, body, origin", id, first, last)
        )
