from unittest import TestCase

from attrs import evolve
from beeline.rules import Accept, Beeline, Bottle, Build, Decline, Discard, Offer, Roll

from gameserv import Map, Refusal
from gameserv.testing import GameLaws, Sandbox, Start, Undo

EACH = ("clover", "heather", "linden")


class Laws(GameLaws, TestCase):
    game = Beeline
    matches = 2


class Play(TestCase):
    def setUp(self):
        self.table = Sandbox(Beeline, players=3)
        self.table.do(0, Start())
        for player, meadow in (0, 0), (1, 2), (2, 7), (2, 11), (1, 16), (0, 9):
            self.table.do(player, Build(meadow))

    def roll(self, dice, *hands):
        """Player 0 rolls, and leaves the players with these hands."""
        meadows = tuple(evolve(each, number=6) for each in self.table.state.meadows)
        self.table.state = evolve(
            self.table.state, hands=Map(enumerate(hands)), meadows=meadows
        )
        self.table.force(*dice)
        self.table.do(0, Roll())

    def test_a_die_feeds_the_hives_whose_number_it_reaches(self):
        self.roll((6, 1), (), (), ())
        self.assertEqual(
            [len(hand) for hand in self.table.state.hands.values()], [2] * 3
        )

    def test_the_bear_takes_from_the_rich_at_once_and_in_secret(self):
        self.roll((1, 1), EACH, EACH * 2, EACH * 2)
        self.assertEqual(self.table.view()["awaited"], (1, 2))
        self.table.do(2, Discard(EACH))
        self.assertEqual(self.table.log(2)[-1]["cards"], list(EACH))
        self.assertEqual(
            self.table.log(1)[-1], {"type": "lose", "player": 2, "count": 3}
        )
        self.table.time_out()
        self.assertEqual(self.table.view()["awaited"], (0,))

    def test_a_trade_goes_to_the_first_who_accepts_and_wins_no_time(self):
        self.roll((1, 2), ("clover", "clover"), (), ("linden",))
        deadline = self.table.deadline
        self.table.wait(30)
        self.table.do(0, Offer(("clover", "clover"), "linden"))
        self.table.do(1, Decline())
        self.table.do(2, Accept())
        self.assertEqual(self.table.view(0)["hand"], ("linden",))
        self.assertEqual(self.table.deadline, deadline)

    def test_the_clock_ends_a_turn_even_in_the_middle_of_a_trade(self):
        self.roll((1, 2), EACH, (), ())
        self.table.do(0, Offer(("clover",), "linden"))
        self.table.time_out()
        self.assertEqual(self.table.view()["mover"], 1)
        self.assertAlmostEqual(self.table.deadline, self.table.now + 90)

    def test_building_can_be_undone_back_to_the_roll_and_wins_no_time(self):
        self.roll((1, 2), EACH * 2, (), ())
        before, deadline = self.table.state, self.table.deadline
        self.assertNotIn(Undo(), self.table.may(0))
        self.table.do(0, Build(1))
        self.table.do(0, Build(3))
        self.table.wait(30)
        self.assertRaises(Refusal, self.table.do, 1, Undo())
        self.table.do(0, Undo())
        self.assertEqual((self.table.state, self.table.deadline), (before, deadline))
        self.assertEqual(self.table.log()[-1], {"type": "undo", "player": 0})

    def test_a_jar_shows_its_label_so_it_stays(self):
        self.roll((1, 2), EACH * 4, (), ())
        self.table.do(0, Build(1))
        self.table.do(0, Bottle("linden", 1))
        self.assertRaises(Refusal, self.table.do, 0, Undo())
