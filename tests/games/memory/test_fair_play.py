"""Waiting for the host, absence, and results."""

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Reason, Refusal
from gameserv.engine.room.commands import Claim, Resign
from gameserv.games.memory.model import Flip, Mode, Options
from gameserv.games.memory.rules import Memory
from gameserv.testing import Sandbox, Start
from tests.games.memory.cards import pairs_of

TURNS = Options(pairs=4, wait_for_host=True)
RUSH = evolve(TURNS, mode=Mode.RUSH)


class MemoryTest(SynchronousTestCase):
    def start(self, options, players=2):
        self.table = Sandbox(Memory, players, options)
        self.table.do(0, Start())
        self.pairs = pairs_of(self.table.state)

    def match(self, player, *faces):
        for face in faces:
            for card in self.pairs[face]:
                self.table.do(player, Flip(card))

    def standings(self):
        return [(s.player, s.rank, s.score) for s in self.table.result.standings]


class Waiting(MemoryTest):
    def test_nothing_is_dealt_until_the_host_starts(self):
        table = Sandbox(Memory, 2, TURNS)
        self.assertEqual((table.legal(0), table.legal(1)), ([Start()], []))
        self.assertRaises(Refusal, table.do, 0, Flip(0))
        table.do(0, Start())
        self.assertEqual([seat.player for seat in table.view().seats], [0, 1])

    def test_one_who_leaves_the_waiting_room_gets_no_turn(self):
        table = Sandbox(Memory, 3, TURNS)
        table.leave(0)
        table.do(1, Start())
        self.assertEqual((table.view().turn, len(table.view().seats)), (1, 2))

    def test_a_late_friend_still_joins(self):
        self.start(RUSH)
        self.assertEqual(len(self.table.legal(self.table.join())), 8)


class Absence(MemoryTest):
    def test_the_turn_of_a_player_who_is_away_passes_early(self):
        self.start(TURNS)
        self.table.away(1)
        self.table.do(0, Flip(self.pairs[0][0]))
        self.table.do(0, Flip(self.pairs[1][0]))
        self.table.wait(2.1)
        self.assertEqual(self.table.view().turn, 0)

    def test_a_leader_cannot_end_a_rush_by_a_claim(self):
        self.start(RUSH, players=3)
        self.match(0, 0)
        self.table.away(2)
        self.assertNotIn(Claim(2), self.table.may(0))
        self.assertRaises(Refusal, self.table.do, 0, Claim(2))


class Results(MemoryTest):
    def test_level_players_share_the_first_rank(self):
        self.start(RUSH, players=3)
        self.match(2, 0, 1), self.match(1, 2, 3)
        self.assertEqual(self.standings(), [(1, 1, 3), (2, 1, 3), (0, 3, 0)])

    def test_a_leaver_keeps_the_points_and_comes_last(self):
        self.start(RUSH)
        self.match(1, 0, 1, 2)
        self.table.leave(1)
        self.assertIsNone(self.table.result)
        self.match(0, 3)
        self.assertEqual(self.standings(), [(0, 1, 1), (1, 2, 5)])

    def test_a_leader_whom_the_host_removes_still_wins(self):
        self.start(RUSH)
        self.match(1, 0, 1, 2)
        self.table.leave(1, by=0)
        self.match(0, 3)
        self.assertEqual(self.standings(), [(1, 1, 5), (0, 2, 1)])

    def test_one_of_two_may_resign(self):
        self.start(TURNS)
        self.match(0, 0)
        self.table.do(0, Resign())
        self.assertEqual(self.table.result.reason, Reason.RESIGNED)
        self.assertEqual(self.standings(), [(1, 1, 0), (0, 2, 1)])

    def test_one_of_three_cannot_end_it_for_all(self):
        self.start(TURNS, players=3)
        self.assertRaises(Refusal, self.table.do, 0, Resign())
