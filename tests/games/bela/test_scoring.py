"""Hearts are trumps; seat 0 speaks first."""

from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Map
from gameserv.games.bela.model import Options, Row
from gameserv.games.bela.rules import Bela
from gameserv.games.bela.scoring import played_row, showdown, winners_after
from tests.games.bela.tables import cards


def state_with(players=4, caller=0, totals=None, **deal):
    state = Bela().start(Options(players=players), tuple(range(players)), Random(0))
    sheet = (Row(totals, 0, "H"),) if totals else ()
    deal = evolve(state.deal, **{"tricks": (1,) * state.sides, **deal})
    return evolve(state, sheet=sheet, deal=evolve(deal, trump="H", caller=caller))


class Showdown(SynchronousTestCase):
    def points(self, *hands, **fields):
        submitted = Map(enumerate(map(cards, hands)))
        return showdown(state_with(len(hands), submitted=submitted, **fields)).points

    def test_example_6_a_card_may_serve_twice(self):
        self.assertEqual(self.points("H7 H8 H9", "", "", ""), (20, 0))
        self.assertEqual(self.points("HJ CJ SJ DJ SQ SK", "", "", ""), (220, 0))

    def test_example_7_the_best_carries_its_partner(self):
        self.assertEqual(
            self.points("SQ SK SA", "C7 C8 C9 CX", "", "D7 D8 D9"), (0, 70)
        )

    def test_example_8_the_first_of_equals_wins_and_a_four_beats_a_run(self):
        self.assertEqual(self.points("S9 SX SJ", "H9 HX HJ", "", ""), (20, 0))
        self.assertEqual(self.points("S9 SX SJ", "H9 HX HJ", "", "", dealer=0), (0, 20))
        self.assertEqual(self.points("HQ CQ SQ DQ", "C7 C8 C9 CX CJ", "", ""), (100, 0))

    def test_of_three_the_caller_stands_against_two_who_score_their_own(self):
        hands = "SQ SK SA", "C7 C8 C9 CX", "D7 D8 D9"
        self.assertEqual(self.points(*hands, caller=0), (0, 50, 20))
        self.assertEqual(self.points(*hands, caller=1), (0, 50, 0))


class Deals(SynchronousTestCase):
    def assertRow(self, points, fell=None, stiglja=None, **fields):
        row = played_row(state_with(3 if len(points) == 3 else 4, **fields))
        self.assertEqual((row.points, row.fell, row.stiglja), (points, fell, stiglja))

    def test_example_9_the_callers_need_strictly_more(self):
        self.assertRow((82, 80), taken=(82, 80))
        self.assertRow((0, 162), fell=0, taken=(81, 81))

    def test_example_10_declarations_and_bela_count_towards_the_fall(self):
        self.assertRow((0, 212), fell=0, taken=(100, 62), declared=(0, 50))
        self.assertRow((120, 112), taken=(100, 62), declared=(20, 50))

    def test_example_11_stiglja_takes_everything(self):
        sweep = {"stiglja": 0, "taken": (162, 0), "tricks": (8, 0)}
        self.assertRow((302, 0), declared=(0, 50), **sweep)
        self.assertRow((252, 0), fell=1, caller=1, **sweep)

    def test_example_12_any_one_trick_prevents_stiglja(self):
        self.assertRow((137, 45), taken=(137, 25), tricks=(7, 1), declared=(0, 20))
        self.assertRow((162, 0), taken=(162, 0), tricks=(7, 1))

    def test_example_13_the_higher_total_wins_and_equals_play_on(self):
        row = Row((100, 62), 0, "H")
        self.assertEqual(winners_after(state_with(totals=(950, 990)), row), (1, 3))
        self.assertEqual(winners_after(state_with(totals=(910, 948)), row), ())
        self.assertEqual(winners_after(state_with(totals=(900, 0)), row), ())
        self.assertEqual(winners_after(state_with(totals=(901, 0)), row), (0, 2))

    def test_example_14_a_fallen_caller_of_three_pays_the_stronger_opponent(self):
        self.assertRow((0, 130, 32), fell=0, taken=(69, 50, 32), discards=("DA", "D7"))
        self.assertRow((82, 50, 30), taken=(71, 50, 30), discards=("DA", "D7"))

    def test_of_equal_opponents_the_one_seated_before_the_caller_gains(self):
        self.assertRow((0, 41, 121), fell=0, taken=(80, 41, 41))
        self.assertRow((121, 0, 41), fell=1, caller=1, taken=(41, 80, 41))

    def test_stiglja_of_three_takes_the_discards_too(self):
        sweep = {"taken": (0, 151, 0), "tricks": (0, 10, 0), "declared": (0, 0, 20)}
        self.assertRow((0, 272, 0), 0, 1, discards=("DA", "D7"), **sweep)

    def test_three_play_to_701_and_on_while_the_lead_is_shared(self):
        row = Row((0, 1, 1), 0, "H")
        self.assertEqual(winners_after(state_with(3, totals=(0, 700, 700)), row), ())
        self.assertEqual(winners_after(state_with(3, totals=(0, 699, 700)), row), (2,))
