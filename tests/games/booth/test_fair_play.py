"""Hidden picks, waiting for a rival, and results."""

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Reason, Refusal
from gameserv.engine.room.commands import Resign
from gameserv.games.booth import model as m
from gameserv.games.booth.model import Phase
from gameserv.games.booth.rules import Booth
from gameserv.games.booth.tiles import Part
from gameserv.testing import Rematch, Sandbox
from tests.support.memory import MemoryServer

WAITING = m.Options(wait_for_rival=True)


class BoothTest(SynchronousTestCase):
    def begin(self, *holders, **named):
        """These players hold sides 1 and 2, and may now place tiles."""
        self.booth = Sandbox(Booth, 2, **named)
        for number, player in enumerate(holders, 1):
            self.booth.do(player, m.Join(number))
        self.booth.wait(43.5)

    def score_nine(self, player):
        self.booth.do(player, m.Place(player + 1, 0, Part.AVI))

    def standings(self):
        return [(s.player, s.rank, s.score) for s in self.booth.result.standings]

    def refused(self, player, command):
        return self.assertRaises(Refusal, self.booth.do, player, command).code


class HiddenPicks(BoothTest):
    def test_only_its_player_sees_a_pick_until_time_is_up(self):
        self.begin(0, 1)
        self.score_nine(0)
        self.assertEqual(self.booth.view(0).sides[0].slots[0].part, Part.AVI)
        for viewer in 1, None:
            view = self.booth.view(viewer)
            self.assertEqual(view.sides[0].slots[0], m.Slot(covered=True))
            self.assertIsNone(view.leader)
        self.booth.wait(30)
        self.assertEqual(
            self.booth.view(1).sides[0].slots[0], m.Slot(Part.AVI, score=9)
        )

    def test_the_rival_is_sent_the_same_state_whatever_was_picked(self):
        def rivals_state(part):
            server = MemoryServer()
            room = server.create("booth")
            ana, bo = (server.join(room, name) for name in ("Ana", "Bo"))
            server.command(room, bo, {"type": "join", "side": 2})
            server.command(room, ana, "quick_start")
            server.command(
                room, ana, {"type": "place", "side": 1, "slot": 0, "part": part}
            )
            return server.state(room, bo)

        self.assertEqual(rivals_state("Avi"), rivals_state("Walrus"))

    def test_the_standing_booth_shows_all_on_its_display(self):
        self.begin(0, 1, standing=True)
        self.score_nine(0)
        self.assertEqual(self.booth.view().sides[0].slots[0].part, Part.AVI)


class WaitingForARival(BoothTest):
    def test_the_round_starts_when_the_second_side_is_taken(self):
        self.begin(0, options=WAITING)
        self.assertEqual(
            (self.booth.view().phase, self.booth.deadline), (Phase.JOINING, None)
        )
        self.booth.do(1, m.Join(2))
        self.assertEqual(self.booth.view().phase, Phase.INSTRUCTIONS)

    def test_or_on_the_first_players_word(self):
        self.begin(0, options=WAITING)
        self.assertIn(m.PlayAlone(), self.booth.may(0))
        self.assertEqual(self.refused(1, m.PlayAlone()), "not_joined")
        self.booth.do(0, m.PlayAlone())
        self.assertEqual(self.booth.view().phase, Phase.INSTRUCTIONS)

    def test_a_late_friend_may_take_the_free_side_until_time_is_up(self):
        self.begin(0, options=WAITING)
        self.booth.do(0, m.PlayAlone())
        self.booth.wait(62)
        self.assertEqual(self.booth.legal(1), [m.Join(2)])
        self.booth.wait(2)
        self.assertEqual(self.refused(1, m.Join(2)), "wrong_phase")

    def test_a_rematch_waits_too(self):
        self.begin(0, 1, options=WAITING)
        self.booth.wait(100)
        self.booth.do(0, Rematch())
        self.booth.do(1, m.Join(1))
        self.assertIsNone(self.booth.deadline)

    def test_without_the_option_a_lone_player_is_not_kept_waiting(self):
        self.begin(0)
        self.assertEqual(self.booth.view().phase, Phase.IN_PROGRESS)


class Results(BoothTest):
    def test_a_lone_player_needs_a_point_to_win(self):
        for scores, winners in (False, ()), (True, (0,)):
            self.begin(0)
            if scores:
                self.score_nine(0)
            self.booth.wait(50)
            self.assertEqual(self.booth.winners, winners)

    def test_one_screen_with_no_points_wins_nothing(self):
        self.begin(0, 0)
        self.booth.wait(50)
        self.assertEqual(self.booth.winners, ())

    def test_level_rivals_share_the_first_rank(self):
        self.begin(0, 1)
        self.score_nine(0), self.score_nine(1)
        self.booth.wait(50)
        self.assertEqual(self.standings(), [(0, 1, 9), (1, 1, 9)])

    def test_a_leaver_keeps_the_score_and_comes_last(self):
        self.begin(0, 1)
        self.score_nine(1)
        self.booth.do(0, m.Place(1, 1, Part.ZEBRA))
        points = self.booth.view(0).sides[0].total
        self.booth.leave(1)
        self.booth.wait(50)
        self.assertEqual(self.standings(), [(0, 1, points), (1, 2, 9)])

    def test_a_leaver_does_not_make_an_idle_player_win(self):
        self.begin(0, 1)
        self.booth.leave(1)
        self.booth.wait(50)
        self.assertEqual(self.booth.winners, ())

    def test_removing_the_rival_aborts_the_round(self):
        self.begin(0, 1)
        self.score_nine(0)
        self.booth.leave(1, by=0)
        self.assertEqual(
            (self.booth.result.reason, self.booth.winners), (Reason.ABORTED, ())
        )

    def test_removing_the_winner_after_time_is_up_changes_nothing(self):
        self.begin(0, 1)
        self.score_nine(1)
        self.booth.wait(30)
        self.booth.leave(1, by=0)
        self.booth.wait(20)
        self.assertEqual(self.standings(), [(1, 1, 9), (0, 2, 0)])

    def test_a_rival_may_resign(self):
        self.begin(0, 1)
        self.score_nine(1)
        self.booth.do(1, Resign())
        self.assertEqual(self.booth.result.reason, Reason.RESIGNED)
        self.assertEqual(self.standings(), [(0, 1, 0), (1, 2, 9)])

    def test_without_a_rival_there_is_no_resigning(self):
        for holders, named in ((0,), {}), ((0, 0), {}), ((0, 1), {"standing": True}):
            self.begin(*holders, **named)
            self.assertEqual(self.refused(0, Resign()), "no_sides")
