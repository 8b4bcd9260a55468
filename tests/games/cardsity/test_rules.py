from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.games.cardsity.classic.packets import Identity, Translator
from gameserv.games.cardsity.model import (
    Dealt,
    Joker,
    Judge,
    Options,
    Phase,
    Pick,
    Play,
    Settings,
)
from gameserv.games.cardsity.rules import Cardsity
from gameserv.testing import GameLaws, Rematch, Sandbox, Start, encode
from tests.games.cardsity.tables import Table, with_deck

OWNERS = {n: Identity(n + 1, f"P{n}", "#2196F3").connection(1) for n in range(30)}
WORDING = Translator(1, "", {}, OWNERS)


class Subject:
    game = Cardsity
    options = (
        Options(max_rounds=5),
        Options(max_rounds=5, winner_becomes_czar=True, jokers_to_deck=True),
        Options(max_rounds=5, wait_for_players=True),
        Options(max_rounds=5, judge=Judge.EVERYBODY),
    )
    settings = (Settings(), Settings(pause_seconds=0))
    classic_tells = ("authors",)
    matches = 6

    def classic_messages(self, change, viewer):
        return [p for only, p in WORDING.pushes(change) if only in (None, viewer)]


class Laws(Subject, GameLaws, SynchronousTestCase):
    pass


class TheSecrecyLawBites(SynchronousTestCase):
    def assertCaught(self, how, **changes):
        laws = type("Leaky", (Subject, GameLaws), changes)()
        laws.holds = lambda law: law(self.steps(laws.game), Table().random)
        caught = self.assertRaises(AssertionError, laws.test_no_secret_leaks)
        self.assertIn(how, str(caught))

    def steps(self, game):
        table = Table(game=game)
        for _ in range(3):
            table.do(table.czar, Joker("Mine"))
            table.play_round()
            yield table

    def leaking(self, secret):
        class Leaky(Cardsity):
            def view(self, state, player):
                return [super().view(state, player), secret(state)]

        return Leaky

    def test_on_a_view(self):
        for secret in [
            lambda state: state.phase is Phase.JUDGING and state.authors,
            lambda state: state.phase is Phase.ANSWERING and state.played,
            lambda state: state.hands[0],
            lambda state: state.pile[:1],
            lambda state: state.prompts[:1],
        ]:
            self.assertCaught("is shown a secret", game=self.leaking(secret))

    def test_on_the_classic_wire(self):
        self.assertCaught("is sent a secret", classic_tells=())
        self.assertCaught(
            "is sent a secret",
            classic_messages=lambda _, change, viewer: list(WORDING.pushes(change)),
        )


