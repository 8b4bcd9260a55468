from gameserv.engine.room.roster import Hold
from tests.support.memory import ServerTest


class Presence(ServerTest):
    def column(self, room, field):
        return [player[field] for player in self.server.state(room)["players"]]

    def test_a_socket_is_presence_and_is_not_stored(self):
        room, (ana, bo) = self.server.table("fingers")
        watcher = self.server.hello(room, ana)
        first, second = self.server.hello(room, bo), self.server.hello(room, bo)
        watcher.take()
        first.drop()
        self.assertEqual(watcher.take(), [])
        second.drop()
        (state,) = watcher.take()
        self.assertEqual(
            ([p["connected"] for p in state["players"]], state["seq"]),
            ([True, False], 2),
        )

    def test_a_request_is_presence_for_half_a_minute(self):
        room, (_, bo) = self.server.table("fingers")
        self.server.advance(20)
        self.server.state(room, bo)
        self.server.advance(20)
        self.assertEqual(self.column(room, "connected"), [False, True])
        self.server.advance(10)
        self.assertEqual(self.column(room, "connected"), [False, False])

    def test_a_request_outlasts_a_socket_that_was_there_before_it(self):
        room, (_, bo) = self.server.table("fingers")
        socket = self.server.hello(room, bo)
        self.server.state(room, bo)
        socket.drop()
        self.assertEqual(self.column(room, "connected"), [True, True])

    def test_a_host_keeps_the_role_for_two_minutes_and_the_seat_for_good(self):
        room, (ana, _, cy) = self.server.table("fingers", players=3)
        self.server.hello(room, cy)
        self.server.hello(room, ana).drop()
        self.server.advance(119)
        self.assertEqual(self.column(room, "host"), [True, False, False])
        self.server.advance(1)
        self.assertEqual(self.column(room, "host"), [False, False, True])
        self.assertEqual(self.server.state(room, ana)["you"]["player"], 0)

    def test_a_host_who_looks_in_starts_the_count_again(self):
        room, (ana, bo) = self.server.table("fingers")
        self.server.hello(room, bo)
        for _ in range(3):
            self.server.advance(100)
            self.server.state(room, ana)
        self.assertEqual(self.column(room, "host"), [True, False])


class Holds(ServerTest):
    def setUp(self):
        super().setUp()
        self.room_id = self.server.create("tally")

    @property
    def room(self):
        return self.server.run(self.server.rooms.get(self.room_id))

    def seat(self, *holds):
        for hold in holds:
            self.room.propose(
                lambda transaction, hold=hold: transaction.join("Ana", hold)
            )
        self.server.settle()

    def seats(self):
        return self.room.committed.meta.players.seats()

    def test_a_game_hears_what_it_asks_for(self):
        socket = self.server.hello(
            self.room_id, token := self.server.join(self.room_id)
        )
        socket.drop()
        self.server.remove(self.room_id, token, 0)
        self.assertEqual(
            ", ".join(self.room.committed.state.heard),
            "Joined 0, Attended None, Dropped 0, Deserted None, "
            "Returned 0, Attended None, Left 0, Deserted None",
        )

    def test_a_connections_seat_goes_with_it(self):
        self.seat(Hold.CONNECTION, Hold.CONNECTION)
        self.room.presence.detach(0)
        self.server.settle()
        self.assertEqual(self.seats(), (1,))

    def test_a_names_seat_is_held_for_a_grace_period(self):
        self.seat(Hold.NAME, Hold.NAME)
        self.room.presence.detach(0)
        self.room.presence.detach(1)
        self.server.advance(59)
        self.room.presence.attach(1)
        self.assertEqual(self.seats(), (0, 1))
        self.server.advance(1)
        self.assertEqual(self.seats(), (1,))

    def test_after_a_restart_one_entry_frees_connections_and_names_count_afresh(self):
        self.seat(Hold.CONNECTION, Hold.TOKEN, Hold.NAME, Hold.CONNECTION)
        seq = self.room.committed.seq
        self.server.restart()
        self.assertEqual((self.seats(), self.room.committed.seq), ((1, 2), seq + 1))
        self.server.advance(59)
        self.assertEqual(self.seats(), (1, 2))
        self.assertIn("Dropped 1", self.room.committed.state.heard)
        self.server.advance(1)
        self.assertEqual(self.seats(), (1,))

    def test_shutting_down_stores_no_drops_and_says_why_it_closes(self):
        socket = self.server.hello(self.room_id, self.server.join(self.room_id))
        stored = self.server.store.sql("SELECT * FROM entries")
        self.server.run(self.server.server.close())
        self.assertEqual((socket.close_code, socket.connected), (1012, False))
        self.assertEqual(self.server.store.sql("SELECT * FROM entries"), stored)
        self.assertEqual(self.server.clock.getDelayedCalls(), [])
