"""Nodes in one process, on a fake clock and a fake relay, but on real PostgreSQL."""

from collections import deque
from functools import cache

from twisted.internet.task import Clock

from gameserv.bots.runner import BotScheduler
from gameserv.cluster.cluster import Cluster
from gameserv.cluster.follower import follow
from gameserv.cluster.leadership import ClusterLeadership
from gameserv.cluster.node import Node
from gameserv.ops.settings import read_settings
from gameserv.rooms.registry import Rooms
from gameserv.store.base import StoreError
from gameserv.store.postgres import schema
from gameserv.store.postgres.connection import Database
from gameserv.store.postgres.leases import Leases
from gameserv.store.postgres.store import PostgresStore
from tests.support import memory
from tests.support.memory import GAMES, MemoryServer, Poster, Worker
from tests.support.postgres import new_database

LEASE = 3


class Patient(Leases):
    """No lease runs out by the real clock; `MemoryCluster.expire` ends one."""

    def begin(self, seconds, *more):
        return super().begin(3600, *more)

    def renew(self, epoch, seconds, now):
        return super().renew(epoch, 3600, now)


class FlakyPostgres(PostgresStore):
    failing = False
    commits = 0

    def __init__(self, cluster):
        super().__init__(cluster.url)
        self.sql = cluster.db.rows

    def commit(self, writes, now):
        if self.failing:
            raise StoreError("database or disk is full")
        self.commits += bool(writes)
        super().commit(writes, now)


class Disk(Worker):
    def __init__(self, cluster):
        super().__init__()
        self._cluster = cluster

    def release(self):
        super().release()
        self._cluster.settle()


class Bus:
    """As Redis, it forgets what nobody listens to; and what `loses` says."""

    def __init__(self):
        self.loses = lambda channel, packet: False
        self.packets = []
        self.ears = {}
        self._on_their_way = deque()

    def post(self, channel, packet):
        self.packets.append((channel, packet))
        if not self.loses(channel, packet):
            self._on_their_way.append((channel, packet))

    def deliver(self):
        any_came = bool(self._on_their_way)
        while self._on_their_way:
            channel, packet = self._on_their_way.popleft()
            if channel in self.ears:
                self.ears[channel](packet)
        return any_came


class BusRelay:
    channel = None
    reached = works = True

    def __init__(self, bus):
        self._bus = bus

    def listen(self, channel, receive):
        self.close()
        self.channel, self._bus.ears[channel] = channel, receive

    def publish(self, channel, packet):
        self._bus.post(channel, packet)

    def close(self):
        self._bus.ears.pop(self.channel, None)


class MemoryNode(MemoryServer):
    leadership_class = ClusterLeadership

    def __init__(self, cluster, *assignments, featured=None, games=GAMES):
        self.cluster, self.games = cluster, games
        settings = read_settings(games, assignments=assignments)
        self.clock, self.connections = Clock(), []
        self.disk, self.hasher = Disk(cluster), Worker()
        self.store, self.relay = FlakyPostgres(cluster), BusRelay(cluster.bus)
        self._own_store = self.store
        # One thread runs it all, so one connection serves.
        self.node = Node(
            self.clock, Patient(self.store.db), Worker(), self.relay, LEASE, False
        )
        self.node.begin(self.store.clock())
        self.store.epoch = self.node.epoch
        random = memory.Random(1)
        self.rooms = Rooms(
            games,
            settings,
            self.store,
            self.clock,
            self.disk,
            self.hasher,
            random,
            bots=BotScheduler(self.clock, settings.bots.think_seconds, random).for_room,
        )
        self.leadership_class(Cluster(self.node, self.rooms, self.store)).start()
        self.poster = Poster()
        self._serve(self.poster, featured)
        self.frozen = False
        cluster.nodes.append(self)
        self.settle()

    def settle(self):
        self.cluster.settle()

    def advance(self, seconds):
        self.cluster.advance(seconds)

    def kill(self):
        self.cluster.nodes.remove(self)
        self.relay.close()
        self._own_store.close()

    def leads(self, id):
        query = "SELECT epoch FROM rooms WHERE id = %s"
        return self.cluster.db.value(query, id) == self.node.epoch


class MemoryCluster:
    def __init__(self):
        self.db, self.url = _store_of_this_process()
        self.db.rows(
            "WITH a AS (DELETE FROM entries), b AS (DELETE FROM snapshots), "
            "c AS (DELETE FROM shelf), d AS (DELETE FROM counters), "
            "f AS (DELETE FROM people), g AS (DELETE FROM matches), "
            "h AS (DELETE FROM actions), i AS (DELETE FROM bans), "
            "j AS (DELETE FROM tournaments), k AS (DELETE FROM outbox), "
            "z AS (DELETE FROM challenges), "
            "e AS (DELETE FROM leases WHERE epoch > 0) DELETE FROM rooms"
        )
        self.db.rows("ALTER TABLE rooms ALTER number RESTART")
        self.bus, self.nodes = Bus(), []
        self._settling = False

    def expire(self, node):
        query = "UPDATE leases SET expires = now() WHERE epoch = %s"
        self.db.rows(query, node.node.epoch)

    def settle(self):
        if self._settling:
            return
        self._settling, quiet_rounds = True, 0
        while quiet_rounds < 3:
            for node in self._running():
                node.clock.advance(0)
                for connection in list(node.connections):
                    connection.pump()
            quiet_rounds = 0 if self.bus.deliver() else quiet_rounds + 1
        self._settling = False

    def advance(self, seconds):
        """Timer by timer. A frozen node's time passes too, but nothing rings."""
        left = seconds + 1e-5
        while left > 0:
            waits = [
                call.getTime() - node.clock.seconds()
                for node in self._running()
                for call in node.clock.getDelayedCalls()
            ]
            step = max(min([*waits, left]), 1e-9)
            left -= step
            for node in self.nodes:
                node.clock.rightNow += step
            self.settle()

    def close(self):
        for node in list(self.nodes):
            node.kill()

    def _running(self):
        return [node for node in self.nodes if not node.frozen]


class _GivesAway(ClusterLeadership):
    async def opened(self, room):
        rooms, heir = self.cluster.rooms, self.heir
        room.number = await rooms.directory.number_of(room)
        heir.store.sql(
            "UPDATE rooms SET epoch = %s, shift = %s WHERE id = %s",
            *(heir.node.epoch, rooms.now() - heir.rooms.now(), room.id),
        )
        follow(room, self.cluster).subscribe(heir.node.epoch)
        await room.role.refresh()


class Follower(MemoryNode):
    """Stands in for a `MemoryServer`, but another node owns every room it makes.

    Its `store` and `disk` are that node's, since they are the ones that commit.
    """

    leadership_class = _GivesAway

    def __init__(self, test, *assignments, **options):
        cluster = MemoryCluster()
        test.addCleanup(cluster.close)
        owner = MemoryNode(cluster, *assignments, **options)
        super().__init__(cluster, *assignments, **options)
        self.rooms.leadership.heir = owner
        self.store, self.disk = owner.store, owner.disk


@cache
def _store_of_this_process():
    """Emptying it is far quicker than making another."""
    url = new_database()
    schema.migrate(db := Database(url))
    return db, url