class Rounds(SynchronousTestCase):
    def assertRefused(self, code, table, player, command):
        self.assertEqual(
            self.assertRaises(Refusal, table.do, player, command).code, code
        )

    def test_three_must_sit_down(self):
        table = Sandbox(Cardsity, 2)
        self.assertRefused("too_few_players", table, 0, Start())

    def test_all_but_the_czar_draw_as_many_as_there_are_blanks(self):
        table = Table(game=with_deck(200, [3]))
        for _ in range(3):
            sizes = {p: len(table.view(p).mine.hand) for p in table.players}
            self.assertEqual(sizes, dict.fromkeys(table.others, 13) | {table.czar: 10})
            table.play_round()

    def test_the_winner_scores_the_blanks_and_keeps_the_order(self):
        table = Table(game=with_deck(200, [2]))
        winner, *rest = table.others
        cards = table.view(winner).mine.hand[:-3:-1]
        table.do(winner, Play(cards))
        table.answer(*rest)
        table.do(table.czar, Pick(table.answer_of(winner)))
        view = table.view()
        self.assertEqual((view.round_winner, view.history[0].cards), (winner, cards))
        self.assertEqual(
            {s.player: s.points for s in view.scores if s.points}, {winner: 2}
        )

    def test_what_may_not_be_played(self):
        table = Table(game=with_deck(200, [2]))
        player, other, _ = table.others
        a, b, *_ = table.view(player).mine.hand
        theirs = table.view(other).mine.hand[0]
        self.assertRefused("wrong_count", table, player, Play((a,)))
        self.assertRefused("not_in_hand", table, player, Play((a, a)))
        self.assertRefused("not_in_hand", table, player, Play((a, theirs)))
        self.assertRefused("czar_does_not_play", table, table.czar, Play((a, b)))
        self.assertRefused("not_judging", table, table.czar, Pick(0))
        table.do(player, Joker(a))
        table.do(player, Play((a, a)))
        self.assertRefused("already_played", table, player, Play((a, b)))
        table.time_out()
        self.assertRefused("not_answering", table, other, Play((a, b)))
        self.assertRefused("not_czar", table, player, Pick(0))
        self.assertRefused("no_such_answer", table, table.czar, Pick(3))

    def test_each_phase_has_its_own_clock(self):
        table = Table(pick_seconds=40)
        seen = []
        for seconds in 39, 2, 38, 2, 8, 2:
            table.wait(seconds)
            seen.append(table.view().phase.value)
        self.assertEqual(
            seen, ["answering", "judging", "judging", "pause", "pause", "answering"]
        )
        self.assertEqual((table.view().round, len(table.view().history)), (2, 1))

    def test_everybody_judges_once_before_anybody_judges_twice(self):
        first = set()
        for seed in range(20):
            table = Table(5, with_deck(200, [1]), seed, max_points=25)
            czars = []
            while table.winners is None:
                czars.append(table.czar)
                table.play_round()
            self.assertCountEqual(czars[:5], range(5))
            self.assertEqual(czars[5:], czars[:5])
            first.add(czars[0])
        self.assertEqual(len(first), 5)

    def test_the_winner_may_become_czar_if_they_stay(self):
        table = Table(6, winner_becomes_czar=True, max_points=25)
        for _ in range(5):
            table.play_round()
            self.assertEqual(table.czar, table.view().history[-1].player)
        table.wait(121)
        table.leave(table.view().round_winner)
        table.time_out()
        self.assertIn(table.czar, table.players)

    def test_neither_id_nor_order_tells_the_author(self):
        places = Counter()
        for seed in range(60):
            table = Table(game=with_deck(50, [1]), seed=seed)
            table.answer()
            self.assertEqual({a.author for a in table.view(table.czar).answers}, {None})
            places[table.answer_of(table.others[0])] += 1
        self.assertTrue(all(10 <= places[id] <= 30 for id in range(3)), places)
        table.time_out()
        self.assertCountEqual([a.author for a in table.view().answers], table.others)

    def test_enough_points_end_it_after_the_pause(self):
        table = Table(game=with_deck(200, [5]), max_points=5)
        table.wait(121)
        winner = table.view().round_winner
        self.assertIsNone(table.winners)
        table.wait(10)
        self.assertEqual((table.winners, table.view().winner), ((winner,), winner))

    def test_a_rematch_starts_afresh(self):
        table = Table(max_rounds=5)
        table.do(0, Joker("Mine"))
        table.wait(1000)
        newcomer = table.join()
        table.do(0, Rematch())
        view = table.view(0)
        self.assertEqual((view.round, view.history, view.mine.jokers), (1, (), 2))
        self.assertEqual([s.points for s in view.scores], [0] * 5)
        self.assertGreaterEqual(len(table.view(newcomer).mine.hand), 10)

    def test_a_joker_makes_the_hand_one_larger_for_good(self):
        table = Table(game=with_deck(200, [1]), jokers=1)
        czar = table.czar
        for text in "Two\nlines", " ", "\t\xa0", "\u200b\u200d", "\u3164", "\u2800":
            self.assertRefused("bad_joker", table, czar, Joker(text))
        table.do(czar, Joker("Mine"))
        self.assertRefused("no_jokers", table, czar, Joker("More"))
        table.play_round()
        self.assertEqual(len(table.view(czar).mine.hand), 12)

    def test_a_joker_reaches_others_only_by_the_option(self):
        for to_deck in False, True:
            table = Table(game=with_deck(45, [1]), jokers_to_deck=to_deck)
            writer = table.others[0]
            table.do(writer, Joker("Mine"))
            table.do(writer, Play(("Mine",)))
            table.wait(2000)
            hands = table.state.hands.values()
            dealt = [*table.state.drawn, *table.state.pile, *sum(hands, ())]
            self.assertEqual("Mine" in dealt, to_deck)


