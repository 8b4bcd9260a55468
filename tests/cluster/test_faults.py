"""Each failure under play of all five games, with the clients' record audited."""

import signal
import time
from contextlib import closing, contextmanager

from gameserv.store.postgres.schema import migrations
from gameserv.store.postgres.store import PostgresStore
from tests.support import postgres, redis
from tests.support.audit import audit
from tests.support.cluster import Cluster, Insistent, epochs_of
from tests.support.effort import sized, tell
from tests.support.party import SETTINGS, TABLES, Party
from tests.support.postgres import Postgres, sql
from tests.support.process import ProcessTest, until

LEASE = sized(2, 3)


class RoomTimes(PostgresStore):
    """The audit asks for the time of the room that it has just loaded."""

    def load(self, room, upto, snapshots):
        self._last = room
        return super().load(room, upto, snapshots)

    def clock(self):
        query = (
            "SELECT clock + shift FROM rooms JOIN leases USING (epoch) WHERE id = %s"
        )
        return self.db.value(query, self._last)


class UnderPlay(ProcessTest):
    """One party lives through them all, since starting nodes is the costly part."""

    def test_nothing_acknowledged_is_lost_and_play_goes_on(self):
        self.postgres = Postgres()
        self.addCleanup(self.postgres.remove)
        settings = (*SETTINGS, f"cluster.lease_seconds={LEASE}")
        store = self.postgres.new_database()
        self.cluster = cluster = Cluster(self.folder, store, *settings)
        self.addCleanup(cluster.close)
        cluster.start(3)
        done = sql(store, "SELECT count(*) FROM migrations")
        self.assertEqual(done, [(len(migrations()),)])
        self.front = cluster.front()

        with Party(self.front.url) as self.party:
            self.party.await_moves()
            for _ in range(sized(1, 10)):
                for fault in (
                    self.kill_a_node,
                    self.freeze_a_node,
                    self.restart_redis,
                    self.break_connections,
                    self.crash_postgres,
                    self.restart_each_node,
                ):
                    fault()
                    self.party.await_moves()
        for node in cluster.nodes:
            node.stop(signal.SIGTERM)

        with closing(RoomTimes(store)) as journal:
            found = audit(self.party.record, journal, late_seconds=2 * LEASE + 3)
        self.assertEqual(found.faults, [])
        for game in TABLES:
            for what in "moves", "states", "timeouts":
                self.assertGreater(found.counts[game, what], 0, (game, what))
        self.assertGreater(found.counts["resends"], 0)
        [(forwarded,)] = sql(store, "SELECT count(origin) FROM entries")
        # nginx finds the owners, so moves are forwarded only around a fault.
        self.assertGreater(forwarded, 0)
        for node in cluster.all_ever:
            for secret in "Traceback", postgres.PASSWORD, redis.PASSWORD:
                self.assertNotIn(secret, node.log)
        self.assertNotIn("no live upstreams", self.front.log)
        tell({k: n for k, n in found.counts.items() if isinstance(k, str)})

    def kill_a_node(self):
        victim = self.busiest()
        room, tokens = Insistent(victim).table("bela", 4, turn_seconds=1)
        Insistent(victim).command(room, tokens[0], "start")
        with self.timed("kill -9"):
            victim.stop()
            self.party.await_moves(1)
        # Nobody asks for this room, and yet its turns run out.
        last = (
            self.cluster.store,
            "SELECT max(seq) FROM entries WHERE room = %s",
            room,
        )
        before = sql(*last)
        until(lambda: sql(*last) > before, "a timeout")
        self.cluster.restart(victim)

    def freeze_a_node(self):
        victim = self.busiest()
        room, [token] = Insistent(victim).table("memory", 1)
        watcher, lease = victim.hello(room, token), epochs_of(victim)[-1]
        watcher.receive()
        victim.process.send_signal(signal.SIGSTOP)
        try:
            other = Insistent(next(n for n in self.cluster.nodes if n is not victim))
            other.command(room, token, {"type": "rename", "name": "Elsewhere"}, 1)
            # It finds this waiting when it wakes, and must not judge it by itself.
            command = {"type": "rename", "name": "Frozen"}
            watcher.send({"type": "command", "id": 1, "command": command})
        finally:
            victim.process.send_signal(signal.SIGCONT)
        answer = watcher.receive(lambda m: m["type"] != "state" or "ack" in m)
        self.assertIn(answer.get("code"), ("unavailable", "stale_id"))
        until(lambda: epochs_of(victim)[-1] > lease, "a new lease")
        [player] = Insistent(victim).state(room)["players"]
        self.assertEqual(player["name"], "Elsewhere")
        # Its sockets stay, and now follow the new owner.
        other.command(room, token, {"type": "rename", "name": "Again"}, 2)
        watcher.receive(lambda m: "players" in m and m["players"][0]["name"] == "Again")

    def restart_redis(self):
        self.cluster.redis.stop()
        for node in self.cluster.nodes:
            until(lambda node=node: "The relay at" in node.log, "a complaint")
        self.cluster.redis.start()

    def break_connections(self):
        """Redis drops what is on its way, and commits are left in doubt."""
        for _ in range(5):
            self.cluster.redis.command("CLIENT KILL TYPE pubsub")
            sql(
                self.cluster.store,
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE application_name = 'gameserv'",
            )
            self.party.await_moves(1)

    def crash_postgres(self):
        self.postgres.crash()
        for node in self.cluster.nodes:
            self.await_health(node, 503)
            answer = node.request("POST", "/api/v1/rooms", {"game": "go"})
            self.assertEqual((answer.status, answer.json["code"]), (503, "unavailable"))
        time.sleep(LEASE)  # which is kept by PostgreSQL's clock, not by ours
        self.postgres.start()
        for node in self.cluster.nodes:
            self.await_health(node, 200)

    def restart_each_node(self):
        for node in list(self.cluster.nodes)[: sized(2, 3)]:
            lease = epochs_of(node)[-1]
            with self.timed("SIGTERM"):
                node.stop(signal.SIGTERM)
                self.party.await_moves(1)
            for complaint in "could not be ended", "without waiting":
                self.assertNotIn(complaint, node.log)
            ended = "SELECT ended FROM leases WHERE epoch = %s"
            self.assertEqual(sql(self.cluster.store, ended, lease), [(True,)])
            self.cluster.restart(node)

    def busiest(self):
        owners = [self.cluster.owner_of(room) for room in self.party.tables]
        return max(self.cluster.nodes, key=owners.count)

    def await_health(self, node, status):
        until(lambda: node.request("GET", "/healthz").status == status, status)

    @contextmanager
    def timed(self, what):
        began = time.monotonic()
        yield
        tell(f"every table moved again {time.monotonic() - began:.1f} s after {what}")
