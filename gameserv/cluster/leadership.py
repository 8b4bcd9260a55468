"""A node leads the rooms under its lease, and follows the others."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.defer import TimeoutError as TimedOut
from twisted.internet.task import deferLater

from gameserv.cluster import locks
from gameserv.cluster import messages as m
from gameserv.cluster.balancer import Balancer
from gameserv.cluster.cluster import Cluster
from gameserv.cluster.dispatcher import Dispatcher
from gameserv.cluster.follower import Follower
from gameserv.cluster.followers import followers_of, lead
from gameserv.engine.errors import Refusal
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import IDLE_SECONDS
from gameserv.store.base import CLOSED
from gameserv.store.postgres.leases import Lease

_FETCH_SECONDS = 1
_POLL_SECONDS = 0.01
_LAST_ANSWERS_SECONDS = 0.5


class ClusterLeadership:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._node = cluster.node
        self._rooms = cluster.rooms
        self._balancer = Balancer(cluster)

    def start(self) -> None:
        self._rooms.leadership = self
        self._rooms.tasks.every(IDLE_SECONDS, self.unsubscribe_from_unloaded)
        self._node.start(Dispatcher(self.cluster, self._balancer))

    def serve_at(self, address: str) -> None:
        if not self._node.alone:
            self._balancer.start(self._rooms.settings.cluster.name or address)

    async def drain(self) -> None:
        await self._balancer.drain()

    def is_healthy(self) -> bool:
        return self._node.is_sound() and self._node.relay.reached

    def reaches_store(self) -> bool:
        return self._node.is_sound()

    def reaches_relay(self) -> bool:
        return self._node.relay.works

    async def check(self) -> None:
        await self._node.check()

    async def leads(self, id: str) -> bool:
        info = await self._rooms.db.run(lambda store: store.room(id))
        if info is None or info.status == CLOSED or info.damage is not None:
            return True
        known = info.game in self._rooms.games
        lease = await self.cluster.lease_of(id, [info.game], take=known)
        return lease is None or lease.epoch == self._node.epoch

    async def locate(self, id: str) -> Callable[[Room], None] | None:
        lease = await self.cluster.lease_of(id)
        return None if lease is None else partial(self._give_role, lease)

    def lead_new(self, room: Room) -> None:
        lead(room, self.cluster, 0)

    async def opened(self, room: Room) -> None:
        # Only a standing room's id is used again, and so needs telling apart.
        if room.committed.meta.standing:
            with suppress(Refusal):
                room.number = await self._rooms.directory.number_of(room)

    async def refresh(self, room: Room) -> None:
        if not self._node.alone:
            await self._node.check()
        if isinstance(room.role, Follower):
            await room.role.refresh()

    def prepared(self, room: Room, options: Any) -> None:
        if isinstance(room.role, Follower):
            room.role.send(m.Prepare(options))

    async def in_use(self, ids: list[str]) -> list[Room]:
        """Without those whose node does not answer in time."""
        fetches = [
            Deferred.fromCoroutine(self._rooms.get(id, visit=False))
            .addTimeout(_FETCH_SECONDS, self._rooms.clock)
            .addErrback(lambda failure: failure.trap(Refusal, TimedOut))
            for id in ids
        ]
        return [each for each in await gatherResults(fetches) if isinstance(each, Room)]

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        return locks.lock(self.cluster, name)

    async def before_close(self) -> None:
        """Wait briefly for answers. What other nodes ask now, they will ask again."""
        self.cluster.leaving = True
        clock, pinned = self._rooms.clock, self._rooms.cache.pinned
        give_up = clock.seconds() + _LAST_ANSWERS_SECONDS
        while clock.seconds() < give_up and not all(map(followers_of, pinned)):
            await deferLater(clock, _POLL_SECONDS)

    async def after_close(self) -> None:
        await self._node.close()

    def unsubscribe_from_unloaded(self) -> None:
        subscriptions = self.cluster.subscriptions
        for id in [id for id in subscriptions if id not in self._rooms.cache]:
            leader, subscription = subscriptions.pop(id)
            self.cluster.send(leader, id, subscription, m.Unsubscribe())

    def _give_role(self, lease: Lease, room: Room) -> None:
        room.number = lease.number
        if lease.epoch == self._node.epoch:
            lead(room, self.cluster, lease.shift).resume()
        else:
            Follower(room, self.cluster).subscribe(lease.epoch)
