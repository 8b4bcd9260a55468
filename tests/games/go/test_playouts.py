from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.go.board import BLACK, Position
from gameserv.games.go.playouts.fast_board import NO_CELL, FastBoard
from gameserv.games.go.playouts.policy import play_out
from gameserv.games.go.playouts.priors import priors
from tests.games.go.positions import position


class Playouts(SynchronousTestCase):
    def test_they_follow_the_rules_and_count_as_the_real_board_does(self):
        for seed, size in enumerate([9] * 8 + [13]):
            real = Position.empty(size)
            board = FastBoard(real)
            for cell in play_out(board, BLACK, NO_CELL, Random(seed)):
                if cell == NO_CELL:
                    real = real.passed()
                    continue
                point = board.geometry.points[cell]
                self.assertIn(real.objection(point), (None, "superko"))
                real = real.placed(point, real.captures(point))
            owners = board.owners()
            self.assertEqual(
                tuple(owners[cell] for cell in board.geometry.cells), real.owners()
            )
            self.assertEqual(board.codes, FastBoard(real).codes)

    def test_running_is_worth_it_only_if_the_ladder_is_broken(self):
        def weight(corner):
            rows = ["........."] * 9
            rows[:3] = ".........", "..O......", ".OXO....."
            rows[3], rows[6] = ".O.......", corner
            board = FastBoard(position(" ".join(rows)))
            return priors(board, BLACK, NO_CELL)[board.geometry.cells[29]]

        self.assertLess(weight("........."), weight("......X..") - 20)
