import gc
import weakref

from twisted.logger import capturedLogs

from gameserv.community.moderation import orders as admin
from gameserv.rooms.upkeep import expiry
from tests.store.writes import everything
from tests.support.memory import MemoryServer, ServerTest
from tests.support.socketio import Client

# Rooms last 360 and 720 s; a sweep comes each 60 s.
SHORT = "expiry.abandoned_hours=0.1", "expiry.finished_hours=0.2"


class ExpiryTest(ServerTest):
    settings = (*SHORT, "limits.rooms_per_minute=0", "limits.messages_per_second=0")

    def stored(self):
        """Asking the server would be a visit."""
        return {info.id for info in self.server.store.rooms(None, 0, 10**6)}

    def finished(self):
        room, (token,) = self.server.table("tally", 1, goal=1)
        self.server.command(room, token, "add")
        return room


class Expiry(ExpiryTest):
    def test_the_abandoned_and_the_finished_each_have_their_time(self):
        server = self.server
        waiting, (playing, _) = server.create("fingers"), server.table("tally")
        finished = self.finished()
        server.advance(359)
        self.assertEqual(self.stored(), {waiting, playing, finished})
        server.advance(125)
        self.assertEqual(self.stored(), {finished})
        server.advance(235)
        self.assertEqual(self.stored(), {finished})
        server.advance(125)
        self.assertFalse(any(everything(server.store).values()))
        answer = server.request("GET", f"/api/v1/rooms/{finished}")
        self.assertProblem(answer, 404, "no_such_room")

    def test_0_is_never(self):
        self.server.restart("expiry.finished_hours=0")
        self.server.create("fingers")
        finished = self.finished()
        self.server.advance(900)
        self.assertEqual(self.stored(), {finished})

    def test_a_running_clock_keeps_a_room_but_not_for_ever(self):
        room, (host, *_) = self.server.table("bela", 4, turn_seconds=50)
        self.server.command(room, host, "start")
        self.server.advance(1000)
        info = self.server.store.room(room)
        self.assertEqual(info.status, "playing")
        self.patch(expiry, "MOST_UNATTENDED_ENTRIES", 5)
        self.assertGreater(info.seq, 10)
        self.server.advance(200)
        self.assertEqual(self.stored(), set())
        self.assertFalse(self.server.rooms.scheduler)

    def test_whoever_is_there_or_looks_in_keeps_a_room(self):
        server = self.server
        watched, visited = server.create("fingers"), server.create("fingers")
        spectator = server.hello(watched)
        for _ in range(3):
            server.advance(350)
            server.state(visited)
        spectator.drop()
        server.advance(359)
        self.assertEqual(self.stored(), {watched, visited})
        server.advance(180)
        self.assertEqual(self.stored(), set())

    def test_a_visit_at_the_last_moment_outlives_a_crash(self):
        room = self.server.create("fingers")
        self.server.advance(355)
        self.server.state(room)
        self.server.advance(1)
        self.server.restart()
        self.server.advance(300)
        self.assertEqual(self.stored(), {room})

    def test_somebody_who_comes_during_the_sweep_keeps_his_room(self):
        server, rooms = self.server, self.server.rooms
        room, as_leader = server.create("fingers"), rooms.as_leader

        async def after_a_visit(id, job):
            await rooms.get(id)
            return await as_leader(id, job)

        rooms.as_leader = after_a_visit
        server.advance(600)
        self.assertEqual(self.stored(), {room})

    def test_only_the_time_that_servers_run_counts(self):
        room = self.server.create("fingers")
        for _ in range(2):
            self.server.advance(150)
            self.server.restart()  # on a clock that is 1000 s ahead
        self.assertEqual(self.stored(), {room})
        self.server.advance(250)
        self.assertEqual(self.stored(), set())

    def test_a_standing_room_and_another_nodes_room_stay(self):
        server = self.server
        theirs, as_leader = server.create("fingers"), server.rooms.as_leader

        async def unless_theirs(id, job):
            return id != theirs and await as_leader(id, job)

        server.rooms.as_leader = unless_theirs
        self.patch(expiry, "_ROOMS_AT_ONCE", 1)
        server.state("go")
        server.create("fingers")
        server.advance(900)
        self.assertEqual(self.stored(), {"go", theirs})

    def test_a_failing_store_puts_it_off(self):
        room = self.server.create("fingers")
        self.server.advance(300)
        self.server.store.failing = True
        self.server.advance(200)
        self.assertEqual(self.stored(), {room})
        self.server.store.failing = False
        self.server.advance(62)
        self.assertEqual(self.stored(), set())

    def test_uploaded_decks_and_pointers_go_with_their_room(self):
        server = self.server
        room, (host,) = server.table("cardsity", 1)
        server.request("POST", f"/cardsity/rooms/{room}/decks", b"A card.", host)
        guest = Client(server)
        guest.emit("newUser", "Ana")
        self.assertEqual(len(everything(server.store)["shelf"]), 5)
        guest.drop()
        server.advance(550)
        self.assertEqual(everything(server.store)["shelf"], [])
        guest = Client(server)
        guest.emit("newUser", "Bo")
        self.assertIn("updateUsernames", dict(guest.heard()))

    def test_uploads_have_a_quota_that_expiry_frees(self):
        server, deck = self.server, b"".join(b"Card %d\n" % n for n in range(600))
        server.restart("cardsity.uploads_megabytes=0.01")

        def upload():
            room, (host,) = server.table("cardsity", 1)
            return server.request("POST", f"/cardsity/rooms/{room}/decks", deck, host)

        self.assertEqual(upload().status, 201)
        self.assertProblem(upload(), 507, "uploads_full")
        server.advance(550)
        self.assertEqual(upload().status, 201)


