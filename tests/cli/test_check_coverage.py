"""`gameserv check` plays far enough to find late faults, and says what it missed."""

import re
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

from attrs import evolve, frozen

from gameserv import Between, Game, Length, Move, Refusal, Secret, Setup, Timeout, cli
from gameserv.engine.catalog import Rulebook
from gameserv.testing import trial
from tests.support import highcard
from tests.support.command import CommandTest


class Phase(Enum):
    RACE = "race"
    TIE_BREAK = "tie_break"


@frozen
class Step:
    length: int


@frozen
class Resign:
    pass


@frozen
class Cheat:
    pass


@frozen
class Race:
    steps: int = 0
    lost: bool = False
    phase: Phase = Phase.RACE


class Timed(Game[Race]):
    """Sixty moves, unless it is lost on time or resigned."""

    setup = Setup(players=1, turn_seconds=10)
    commands = (Step, Resign, Cheat)

    def start(self, options, seats, random):
        return Race()

    def legal(self, state, player):
        return [Step(state.steps), Resign()]

    def decide(self, state, player, command, context):
        command = Resign() if command == Timeout() else command
        return super().decide(state, player, command, context)

    def evolve(self, state, move):
        return Race(state.steps + 1, move.command == Resign())

    def view(self, state, player):
        return {}

    def result(self, state):
        if state.steps > 1000:
            return ["never"]
        return [] if state.lost or state.steps == 60 else None


@frozen
class Say:
    word: Annotated[str, Length(1, 20)]


@frozen
class Bet:
    chips: Annotated[int, Between(1, 10**9)]


@frozen
class Riddle:
    word: Annotated[str, Secret()]
    spare: Annotated[str | None, Secret()] = None
    solved: bool = False


class Guessing(Game[Riddle]):
    """Lists no command, and ends only when somebody says the word."""

    setup = Setup(players=1)
    commands = (Say, Bet)

    def start(self, options, seats, random):
        return Riddle("pineapple")

    def legal(self, state, player):
        return []

    def decide(self, state, player, command, context):
        if command != Say(state.word):
            raise Refusal("wrong", "No.")
        return [Move(player, command)]

    def evolve(self, state, move):
        return evolve(state, solved=True)

    def view(self, state, player):
        return {}

    def result(self, state):
        return [] if state.solved else None


class Coverage(CommandTest):
    def check(self, game, status=0):
        self.patch(trial, "_OTHER_DEALS", 0)
        games = {"mine": Rulebook("mine", game)}
        self.patch(cli, "installed_games", lambda must_load: games)
        return self.command("check mine --matches 6", status)

    def test_it_names_the_commands_phases_and_endings_never_reached(self):
        report = self.check(Timed)
        self.assertIn("--  commands never accepted: cheat\n", report)
        self.assertIn("--  `phase` never reached: TIE_BREAK\n", report)
        self.assertRegex(report, r'endings never reached.*\n.*: return \["never"\]\n')
        self.assertRegex(report, r"Moves in a match: \d to 60, median 60 \(matches: 6")

    def test_a_late_fault_is_found_in_a_game_that_can_be_lost_on_time(self):
        class Late(Timed):
            def view(self, state, player):
                return {"pace": 1 / (55 - state.steps)}

        self.assertIn("ZeroDivisionError", self.check(Late, 1))

    def test_free_text_is_made_from_the_schema_and_the_state(self):
        report = self.check(Guessing)
        self.assertIn("commands never accepted: bet\n", report)
        self.assertIn("Endings: no winner (", report)

    def test_numbers_are_tried_at_their_bounds(self):
        class AllIn(Guessing):
            def decide(self, state, player, command, context):
                if isinstance(command, Bet):
                    1 / (10**9 - command.chips)
                return super().decide(state, player, command, context)

        self.assertIn("ZeroDivisionError", self.check(AllIn, 1))

    def test_it_is_not_ok_while_a_marked_field_was_not_varied(self):
        report = self.check(Guessing)
        self.assertNotIn("ok  no secret leaks", report)
        self.assertEqual(
            re.findall("`(.*)` could not be varied", report), ["Riddle.spare"]
        )

    def test_a_word_that_is_shown_to_everybody(self):
        class Open(Guessing):
            def view(self, state, player):
                return {"word": state.word}

        self.assertIn('`Riddle.word`. `view.word` is "pineapple"', self.check(Open, 1))

    def test_a_game_is_checked_by_its_path_with_no_install(self):
        self.patch(sys, "path", list(sys.path))
        self.addCleanup(sys.modules.pop, "by_path", None)
        Path("by_path.py").write_text("import nothing_of_this_name")
        self.assertIn(
            "by_path.py:1: import nothing", self.command("check by_path.py", 1)
        )
        Path("by_path.py").write_text(Path(highcard.__file__).read_text())
        self.assertIn("ok  no secret", self.command("check by_path.py --matches 2"))
        self.assertIn("does not exist", self.command("check ./nowhere", 1))
        self.assertIn("has no rules.py", self.command("check .", 1))
