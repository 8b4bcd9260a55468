from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.go import model as m
from gameserv.games.go.board import WHITE, Position
from gameserv.games.go.bot import GoBot
from gameserv.games.go.rules import Go


def blacks_move(*rows, last=None):
    position = Position(len(rows), "".join(rows))
    state = evolve(Go().start(m.Options(), (0,), None), position=position, last=last)
    return GoBot(0).choose(Go().view(state, 0), Go().legal(state, 0), None, Random(0))


class Choices(SynchronousTestCase):
    def test_it_captures(self):
        self.assertEqual(blacks_move("OX...", *["....."] * 4), m.Vote(5))

    def test_it_flees_atari(self):
        move = blacks_move(".....", "..O..", ".OXO.", ".....", ".....")
        self.assertEqual(move, m.Vote(17))

    def test_it_passes_rather_than_fill_an_eye(self):
        self.assertEqual(blacks_move(".XX", "XXX", "X.X"), m.Pass())

    def test_it_answers_a_pass_with_a_pass_only_when_ahead(self):
        last, rest = m.LastMove(WHITE, m.PASS), ["....."] * 4
        self.assertEqual(blacks_move("X....", *rest, last=last), m.Pass())
        self.assertIsInstance(blacks_move("X...O", *rest, last=last), m.Vote)
