"""The secrecy law covers all that reaches a player."""

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Range, Refusal, Revealed
from gameserv.testing import GameLaws, Sandbox, random_play
from tests.support.auction import Auction, Bid, Discard, Roll


def theirs(state, player):
    return next(hand for other, hand in state.hands.items() if other != player)[-1]


class Leaks(SynchronousTestCase):
    def check(self, **members):
        game = type("Leaky", (Auction,), members)
        type("Laws", (GameLaws,), {"game": game})().test_no_secret_leaks()

    def assertLeaks(self, words, **members):
        self.assertIn(
            words, str(self.assertRaises(AssertionError, self.check, **members))
        )

    def test_may(self):
        self.assertLeaks(
            "`may` is", may=lambda _, s, p: [Roll()] * (theirs(s, p) == "c")
        )

    def test_the_end_of_a_range(self):
        def legal(self, state, player):
            offers = Auction.legal(self, state, player)
            bid = Bid(Range(4, ord(theirs(state, player)[0])))
            return [bid] if offers == [Bid(4)] else offers

        self.assertLeaks("`legal` is", legal=legal)

    def test_the_score(self):
        self.assertLeaks("`score` is", score=lambda _, s, p: ord(s.hands[p][-1][0]))

    def test_a_channel(self):
        self.assertLeaks("`channels` is", channels=lambda _, s, p: [theirs(s, p)])

    def test_the_words_of_a_refusal(self):
        def decide(self, state, player, command, context):
            try:
                return Auction.decide(self, state, player, command, context)
            except Refusal:
                raise Refusal("no", f"Not against {theirs(state, player)}.") from None

        self.assertLeaks("Not against", decide=decide)

    def test_a_log_that_tells_a_hand(self):
        def log(self, before, move, after, player):
            yield {"type": "hand", "card": after.hands[move.player][-1]}

        self.assertLeaks("by the log", log=log)

    def test_a_log_that_tells_a_secret_move_unless_that_is_meant(self):
        self.assertLeaks("`discard cards=", log=lambda _, before, move, *rest: [move])
        self.check(log=lambda _, before, move, *rest: [Revealed(move)])

    def test_a_log_that_keeps_a_secret_move_to_its_mover(self):
        def log(self, before, move, after, player):
            if player == move.player or not isinstance(move.command, Discard):
                yield move

        self.check(log=log)

    def test_a_look_at_a_secret_that_could_be_undone(self):
        def peek(self, state, move):
            if isinstance(move.command, Bid):
                move = evolve(move, command=Bid(ord(theirs(state, move.player)[0])))
            return Auction.evolve(self, state, move)

        setup = evolve(Auction.setup, free_undo=True)
        self.check(setup=setup)
        self.check(evolve=peek)
        self.assertLeaks("before an undo", setup=setup, evolve=peek)


class BrokenLog(SynchronousTestCase):
    def test_an_entry_with_no_type_breaks_a_law(self):
        game = type("Mute", (Auction,), {"log": lambda *given: [{"dice": 6}]})
        laws = type("Laws", (GameLaws,), {"game": game})()
        self.assertRaises(TypeError, laws.test_every_viewer_can_be_shown_every_state)


class RandomPlay(SynchronousTestCase):
    def test_it_picks_from_may(self):
        class Rebidding(Auction):
            def may(self, state, player):
                return [Bid(Range(500, 600))] * (player in state.bids)

        ends = [[*random_play(Sandbox(Rebidding, 2), seed)][-1] for seed in range(9)]
        self.assertGreater(max(max(each.state.bids.values()) for each in ends), 500)
