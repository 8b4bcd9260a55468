"""Ties, late friends, absent players, removals and too few players."""

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Dropped, Reason, Refusal
from gameserv.games.cardsity.model import (
    WAIT_SECONDS,
    Finish,
    Joker,
    Phase,
    Pick,
    Score,
    Select,
)
from tests.games.cardsity.tables import Table, with_deck
from tests.support.memory import ServerTest

SINGLES = with_deck(300, [1] * 30)


def standings(table):
    return {s.player: (s.name, s.rank, s.score) for s in table.result.standings}


class Results(SynchronousTestCase):
    def test_a_tie_is_a_shared_win(self):
        table = Table(3, SINGLES, max_rounds=5)
        # The czars go round, so this gives two of them two points each.
        order = []
        while table.winners is None:
            points = table.state.points
            order.append(min(table.others, key=lambda p: (points[p], -p)))
            table.play_round(order[-1])
        (loser,) = (p for p in range(3) if order.count(p) == 1)
        winners = tuple(p for p in range(3) if p != loser)
        self.assertEqual((table.winners, table.result.reason), (winners, Reason.PLAYED))
        self.assertEqual(table.view().winner, winners[0])
        self.assertEqual(
            standings(table),
            {p: (f"Player {p}", *((3, 1) if p == loser else (1, 2))) for p in range(3)},
        )

    def test_a_leaver_keeps_their_name_and_score(self):
        table = Table(4, SINGLES, max_rounds=5)
        leaver = table.others[0]
        table.play_round(leaver)
        table.leave(leaver)
        self.assertEqual(table.view().left, (Score(leaver, 1),))
        table.wait(1000)
        self.assertEqual(standings(table)[leaver], (f"Player {leaver}", 4, 1))

    def test_after_the_deciding_pick_the_winner_may_leave_or_be_removed(self):
        for go in Table.leave, Table.remove:
            table = Table(3, with_deck(200, [5]), max_points=5)
            winner = table.others[0]
            table.pick(winner)
            go(table, winner)
            table.time_out()
            self.assertEqual(
                (table.winners, table.result.reason), ((winner,), Reason.PLAYED)
            )

    def test_removing_the_only_rival_does_not_win_the_deciding_round(self):
        table = Table(3, with_deck(200, [5]), max_points=5)
        table.remove(table.others[0])
        table.play_round()
        self.assertEqual((table.winners, table.result.reason), ((), Reason.ABORTED))
        self.assertIsNone(table.view().winner)

    def test_a_game_that_a_leaver_cuts_short_is_abandoned(self):
        table = Table(3, SINGLES)
        leader, leaver = table.others
        table.pick(leader)
        table.leave(leaver)
        table.time_out()
        self.assertEqual(
            (table.winners, table.result.reason), ((leader,), Reason.ABANDONED)
        )


class LateFriends(SynchronousTestCase):
    def test_they_watch_this_round_and_play_the_next(self):
        table = Table(3, SINGLES)
        friend = table.join()
        view = table.view(friend)
        self.assertEqual((view.newcomers, view.mine.hand), ((friend,), ()))
        self.assertEqual((table.legal(friend), table.may(friend)), ([], []))
        refusal = self.assertRaises(Refusal, table.do, friend, Joker("Me too"))
        self.assertEqual(refusal.code, "not_dealt_in")
        table.play_round()
        view = table.view(friend)
        self.assertEqual((view.newcomers, view.mine.jokers), ((), 2))
        self.assertEqual(len(view.mine.hand), 10 + (friend != table.czar))

    def test_they_get_their_turn_to_judge_and_no_more(self):
        table = Table(3, SINGLES, max_rounds=20, max_points=25)
        for _ in range(6):
            table.play_round()
        table.join()
        czars = []
        for _ in range(8):
            table.play_round()
            czars.append(table.czar)
        self.assertEqual((czars[0], sorted(czars)), (3, [0, 0, 1, 1, 2, 2, 3, 3]))

    def test_they_keep_a_game_going_that_others_leave(self):
        table = Table(3, SINGLES)
        gone, czar = table.others, table.czar
        friends = table.join(), table.join()
        for player in gone:
            table.leave(player)
        self.assertEqual((table.state.seats, table.view().round), ((czar, *friends), 1))

    def test_one_who_never_played_does_not_win(self):
        table = Table(3, SINGLES)
        czar = table.czar
        table.join()
        for player in table.others:
            table.leave(player)
        self.assertEqual(table.winners, (czar,))


