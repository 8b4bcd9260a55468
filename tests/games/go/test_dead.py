from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.go.board import WHITE
from gameserv.games.go.dead import dead_among, dead_stones
from gameserv.games.go.point_sets import grid, members
from tests.games.go.positions import SEKI, position


class DeadStones(SynchronousTestCase):
    def assertDead(self, picture):
        """Dead stones are drawn in lower case."""
        marks = "".join(picture.split())
        expected = tuple(point for point, mark in enumerate(marks) if mark.islower())
        self.assertEqual(dead_stones(9, marks.upper()), expected)

    def test_invaders_of_both_colours(self):
        self.assertDead("""
            ....XO...
            .o..XO...
            ....XO.x.
            ....XO.x.
            ....XO...
            ....XO...
            ..ooXO...
            ....XO...
            ....XO...
        """)

    def test_two_eyes_live_and_one_large_eye_dies(self):
        self.assertDead("""
            .O.OX....
            OOOOX....
            XXXXX....
            .........
            ..X...X..
            .....XXXX
            ....XXooo
            ....Xoo..
            ....Xoo..
        """)

    def test_both_sides_of_a_seki_live(self):
        self.assertDead("""
            .XXX.OX..
            OOOOOOX..
            XXXXXXX..
            ......X..
            XXXXXXXXX
            OOOOOOOOO
            .........
            ..O...O..
            .........
        """)

    def test_an_empty_board_has_none(self):
        self.assertDead("." * 81)

    def test_both_sides_of_a_seki_with_an_eye_each_live(self):
        self.assertDead(SEKI)

    def test_a_stone_behind_an_open_border_is_in_doubt_and_so_alive(self):
        self.assertDead("""
            ....XO...
            ....XO...
            ....XO...
            ....XO...
            .O..XO.x.
            ....XO...
            ....XO...
            ....XO...
            .....O...
        """)


class Reading(SynchronousTestCase):
    def is_dead(self, corner, to_read=3000):
        """White's fate in a corner that Black surrounds, if playouts doubt it."""
        rows = [row.ljust(9, ".") for row in corner.split()]
        board = position(" ".join(rows + ["." * 9] * (9 - len(rows))))
        groups = list(grid(9).parts(board.set_of(WHITE)))
        return list(dead_among(board, groups, to_read)) == members(sum(groups))

    def test_a_group_is_dead_only_if_its_own_move_cannot_save_it(self):
        self.assertFalse(self.is_dead("...OX OOOOX XXXXX"))
        self.assertTrue(self.is_dead(".X.OX OOOOX XXXXX"))
        self.assertTrue(self.is_dead("..OX ..OX OOOX XXXX"))

    def test_stones_inside_make_a_seki_or_a_killing_shape(self):
        self.assertFalse(self.is_dead(".XXX.OX OOOOOOX XXXXXXX"))
        self.assertTrue(self.is_dead("XX.OX X.OOX OOOOX XXXXX"))

    def test_a_fight_that_is_too_long_saves_nothing(self):
        self.assertTrue(self.is_dead(".XXX.OX OOOOOOX XXXXXXX", to_read=1))
