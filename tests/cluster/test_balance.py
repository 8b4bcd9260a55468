"""Rooms move to the nodes that the ring names, and lose nothing on the way."""

import re
import signal
from collections import Counter

from twisted.internet.defer import Deferred

from gameserv.cluster.ring import Ring
from tests.cluster.nodes import ADD, ClusterTest, answers, command
from tests.support.cluster import Cluster, Insistent
from tests.support.postgres import new_database
from tests.support.process import ProcessTest, until

NAMES = "10.0.0.1:8080", "10.0.0.2:8080", "10.0.0.3:8080"


class HandingOver(ClusterTest):
    def enrol(self, seconds=3):
        for node, name in zip(self.cluster.nodes, NAMES, strict=True):
            node.rooms.leadership.serve_at(name)
        self.cluster.advance(seconds)

    def owner_of(self, room):
        return next(node for node in self.cluster.nodes if node.leads(room))

    def room_for(self, name, game="tally", players=2):
        """A room of node `one` that the ring gives to `name`."""
        while True:
            room, tokens = self.one.table(game, players)
            if Ring(NAMES).owner_of(room) == name:
                return room, tokens

    def test_loaded_stored_and_new_rooms_all_end_up_on_the_ring(self):
        rooms = [self.one.create("tally") for _ in range(30)]
        for room in rooms[:15]:
            self.one.rooms.cache.remove(room)
        self.enrol()
        rooms += [self.two.create("tally") for _ in range(10)]
        self.cluster.advance(1)
        owners = [NAMES[self.cluster.nodes.index(self.owner_of(r))] for r in rooms]
        self.assertEqual(owners, list(map(Ring(NAMES).owner_of, rooms)))

    def test_commands_from_every_node_are_done_once_through_a_handover(self):
        room, tokens = self.room_for(NAMES[1], players=3)
        sockets = [
            n.hello(room, t) for n, t in zip(self.cluster.nodes, tokens, strict=True)
        ]
        give = self.one.store.leases.give

        def give_while_they_move(rooms, *arguments):
            if room in rooms:
                for socket in sockets:
                    socket.send(command(1), command(2))
            give(rooms, *arguments)

        self.patch(self.one.store.leases, "give", give_while_they_move)
        self.enrol()
        self.assertIs(self.owner_of(room), self.two)
        self.assertEqual([answers(socket) for socket in sockets], [[1, 2]] * 3)
        self.assertEqual(self.noted(room).count("add"), 6)
        self.assertEqual({"Dropped", "Deserted"} & set(self.noted(room)), set())

    def test_a_clock_goes_on_where_it_stood(self):
        room, _ = self.room_for(NAMES[2], "highcard")
        self.one.rooms.cache.remove(room)
        self.enrol(28)
        self.assertIs(self.owner_of(room), self.three)
        moves = [e for e in self.events(room) if e["type"] == "room.move"]
        self.cluster.advance(3)
        later = [e for e in self.events(room) if e["type"] == "room.move"]
        self.assertEqual((len(moves), len(later)), (0, 1))

    def test_a_node_that_does_not_answer_is_given_nothing(self):
        room, (token, _) = self.room_for(NAMES[1])
        self.cut_off(self.two)
        self.enrol()
        self.assertIs(self.owner_of(room), self.one)
        self.one.command(room, token, ADD)
        self.mend()
        self.cluster.advance(5)
        self.assertIs(self.owner_of(room), self.two)

    def test_a_stopping_node_gives_its_rooms_away_and_sends_its_clients_on(self):
        room, (token, _) = self.room_for(NAMES[0])
        socket = self.one.hello(room, token)
        self.enrol()
        drained = Deferred.fromCoroutine(self.one.rooms.leadership.drain())
        self.cluster.advance(1)
        self.successResultOf(drained)
        heir = NAMES[self.cluster.nodes.index(self.owner_of(room))]
        self.assertEqual(
            (heir, socket.close_code), (Ring(NAMES[1:]).owner_of(room), 1012)
        )


class BehindNginx(ProcessTest):
    def test_it_sends_each_room_to_its_owner_as_nodes_come_and_go(self):
        cluster = Cluster(self.folder, new_database(), "log.access=true")
        self.addCleanup(cluster.close)
        cluster.start(3)
        front = Insistent(cluster.front())
        rooms = [front.create("go") for _ in range(30)]

        def check(nodes, mark):
            by_name = {f"127.0.0.1:{node.port}": node for node in nodes}
            owners = {room: by_name[Ring(by_name).owner_of(room)] for room in rooms}
            until(
                lambda: all(cluster.owner_of(r) is owners[r] for r in rooms), "the ring"
            )
            for room in rooms:
                front.request("GET", f"/api/v1/rooms/{room}/{mark}")
            for node in nodes:
                asked = re.compile(rf"rooms/(\w+)/{mark}").findall
                theirs = {room for room in rooms if owners[room] is node}
                until(
                    lambda n=node, t=theirs, f=asked: set(f(n.log)) == t, "its requests"
                )

        check(cluster.nodes, "chat")
        first, *others = cluster.nodes
        first.stop(signal.SIGTERM)
        check(others, "invitation")
        cluster.restart(first)
        check(cluster.nodes, "legal")

    def test_shares_are_nearly_equal(self):
        for count in 2, 3, 10:
            ring = Ring(f"10.0.0.{n}:8080" for n in range(count))
            shares = Counter(ring.owner_of(f"room{n}") for n in range(30_000))
            self.assertLess(
                max(abs(n * count / 30_000 - 1) for n in shares.values()), 0.1
            )
