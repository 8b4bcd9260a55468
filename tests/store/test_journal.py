from gameserv.store.journal import PAUSE_SECONDS
from tests.support.memory import ServerTest


class Pausing(ServerTest):
    def setUp(self):
        super().setUp()
        self.seats = []
        for _ in range(3):
            room, tokens = self.server.table("tally", 2)
            self.seats.append(self.server.hello(room, tokens[0]))
        self.server.rooms.journal.pause_seconds = PAUSE_SECONDS
        self.server.advance(0.1)
        self.before = self.server.store.commits

    def move(self, table):
        """Whether it is answered at once."""
        seat = self.seats[table]
        seat.take()
        seat.send({"type": "command", "command": {"type": "add", "amount": 1}})
        answers = seat.take()
        self.assertNotIn("error", [each["type"] for each in answers])
        return bool(answers)

    def test_one_table_never_waits_however_fast_it_plays(self):
        self.assertEqual([self.move(0) for _ in range(3)], [True] * 3)

    def test_a_move_after_a_quiet_moment_does_not_wait(self):
        for table in range(3):
            self.assertTrue(self.move(table))
            self.server.advance(PAUSE_SECONDS)

    def test_moves_of_other_tables_share_a_commit_and_hear_nothing_before_it(self):
        self.assertEqual([self.move(table) for table in range(3)], [True, False, False])
        self.server.disk.held = True
        self.server.advance(PAUSE_SECONDS)
        self.assertEqual([seat.take() for seat in self.seats], [[]] * 3)
        self.server.disk.release()
        self.assertTrue(self.seats[1].take() and self.seats[2].take())
        self.assertEqual(self.server.store.commits - self.before, 2)
