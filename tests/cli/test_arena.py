import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from jsonschema import validate
from twisted.trial.unittest import SynchronousTestCase

from gameserv.api.messages import State
from gameserv.cli import main
from gameserv.cli.arena import contest
from gameserv.cli.arena.rates import interval
from gameserv.engine.encoding.schema import schema_of

STATES = []


def first(state):
    STATES.append(state)
    return state["legal"][0]


def raises(state):
    return state["no such key"]


def misshapen(state):
    return "pass"


def illegal(state):
    return {"type": "flip", "card": 99}


def dawdles(state):
    return {"type": "recolour", "colour": "#123"}


class Arena(SynchronousTestCase):
    def arena(self, line):
        self.patch(sys, "path", list(sys.path))
        with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            status = main(["arena", *line.replace("HERE", __name__).split()])
        return status, out.getvalue(), err.getvalue()

    def test_each_games_bot_beats_chance(self):
        for line in (
            "bela --games 2",
            "go --games 2",
            "memory --games 6 --bot easy",
            "memory --games 6 --bot hard",
            "booth --games 4",
        ):
            status, out, err = self.arena(f"{line} --target 100")
            self.assertEqual((status, err), (0, ""), line)
            self.assertIn("the target of 100% is met", out)

    def test_a_seed_repeats_and_a_missed_target_fails(self):
        line = "memory --bot random --games 8 --option pairs=2 --target 95"
        status, out, err = self.arena(line)
        self.assertEqual((status, err), (1, "gameserv: the target of 95% is missed\n"))
        self.assertRegex(out, r"won +[1-7] .*% +\(95% interval [\d.]+% to [\d.]+%\)")
        self.assertEqual(self.arena(line)[1], out)

    def test_a_function_gets_the_native_state_in_each_seat(self):
        STATES.clear()
        status, _, err = self.arena("booth --bot HERE:first --games 2")
        self.assertEqual((status, err), (0, ""))
        self.assertEqual({state["you"]["player"] for state in STATES}, {0, 1})
        validate(STATES[-1], schema_of(State))
        self.assertEqual(STATES[-1]["legal"][0]["type"], "place")

    def test_a_failing_function_is_shown_once_and_fails_the_run(self):
        for name, cause in (
            ("raises", "KeyError: 'no such key'"),
            ("misshapen", "command must be an object"),
            ("illegal", "The cards are numbered 0 to 3"),
        ):
            line = f"memory --bot HERE:{name} --games 3 --option pairs=2"
            status, out, err = self.arena(line)
            self.assertEqual((status, err.count(cause)), (1, 1), err)
            self.assertRegex(err, r"a bot failed \d+ times")
            self.assertIn("seeds 0 to 2", out)

    def test_bad_input_is_named(self):
        self.patch(contest, "_MOST_STEPS", 50)
        for line, cause in {
            "chess": "there is no game 'chess'",
            "go --games 0": "--games must be at least 1",
            "go --target 101": "--target must be from 0 to 100",
            "go --bot hard": "go has no bot 'hard'",
            "go --bot nowhere:play": "No module named 'nowhere'",
            "go --bot HERE:STATES": "is not a function",
            "go --option size": "--option size needs a value",
            "go --option size=8": "options.size must be one of",
            "booth --players 3": "--players must be from 2 to 2",
            "memory --bot HERE:dawdles": "seed 0 fails: it is not over after",
        }.items():
            status, out, err = self.arena(line)
            self.assertEqual((status, out), (1, ""))
            self.assertIn(cause, err)

    def test_intervals(self):
        for count, games, bounds in (50, 100, [0.404, 0.596]), (10, 10, [0.722, 1]):
            self.assertEqual([round(b, 3) for b in interval(count, games)], bounds)
