from unittest import TestCase

from sketch.rules import Draw, GiveUp, Guess, Options, Phase, Resend, Sketch

from gameserv import Chat, Refusal
from gameserv.testing import GameLaws, Sandbox, Start


class Laws(GameLaws, TestCase):
    game = Sketch
    options = (Options(rounds=1),)


class Play(TestCase):
    def setUp(self):
        self.table = Sandbox(Sketch, players=3, options=Options(rounds=1))
        self.table.do(0, Start())
        self.word = self.table.view(0)["word"]

    def test_a_quicker_guess_scores_more_and_the_artist_gets_half(self):
        self.table.do(1, Guess(f" {self.word.upper()}"))
        self.table.wait(64)
        self.table.do(2, Guess(self.word))
        self.assertEqual(self.table.view()["scores"], {0: 8, 1: 10, 2: 6})
        self.assertEqual(self.table.view()["phase"], Phase.REVEAL)

    def test_a_right_guess_does_not_show_the_word_to_the_others(self):
        self.table.do(1, Guess(self.word))
        self.assertEqual(self.table.view(1)["word"], self.word)
        self.assertNotIn(repr(self.word), repr(self.table.view(2)))
        self.assertEqual(set(self.table.audience(1, Chat(self.word))), {0, 1})

    def test_only_the_artist_draws_and_only_the_others_guess(self):
        self.assertIsNone(self.table.audience(0, Draw(1, 0, ())))
        self.assertEqual(set(self.table.audience(2, Resend())), {0, 2})
        with self.assertRaises(Refusal):
            self.table.audience(1, Draw(1, 0, ()))
        with self.assertRaises(Refusal):
            self.table.do(0, Guess(self.word))

    def test_the_turn_ends_when_the_artist_leaves(self):
        self.table.leave(0)
        self.table.time_out()
        self.assertEqual(self.table.view()["artist"], 1)

    def test_everybody_draws_once_and_the_best_score_wins(self):
        self.table.do(1, Guess(self.word))
        self.table.do(2, GiveUp())
        self.table.wait(1000)
        self.assertEqual(self.table.state.turns, (0, 1, 2))
        self.assertEqual(self.table.winners, (1,))
