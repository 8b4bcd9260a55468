from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Attended, Deserted, Reason, Refusal
from gameserv.games.go.board import BLACK, WHITE, Position
from gameserv.games.go.classic.messages import pushes
from gameserv.games.go.model import (
    PASS,
    LastMove,
    Options,
    Pass,
    Score,
    Settings,
    Tally,
    Vote,
    Votes,
)
from gameserv.games.go.rules import Go
from gameserv.testing import GameLaws, Rematch, Sandbox


class Laws(GameLaws, SynchronousTestCase):
    game = Go
    options = (
        Options(),
        Options(teams=True),
        Options(teams=True, silence_passes=True),
        Options(duel=True),
        Options(duel=True, handicap=3, clock_seconds=60, increment_seconds=5),
        Options(duel=True, rules="japanese", periods=3, black="random"),
    )
    matches = 6

    def classic_messages(self, change, viewer):
        return pushes(change)


class Crowd(SynchronousTestCase):
    def setUp(self):
        self.go = Sandbox(Go, players=3)

    def play(self, *commands):
        for command in commands:
            self.go.do(0, command)
            self.go.time_out()

    def test_a_standing_rooms_round_runs_in_full_from_the_first_vote(self):
        self.go = Sandbox(Go, players=3, standing=True)
        self.go.wait(500)
        self.go.do(0, Vote(1))
        self.go.wait(4)
        self.go.do(1, Vote(2))
        self.go.do(2, Vote(2))
        self.go.wait(5.9)
        self.assertIsNone(self.go.view().last)
        self.go.wait(0.2)
        self.assertEqual(self.go.view().last, LastMove(BLACK, 2))

    def test_a_small_rooms_round_ends_with_the_last_vote_and_shows_the_tally(self):
        self.go.do(0, Vote(1))
        self.go.do(1, Vote(2))
        self.assertIsNone(self.go.view().tally)
        self.go.do(2, Vote(2))
        self.assertEqual(self.go.view().last, LastMove(BLACK, 2))
        self.assertEqual(self.go.view().tally, Tally(3, (Votes(2, 2), Votes(1, 1))))

    def test_a_large_rooms_round_runs_in_full(self):
        go = Sandbox(Go, players=21)
        for player in go.players:
            go.do(player, Vote(2))
        self.assertEqual((go.view().moves, go.deadline), (0, 10))

    def test_everybody_sees_how_many_have_voted(self):
        go = self.go
        for player, turnout in (0, 1), (0, 1), (1, 2):
            go.do(player, Vote(turnout))
            self.assertEqual(go.view().turnout, turnout)
        go.leave(1)
        self.assertEqual(go.view().turnout, 1)
        go.time_out()
        self.assertEqual(go.view().turnout, 0)

    def test_a_large_room_is_told_only_a_few_times_a_round(self):
        go, told = Sandbox(Go, players=100), set()
        for player in go.players:
            go.do(player, Vote(2))
            told.add(go.view().turnout)
        self.assertEqual(told, {1, 21, 41, 61, 81})

    def test_a_huge_room_is_not_told(self):
        go = Sandbox(Go, players=1001)
        go.do(0, Vote(2))
        self.assertEqual(go.view().turnout, 0)

    def test_nobody_waits_for_a_voter_who_is_away(self):
        self.go.away(2)
        self.go.do(0, Vote(1))
        self.go.do(1, Vote(1))
        self.assertEqual(self.go.view().moves, 1)

    def test_a_later_vote_replaces_and_a_refused_one_does_not(self):
        self.go.do(0, Vote(1))
        self.assertEqual(self.go.legal(0), [])
        self.go.do(0, Vote(2))
        self.assertRaises(Refusal, self.go.do, 0, Vote(81))
        self.assertRaises(Refusal, self.go.do, 0, Vote(-1))
        self.assertEqual(
            (self.go.view(0).mine.vote, self.go.view(1).mine.vote), (2, None)
        )

    def test_ties_are_broken_evenly(self):
        def played(seed):
            go = Sandbox(Go, players=2, seed=seed)
            go.do(0, Vote(5))
            go.do(1, Pass())
            return go.view().last.move

        moves = [played(seed) for seed in range(200)]
        self.assertEqual(set(moves), {5, PASS})
        self.assertIn(moves.count(5), range(75, 126))

    def test_nothing_is_played_if_all_voters_have_left(self):
        self.go.do(0, Vote(1))
        self.go.leave(0)
        self.go.wait(1000)
        self.assertEqual((self.go.view().moves, self.go.view().turn), (0, BLACK))

    def test_silence_passes_once_there_are_stones(self):
        self.play(Vote(40))
        self.go.wait(59.9)
        self.assertEqual(self.go.view().moves, 1)
        self.go.wait(0.2)
        self.assertEqual(self.go.view().last, LastMove(WHITE, PASS))
        self.go.wait(60)
        self.assertEqual(
            (self.go.view().score, self.go.winners), (Score(81, 7.5, BLACK), ())
        )

    def test_silence_can_be_turned_off(self):
        self.go.settings = Settings(idle_seconds=0)
        self.play(Vote(40))
        self.assertIsNone(self.go.deadline)

    def test_silence_counts_afresh_from_the_first_arrival(self):
        self.play(Vote(40))
        self.go.wait(50)
        self.go.tell(None, Deserted())
        self.assertEqual(self.go.wait(1000), [])
        self.go.tell(None, Attended())
        self.assertEqual(self.go.deadline, self.go.now + 60)

    def test_with_no_legal_point_the_round_begins_by_itself(self):
        stones = "." + "X" * 78 + ".."
        self.go.state = evolve(self.go.state, position=Position(9, stones))
        self.play(Vote(79))
        self.assertEqual(self.go.legal(0), [Pass()])
        self.go.wait(10.1)
        self.assertEqual(self.go.view().last, LastMove(WHITE, PASS))

    def test_a_stone_between_two_passes_keeps_the_game_going(self):
        self.play(Pass(), Vote(0), Pass())
        self.assertIsNone(self.go.winners)

    def test_the_standing_room_rolls_on_and_shows_the_last_score(self):
        self.go = Sandbox(Go, players=1, standing=True)
        self.play(Vote(0), Pass(), Pass())
        view = self.go.view()
        self.assertEqual(
            (set(view.board), view.turn, view.previous_score),
            ({0}, BLACK, Score(81, 7.5, BLACK)),
        )
        self.assertEqual((self.go.winners, self.go.deadline), (None, None))