class Absence(SynchronousTestCase):
    def test_the_history_says_when_chance_picked(self):
        table = Table(4, SINGLES)
        table.play_round()
        table.answer()
        table.wait(71)
        table.leave(table.czar)
        table.answer()
        picks = [win.by_chance for win in table.view().history]
        self.assertEqual(picks, [False, True, True])

    def test_an_absent_player_costs_two_seconds_a_round_and_never_judges(self):
        table = Table(4, SINGLES)
        absent = table.others[0]
        table.away(absent)
        for _ in range(8):
            self.assertNotEqual(table.czar, absent)
            table.answer(*(p for p in table.others if p != absent))
            table.wait(2.1)
            self.assertEqual(table.view().phase, Phase.JUDGING)
            late = [p for p in table.players if table.view(p).mine.late]
            self.assertEqual(late, [absent])
            table.do(table.czar, table.legal(table.czar)[0])
            table.time_out()
        table.back(absent)
        table.play_round()
        self.assertEqual(table.czar, absent)

    def test_an_absent_player_scores_nothing_on_cards_that_chance_played(self):
        table = Table(3, SINGLES, max_rounds=5)
        absent = table.others[0]
        table.tell(absent, Dropped())
        while table.winners is None:
            table.answer(*(p for p in table.others if p != absent))
            table.time_out()
            table.do(table.czar, Pick(table.answer_of(absent)))
            table.away(absent)  # in the first round, they had only just dropped
            table.time_out()
        self.assertEqual([win.points for win in table.view().history], [0] * 5)
        self.assertEqual(set(table.winners), {0, 1, 2} - {absent})

    def test_an_absent_player_scores_on_cards_of_their_own_choice(self):
        table = Table(3, SINGLES)
        absent, other = table.others
        table.do(absent, Select(table.state.hands[absent][:1]))
        table.away(absent)
        table.answer(other)
        table.wait(2.1)
        table.do(table.czar, Pick(table.answer_of(absent)))
        self.assertEqual(table.state.points[absent], 1)

    def test_chance_soon_picks_for_an_absent_czar(self):
        table = Table(4, SINGLES)
        table.away(table.czar)
        table.answer()
        table.wait(2.1)
        self.assertTrue(table.view().history[0].by_chance)


class TooFew(SynchronousTestCase):
    def paused(self, go=Table.leave):
        """A player who leads 1 to 0 has answered in round 2, and then another goes."""
        table = Table(3, SINGLES, wait_for_players=True)
        table.play_round()
        self.leader = table.view().history[0].player
        self.stayer, leaver = sorted(table.others, key=lambda p: p != self.leader)
        self.hand, self.prompt = table.state.hands[self.stayer], table.state.prompt
        table.answer(self.stayer)
        go(table, leaver)
        return table

    def test_the_round_is_called_off_and_played_again_with_a_newcomer(self):
        table = self.paused()
        view = table.view(self.stayer)
        self.assertEqual((view.phase, view.missing), (Phase.WAITING, 1))
        self.assertCountEqual(view.mine.hand, self.hand)
        table.wait(WAIT_SECONDS - 1)
        table.join()
        view = table.view()
        self.assertEqual((view.phase, view.round), (Phase.ANSWERING, 2))
        self.assertNotEqual(view.prompt, self.prompt)
        table.wait(2000)
        self.assertEqual(len(table.view().history), 10)

    def test_a_player_or_the_clock_ends_it(self):
        for go in Table.leave, Table.remove:
            for by_clock in False, True:
                table = self.paused(go)
                self.assertIn(Finish(), table.may(self.stayer))
                table.time_out() if by_clock else table.do(self.stayer, Finish())
                self.assertEqual(
                    (table.winners, table.result.reason),
                    ((self.leader,), Reason.ABANDONED)
                    if go is Table.leave
                    else ((), Reason.ABORTED),
                )

    def test_nobody_ends_a_game_that_is_being_played(self):
        table = Table(3, SINGLES, wait_for_players=True)
        self.assertNotIn(Finish(), table.may(0))
        self.assertRaises(Refusal, table.do, 0, Finish())

    def test_one_player_is_not_left_to_play_against_the_clock(self):
        for resume in Table.back, Table.stand_in:
            table = Table(3, SINGLES, wait_for_players=True)
            table.pick()
            table.away(1)
            table.away(2)
            table.time_out()
            view = table.view()
            self.assertEqual((view.phase, view.missing), (Phase.WAITING, 0))
            resume(table, 1)
            self.assertEqual(table.view().phase, Phase.ANSWERING)


class OverTheApi(ServerTest):
    def test_a_late_join_and_a_pause_outlast_a_restart(self):
        room, tokens = self.server.table("cardsity", 3, wait_for_players=True)
        self.server.command(room, tokens[0], "start")
        self.server.remove(room, tokens[2], 2)
        self.server.restart()
        self.assertEqual(self.server.state(room)["view"]["phase"], "waiting")
        token = self.server.join(room, "Late")
        self.assertNotEqual(self.server.state(room, token)["view"]["mine"]["hand"], [])
