"""What becomes of a room, and of what was on its way, when a node is lost."""

from twisted.internet.defer import Deferred

from gameserv.cluster.presence import GATHER_SECONDS
from gameserv.community.moderation import orders as admin
from tests.cluster.nodes import ADD, ClusterTest, answers, command
from tests.support.memory_cluster import LEASE

BAD = {"type": "add", "amount": -1}
VOTE = {"type": "submit move", "move": 40}


class Failover(ClusterTest):
    def setUp(self):
        super().setUp()
        self.room, [self.token] = self.one.table("tally", 1)
        self.socket = self.two.hello(self.room, self.token)
        self.socket.take()

    def added(self):
        return self.noted(self.room).count("add")

    def test_a_command_that_never_reached_the_owner_goes_to_its_heir(self):
        self.one.kill()
        self.socket.send(command(None), command(1))
        self.assertEqual(self.socket.take(), [])
        self.cluster.expire(self.one)
        self.cluster.advance(1)
        self.assertEqual((answers(self.socket), self.added()), ([None, 1], 2))
        self.assertTrue(self.two.leads(self.room))

    def test_the_journal_answers_what_the_owner_committed_and_never_told(self):
        for heir in "two", "three":
            self.cluster.close()
            self.setUp()
            self.three.state(self.room)
            self.cut_off(self.two)
            self.socket.send(
                command(None), command(1, BAD), command(2), command(3, BAD)
            )
            self.assertEqual((self.added(), self.socket.take()), (2, []))
            self.one.kill()
            self.mend()
            self.two.frozen = heir == "three"
            self.cluster.expire(self.one)
            self.cluster.advance(0.6)
            self.two.frozen = False
            self.cluster.advance(1)
            self.assertTrue(getattr(self, heir).leads(self.room))
            self.assertEqual(
                answers(self.socket), [None, (1, "unavailable"), 2, (3, "negative")]
            )
            self.assertEqual(self.added(), 2)

    def test_a_timer_fires_once_though_nobody_asks_and_loses_no_time(self):
        room, [token] = self.one.table("tally", 1)
        self.one.command(room, token, {"type": "alarm", "seconds": 10})
        self.cluster.advance(4)
        self.one.kill()
        self.cluster.advance(20)  # in which no server runs the room
        self.cluster.expire(self.one)
        self.cluster.advance(5.9)
        self.assertNotIn("Timeout", self.noted(room))
        self.cluster.advance(1.2)
        self.assertEqual(self.noted(room).count("Timeout"), 1)
        self.cluster.advance(2)
        self.assertEqual(self.noted(room).count("Timeout"), 1)

    def test_a_node_that_was_frozen_tells_and_stores_nothing_of_its_own(self):
        stale = self.one.hello(self.room, self.token)
        self.one.command(self.room, self.token, {"type": "alarm", "seconds": LEASE + 1})
        stale.take()
        self.one.frozen = True
        self.cluster.advance(LEASE)
        self.cluster.expire(self.one)
        self.cluster.advance(2 * LEASE)
        self.socket.send(command(1))
        stored = self.events(self.room)

        stale.send(command(1, BAD), {"type": "chat", "text": "Anybody?"}, settle=False)
        asking = self.one.begin("GET", f"/api/v1/rooms/{self.room}")
        self.assertEqual(answers(stale), [(1, "unavailable")])
        self.assertIsNone(asking.answer())
        self.one.frozen = False
        self.cluster.advance(1)
        self.assertEqual(self.events(self.room), stored)
        self.assertEqual(asking.answer().json["view"], {"total": 1})
        stale.send(command(2))
        self.assertEqual((answers(stale), self.added()), ([2], 2))

    def test_the_store_fences_a_commit_that_was_on_its_way(self):
        self.one.disk.held = True
        own = self.one.begin(
            "POST", f"/api/v1/rooms/{self.room}/commands", {"command": ADD}, self.token
        )
        self.socket.send(command(1))
        self.one.frozen = True
        self.cluster.expire(self.one)
        self.cluster.advance(1)
        self.assertEqual(answers(self.socket), [1])
        self.one.frozen = False
        self.one.disk.release()
        self.cluster.advance(1)
        self.assertEqual((own.answer().status, self.added()), (503, 1))
        self.assertEqual(answers(self.socket), [])
        self.assertEqual(self.one.request("GET", "/healthz").status, 200)

    def test_a_follower_that_loses_its_own_lease_asks_nothing_twice(self):
        self.cut_off(self.two)
        self.socket.send(command(None))
        self.cluster.expire(self.two)
        self.mend()
        self.cluster.advance(1)
        self.assertEqual((answers(self.socket), self.added()), ([None], 1))
        self.assertNotIn("Dropped", self.noted(self.room))

    def test_a_stopping_node_hands_over_with_no_time_lost_and_no_refusal(self):
        self.one.disk.held = True
        self.socket.send(command(1))
        stopped = Deferred.fromCoroutine(self.one.rooms.close())
        self.socket.send(command(2))
        self.one.disk.release()
        self.successResultOf(stopped)
        self.assertEqual((answers(self.socket), self.added()), ([1, 2], 2))
        self.assertTrue(self.two.leads(self.room))

    def test_without_the_relay_commands_wait_and_requests_are_refused_in_time(self):
        self.cluster.bus.loses = lambda *_: True
        self.socket.send(command(1))
        asking = self.two.begin("GET", f"/api/v1/rooms/{self.room}")
        self.one.command(self.room, self.token, ADD)
        self.cluster.advance(2 * LEASE)
        self.assertEqual((asking.answer().status, self.socket.take()), (503, []))
        self.mend()
        self.cluster.advance(1)
        self.assertEqual((answers(self.socket), self.added()), ([1], 2))

    def test_a_copy_whose_room_went_meanwhile_shows_its_people_out(self):
        self.cut_off(self.two)
        self.one.run(admin.close_room(self.one.rooms, self.room))
        self.die(self.one)
        self.assertEqual(answers(self.socket), [(None, "no_such_room")])
        self.assertEqual(self.socket.close_code, 1000)


class Seats(ClusterTest):
    settings = ("go.round_seconds=60",)

    def setUp(self):
        super().setUp()
        self.voters = [node.socket("/go/ws") for node in self.cluster.nodes]
        for voter in self.voters:
            voter.send(VOTE)

    def seated(self):
        return [each["player"] for each in self.two.state("go")["players"]]

    def test_only_the_dead_owners_connections_lose_their_seats(self):
        self.die(self.one)
        self.cluster.advance(GATHER_SECONDS)
        self.assertEqual(self.seated(), [1, 2])
        self.voters[2].drop()
        self.assertEqual(self.seated(), [1])

    def test_and_a_dead_followers(self):
        self.die(self.three)
        self.cluster.advance(GATHER_SECONDS)
        self.assertEqual(self.seated(), [0, 1])

    def test_a_seat_that_only_the_journal_tells_of_is_kept(self):
        late = self.three.socket("/go/ws")
        self.cut_off(self.three)
        late.send(VOTE)
        self.one.kill()
        self.mend()
        self.cluster.expire(self.one)
        self.cluster.advance(GATHER_SECONDS + 1)
        self.assertEqual([m["accepted"] for m in late.take()], [True])
        self.assertEqual(self.seated(), [1, 2, 3])

    def test_nobody_loses_his_seat_when_every_lease_has_run_out(self):
        for node in self.cluster.nodes:
            self.cluster.expire(node)
        self.cluster.advance(GATHER_SECONDS + 2)
        self.assertEqual(self.seated(), [0, 1, 2])
