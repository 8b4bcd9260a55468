"""Failures that fall at an awkward moment."""

from twisted.internet.defer import Deferred, maybeDeferred

from gameserv.cluster.presence import GATHER_SECONDS
from gameserv.engine.room import operations
from gameserv.rooms.stored import archive
from gameserv.store.base import StoreError
from gameserv.store.postgres.connection import Unanswered
from tests.cluster.nodes import ClusterTest, answers, command
from tests.support.memory_cluster import LEASE

VOTE = {"type": "submit move", "move": 40}


def away(*_):
    raise StoreError("the connection is refused")


class Races(ClusterTest):
    settings = ("go.round_seconds=60", "limits.rooms_per_minute=0")

    def seated(self, room="go"):
        return [each["player"] for each in self.two.state(room)["players"]]

    def heir_is_two(self):
        self.three.frozen = True  # its beat merely comes later
        self.cluster.expire(self.one)
        self.cluster.advance(0.6)
        self.three.frozen = False
        self.cluster.advance(1)

    def test_an_heir_that_was_never_welcomed_keeps_a_live_nodes_seats(self):
        room = self.one.create("memory")
        guest = self.three.socket(f"/memory/ws?g={room}")
        self.one.kill()
        self.two.begin("GET", f"/api/v1/rooms/{room}")  # one's clients dial again
        self.heir_is_two()
        self.assertEqual((guest.close_code, self.seated(room)), (None, [0]))

    def test_an_heir_keeps_a_seat_that_it_only_read_of_in_the_journal(self):
        for node in self.one, self.two:
            node.state("go")
        voter = self.three.socket("/go/ws")
        self.cut_off(self.two)
        voter.send(VOTE)
        self.one.kill()
        self.mend()
        self.heir_is_two()
        self.assertEqual((voter.close_code, self.seated()), (None, [0]))

    def test_a_seat_is_freed_though_one_renewal_failed(self):
        voter = self.one.socket("/go/ws")
        voter.send(VOTE)
        self.one.node._leases.renew = away
        self.cluster.advance(0.5)
        voter.drop()
        del self.one.node._leases.renew
        self.cluster.advance(120)
        self.assertEqual(self.seated(), [])

    def test_a_room_asked_for_while_its_first_commit_is_answered_has_one_writer(self):
        journal, late = self.one.rooms.journal, []
        work = journal._worker

        def worker(job):  # in order, as the thread is
            if late:
                late.append(turn := Deferred())
                return turn.addCallback(lambda _: job())
            before, done = self.one.store.commits, maybeDeferred(job)
            if self.one.store.commits == before:
                return done
            late.append(turn := Deferred())
            return turn.addCallback(lambda _: done)

        db = self.one.rooms.db
        journal._worker, db._writer = worker, (self.one.store, worker)
        rules = self.one.rooms.games["tally"]
        making = Deferred.fromCoroutine(
            self.one.rooms.create(rules, rules.default_options, listed=True)
        )
        self.cluster.settle()
        self.two.begin("POST", "/api/v1/quick-play", {"game": "tally", "name": "Bo"})
        journal._worker, db._writer = work, (self.one.store, work)
        for turn in late:
            turn.callback(None)
        self.cluster.settle()
        made = self.successResultOf(making)
        made.propose(operations.join("Ana", "hash"))  # as its maker's wire would
        self.cluster.advance(5)
        self.assertIs(made, self.one.run(self.one.rooms.get(made.id)))

    def test_a_lost_answer_is_settled_though_the_first_room_was_erased(self):
        closing = self.one.create("tally")
        room, [token] = self.one.table("tally", 1)
        socket = self.one.hello(room, token)
        socket.take()
        db = self.one.store.db

        def rows(query, *values):
            found = type(db).rows(db, query, *values)
            if "append" in query and values[3]:
                del db.rows
                self.two.store.erase(closing, 500)  # as its sweep, once the lease ends
                raise Unanswered("lost on the way back")
            return found

        doomed = self.one.run(self.one.rooms.get(closing))
        db.rows = rows
        doomed.propose(lambda transaction: transaction.close("Expired."))
        socket.send(command(1))
        self.assertEqual((answers(socket), self.noted(room).count("add")), ([1], 1))

    def test_quick_play_is_answered_in_time_without_the_relay(self):
        self.one.create("tally", listed=True)
        self.cluster.bus.loses = lambda *_: True
        seat = {"game": "tally", "name": "Bo"}
        asking = self.two.begin("POST", "/api/v1/quick-play", seat)
        owners = self.one.begin("POST", "/api/v1/quick-play", seat)
        self.cluster.advance(LEASE)
        self.assertEqual((asking.answer().status, owners.answer().status), (201, 201))

    def test_a_room_that_its_owner_cannot_read_is_answered(self):
        room = self.one.create("tally")
        rooms, loads = self.one.rooms, []
        rooms.cache.remove(room)
        # As an older version of the game finds.
        rooms.loader.unreadable[room] = archive.unreadable
        load = self.two.store.load

        def counted(*arguments):
            loads.append(arguments)
            return load(*arguments) if len(loads) < 200 else away()

        self.two.store.load = counted
        self.assertEqual(self.two.request("GET", f"/api/v1/rooms/{room}").status, 503)
        self.assertLess(len(loads), 5)

    def test_seats_outlast_a_handover_while_the_relay_restarts(self):
        self.one.state("go")
        voters = [node.socket("/go/ws") for node in (self.two, self.three)]
        for voter in voters:
            voter.send(VOTE)
        self.cluster.bus.loses = lambda *_: True
        self.die(self.one)
        self.cluster.advance(GATHER_SECONDS + 1)
        self.mend()
        self.cluster.advance(1)
        self.assertEqual(self.seated(), [0, 1])

    def test_looking_for_orphans_reads_no_room_of_a_live_node(self):
        db, store, plans = self.cluster.db, self.two.store, []
        db.rows(
            "INSERT INTO leases (expires, ended, format) "
            "SELECT now(), true, format FROM cluster, generate_series(1, 20)"
        )
        db.rows(
            "INSERT INTO rooms (id, game, status, due, seen, epoch) SELECT 'r' || n, "
            "'go', 'playing', n, 0, %s + n %% 3 FROM generate_series(1, 10000) AS n",
            self.one.node.epoch,
        )
        db.rows("ANALYZE")

        def explain(query, *values):
            plans.extend(db.rows(f"EXPLAIN ANALYZE {query}", *values))
            return []

        store.db.rows = explain
        store.leases.adopt(["go"], store.epoch, 0, 1000)
        self.assertIn("rooms_due", str(plans))
        self.assertNotIn("Seq Scan on rooms", str(plans))
