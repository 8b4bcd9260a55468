import shlex
import sys
from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Turn
from gameserv.engine.contract.bot import Budget
from gameserv.engine.room.commands import Resign
from gameserv.games.go import gtp
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.bot import GoBot
from gameserv.games.go.rules import Go
from gameserv.testing import Sandbox
from tests.games.go.positions import INVADED, duel, on_turn, pass_twice, play, position
from tests.support.programs import require

GNUGO = "/usr/games/gnugo"
FINISHED = """
    .X..XO.O.
    XXXXXOOOO
    .X..XO.O.
    XXXXXOOOO
    .O..XO...
    XXXXXOOOO
    .X..XO.O.
    XXXXXOOOO
    .X..XO.O.
"""
HOPELESS = """
    .X..X.XO.
    XXXXXXXOO
    .X..X.XO.
    XXXXXXXOO
    .X..X.XO.
    XXXXXXXOO
    .X..X.XO.
    XXXXXXX..
    .X..X.X..
"""


def choice(go, player, level="", engine="", may=None, playouts=60):
    turn = Turn(
        go.view(player),
        go.legal(player),
        None,
        Random(go.view().moves),
        m.Settings(engine=engine),
        Budget(iterations=playouts),
        go.may(player) if may is None else may,
    )
    return GoBot(player, level).choose_with(turn)


def teams(picture, last=None):
    go = Sandbox(Go, 2, m.Options(teams=True))
    go.state = evolve(go.state, position=position(picture), last=last, moves=50)
    return go


class Beginner(SynchronousTestCase):
    def test_it_captures(self):
        self.assertEqual(choice(teams("OX..." + " ....." * 4), 0), m.Vote(5))

    def test_it_flees_atari(self):
        go = teams("..... ..O.. .OXO. ..... .....")
        self.assertEqual(choice(go, 0), m.Vote(17))

    def test_it_passes_rather_than_fill_an_eye(self):
        self.assertEqual(choice(teams(".XX XXX X.X"), 0), m.Pass())

    def test_it_answers_a_pass_with_a_pass_only_when_ahead(self):
        last, rest = m.LastMove(WHITE, m.PASS), " ....." * 4
        self.assertEqual(choice(teams("X...." + rest, last), 0), m.Pass())
        self.assertIsInstance(choice(teams("X...O" + rest, last), 0), m.Vote)


class Strong(SynchronousTestCase):
    def test_it_takes_the_vital_point_to_kill_and_to_live(self):
        picture = """
            ...OX.X.X
            OOOOXXXXX
            XXXXX.X.X
            .X.XXXXXX
            XXXXXXXXX
            OOOOOOOOO
            .O.O.O.O.
            OOOOOOOOO
            .O.O.O.O.
        """
        for player, colour in enumerate([BLACK, WHITE]):
            go = duel(picture, colour)
            self.assertEqual(choice(go, player, "strong"), m.Vote(1))

    def test_it_keeps_the_ko_rule(self):
        go = duel()
        play(go, *map(m.Vote, (31, 32, 39, 42, 49, 50, 41, 40)))
        self.assertIn(choice(go, 0, "strong"), go.legal(0))


