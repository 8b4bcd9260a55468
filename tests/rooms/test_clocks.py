import gc
import weakref

from twisted.logger import capturedLogs

from tests.support.memory import ServerTest


class TurnClock(ServerTest):
    def played(self, room):
        return self.server.state(room)["view"]["played"]

    def test_it_plays_the_first_legal_command_of_the_awaited_player_alone(self):
        room, (ana, _) = self.server.table("highcard")
        lowest = min(self.server.state(room, ana)["view"]["hand"])
        self.server.advance(29.9)
        self.assertEqual(self.played(room), [])
        self.server.advance(0.1)
        self.assertEqual(self.played(room), [[lowest, 0]])

    def test_it_plays_for_all_who_are_awaited_at_once(self):
        room, (host, _, _) = self.server.table("fingers", players=3)
        self.server.command(room, host, "start")
        self.server.command(room, host, {"type": "show", "fingers": 1})
        self.server.advance(10)
        self.assertEqual(self.server.state(room)["result"]["winners"], [0])

    def test_a_move_restarts_it_and_a_rename_does_not(self):
        room, (ana, bo) = self.server.table("highcard")
        self.server.advance(20)
        self.server.command(room, ana, self.server.state(room, ana)["legal"][0])
        self.server.advance(20)
        self.server.command(room, bo, {"type": "rename", "name": "Cy"})
        self.assertAlmostEqual(self.server.state(room)["seconds_left"], 10, 2)

    def test_a_due_timeout_runs_before_a_later_command(self):
        room, (ana, _) = self.server.table("highcard")
        move = self.server.state(room, ana)["legal"][-1]
        self.server.clock.rightNow += 31  # a busy reactor has not rung yet
        self.assertProblem(
            self.server.try_command(room, ana, move), 409, "not_your_turn"
        )

    def test_time_stands_still_while_no_server_runs(self):
        room, _ = self.server.table("highcard")
        self.server.advance(12)
        self.server.restart()
        self.assertAlmostEqual(self.server.state(room)["seconds_left"], 18, 2)

    def test_rooms_that_nobody_asks_for_are_woken_from_the_store(self):
        room, _ = self.server.table("highcard")
        self.server.restart()
        self.server.advance(180.01)
        ((last,),) = self.server.store.sql(
            "SELECT max(seq) FROM entries WHERE room = ?", room
        )
        self.assertEqual(last, 2 + 6)
        self.assertEqual(self.server.store.deadlines(), [])

    def test_an_idle_room_leaves_memory_and_its_clock_goes_on(self):
        room, (ana,) = self.server.table("tally", players=1)
        self.server.command(room, ana, {"type": "alarm", "seconds": 500})
        live = weakref.ref(self.server.run(self.server.rooms.get(room)))
        self.server.advance(200)
        gc.collect()
        self.assertIsNone(live())
        self.server.advance(300)
        self.assertEqual(self.server.store.deadlines(), [])


class BrokenTimeouts(ServerTest):
    def alarm(self, then):
        room, (ana,) = self.server.table("tally", players=1)
        self.server.command(room, ana, {"type": "alarm", "seconds": 1, "then": then})
        with capturedLogs() as logs:
            self.server.advance(10)
            self.server.command(room, ana, "add")
        self.assertEqual(len(logs), 1)
        return room, ana

    def test_one_that_raises_stops_the_clock_and_is_logged_once(self):
        room, ana = self.alarm("raise")
        self.assertEqual(len(self.flushLoggedErrors(RuntimeError)), 1)
        self.server.command(room, ana, {"type": "alarm", "seconds": 1})
        self.server.advance(1)
        self.assertIsNone(self.server.state(room)["seconds_left"])

    def test_so_does_one_that_leaves_its_deadline_unmoved(self):
        room, _ = self.alarm("ignore")
        self.assertEqual(self.server.state(room)["seconds_left"], 0)
