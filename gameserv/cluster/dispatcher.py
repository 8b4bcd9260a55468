"""Passes a node's events to its rooms: messages, and the start and end of leases."""

from twisted.internet.task import deferLater

from gameserv.cluster import messages as m
from gameserv.cluster.balancer import Balancer
from gameserv.cluster.cluster import Cluster
from gameserv.cluster.follower import Follower, follow
from gameserv.cluster.followers import followers_of
from gameserv.cluster.inbox import Inbox, Work, in_background
from gameserv.engine.errors import Refusal
from gameserv.rooms.live.room import Room

_TAKEN_AT_ONCE = 100
_RETRY_SECONDS = 0.25


class Dispatcher:
    def __init__(self, cluster: Cluster, balancer: Balancer) -> None:
        self._balancer = balancer
        self._cluster = cluster
        self._node = cluster.node
        self._rooms = cluster.rooms
        self._inboxes: dict[str, Inbox] = {}

    def now(self) -> float:
        return self._rooms.now()

    def received(self, envelope: m.Envelope) -> None:
        if not envelope.room:
            self._balancer.received(envelope.peer, envelope.message)
        elif not isinstance(envelope.message, m.TO_LEADER):
            room = self._rooms.cache.peek(envelope.room)
            if room is not None and isinstance(room.role, Follower):
                room.role.handle(envelope)
        elif not self._cluster.leaving:
            if envelope.room not in self._inboxes:
                self._inboxes[envelope.room] = Inbox()
            self._inboxes[envelope.room].put(self._serve, envelope)

    def lost(self, peer: int) -> None:
        self._cluster.reschedule()
        orphans = []
        for room in self._rooms.cache.open():
            if followers := followers_of(room):
                followers.drop(peer)
            elif isinstance(room.role, Follower) and room.role.leader == peer:
                orphans.append(room)
        self._find_leaders(orphans)

    def renewed(self) -> None:
        self._inboxes = {id: inbox for id, inbox in self._inboxes.items() if inbox}
        in_background(self._cluster.adopt_deadlines())

    async def lease_ended(self) -> None:
        await self._rooms.journal.drained()

    def lease_replaced(self) -> None:
        self._cluster.store.epoch = self._node.epoch
        self._cluster.subscriptions.clear()
        self._rooms.journal.probe_if_failed()
        self._find_leaders(self._rooms.cache.open())

    def _find_leaders(self, rooms: list[Room]) -> None:
        for first in range(0, len(rooms), _TAKEN_AT_ONCE):
            some = rooms[first : first + _TAKEN_AT_ONCE]
            in_background(self._cluster.take([room.id for room in some]))
            for room in some:
                follow(room, self._cluster).find_leader()

    def _serve(self, envelope: m.Envelope) -> Work:
        if isinstance(envelope.message, m.Subscribe):
            return self._load_and_subscribe(envelope)
        room = self._rooms.cache.peek(envelope.room)
        followers = room and not self._cluster.leaving and followers_of(room)
        return followers.handle(envelope) if followers else None

    async def _load_and_subscribe(self, envelope: m.Envelope) -> None:
        node, epoch, room = self._node, self._node.epoch, None
        answer: m.Message = m.Moved()

        def still_wanted() -> bool:
            gone = self._cluster.leaving or node.links.is_gone(envelope.peer)
            return epoch == node.epoch and not gone

        while still_wanted():
            try:
                room = await self._own_room(envelope.room)
                break
            except Refusal as refusal:
                if refusal.code != "unavailable":
                    answer = m.Gone()
                    break
            await deferLater(node.clock, _RETRY_SECONDS)
        if not still_wanted():
            return
        if room and (followers := followers_of(room)):
            followers.handle(envelope)
        else:
            self._cluster.send(
                envelope.peer, envelope.room, envelope.subscription, answer
            )

    async def _own_room(self, id: str) -> Room | None:
        """None if it is another node's. Following that node here could deadlock."""
        room = self._rooms.cache.use(id)
        if room is None or not followers_of(room):
            lease = await self._cluster.lease_of(id)
            if lease is not None and lease.epoch != self._node.epoch:
                return None
            room = self._rooms.cache.peek(id)
            if room is not None and isinstance(room.role, Follower):
                room.role.take_over()
        return await self._rooms.get(id, visit=False)
