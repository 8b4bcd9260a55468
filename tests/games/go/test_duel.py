from twisted.trial.unittest import SynchronousTestCase

from gameserv import Reason, Refusal
from gameserv.engine.room.commands import Claim, Configure, Resign, Undo
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.model import (
    DAY,
    Accept,
    Mark,
    Options,
    Pass,
    Phase,
    Resume,
    Score,
    Vote,
)
from gameserv.games.go.rules import Go
from gameserv.games.go.view import Times
from gameserv.testing import Rematch, Sandbox
from tests.games.go.positions import BLACK_WALL, INVADED, SEKI, duel, pass_twice, play


class DuelTest(SynchronousTestCase):
    def assertRefused(self, code, action, *arguments, **named):
        error = self.assertRaises(Refusal, action, *arguments, **named)
        self.assertEqual(error.code, code)

    def assertEnded(self, go, winners, reason):
        self.assertEqual((go.winners, go.result.reason), (winners, reason))


class Seats(DuelTest):
    def test_it_starts_with_the_second_player_and_seats_no_third(self):
        go = Sandbox(Go, 1, Options(duel=True))
        self.assertRefused("not_started", go.do, 0, Vote(40))
        go.join()
        self.assertRefused("room_full", go.join)
        self.assertRefused("not_your_turn", go.do, 1, Vote(40))
        go.do(0, Vote(40))
        self.assertEqual((go.view().board[40], go.deadline), (BLACK, None))

    def test_colours_swap_in_every_rematch(self):
        go = duel()
        for colours in [WHITE, BLACK], [BLACK, WHITE], [WHITE, BLACK]:
            go.do(0, Resign())
            go.do(0, Rematch())
            go.do(1, Rematch())
            self.assertEqual([go.view(p).mine.team for p in (0, 1)], colours)

    def test_resigning_and_leaving_lose_but_a_removal_decides_nothing(self):
        for end, winners, reason in [
            (lambda go: go.do(1, Resign()), (0,), Reason.RESIGNED),
            (lambda go: go.leave(1), (0,), Reason.ABANDONED),
            (lambda go: go.leave(1, by=0), (), Reason.ABORTED),
        ]:
            go = duel(clock_seconds=60)
            end(go)
            self.assertEnded(go, winners, reason)
            view = go.view()
            self.assertEqual((view.ending, view.winner), (reason, len(winners)))

    def test_an_absent_player_can_be_claimed_against_only_without_a_clock(self):
        timed, untimed = duel(clock_seconds=600), duel()
        for go in timed, untimed:
            for player, point in (0, 40), (1, 41), (0, 42):
                go.do(player, Vote(point))
            go.away(1)
        self.assertRefused("clock_decides", timed.do, 0, Claim(1))
        untimed.do(0, Claim(1))
        self.assertEnded(untimed, (0,), Reason.ABANDONED)


class Colours(DuelTest):
    def black(self, go):
        return next(p for p in go.players if go.view(p).mine.team == BLACK)

    def black_in_rematch(self, go, **changes):
        go.do(0, Resign())
        if changes:
            go.do(0, Configure(changes))
        for player in go.players:
            go.do(player, Rematch())
        return self.black(go)

    def test_the_host_chooses_or_draws_lots(self):
        self.assertEqual(self.black(duel(black="guest")), 1)
        options = Options(duel=True, black="random")
        drawn = [self.black(Sandbox(Go, 2, options, seed=seed)) for seed in range(60)]
        self.assertIn(sum(drawn), range(18, 43))

    def test_the_waiting_room_shows_the_choice(self):
        for black, side in ("host", "black"), ("guest", "white"), ("random", None):
            options = Options(duel=True, black=black)
            self.assertEqual(Go().planned_side(options, (0,), 0), side)

    def test_handicap_stones_stay_with_their_player(self):
        for black in "host", "guest", "random":
            go = duel(black=black, handicap=4)
            pupil = self.black(go)
            self.assertEqual({self.black_in_rematch(go) for _ in range(6)}, {pupil})

    def test_a_new_choice_or_a_new_handicap_overrides_the_swap(self):
        go = duel()
        self.assertEqual(self.black_in_rematch(go), 1)
        self.assertEqual(self.black_in_rematch(go, black="guest"), 1)
        self.assertEqual(self.black_in_rematch(go, handicap=3), 1)
        self.assertEqual(self.black_in_rematch(go, handicap=0), 0)


