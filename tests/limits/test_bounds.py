"""The bounds on rooms in memory, and on the store's size."""

from gameserv.store.base import Usage
from tests.support.memory import ServerTest

NEW_ROOM = "POST", "/api/v1/rooms", {"game": "go"}


class RoomsInMemory(ServerTest):
    settings = ("limits.rooms_in_memory=10",)

    def test_idle_rooms_are_unloaded_and_play_on(self):
        watched, (token,) = self.server.table("tally", 1)
        socket = self.server.hello(watched, token)
        tables = [self.server.table("tally", 1) for _ in range(30)]
        self.assertLessEqual(len(self.server.rooms.cache), 10)
        for room, (each,) in [*tables, (watched, [token])]:
            self.server.command(room, each, "add")
        self.assertEqual(socket.take()[-1]["view"], {"total": 1})
        self.assertLessEqual(len(self.server.rooms.cache), 10)

    def test_an_unloaded_rooms_clock_still_runs(self):
        room, _ = self.server.table("highcard")
        for _ in range(30):
            self.server.create("tally")
        self.assertNotIn(room, self.server.rooms.cache)
        self.server.advance(31)
        self.assertEqual(len(self.server.state(room)["view"]["played"]), 1)

    def test_with_none_idle_a_new_room_is_refused(self):
        for _ in range(10):
            self.server.hello(self.server.create("tally"))
        self.assertProblem(self.server.request(*NEW_ROOM), 503, "server_full")


class RoomsOfAnAddress(ServerTest):
    settings = ("limits.rooms_per_address=3",)

    def test_only_those_in_use_count(self):
        sockets = [self.server.hello(self.server.create("tally")) for _ in range(3)]
        self.assertProblem(self.server.request(*NEW_ROOM), 429, "too_fast")
        self.assertEqual(self.server.request(*NEW_ROOM, address="10.0.0.2").status, 201)
        sockets[0].drop()
        self.assertEqual(self.server.request(*NEW_ROOM).status, 201)


class Space(ServerTest):
    settings = ("limits.store_megabytes=100",)

    def fill(self, *usage):
        self.patch(self.server.store, "usage", lambda: Usage(*usage))
        self.server.advance(2)

    def test_new_things_are_refused_first_and_running_games_finish(self):
        room, (ana, bo) = self.server.table("fingers")
        cards, (host,) = self.server.table("cardsity", 1)
        self.fill(95e6)
        upload = "POST", f"/cardsity/rooms/{cards}/decks", b"A card", host
        for request in NEW_ROOM, upload, ("POST", "/api/v1/people", {"name": "Cy"}):
            self.assertProblem(self.server.request(*request), 507, "store_full")
        self.server.command(room, ana, "start")
        self.fill(101e6)
        for token in ana, bo:
            self.server.command(room, token, {"type": "show", "fingers": 1})
        self.assertProblem(
            self.server.try_command(room, ana, "rematch"), 507, "store_full"
        )
        self.fill(50e6)
        self.server.command(room, ana, "rematch")

    def test_the_floor_of_free_disk_shrinks_for_a_small_disk(self):
        for free, disk, status in (
            (400e6, 1e12, 507),
            (600e6, 1e12, 201),
            (60e6, 1e9, 201),
        ):
            self.fill(1, free, disk)
            self.assertEqual(self.server.request(*NEW_ROOM).status, status)
