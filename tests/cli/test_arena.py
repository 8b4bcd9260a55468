import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from jsonschema import validate
from twisted.trial.unittest import SynchronousTestCase

from gameserv.api.messages import State
from gameserv.cli import main
from gameserv.cli.arena import contest
from gameserv.cli.arena.rates import interval
from gameserv.engine.encoding.schema import schema_of

STATES = []
RACE = """
from attrs import frozen
from gameserv import Game, Setup

@frozen
class Step: pass

@frozen
class State: steps: int = 0

class Race(Game[State]):
    setup, commands = Setup(players=2), (Step,)
    def start(self, options, seats, random): return State()
    def legal(self, state, player): return [Step()] * (player == state.steps % 2)
    def evolve(self, state, move): return State(state.steps + 1)
    def view(self, state, player): return {}
    def score(self, state, player): return (state.steps + 1 - player) // 2
    def result(self, state): return [0] if state.steps == 3 else None
"""


def resigns(state):
    STATES.append(state)
    return {"type": "resign"}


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

    def test_a_first_players_advantage_shows_as_wins_by_seat(self):
        line = f"{self.game_file()} --games 10 --jobs 2"
        status, out, err = self.arena(f"{line} --json --target 50")
        self.assertEqual((status, err), (0, ""))
        expected = {
            "games": 10,
            "won": 5,
            "wins_by_seat": [10, 0],
            "moves": {"min": 3, "median": 3, "max": 3},
            "mean_score": {"bot": 1.5, "against": 1.5},
            "mean_score_by_seat": [2, 1],
        }
        self.assertEqual({key: json.loads(out)[key] for key in expected}, expected)
        self.assertRegex(self.arena(line)[1], r"0 +10 +100.0% .*, mean score 2.0\n")

    def test_recorded_games_replay_and_are_not_overwritten(self):
        file, folder = self.game_file(), Path(self.mktemp())
        line = f"{file} --games 2 --seed 7 --jobs 1 --record {folder}"
        self.assertEqual(self.arena(line)[0], 0)
        saved = sorted(folder.iterdir())
        self.assertEqual(
            [each.name for each in saved], ["race-7.jsonl", "race-8.jsonl"]
        )
        del sys.modules["race"]
        with redirect_stdout(StringIO()) as out:
            self.assertEqual(main(["replay", str(saved[1]), "--game", str(file)]), 0)
        self.assertIn("the match is over; winners: Player 0 (0)", out.getvalue())
        del sys.modules["race"]
        status, _, err = self.arena(line)
        self.assertEqual(status, 1)
        self.assertIn("race-7.jsonl exists", err)

    def game_file(self):
        self.addCleanup(sys.modules.pop, "race", None)
        file = Path(self.mktemp()).with_name("race.py")
        file.write_text(RACE)
        return file

    def test_a_function_gets_the_native_state_in_each_seat(self):
        STATES.clear()
        status, _, err = self.arena("booth --bot HERE:first --games 2")
        self.assertEqual((status, err), (0, ""))
        self.assertEqual({state["you"]["player"] for state in STATES}, {0, 1})
        self.assertEqual(STATES[-1].pop("log")[0]["entry"]["type"], "habitat")
        validate(STATES[-1], schema_of(State))
        self.assertEqual(STATES[-1]["legal"][0]["type"], "place")
        STATES.clear()
        self.arena("go --bot HERE:resigns --games 1 --option size=13")
        self.assertGreater(len(STATES[0]["legal"]), 160)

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
        self.patch(contest, "MOST_STEPS", 50)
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
