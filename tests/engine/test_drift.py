from unittest.mock import patch

from attrs import evolve, frozen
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
