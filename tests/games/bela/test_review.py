"""A finished deal with open hands, and the expert's choices in it."""

from attrs import evolve

from gameserv import Budget, Map
from gameserv.games.bela import model as m
from gameserv.games.bela import review
from gameserv.games.bela.bot import BelaBot
from gameserv.games.bela.cards import in_order
from gameserv.games.bela.model import Options, Phase
from gameserv.games.bela.rules import Bela
from gameserv.testing import Sandbox, Start, encode, random_play
from tests.games.bela.tables import (
    A_SUIT_EACH,
    FOUR_HANDS,
    THREE_HANDS,
    Stacked,
    TableTest,
    cards,
)


class Review(TableTest):
    def setUp(self):
        self.patch(review, "_BUDGET", Budget(iterations=4))

    def finish_deal(self):
        self.play_until(lambda view: view.sheet)

    def work(self):
        return Bela().background(self.table.state)

    def test_nothing_is_shown_or_computed_until_a_player_asks(self):
        self.deal()
        self.assertRefused(1, m.ReviewDeal(), "no_review")
        self.assertNotIn(m.ReviewDeal(), self.table.may(1))
        self.finish_deal()
        self.assertIsNone(self.work())
        self.assertIn(m.ReviewDeal(), self.table.may(1))
        turn, deadline = self.table.turn, self.table.deadline
        self.table.do(1, m.ReviewDeal())
        shown = [bool(self.table.view(each).review) for each in (0, 1, None)]
        self.assertEqual(shown, [False, True, False])
        opened = self.table.view(1).review.deal
        for player, hand in enumerate(map(cards, FOUR_HANDS)):
            self.assertEqual(opened.hands[player], in_order(hand))
            self.assertEqual(opened.opening[player], in_order(hand[:6]))
        self.table.run_background()
        self.assertEqual((self.table.turn, self.table.deadline), (turn, deadline))

    def test_the_expert_is_asked_once_for_a_deal(self):
        self.deal()
        self.finish_deal()
        self.table.do(1, m.ReviewDeal())
        self.table.run_background()
        self.assertEqual(self.table.do(1, m.ReviewDeal()), [])
        self.table.do(2, m.ReviewDeal())
        self.assertIsNone(self.work())
        self.assertTrue(self.table.view(2).review.advice.cards)
        self.play_until(lambda view: view.summary.number == 2)
        self.assertEqual((self.work(), self.table.view(1).review), (None, None))

    def test_the_next_deal_makes_no_difference(self):
        found = []
        for following in FOUR_HANDS, A_SUIT_EACH:
            self.deal()
            self.table.random = Stacked(*following)
            self.finish_deal()
            self.table.do(0, m.ReviewDeal())
            work = self.work()
            self.table.run_background()
            found.append((work, encode(self.table.view(0).review)))
        self.assertEqual(*found)

    def test_each_expert_sees_just_what_its_seat_saw(self):
        def seen(view):
            return evolve(view, target=None, deals=None, last_trick=None)

        asked = []
        self.patch(
            BelaBot,
            "choose_with",
            lambda bot, turn: asked.append((bot.player, seen(turn.view))),
        )
        for seed, players in enumerate((3, 4, 3, 4)):
            options = Options(deals=1, declarations=seed < 2)
            table = self.table = Sandbox(Bela, players, options, seed=seed)
            table.do(0, Start())
            really = [
                (player, seen(table.view(player)))
                for _ in random_play(table, seed)
                if (player := table.state.turn) is not None
            ]
            table.do(0, m.ReviewDeal())
            asked.clear()
            self.work()()
            self.assertEqual(asked, really)

    def test_it_marks_a_bad_bid_and_bad_discards(self):
        self.deal(THREE_HANDS, players=3)
        self.do(m.Pass(), m.CallTrump("C"), m.Discard(("C9", "CX")))
        self.finish_deal()
        self.table.do(0, m.ReviewDeal())
        advice = self.work()()
        self.assertEqual(advice.bids[0], "H")
        self.assertEqual(len(set(advice.discards) - {"C9", "CX"}), 2)

    def test_of_equal_cards_the_played_one_is_not_marked(self):
        self.deal(A_SUIT_EACH, options=Options(declarations=False))
        self.do(m.CallTrump("H"))
        self.finish_deal()
        self.table.do(0, m.ReviewDeal())
        # Whoever holds every trump takes every trick, in any order.
        self.assertEqual([card for card in self.work()().cards if card[0] == "H"], [])

    def test_deals_that_were_cut_short_after_the_match(self):
        self.deal(A_SUIT_EACH)
        self.do(m.CallTrump("H"), m.Declare(cards(A_SUIT_EACH[0])))
        self.table.wait(9)
        self.table.do(3, m.ReviewDeal())
        self.assertEqual(self.work()(), m.Advice(Map(), (), Map()))

        self.at(990, 0, options=Options(ending="at_once"))
        self.do(m.CallTrump("H"), *[m.Declare()] * 4)
        self.do(*map(m.Play, cards("HJ H7 HA HX")))
        self.table.wait(9)
        self.table.do(3, m.ReviewDeal())
        self.assertEqual(len(self.table.view(3).review.deal.tricks), 1)
        self.assertLessEqual(set(self.work()().cards), set(cards("HJ HA HX")))

    def test_a_deal_that_was_stored_without_its_history_has_none(self):
        self.deal()
        state = self.table.state
        self.table.state = evolve(state, deal=evolve(state.deal, gathered=None))
        self.finish_deal()
        self.assertEqual(self.table.view().phase, Phase.BIDDING)
        self.assertRefused(0, m.ReviewDeal(), "no_review")
