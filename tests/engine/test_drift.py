from unittest.mock import patch

from attrs import evolve, field, frozen, make_class
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Game, Result, Setup
from gameserv.engine.catalog import Rulebook
from gameserv.rooms.stored.audit import problem_with
from tests.support.memory import MemoryServer


@frozen
class Step:
    pass


@frozen
class Jump:
    pass


@frozen
class Track:
    position: int = 0
    last: int = 0


class Race(Game[Track]):
    setup = Setup(players=2)
    commands = (Step, Jump)

    def start(self, options, seats, random):
        return Track()

    def legal(self, state, player):
        return [Step()]

    def may(self, state, player):
        return [Jump()]

    def evolve(self, state, move):
        return Track(state.position + 1, move.player)

    def view(self, state, player):
        return state

    def result(self, state):
        return Result([state.last]) if state.position >= 2 else None


class EditedRules(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(games={"race": Rulebook("race", Race)})
        self.room, (ana, bo) = self.server.table("race")
        self.server.command(self.room, ana, "jump")
        self.server.command(self.room, bo, "step")

    def damage(self):
        rules = Rulebook("race", Race)
        return problem_with(self.server.store, rules, self.room)

    def test_unchanged_rules_are_sound(self):
        self.assertEqual(self.server.state(self.room)["result"]["winners"], [1])
        self.assertIsNone(self.damage())

    def test_each_kind_of_edit_is_named(self):
        def further(self, state, move):
            return evolve(state, position=state.position + 1, last=7)

        for name, edited, told in [
            ("evolve", further, "gives another state"),
            ("legal", lambda self, state, player: [], "not legal any more"),
            ("result", lambda self, state: None, "would go on"),
            ("result", lambda self, s: [0] if s.position > 1 else None, "were [1]"),
        ]:
            with patch.object(Race, name, edited):
                self.assertIn(told, self.damage())


@frozen
class Stepped:
    pass


class RuledRace(Race):
    """It stores events of its own, and never ends."""

    events = (Stepped,)
    open_past = True

    def decide(self, state, player, command, context):
        return [Stepped()]

    def evolve(self, state, event):
        return Track(state.position + 1)

    def result(self, state):
        return None


class LongRace(Race):
    open_past = True
    result = RuledRace.result


def by_ten(self, state, event):
    return Track(state.position + 10)


class RunningMatches(SynchronousTestCase):
    game = RuledRace

    def setUp(self):
        self.server = MemoryServer(games={"race": Rulebook("race", self.game)})
        self.room, (self.ana, _) = self.server.table("race")
        for _ in range(3):
            self.seq = self.server.command(self.room, self.ana, "step")

    def edit(self):
        self.patch(self.game, "evolve", by_ten)
        self.server.restart()

    def get(self, path=""):
        return self.server.request("GET", f"/api/v1/rooms/{self.room}{path}").json

    def test_after_a_clean_stop_it_goes_on_under_the_new_rules_without_its_past(self):
        self.server.run(self.server.server.close())
        self.edit()
        self.assertEqual(self.get()["view"]["position"], 3)
        self.server.command(self.room, self.ana, "step")
        self.assertEqual(self.get()["view"]["position"], 13)
        self.assertEqual(self.get(f"/history/{self.seq - 1}")["code"], "rules_changed")
        self.assertEqual(self.get(f"/history/{self.seq}")["view"]["position"], 3)
        told = problem_with(self.server.store, self.server.games["race"], self.room)
        self.assertIn("the rules have changed", told)

    def test_a_room_that_was_unloaded_or_at_rest_outlasts_a_crash(self):
        self.server.advance(61)
        self.edit()
        self.assertEqual(self.get()["view"]["position"], 3)

    def test_after_a_crash_it_is_set_aside_until_the_edit_is_undone(self):
        self.server.command(
            self.room, self.ana, {"type": "rename", "name": '"checksum"'}
        )
        with patch.object(self.game, "evolve", by_ten):
            self.server.restart()
            self.assertEqual([self.get()["code"] for _ in "12"], ["rules_changed"] * 2)
        self.assertIn("rules have changed", self.server.store.room(self.room).damage)
        self.server.restart()
        self.assertEqual(self.get()["view"]["position"], 3)


class RunningMatchesOfMoves(RunningMatches):
    game = LongRace


class AddedFields(SynchronousTestCase):
    def test_a_field_with_a_default_is_no_change_of_rules(self):
        def game(**added):
            Rules = make_class(
                "Rules", {"size": field(default=9, type=int), **added}, frozen=True
            )
            State = make_class(
                "State",
                {
                    "rules": field(type=Rules),
                    "position": field(default=0, type=int),
                    **added,
                },
                frozen=True,
            )

            class Grown(RuledRace, Game[State]):
                def start(self, options, seats, random):
                    return State(Rules(13))

                def evolve(self, state, event):
                    counted = dict.fromkeys(added, state.position)
                    return evolve(state, position=state.position + 1, **counted)

            return {"race": Rulebook("race", Grown)}

        server = MemoryServer(games=game())
        room, (ana, _) = server.table("race")
        for _ in range(3):
            server.command(room, ana, "step")
        server.games = game(count=field(default=7, type=int))
        server.restart()
        self.assertEqual(server.state(room)["view"]["position"], 3)


class DefaultValues(SynchronousTestCase):
    """A checksum leaves these out, which must not hide an edit."""

    def game(self, pile=16, bonus=0):
        Round = make_class(
            "Round", {"pile": field(default=pile, type=int)}, frozen=True
        )
        fields = {
            "rounds": field(type=tuple[Round, ...]),
            "bonus": field(default=0, type=int),
        }
        State = make_class("State", fields, frozen=True)

        class Piles(RuledRace, Game[State]):
            def start(self, options, seats, random):
                return State(())

            def evolve(self, state, event):
                return State((*state.rounds, Round()), bonus)

        return {"race": Rulebook("race", Piles)}

    def test_an_edited_default_or_a_field_that_leaves_its_default_is_noticed(self):
        for edit, status in ({}, 200), ({"pile": 12}, 410), ({"bonus": 5}, 410):
            server = MemoryServer(games=self.game())
            room, (ana, _) = server.table("race")
            server.command(room, ana, "step")
            server.games = self.game(**edit)
            server.restart()
            answer = server.request("GET", f"/api/v1/rooms/{room}")
            self.assertEqual(answer.status, status, edit)


@frozen
class Pace:
    seconds: float = 1


@frozen
class Paced:
    options: Pace
    position: int = 0


class WholeFloats(SynchronousTestCase):
    def test_a_float_that_was_an_int_before_it_was_stored_is_no_change_of_rules(self):
        class PacedRace(RuledRace, Game[Paced]):
            Options = Pace

            def start(self, options, seats, random):
                return Paced(evolve(options, seconds=options.seconds * 2))

            def evolve(self, state, event):
                return evolve(state, position=state.position + 1)

        server = MemoryServer(games={"race": Rulebook("race", PacedRace)})
        room, (ana, _) = server.table("race")
        server.command(room, ana, "step")
        server.restart()
        self.assertEqual(server.state(room)["view"]["position"], 1)
