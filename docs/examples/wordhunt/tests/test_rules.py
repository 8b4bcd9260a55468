from unittest import TestCase

from wordhunt.rules import EndTurn, GiveClue, Pick, WordHunt

from gameserv import Refusal
from gameserv.testing import GameLaws, PickSeat, Sandbox, Start

RED_CAPTAIN, RED, BLUE_CAPTAIN, BLUE, SECOND_RED = range(5)


class Laws(GameLaws, TestCase):
    game = WordHunt


class Play(TestCase):
    def setUp(self):
        self.table = Sandbox(WordHunt, players=5)
        for player, team in enumerate(["red", "red", "blue", "blue", "red"]):
            is_captain = player in (RED_CAPTAIN, BLUE_CAPTAIN)
            self.table.do(
                player, PickSeat(team, "captain" if is_captain else "guesser")
            )
        self.table.do(0, Start())

    def cells(self, player):
        return [cell for row in self.table.view(player)["board"] for cell in row]

    def words(self, colour):
        return [c["word"] for c in self.cells(RED_CAPTAIN) if c["colour"] == colour]

    def test_only_captains_see_the_colours(self):
        self.assertEqual(len(self.words("red")), 7)
        for viewer in RED, None:
            self.assertEqual({cell["colour"] for cell in self.cells(viewer)}, {None})

    def test_a_clue_is_one_word_that_is_not_on_the_board(self):
        for word in "two words", " ", self.words("red")[0].upper():
            with self.assertRaises(Refusal):
                self.table.do(RED_CAPTAIN, GiveClue(word, 1))

    def test_a_team_may_pick_one_word_more_than_the_count(self):
        self.table.do(RED_CAPTAIN, GiveClue("ocean", 1))
        for word in self.words("red")[:2]:
            self.table.do(RED, Pick(word))
        self.assertEqual(self.table.state.team, "blue")

    def test_the_team_that_finds_all_its_words_wins(self):
        self.table.do(RED_CAPTAIN, GiveClue("ocean", 7))
        for word in self.words("red"):
            self.table.do(RED, Pick(word))
        self.assertEqual(set(self.table.winners), {RED_CAPTAIN, RED, SECOND_RED})

    def test_the_black_word_loses(self):
        self.table.do(RED_CAPTAIN, GiveClue("ocean", 1))
        self.table.do(RED, Pick(*self.words("black")))
        self.assertEqual(set(self.table.winners), {BLUE_CAPTAIN, BLUE})

    def test_a_slow_team_loses_its_turn(self):
        self.table.wait(181)
        self.table.do(BLUE_CAPTAIN, GiveClue("ocean", 1))
        self.table.do(BLUE, EndTurn())
        self.assertEqual(self.table.state.team, "red")

    def test_a_guesser_takes_over_from_a_captain_who_leaves(self):
        self.table.leave(RED_CAPTAIN)
        self.assertIsNone(self.table.winners)
        self.table.do(RED, GiveClue("ocean", 1))