class Manners(SynchronousTestCase):
    def test_every_level_passes_when_the_game_is_over(self):
        for level in GoBot.levels:
            for player, colour in enumerate([BLACK, WHITE]):
                go = duel(FINISHED, colour, moves=60)
                self.assertEqual(choice(go, player, level), m.Pass())

    def test_dead_stones_are_captured_first_where_they_would_count_as_alive(self):
        self.assertIn(choice(teams(FINISHED), 0, "strong").point, (36, 38, 39))

    def test_an_early_pass_does_not_end_the_game(self):
        for level in GoBot.levels:
            go = duel()
            play(go, m.Pass())
            self.assertIsInstance(choice(go, 1, level), m.Vote)

    def test_a_lost_game_is_resigned_but_not_by_a_stand_in(self):
        for level in GoBot.levels:
            go = duel(HOPELESS, WHITE, moves=60)
            self.assertEqual(choice(go, 1, level), Resign())
            self.assertIn(choice(go, 1, level, may=()), go.legal(1))

    def test_a_handicap_is_no_reason_to_resign(self):
        self.assertIsInstance(choice(duel(handicap=9), 1, "strong"), m.Vote)

    def test_the_loser_accepts_honest_marks(self):
        self.assertEqual(choice(pass_twice(duel(INVADED)), 1), m.Accept())

    def test_wrong_marks_are_corrected_whoever_they_favour(self):
        go = pass_twice(duel(INVADED))
        go.do(0, m.Mark(38))
        self.assertEqual([choice(go, player) for player in (0, 1)], [m.Mark(38)] * 2)

    def test_it_gives_way_only_where_the_winner_stays_the_same(self):
        for point, answer in (6, m.Accept()), (5, m.Resume()):
            go = pass_twice(duel(INVADED))
            for _ in range(3):
                go.do(1, m.Mark(point))
                go.do(0, choice(go, 0))
            go.do(1, m.Mark(point))
            self.assertEqual(choice(go, 0), answer)


class Engine(SynchronousTestCase):
    def setUp(self):
        self.addCleanup(gtp.close_engines)

    def gnugo(self):
        require(GNUGO, "gnugo")
        return f"{GNUGO} --mode gtp --chinese-rules --level 0 --seed 1"

    def answering(self, answer):
        """A program that gives this answer to `genmove`, and agrees to all else."""
        script = (
            "import sys\n"
            "for line in sys.stdin:\n"
            f"    print({answer!r} if 'genmove' in line else '=')\n"
            "    print(flush=True)"
        )
        return shlex.join([sys.executable, "-c", script])

    def test_the_level_is_offered_only_with_the_setting(self):
        self.assertNotIn("engine", GoBot.levels_for(m.Settings()))
        self.assertIn("engine", GoBot.levels_for(m.Settings(engine="gnugo")))

    def test_gnugo_beats_the_beginner_in_a_handicap_duel(self):
        go, engine = duel(handicap=2), self.gnugo()
        while go.winners is None:
            if go.view().phase is m.Phase.COUNTING:
                go.run_background()
            player = next(each for each in go.players if go.legal(each))
            go.do(
                player, choice(go, player, ("", "engine")[player], engine, playouts=16)
            )
        self.assertEqual(go.winners, (1,))

    def test_gnugo_is_told_of_a_ko(self):
        go = duel()
        play(go, *map(m.Vote, (31, 32, 39, 42, 49, 50, 41, 40)))
        command_line = self.gnugo()
        self.assertIn(gtp.choose(command_line, go.view(), 0.5), go.view().open_points)
        self.assertEqual(gtp._running[command_line].ask("captures white"), "1")

    def test_its_moves_passes_and_resignations_are_played(self):
        go = duel()
        for answer, command in (
            ("= j1", m.Vote(80)),
            ("= pass", m.Pass()),
            ("= resign", Resign()),
        ):
            self.assertEqual(choice(go, 0, "engine", self.answering(answer)), command)

    def test_the_search_steps_in_for_a_move_that_is_not_allowed(self):
        go = duel()
        play(go, m.Vote(80))
        for answer in "= J1", "= resign":
            move = choice(go, on_turn(go), "engine", self.answering(answer), (), 5)
            self.assertIn(move.point, go.view().open_points)

    def test_a_failure_names_its_cause(self):
        for engine, cause in [
            ("/no/such/program", "cannot be started"),
            ("true", "nothing, and ended"),
            (self.answering("? out of memory"), "out of memory"),
            (self.answering("= Z99"), "not a point"),
        ]:
            error = self.assertRaises(
                gtp.EngineError, choice, duel(), 0, "engine", engine
            )
            self.assertIn(cause, str(error))