class Teams(SynchronousTestCase):
    def table(self, players, **options):
        return Sandbox(Go, players, Options(teams=True, **options))

    def test_two_people_simply_play_each_other(self):
        go = self.table(2, size=13)
        self.assertEqual(
            self.assertRaises(Refusal, go.do, 1, Vote(0)).code, "not_your_turn"
        )
        for player, command in (0, Vote(1)), (1, Vote(0)), (0, Vote(13)):
            go.do(player, command)
        self.assertEqual(
            (go.view().last, go.view().captures.black), (LastMove(BLACK, 13, (0,)), 1)
        )
        self.assertEqual(go.wait(10_000), [])
        go.do(1, Pass())
        go.do(0, Pass())
        self.assertEqual((go.winners, go.view().score.black), ((0,), 169))
        go.do(0, Rematch())
        self.assertEqual([go.view(p).mine.team for p in (0, 1)], [BLACK, WHITE])

    def test_a_team_moves_once_all_have_voted_or_the_round_ends(self):
        go = self.table(4)
        go.do(0, Vote(3))
        self.assertEqual(go.view().moves, 0)
        go.do(2, Vote(3))
        go.do(1, Vote(4))
        self.assertEqual(go.view().moves, 1)
        go.wait(10.1)
        self.assertEqual(go.view().last, LastMove(WHITE, 4))

    def test_nobody_waits_for_a_voter_who_left(self):
        go = self.table(3)
        go.do(0, Vote(3))
        go.leave(2)
        self.assertEqual(go.view().moves, 1)

    def test_a_newcomer_joins_the_smaller_team(self):
        go = self.table(4)
        go.leave(1)
        self.assertEqual(go.view(go.join()).mine.team, WHITE)

    def test_before_the_first_move_an_empty_team_is_filled_from_the_other(self):
        go = self.table(3)
        go.leave(1)
        self.assertEqual([go.view(p).mine.team for p in (0, 2)], [BLACK, WHITE])

    def test_a_team_that_leaves_a_begun_game_loses_it(self):
        go = self.table(2)
        go.do(0, Vote(3))
        go.leave(0)
        self.assertEqual((go.winners, go.view().winner), ((1,), WHITE))

    def test_removing_the_last_of_a_team_wins_nothing(self):
        go = self.table(2)
        go.do(0, Vote(3))
        go.leave(1, by=0)
        self.assertEqual((go.winners, go.result.reason), ((), Reason.ABORTED))

    def test_silence_passes_if_the_option_says_so(self):
        go = self.table(2, silence_passes=True)
        go.do(0, Vote(3))
        go.wait(60.1)
        self.assertEqual(go.view().last, LastMove(WHITE, PASS))