class Departures(SynchronousTestCase):
    def test_the_last_one_awaited_brings_the_reveal(self):
        table = Table()
        *quick, slow = table.others
        table.answer(*quick)
        table.leave(slow)
        self.assertEqual(
            (table.view().phase, len(table.view().answers)), (Phase.JUDGING, 2)
        )

    def test_an_answer_is_withdrawn_and_the_others_keep_their_ids(self):
        table = Table(5)
        early, late, *_ = table.others
        table.answer(early)
        table.leave(early)
        table.answer()
        before, gone = table.view().answers, table.answer_of(late)
        table.leave(late)
        self.assertEqual(len(before), 3)
        self.assertEqual(table.view().answers, tuple(a for a in before if a.id != gone))
        self.assertRaises(Refusal, table.do, table.czar, Pick(gone))

    def test_without_a_czar_chance_judges_at_the_reveal(self):
        table = Table()
        table.leave(table.czar)
        self.assertEqual(table.view().phase, Phase.ANSWERING)
        table.answer()
        self.assertIn(table.view().round_winner, table.players)
        table.time_out()
        table.answer()
        table.leave(table.czar)
        self.assertIn(table.view().round_winner, table.players)

    def test_two_finish_the_round_and_then_the_game(self):
        table = Table(3)
        leaver, stayer = table.others
        table.leave(leaver)
        table.play_round()
        self.assertEqual(table.winners, (stayer,))

    def test_with_no_answer_to_come_it_ends_at_once(self):
        for judging in False, True:
            table = Table(3)
            czar = table.czar
            if judging:
                table.answer()
            for player in table.others:
                table.leave(player)
            self.assertEqual(table.winners, (czar,))

    def test_when_all_leave_in_the_pause_no_clock_runs_on(self):
        table = Table(3)
        table.wait(121)
        for player in table.players:
            table.leave(player)
        self.assertEqual((table.winners, table.deadline), ((), None))


class Piles(SynchronousTestCase):
    def test_fifteen_finish_with_either_built_in_deck_and_no_copies(self):
        for deck in 1, 2:
            table = Table(
                15, decks=(deck,), max_players=15, max_rounds=20, max_points=25
            )
            while table.winners is None:
                held = sum(table.state.hands.values(), ())
                self.assertEqual(len(held), len(set(held)))
                table.wait(130.01)
            prompts = [win.prompt for win in table.view().history]
            self.assertEqual((len(prompts), len(set(prompts))), (20, 20))

    def test_no_card_comes_again_while_the_deck_lasts(self):
        table = Table(game=with_deck(70, [1]), max_points=25)
        table.wait(2000)
        dealt = [
            card
            for change in table.changes
            for event in change.events
            if isinstance(event, Dealt)
            for card in sum(event.hands.values(), ())
        ]
        self.assertEqual((len(dealt), len(set(dealt))), (70, 70))

    def test_a_tiny_deck_repeats_and_the_game_still_ends(self):
        table = Table(game=with_deck(1, [2, 1]), max_rounds=5, max_points=25)
        while table.winners is None:
            table.play_round()
        prompts = [win.prompt for win in table.view().history]
        self.assertEqual(sorted(Counter(prompts).values()), [2, 3])

    def test_a_huge_deck_is_not_stored(self):
        state = Table(game=with_deck(20_000, [1] * 5000)).state
        self.assertLess(len(encode(state)), 4000)
