from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.engine.room.commands import Resign, Undo
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.model import PASS, Pass, Resume, Show, Vote
from gameserv.testing import Rematch
from tests.games.go.positions import duel, play

KO = 31, 32, 39, 42, 49, 50, 41, 40
"""White's last stone takes the black one on 41."""


class Review(SynchronousTestCase):
    def finished(self):
        go = duel()
        play(go, *map(Vote, KO))
        go.do(0, Resign())
        return go

    def assertRefused(self, code, go, command, player=0):
        self.assertEqual(self.assertRaises(Refusal, go.do, player, command).code, code)

    def test_each_move_is_shown_as_it_was_played(self):
        go = duel(handicap=2, rules="japanese")
        play(go, Vote(70))
        for player in 1, 0:
            go.do(player, Undo())
        views = [go.view()]
        for command in *map(Vote, KO), Pass(), Pass(), Vote(0):
            play(go, command)
            if go.state.marking:
                go.do(1, Resume())
            views.append(go.view())
        go.do(0, Resign())
        for move, then in enumerate(views):
            go.do(1, Show(move))
            shown = go.view().review
            self.assertEqual(
                (shown.board, shown.turn, shown.captures),
                (then.board, then.turn, then.captures),
            )

    def test_trial_stones_capture_keep_the_ko_rule_and_are_numbered(self):
        go = self.finished()
        self.assertRefused("superko", go, Show(8, (41,)))
        go.do(1, Show(8, (0, PASS, 41)))
        shown = go.view().review
        self.assertEqual((shown.presenter, shown.turn), (1, WHITE))
        self.assertEqual((shown.board[40], shown.board[41]), (0, BLACK))
        self.assertEqual([shown.numbers[p] for p in (31, 40, 0, 41)], [1, 0, 9, 11])

    def test_it_changes_nothing_else_and_ends_with_the_rematch(self):
        go = self.finished()
        state, result = go.state, go.result
        go.do(0, Show(3, (0, 1)))
        self.assertEqual((evolve(go.state, review=None), go.result), (state, result))
        go.do(1, Show(None))
        self.assertEqual(go.state, state)
        go.do(0, Show(3))
        for player in go.players:
            go.do(player, Rematch())
        self.assertIsNone(go.view().review)

    def test_refusals(self):
        go = self.finished()
        for move in -1, 9:
            self.assertRefused("no_such_move", go, Show(move))
        self.assertRefused("occupied", go, Show(1, (31,)))
        self.assertRefused("off_board", go, Show(1, (81,)))
        self.assertRefused("forbidden", go, Show(1), player=None)

    def test_not_during_a_game_nor_for_one_stored_without_its_moves(self):
        go = duel()
        play(go, Vote(0))
        self.assertRefused("no_review", go, Show(0))
        go.state = evolve(go.state, record=None)
        play(go, Vote(1))
        go.do(0, Resign())
        self.assertNotIn(Show(0), go.may(0))
        self.assertRefused("no_review", go, Show(0))
