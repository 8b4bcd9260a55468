import pickle
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Bot, Budget, Pick, Range, Refusal
from gameserv.bots.driver import BotDriver
from gameserv.bots.levels import driver_for
from gameserv.cli.native_state import native_state
from gameserv.engine.contract.choices import variants_of
from gameserv.testing import GameLaws, Sandbox
from tests.support.auction import Auction, Bid, Discard


def fail(error):
    raise error


class Choosing(SynchronousTestCase):
    def setUp(self):
        self.table = Sandbox(Auction, 2)

    def refusal(self, command):
        refusal = self.assertRaises(Refusal, self.table.do, 0, command)
        return refusal.code, refusal.details["field"], refusal.message

    def choices(self):
        return native_state(self.table.rules, self.table.room_state, 0).get("choices")

    def test_a_range_includes_both_ends_and_no_more(self):
        for amount in 3, 201:
            self.assertEqual(
                self.refusal(Bid(amount)),
                ("illegal_move", "amount", "amount must be from 4 to 200."),
            )
        self.table.do(0, Bid(200))
        self.assertEqual(self.table.state.bids[0], 200)

    def test_an_item_repeats_only_as_often_as_it_is_held(self):
        self.table.do(0, Bid(4))
        for cards, message in [
            ("a", "cards must have 2 items."),
            ("bb", "cards may have 'b' only 1 time."),
            ("az", "cards may not have 'z'."),
        ]:
            self.assertEqual(self.refusal(Discard(tuple(cards)))[2], message)
        self.table.do(0, Discard(("b", "a")))
        self.assertEqual(self.table.state.hands[0][0], "a")

    def test_a_timeout_or_a_resent_offer_stores_plain_values(self):
        self.table.time_out()
        (move,) = self.table.do(0, self.table.legal(0)[0])
        self.assertIs(type(self.table.state.bids[0]), int)
        self.assertIs(type(move.command.cards), tuple)

    def test_the_wire_has_an_example_and_the_choices_beside_it(self):
        bid = {"type": "bid", "amount": 4}
        fields = {"amount": {"low": 4, "high": 200}}
        self.assertEqual(self.choices(), [{"command": bid, "fields": fields}])
        self.table.time_out()
        cards = {"items": [*self.table.state.hands[0]], "low": 2, "high": 2}
        discard = {"type": "discard", "cards": ["a", "a"]}
        self.assertEqual(
            self.choices(), [{"command": discard, "fields": {"cards": cards}}]
        )
        self.table.time_out()
        self.assertIsNone(self.choices())

    def test_a_bot_may_choose_or_leave_it_to_chance(self):
        class Bidder(Bot):
            def choose(self, view, legal, notes, random):
                return Bid(legal[0].amount.high - 1)

        def move(kind, seed=0):
            driver = BotDriver(self.table.rules, kind(0), Random(seed), fail)
            return driver.move((), self.table.room_state)

        self.assertEqual(move(Bidder), Bid(199))
        self.assertGreater(len({move(Bot, seed) for seed in range(9)}), 5)

    def test_search_weighs_more_than_the_lowest_amount(self):
        budget = Budget(iterations=120)
        driver = driver_for(
            self.table.rules, "search", None, budget, 0, Random(0), fail
        )
        self.assertEqual(driver.move((), self.table.room_state), Bid(200))


class Values(SynchronousTestCase):
    def test_every_selection_comes_once(self):
        offer = Discard(Pick("abab", Range(1, 9)))
        self.assertEqual(
            ["".join(each.cards) for each in variants_of(offer)],
            ["a", "b", "aa", "ab", "bb", "aab", "abb", "aabb"],
        )

    def test_an_empty_choice_is_the_games_fault(self):
        self.assertRaises(ValueError, Range, 5, 4)
        self.assertRaises(ValueError, Pick, "ab", 3)

    def test_they_reach_a_worker_whole(self):
        for choice in Range(2, 9), Pick("abc", Range(1, 2)):
            self.assertEqual(repr(pickle.loads(pickle.dumps(choice))), repr(choice))


class Laws(GameLaws, SynchronousTestCase):
    game = Auction
    matches = 4
