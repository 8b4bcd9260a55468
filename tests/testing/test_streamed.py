from attrs import frozen
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Streamed
from gameserv.testing import Sandbox
from tests.support.highcard import HighCard, Play


@frozen
class Wave(Streamed):
    pass


class Waving(HighCard):
    commands = (Play, Wave)
    events = (Wave,)

    def decide(self, state, player, command, context):
        if command == Wave():
            return [command]
        return super().decide(state, player, command, context)

    def evolve(self, state, event):
        return state if event == Wave() else super().evolve(state, event)


class TurnClock(SynchronousTestCase):
    def test_a_streamed_event_leaves_it_running_and_a_move_restarts_it(self):
        table = Sandbox(Waving, players=2)
        table.wait(20)
        table.do(0, Wave())
        self.assertEqual(table.room_state.due, 30)
        table.do(0, table.legal(0)[0])
        self.assertEqual(table.room_state.due, 50)
