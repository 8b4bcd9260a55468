"""`gameserv check` on games that are broken on purpose."""

import random
import re
import secrets
import sys
from datetime import datetime
from random import Random, shuffle
from time import monotonic, time

from attrs import evolve, frozen

from gameserv import Game, Refusal, Setup, cli
from gameserv.engine.catalog import Rulebook
from gameserv.testing import report as reporting
from gameserv.testing import trial
from tests.support.command import CommandTest
from tests.support.highcard import HighCard, Play


@frozen
class Pile:
    cards: tuple[int, ...] = ()


class Stacking(Game[Pile]):
    """Long enough for a failing match to need shortening."""

    setup = Setup(players=1)
    commands = (Play,)

    def start(self, options, seats, random):
        return Pile()

    def legal(self, state, player):
        return [Play(card) for card in range(1, 9)]

    def evolve(self, state, move):
        return Pile((*state.cards, move.command.card))

    def view(self, state, player):
        return {"cards": state.cards}

    def result(self, state):
        return [] if len(state.cards) == 30 else None


def meddling(function, meddle):
    """High Card, with something that shows in no answer done in one function."""

    def meddles(self, *arguments):
        meddle()
        return getattr(HighCard, function)(self, *arguments)

    return type("Meddling", (HighCard,), {function: meddles})


class Check(CommandTest):
    def setUp(self):
        super().setUp()
        self.patch(trial, "_OTHER_DEALS", 3)
        self.patch(reporting, "core_count", lambda: 1)

    def check(self, game, status=1):
        games = {"mine": Rulebook("mine", game)}
        self.patch(cli, "installed_games", lambda must_load: games)
        return self.command("check mine --matches 4", status)

    def moves_in(self, report):
        steps = re.findall(r"^ +\d+\. (.*)", report, re.M)
        return [step for step in steps if not step.endswith("joins")]

    def test_a_sound_game_keeps_all_the_laws(self):
        report = self.check(HighCard, 0).splitlines()
        self.assertEqual({line[:2] for line in report[: report.index("")]}, {"ok"})
        self.assertIn("ok  no secret leaks (matches: 4)", report)
        self.assertNotIn("Random play did not test:", report)

    def test_unasked_it_plays_only_so_many_steps(self):
        self.check(Stacking, 0)
        self.patch(reporting, "_ENOUGH_STEPS", 40)
        self.patch(reporting, "_MOST_MATCHES", 10)
        self.patch(reporting, "core_count", lambda: 2)
        report = self.command("check mine")
        self.assertRegex(report, r"^ok .* \(matches: 6\)")
        self.assertIn(
            "Little was tried: matches are long, so one law got only 6.", report
        )

    def test_it_shows_where_the_rules_fail_in_a_search(self):
        class Counting(HighCard):
            def evolve(self, state, move):
                if sys._getframe(1).f_code.co_name == "after":
                    raise KeyError("only in a simulation")
                return super().evolve(state, move)

        report = self.check(Counting, 0)
        self.assertIn("`search` leaves moves to the default bot", report)
        self.assertRegex(report, r"KeyError.*\n  in `evolve`, .*test_check.py")

    def test_it_says_when_secrecy_was_not_checked(self):
        report = self.check(Stacking, 0)
        self.assertIn("secrecy was not checked", report)
        self.assertNotIn("no secret leaks", report)

    def test_the_clock_or_global_randomness_in_any_function(self):
        for function in "start", "decide", "legal", "view", "evolve", "result":
            for fault, meddle in [
                ("reads the clock", lambda: time()),
                ("uses global randomness", lambda: random.random()),
            ]:
                report = self.check(meddling(function, meddle))
                self.assertIn(f"`{function}` {fault} at test_check.py:", report)

    def test_other_ways_to_the_clock_and_to_chance(self):
        for meddle in [
            lambda: monotonic(),
            lambda: datetime.now(),
            lambda: shuffle([1, 2]),
            lambda: Random(),
            lambda: secrets.randbelow(6),
        ]:
            report = self.check(meddling("legal", meddle))
            self.assertRegex(report, "`legal` (reads|uses) .* at test_check.py:")

    def test_a_generator_with_a_seed_is_pure(self):
        self.check(meddling("start", lambda: Random(7).random()), 0)

    def test_a_generator_that_the_game_keeps(self):
        class Hoarding(HighCard):
            generator = Random(1)

            def start(self, options, seats, random):
                return super().start(options, seats, self.generator)

        self.assertIn("`start` gives two answers", self.check(Hoarding))

    def test_a_mutated_state(self):
        class Careless(Stacking):
            def start(self, options, seats, random):
                return Pile([])

            def evolve(self, state, move):
                state.cards.append(move.command.card)
                return state

        report = self.check(Careless)
        self.assertIn("`evolve` changes a state in place", report)
        self.assertEqual(len(self.moves_in(report)), 1)

    def test_a_wrong_legal_is_cut_down_to_the_moves_that_matter(self):
        class Fussy(Stacking):
            def decide(self, state, player, command, context):
                if command == Play(7) and {2, 5} <= set(state.cards):
                    raise Refusal("unlucky", "Not that one.")
                return super().decide(state, player, command, context)

        report = self.check(Fussy)
        self.assertIn("offers player 0 `play card=7`, which is refused: Not", report)
        self.assertEqual(
            sorted(self.moves_in(report)),
            [f"player 0: play card={card}" for card in (2, 5, 7)],
        )

    def test_a_stuck_game(self):
        class Stuck(Stacking):
            def legal(self, state, player):
                return [] if state.cards.count(3) == 2 else super().legal(state, player)

        report = self.check(Stuck)
        self.assertIn("Nobody can move", report)
        self.assertEqual(self.moves_in(report), ["player 0: play card=3"] * 2)

    def test_a_stuck_game_whose_clock_runs(self):
        class Endless(HighCard):
            def result(self, state):
                return None

        self.assertIn("The game is stuck", self.check(Endless))

    def test_a_leaked_secret(self):
        class Open(HighCard):
            def view(self, state, player):
                return {"hands": state.hands}

        report = self.check(Open)
        self.assertIn("is shown a secret", report)
        self.assertEqual(self.moves_in(report), [])

    def test_a_typo_is_shown_with_its_line(self):
        class Typo(Stacking):
            def evolve(self, state, move):
                return evolve(state, cards=move.comand)

        report = self.check(Typo)
        self.assertRegex(report, r"AttributeError: .*\n  in `evolve`, .*move.comand")

    def test_bad_arguments(self):
        self.assertIn("there is no game 'chess'", self.command("check chess", 1))
        self.assertIn("at least 1", self.command("check go --matches 0", 1))
        self.assertIn(
            "options.size must be", self.command('check go --options {"size":3}', 1)
        )
