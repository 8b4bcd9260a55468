from random import Random

from hypothesis import given
from hypothesis import strategies as st
from sgfmill.boards import Board
from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.go.board import BLACK, WHITE, Position
from tests.games.go.positions import position
from tests.support.seeded import seeded


def play(position, point):
    assert position.objection(point) is None
    return position.placed(point, position.captures(point))


class Rules(SynchronousTestCase):
    def test_a_stone_takes_every_group_that_it_leaves_without_a_liberty(self):
        before = position("""
            O.OX
            XOX.
            .O..
            ....
        """)
        after = position("""
            .X.X
            XOX.
            .O..
            ....
        """)
        self.assertEqual(play(before, 1).stones, after.stones)

    def test_objections(self):
        board = position("""
            X.O.
            OO..
            ....
            ....
        """)
        objections = [board.objection(point) for point in (-1, 16, 0, 1, 3)]
        self.assertEqual(
            objections, ["off_board", "off_board", "occupied", "suicide", None]
        )

    def test_a_ko_may_not_be_retaken_even_after_passes(self):
        board = position("""
            .XO.
            XO.O
            .XO.
            ....
        """)
        taken = play(board, 6)
        self.assertEqual(taken.objection(5), "superko")
        self.assertEqual(taken.passed().passed().objection(5), "superko")
        self.assertNotIn(
            5, taken.open_points
        )  # with no note of where stones were taken
        self.assertIsNone(play(play(taken, 12), 15).objection(5))

    def test_an_area_that_touches_both_colours_is_nobodys(self):
        board = position("""
            .X.O.
            .X.O.
            XX.OO
            .....
            .....
        """)
        self.assertEqual(board.owners()[:5], (BLACK, BLACK, 0, WHITE, WHITE))
        self.assertEqual(set(Position.empty(9).owners()), {0})


def stones_of(judge):
    marks = {"b": "X", "w": "O", None: "."}
    return "".join(marks[judge.get(*point)] for point in judge.board_points)


def judged(judge, point, turn):
    """sgfmill's board after a move; None where it is occupied or the stone dies."""
    place = divmod(point, judge.side)
    if judge.get(*place):
        return None
    judge = judge.copy()
    judge.play(*place, "b" if turn == BLACK else "w")
    return judge if judge.get(*place) else None


class AgainstSgfmill(SynchronousTestCase):
    # Small boards fill up and repeat themselves, so superko comes up often.
    @seeded(40)
    @given(st.sampled_from([2, 3, 4, 5, 9, 13]), st.integers(0, 2**32))
    def test_legal_points_captures_and_score_agree(self, size, seed):
        random, ours, judge = Random(seed), Position.empty(size), Board(size)
        history = {ours.stones}
        for move in range(min(4 * size**2, 250)):
            if size <= 5 or move % 25 == 0:
                outcomes = {p: judged(judge, p, ours.turn) for p in range(size**2)}
                legal = [
                    p for p, b in outcomes.items() if b and stones_of(b) not in history
                ]
                self.assertEqual(list(ours.open_points), legal)
                self.assertEqual(sum(ours.owners()), judge.area_score())
            if not ours.open_points or random.random() < 0.05:
                ours = ours.passed()
                continue
            point = random.choice(ours.open_points)
            judge, ours = judged(judge, point, ours.turn), play(ours, point)
            self.assertEqual(ours.stones, stones_of(judge))
            history.add(ours.stones)
        self.assertEqual(sum(ours.owners()), judge.area_score())
