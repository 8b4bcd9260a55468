from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.contract.clock import FischerClock
from gameserv.engine.encoding import codec

DAY = 86_400


class Fischer(SynchronousTestCase):
    def setUp(self):
        self.clock = FischerClock.of((4, 7), 60, increment=5).start(4, now=100)

    def test_only_the_running_side_loses_time(self):
        self.assertEqual([self.clock.left(side, 120) for side in (4, 7)], [40, 60])
        self.assertEqual((self.clock.deadline, self.clock.left(4, 999)), (160, 0))

    def test_a_move_earns_the_increment(self):
        clock = self.clock.press(7, 120).press(4, 121)
        self.assertEqual((clock.remaining, clock.deadline), ({4: 45, 7: 64}, 166))

    def test_a_pause_costs_nothing_and_earns_nothing(self):
        paused = self.clock.stop(110).stop(500)
        self.assertIsNone(paused.deadline)
        self.assertEqual(paused.start(4, 1000).deadline, 1050)
        self.assertEqual(paused.press(7, 1000).remaining, {4: 50, 7: 60})

    def test_changing_sides_without_a_move_earns_nothing(self):
        self.assertEqual(self.clock.start(7, 110).remaining, {4: 50, 7: 60})

    def test_the_cap_limits_the_increment_and_takes_no_time_away(self):
        clock = FischerClock.of((0, 1), 60, increment=30, cap=40).start(0, 0)
        self.assertEqual(clock.press(1, 10).press(0, 50).remaining, {0: 50, 1: 40})

    def test_time_per_move_is_never_saved_up(self):
        clock = FischerClock.per_move((0, 1), 3 * DAY).start(0, 0)
        clock = clock.press(1, 1).press(0, 2 * DAY)
        self.assertEqual(clock.remaining, {0: 3 * DAY, 1: 3 * DAY})
        self.assertEqual(clock.deadline, 5 * DAY)

    def test_an_unknown_side_is_named(self):
        error = self.assertRaises(ValueError, self.clock.press, 5, 110)
        self.assertEqual(str(error), "5 is not one of the sides [4, 7]")

    def test_it_can_be_stored(self):
        stored = codec.parse(codec.encode(self.clock))
        self.assertEqual(codec.structure(stored, FischerClock), self.clock)