class JapaneseRules(DuelTest):
    def test_territory_and_prisoners_count_and_the_bot_sees_the_same_margin(self):
        go = duel(INVADED, rules="japanese")
        play(go, Vote(1), Vote(0), Vote(9))
        view = pass_twice(go).view()
        # Black has 45 points less two stones, one capture and one dead stone.
        self.assertEqual(view.count, Score(45, 18 + 6.5, BLACK))
        self.assertEqual(view.turn * view.lead(sum(view.owners)), 45 - 24.5)

    def test_white_gets_no_points_for_handicap_stones(self):
        go = pass_twice(duel(rules="japanese", handicap=4))
        self.assertEqual(go.view().count, Score(77, 0.5, BLACK))

    def test_the_eyes_of_a_seki_count_only_under_chinese_rules(self):
        for rules, eyes in ("japanese", (0, 0)), ("chinese", (BLACK, WHITE)):
            view = pass_twice(duel(SEKI, rules=rules)).view()
            self.assertEqual((view.owners[0], view.owners[4]), eyes)
            self.assertEqual((view.owners[8], view.owners[72]), (BLACK, WHITE))

    def test_the_other_moves_first_after_a_request_to_play_on(self):
        for asker, colour in (0, WHITE), (1, BLACK):
            go = pass_twice(duel(INVADED, rules="japanese", clock_seconds=60))
            go.do(asker, Resume())
            self.assertEqual((go.view().turn, go.state.time.running), (colour, colour))

    def test_a_loser_who_never_agrees_gains_nothing(self):
        go = pass_twice(duel(INVADED, rules="japanese"))
        agreed = go.view().count
        go.do(1, Resume())
        pass_twice(go).do(1, Resume())
        play(go, Vote(29), Vote(0), Vote(37), Pass(), Vote(39), Pass(), Vote(47))
        play(go, Pass(), Vote(1), Pass(), Vote(9))
        score = pass_twice(go).view().score
        self.assertEqual(score.black - score.white, agreed.black - agreed.white)


class KomiAndHandicap(DuelTest):
    def stones(self, **options):
        board = duel(**options).view().board
        return {point for point, colour in enumerate(board) if colour}

    def test_handicap_stones_stand_on_the_star_points(self):
        self.assertEqual(self.stones(handicap=1), set())
        self.assertEqual(self.stones(handicap=2), {24, 56})
        self.assertEqual(self.stones(handicap=3), {24, 56, 60})
        self.assertEqual(self.stones(handicap=5), {20, 24, 40, 56, 60})
        self.assertEqual(self.stones(handicap=6), {20, 24, 38, 42, 56, 60})
        self.assertEqual(
            self.stones(handicap=9, size=19),
            {19 * row + column for row in (3, 9, 15) for column in (3, 9, 15)},
        )

    def test_white_begins_and_gets_half_a_point_and_one_for_each_stone(self):
        go = duel(handicap=4, clock_seconds=60)
        self.assertEqual((go.legal(0), go.view().turn), ([], WHITE))
        self.assertEqual(pass_twice(go).view().count, Score(81, 4.5, BLACK))

    def test_a_whole_komi_can_tie(self):
        go = pass_twice(duel(INVADED, komi=27))
        go.do(0, Accept())
        go.do(1, Accept())
        self.assertEnded(go, (0, 1), Reason.PLAYED)
        self.assertEqual(go.view().score, Score(54, 54, 0))

    def test_other_rooms_ignore_the_options_of_a_duel(self):
        go = Sandbox(Go, 2, Options(teams=True, komi=0, handicap=4, clock_seconds=5))
        self.assertIsNone(go.deadline)
        self.assertEqual(pass_twice(go).view().score, Score(0, 7.5, WHITE))


class Time(DuelTest):
    def test_a_move_earns_the_increment_and_running_out_loses(self):
        go = duel(clock_seconds=60, increment_seconds=5)
        go.wait(20)
        go.do(0, Vote(40))
        self.assertEqual((go.view().times, go.deadline), (Times(45, 60), 80))
        go.wait(60.1)
        self.assertEnded(go, (0,), Reason.TIMEOUT)
        self.assertEqual(go.view().times, Times(45, 0))

    def test_byoyomi_gives_a_period_back_unless_it_runs_out(self):
        go = duel(clock_seconds=60, periods=3, period_seconds=10, increment_seconds=5)
        for used, left in (20, 70), (45, 30), (9, 30), (11, 20), (19, 10):
            go.wait(used)
            play(go, Vote(go.view().moves), Vote(go.view().moves + 40))
            self.assertEqual(go.view().times, Times(left, 90))
        go.wait(10.1)
        self.assertEnded(go, (1,), Reason.TIMEOUT)

    def test_byoyomi_needs_no_main_time_and_yields_to_a_slow_game(self):
        self.assertEqual(duel(periods=2).deadline, 60)
        self.assertEqual(duel(periods=2, days_per_move=1).deadline, DAY)

    def test_periods_decide_whether_a_game_is_rated_or_by_correspondence(self):
        for seconds, rated, slow in (
            (4, False, False),
            (5, True, False),
            (DAY, True, True),
        ):
            options = Options(
                duel=True, clock_seconds=1, periods=3, period_seconds=seconds
            )
            self.assertEqual(Go().rates(options), rated)
            self.assertEqual(Go().setup_for(options).correspondence, slow)

    def test_a_move_that_overtakes_the_timer_is_too_late(self):
        go = duel(clock_seconds=60, increment_seconds=5)
        go.now = 60.5
        go.do(0, Vote(40))
        self.assertEnded(go, (1,), Reason.TIMEOUT)

    def test_days_per_move_apply_to_marking_too(self):
        go = duel(days_per_move=3, clock_seconds=60)
        go.wait(2 * DAY)
        play(go, Vote(40), Vote(41))
        self.assertEqual(go.deadline, 5 * DAY)
        self.assertEqual(pass_twice(go).deadline, 5 * DAY)

    def test_the_clocks_stand_still_while_stones_are_marked(self):
        go = pass_twice(duel(INVADED, clock_seconds=60))
        go.wait(100)
        go.do(1, Resume())
        self.assertEqual((go.view().times, go.deadline), (Times(60, 60), 160))


