from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.bela.cards import PACK, duty, playable, points_of, winning
from gameserv.games.bela.declarations import declarations_in, strength, worth
from tests.games.bela.tables import cards
from tests.support.seeded import seeded


def naively_playable(hand, trick, trump):
    """The rule once more, case by case, as players tell it."""
    if not trick:
        return hand

    def higher(own, lying, high_to_low):
        best = min(high_to_low.index(card[1]) for card in lying)
        return [card for card in own if high_to_low.index(card[1]) < best] or own

    led = trick[0][0]
    own_led, own_trumps = ([c for c in hand if c[0] == suit] for suit in (led, trump))
    lying_led, lying_trumps = ([c for c in trick if c[0] == s] for s in (led, trump))
    if own_led and led != trump:
        return own_led if lying_trumps else higher(own_led, lying_led, "AXKQJ987")
    if own_trumps and lying_trumps:
        return higher(own_trumps, lying_trumps, "J9AXKQ87")
    return own_trumps or hand


class Tricks(SynchronousTestCase):
    def assertPlayable(self, table, hand, expected):
        self.assertEqual(playable(cards(hand), cards(table), "H"), cards(expected))

    def test_example_1_who_takes_a_trick_and_for_how_much(self):
        for trick, best, points in ("SA SX H7 S9", "H7", 21), ("HA H9 HJ HX", "HJ", 55):
            self.assertEqual(winning(cards(trick), "H"), best)
            self.assertEqual(points_of(cards(trick), "H"), points)

    def test_example_2_one_must_beat_even_among_worthless_cards(self):
        self.assertPlayable("CK", "C7 CX HJ", "CX")
        self.assertPlayable("C8", "C7 C9", "C9")

    def test_example_3_after_a_trump_any_card_of_the_suit_will_do(self):
        self.assertPlayable("CK H7", "C7 CA HJ", "C7 CA")

    def test_example_4_one_must_overtrump_or_else_undertrump(self):
        self.assertPlayable("CK HQ", "H8 HA D7", "HA")
        self.assertPlayable("CK HQ", "H8 D7", "H8")

    def test_example_5_a_second_trump_must_be_beaten_too(self):
        self.assertPlayable("HQ HK", "H7 H9", "H9")

    def test_the_reason_names_the_duty(self):
        for card, table, hand, reason in [
            ("C7", "HQ", "H7 C7", ("must_follow", "you must follow hearts")),
            ("H7", "CK", "H7 C7", ("must_follow", "you must follow clubs")),
            (
                "D7",
                "CK",
                "H7 D7",
                ("must_trump", "with no clubs you must play a trump"),
            ),
            ("C7", "C8 CK", "C7 CA", ("must_beat", "you must beat CK")),
        ]:
            allowed = playable(cards(hand), cards(table), "H")
            self.assertEqual(duty(card, allowed, cards(table), "H"), reason)

    @seeded(500)
    @given(st.randoms(use_true_random=True), st.sampled_from("HCSD"))
    def test_legal_cards_exist_and_agree_with_a_naive_statement(self, random, trump):
        for lying in range(4):
            pack = random.sample(PACK, 32)
            trick, hand = pack[:lying], pack[-random.randint(1, 10) :]
            allowed = playable(tuple(hand), trick, trump)
            self.assertTrue(allowed)
            self.assertEqual(list(allowed), naively_playable(hand, trick, trump))


class Declarations(SynchronousTestCase):
    def test_from_strongest_to_weakest(self):
        ladder = {
            "C7 C8 C9 CX CJ CQ CK CA": 1001,
            "HJ CJ SJ DJ": 200,
            "H9 C9 S9 D9": 150,
            "HA CA SA DA": 100,
            "HX CX SX DX": 100,
            "HK CK SK DK": 100,
            "HQ CQ SQ DQ": 100,
            "C7 C8 C9 CX CJ CQ CK": 100,
            "C9 CX CJ CQ CK CA": 100,
            "C7 C8 C9 CX CJ CQ": 100,
            "CX CJ CQ CK CA": 100,
            "C7 C8 C9 CX CJ": 100,
            "CJ CQ CK CA": 50,
            "C7 C8 C9 CX": 50,
            "C9 CX CJ": 20,
            "C8 C9 CX": 20,
            "H7 H8 H9": 20,
        }
        for text, points in ladder.items():
            self.assertEqual(declarations_in(cards(text)), [cards(text)])
            self.assertEqual(worth(cards(text)), points)
        strengths = [strength(cards(text)) for text in ladder]
        self.assertEqual(strengths, sorted(set(strengths), reverse=True))

    def test_what_is_nothing(self):
        for text in "H7 C7 S7 D7", "H8 C8 S8 D8", "HK HA C7", "HK HA H7", "H9 HJ HQ":
            self.assertEqual(declarations_in(cards(text)), [])
