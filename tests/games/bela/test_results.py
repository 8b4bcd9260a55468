"""Teams, standings, and matches that end early."""

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Reason, Refusal, evolve
from gameserv.engine.room.commands import Claim, PickSeat, Resign
from gameserv.games.bela import model as m
from gameserv.games.bela.model import Options, Phase
from gameserv.games.bela.rules import Bela
from gameserv.testing import Rematch, Sandbox, Start
from tests.games.bela.tables import (
    A_SUIT_EACH,
    TableTest,
    cards,
)

DAY = 86_400


class ResultTest(TableTest):
    def assertResult(self, reason, winners, *standings):
        """A standing is a player, a rank, a score and a team."""
        result = self.table.result
        self.assertEqual((result.reason, result.winners), (reason, winners))
        found = [(s.player, s.rank, s.score, s.team) for s in result.standings]
        self.assertCountEqual(found, standings)


class Four(ResultTest):
    def test_partners_share_a_rank_and_a_score(self):
        self.deal(A_SUIT_EACH)
        self.do(m.CallTrump("H"), m.Declare(), m.Declare(cards(A_SUIT_EACH[1])))
        self.table.wait(6)
        self.assertResult(
            Reason.PLAYED,
            (1, 3),
            *[(1, 1, 1001, "b"), (3, 1, 1001, "b"), (0, 2, 0, "a"), (2, 2, 0, "a")],
        )

    def test_a_host_who_trails_wins_nothing_by_removing_an_opponent(self):
        self.at(0, 364)
        self.table.leave(1, by=0)
        self.assertResult(
            Reason.ABORTED,
            (),
            *[(0, 2, 0, "a"), (2, 2, 0, "a"), (1, 2, 364, "b"), (3, 2, 364, "b")],
        )

    def test_a_leader_who_resigns_loses_for_the_team_and_keeps_the_seat(self):
        self.at(0, 364)
        self.table.do(3, Resign())
        self.assertResult(
            Reason.RESIGNED,
            (0, 2),
            *[(0, 1, 0, "a"), (2, 1, 0, "a"), (1, 2, 364, "b"), (3, 2, 364, "b")],
        )
        self.assertEqual(self.table.legal(3), [Rematch()])

    def test_a_leaver_loses_for_the_team_and_keeps_name_and_score(self):
        self.at(200, 100)
        self.table.leave(2)
        self.assertResult(
            Reason.ABANDONED,
            (1, 3),
            *[(1, 1, 100, "b"), (3, 1, 100, "b"), (0, 2, 200, "a"), (2, 2, 200, "a")],
        )
        self.assertTrue(self.table.result.forfeit)
        self.assertEqual(self.table.view().quitter, 2)

    def test_a_sore_loser_cannot_undo_a_decided_match(self):
        for spoil in (
            lambda: self.table.leave(1, by=0),
            lambda: self.table.leave(0),
            lambda: self.table.do(0, Resign()),
        ):
            self.deal(A_SUIT_EACH)
            self.do(m.CallTrump("H"), m.Declare(), m.Declare(cards(A_SUIT_EACH[1])))
            spoil()
            self.table.wait(6)
            result = self.table.result
            self.assertEqual((result.reason, result.winners), (Reason.PLAYED, (1, 3)))
            self.assertEqual([s.score for s in result.standings], [1001, 1001, 0, 0])


class Three(ResultTest):
    def test_a_removal_wins_nothing(self):
        self.at(100, 364, 0)
        self.table.leave(1, by=0)
        self.assertEqual(self.table.result.reason, Reason.ABORTED)
        self.assertEqual(self.table.winners, ())

    def test_the_better_opponent_of_one_who_resigns_wins(self):
        self.at(100, 364, 200)
        self.table.do(1, Resign())
        self.assertResult(
            Reason.RESIGNED,
            (2,),
            (2, 1, 200, None),
            (0, 2, 100, None),
            (1, 3, 364, None),
        )

    def test_level_opponents_of_a_leaver_share_the_win(self):
        self.at(90, 364, 90)
        self.table.leave(1)
        self.assertResult(
            Reason.ABANDONED,
            (0, 2),
            *[(0, 1, 90, None), (2, 1, 90, None), (1, 3, 364, None)],
        )


class Absence(ResultTest):
    def test_with_no_clock_a_pair_that_is_away_loses_to_a_claim(self):
        self.at(364, 0)
        self.table.room_state = evolve(self.table.room_state, movers=frozenset({0}))
        self.table.away(0)
        self.assertRefused(1, Claim(0), "partner_present")
        self.table.away(2)
        self.table.do(1, Claim(0))
        result = self.table.result
        self.assertEqual((result.reason, result.winners), (Reason.ABANDONED, (1, 3)))

    def test_a_short_clock_does_not_wait_for_a_player_who_is_away(self):
        self.at(0, 0, options=Options(turn_seconds=120))
        self.table.away(1)
        self.do(m.Pass())
        self.table.wait(2.1)
        self.assertEqual(self.table.view().turn, 2)
        self.assertApproximates(self.table.deadline - self.table.now, 120, 0.2)

    def test_at_days_per_move_a_player_who_is_away_keeps_the_whole_time(self):
        self.at(0, 0, options=Options(turn_seconds=14 * DAY))
        self.table.away(0)
        self.table.wait(14 * DAY - 1)
        self.assertRefused(1, Claim(0), "clock_decides")
        self.assertEqual(self.table.view().turn, 0)
        self.table.wait(2)
        view = self.table.view()
        self.assertEqual((view.phase, view.turn), (Phase.BIDDING, 1))


class Teams(SynchronousTestCase):
    def seats(self, table):
        table.do(0, Start())
        return [(seat.player, seat.side) for seat in table.view().seats]

    def test_friends_who_pick_one_team_sit_opposite_each_other(self):
        table = Sandbox(Bela, 4, Options(pick_teams=True))
        table.do(0, PickSeat("b"))
        table.do(1, PickSeat("b"))
        refusal = self.assertRaises(Refusal, table.do, 2, PickSeat("b"))
        self.assertEqual(refusal.code, "seat_taken")
        self.assertEqual(self.seats(table), [(2, 0), (0, 1), (3, 0), (1, 1)])
        table.do(2, Resign())
        teams = {each.player: each.team for each in table.result.standings}
        self.assertEqual(teams, {0: "b", 1: "b", 2: "a", 3: "a"})

    def test_with_no_picks_the_seat_order_decides(self):
        table = Sandbox(Bela, 4, Options(pick_teams=True))
        self.assertEqual(self.seats(table), [(0, 0), (1, 1), (2, 0), (3, 1)])

    def test_three_who_start_play_alone_whatever_they_picked(self):
        table = Sandbox(Bela, 3, Options(pick_teams=True))
        table.do(0, PickSeat("a"))
        table.do(1, PickSeat("a"))
        self.assertEqual(self.seats(table), [(0, 0), (1, 1), (2, 2)])
        table.do(0, Resign())
        self.assertEqual(table.winners, (1, 2))

    def test_a_table_for_three_offers_no_teams(self):
        table = Sandbox(Bela, 3, Options(players=3, pick_teams=True))
        self.assertNotIn(PickSeat("a"), table.may(0))