class TakingBack(DuelTest):
    def test_a_move_is_taken_back_by_consent_with_its_time(self):
        go = duel(clock_seconds=60, increment_seconds=5)
        play(go, Vote(1), Vote(0))
        before = go.view()
        go.wait(30)
        go.do(0, Vote(9))
        go.do(0, Undo())
        self.assertEqual(go.view().captures.black, 1)
        go.wait(50)
        go.do(1, Undo())
        self.assertEqual((go.view(), go.deadline), (before, 80 + 65))
        go.do(0, Vote(9))

    def test_not_while_marking_nor_in_teams(self):
        teams = Sandbox(Go, 2, Options(teams=True))
        teams.do(0, Vote(1))
        for go in teams, pass_twice(duel(INVADED)):
            self.assertRefused("cannot_undo", go.do, 0, Undo())


class DeadStones(DuelTest):
    def setUp(self):
        self.go = pass_twice(duel(INVADED))

    def test_the_lone_invader_is_proposed_and_both_must_accept(self):
        go = self.go
        self.assertEqual((go.view().dead, go.legal(0)), ((38,), [Accept()]))
        go.do(0, Accept())
        go.do(0, Accept())
        self.assertEqual((go.winners, go.legal(0)), (None, []))
        go.do(1, Accept())
        self.assertEqual(
            [(each.player, each.score, each.team) for each in go.result.standings],
            [(0, 54, "black"), (1, 34.5, "white")],
        )

    def test_a_mark_toggles_a_whole_group_and_clears_acceptance(self):
        go = self.go
        go.do(0, Accept())
        go.do(1, Mark(38))
        self.assertEqual(
            (go.view().accepted, go.view().count), ((), (Score(9, 35.5, WHITE)))
        )
        go.do(1, Mark(41))
        self.assertEqual(go.view().dead, BLACK_WALL)

    def test_a_late_accept_does_not_agree_to_new_marks(self):
        go, seen = self.go, self.go.turn
        go.do(1, Mark(41))
        go.do(1, Accept())
        self.assertNotEqual(go.turn, seen)

    def test_simultaneous_accepts_both_count(self):
        go, seen = self.go, self.go.turn
        go.do(1, Accept())
        self.assertEqual(go.turn, seen)

    def test_each_command_has_its_phase(self):
        go = self.go
        self.assertRefused("marking", go.do, 0, Vote(0))
        for point in 0, -1, 81:
            self.assertRefused("no_stone", go.do, 0, Mark(point))
        go.do(0, Resume())
        self.assertRefused("not_marking", go.do, 0, Accept())
        play(go, Pass(), Pass())
        self.assertRefused("counting", go.do, 0, Accept())
        self.assertRefused("not_marking", Sandbox(Go, 1).do, 0, Resume())

    def test_a_timeout_never_ratifies_one_sides_marks(self):
        go = self.go
        go.do(1, Mark(41))
        go.do(1, Accept())
        go.wait(DAY)
        self.assertEqual((go.winners, go.view().phase), (None, Phase.PLAYING))

    def test_nor_marks_that_one_side_put_back(self):
        self.go.do(1, Mark(38))
        self.go.do(0, Mark(38))
        self.go.wait(DAY)
        self.assertIsNone(self.go.winners)

    def test_a_loser_who_goes_silent_cannot_stop_the_count(self):
        self.go.do(0, Accept())
        self.go.wait(121)
        self.assertEqual(self.go.view().score, Score(54, 34.5, BLACK))

    def test_without_a_proposal_the_players_mark_and_a_timeout_scores_nothing(self):
        go = duel(INVADED)
        play(go, Pass(), Pass())
        go.time_out()
        self.assertEqual((go.view().dead, go.legal(1)), ((), [Accept()]))
        go.do(1, Accept())
        go.time_out()
        self.assertEqual(go.view().phase, Phase.PLAYING)

    def test_after_two_resumptions_every_stone_is_alive(self):
        go = self.go
        go.do(1, Resume())
        pass_twice(go).do(1, Resume())
        self.assertEqual((go.view().markings_left, go.view().dead), (0, ()))
        play(go, Vote(29), Pass(), Vote(37), Pass(), Vote(39), Pass(), Vote(47))
        self.assertEqual(pass_twice(go).view().score, Score(54, 34.5, BLACK))

    def test_endless_marking_ends(self):
        go = self.go
        for _ in range(2):
            for change in range(101):
                go.do(change % 2, Mark(38))
            pass_twice(go)
        self.assertEnded(go, (1,), Reason.PLAYED)