class Damage(ExpiryTest):
    def test_a_room_is_set_aside_until_it_can_be_read_again(self):
        server, store = self.server, self.server.store
        room = server.create("highcard", listed=True)
        for name in "AB":
            server.join(room, name)
        self.assertEqual(len(store.deadlines()), 1)
        store.sql("UPDATE entries SET seq = -seq WHERE seq = 1")
        before = everything(store)["entries"]
        with capturedLogs() as logs:
            for _ in range(2):
                server.restart()
                server.advance(500)
                answer = server.request("GET", f"/api/v1/rooms/{room}")
                self.assertProblem(answer, 500, "unreadable")
        self.assertEqual([log["id"] for log in logs], [room])
        self.assertEqual(server.request("GET", "/api/v1/rooms").json["rooms"], [])
        self.assertEqual(
            (store.deadlines(), everything(store)["entries"]), ([], before)
        )
        store.sql("UPDATE entries SET seq = -seq WHERE seq = -1")
        server.advance(60)
        self.assertEqual(server.rooms.loader.unreadable, {})
        self.assertEqual(len(server.state(room)["players"]), 2)
        self.assertEqual(len(server.request("GET", "/api/v1/rooms").json["rooms"]), 1)


class Growth(ExpiryTest):
    def test_memory_lets_go_of_all_that_expired_rooms_had(self):
        server, rooms = self.server, self.server.rooms
        ids = [server.table("highcard")[0] for _ in range(20)]
        ids += [server.table("go")[0], server.table("cardsity", 3)[0]]
        alive = weakref.WeakSet(rooms.cache.all())
        self.assertEqual(len(alive), len(ids))
        server.advance(900)
        gc.collect()
        self.assertEqual((self.stored(), len(alive)), (set(), 0))
        held = [rooms.scheduler._booked, rooms.scheduler._queue, rooms._loading]
        held += [rooms.visits.recent, rooms.visits._unstored]
        self.assertFalse(any(held), held)

    def test_ten_times_the_history_costs_a_start_no_more(self):
        def cost(times):
            self.server = server = MemoryServer(*self.settings)
            for _ in range(3 * times):
                self.finished()
            room, (token,) = server.table("tally", 1, goal=10**6)
            add = {"type": "command", "command": {"type": "add"}}
            server.hello(room, token).send(*[add] * 200 * times)
            steps = []
            server.store._db.set_progress_handler(lambda: steps.append(1), 1)
            server.restart()
            self.assertEqual(server.state(room)["view"]["total"], 200 * times)
            server.advance(61)
            return len(steps), len(server.rooms.cache.all())

        (usual, held), (tenfold, then_held) = cost(1), cost(10)
        self.assertLess(tenfold, usual * 1.02)
        self.assertEqual((held, then_held), (1, 1))

    def test_deleting_goes_in_small_batches(self):
        server = self.server
        room, (token,) = server.table("tally", 1, goal=10**6)
        add = {"type": "command", "command": {"type": "add"}}
        server.hello(room, token).send(*[add] * 1100)
        left, erase = [], server.store.erase

        def counting(*arguments):
            left.append(len(server.store.entries(room, 0, 9999)))
            return erase(*arguments)

        server.store.erase = counting
        server.run(admin.close_room(server.rooms, room))
        self.assertEqual([left[0] - each for each in left], [0, 500, 1000])
        self.assertEqual(self.stored(), set())
