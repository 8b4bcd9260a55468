"""Voting by everybody, and what the clock does with a selection."""

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.games.cardsity.model import Joker, Judge, Phase, Pick, Play, Select
from tests.games.cardsity.tables import Table, with_deck

SINGLES, DOUBLES = with_deck(300, [1] * 30), with_deck(300, [2] * 30)


def voting(players=4, game=SINGLES, **options):
    table = Table(players, game, judge=Judge.EVERYBODY, **options)
    table.answer()
    return table


def vote(table, votes):
    for voter, author in votes.items():
        table.do(voter, Pick(table.answer_of(author)))


def points(table):
    return [score.points for score in table.view().scores]


class Voting(SynchronousTestCase):
    def test_all_answer_and_the_most_votes_win(self):
        table = voting()
        self.assertEqual((table.czar, len(table.view().answers)), (None, 4))
        vote(table, {0: 2, 1: 2, 2: 3})
        view = table.view(0)
        self.assertEqual(view.judges, (3,))
        self.assertEqual({(a.author, a.votes) for a in view.answers}, {(None, None)})
        vote(table, {3: 0})
        view = table.view()
        votes = {answer.author: answer.votes for answer in view.answers}
        self.assertEqual(votes, {0: 1, 1: 0, 2: 2, 3: 1})
        self.assertEqual((view.round_winner, points(table)), (2, [0, 0, 1, 0]))

    def test_nobody_votes_for_themselves_or_twice(self):
        table = voting()
        self.assertNotIn(Pick(table.answer_of(0)), table.legal(0))
        refusal = self.assertRaises(Refusal, vote, table, {0: 0})
        self.assertEqual(refusal.code, "own_answer")
        self.assertRaises(Refusal, table.do, 0, Select(table.state.played[0]))
        vote(table, {0: 1})
        refusal = self.assertRaises(Refusal, vote, table, {0: 2})
        self.assertEqual(refusal.code, "already_voted")

    def test_tied_answers_all_score_and_can_share_the_game(self):
        table = voting(game=with_deck(300, [5]), max_points=5)
        vote(table, {0: 1, 1: 0, 2: 1, 3: 0})
        self.assertCountEqual(table.view().round_winners, [0, 1])
        table.time_out()
        self.assertEqual((points(table), table.winners), ([5, 5, 0, 0], (0, 1)))
        self.assertEqual(table.view().rounds_won, 1)

    def test_when_time_runs_out_votes_and_selections_count(self):
        table = voting()
        vote(table, {0: 1})
        for voter in 1, 2:
            table.do(voter, Select(table.state.played[3]))
        table.time_out()
        self.assertEqual(points(table), [0, 0, 0, 1])
        self.assertFalse(table.view().history[0].by_chance)

    def test_with_no_vote_chance_picks(self):
        table = voting()
        table.time_out()
        self.assertEqual([win.by_chance for win in table.view().history], [True])

    def test_a_leaver_takes_their_vote_along_and_gives_back_those_they_got(self):
        table = voting()
        vote(table, {0: 3, 1: 0, 3: 2})
        table.leave(3)
        self.assertEqual(table.view().judges, (0, 2))
        vote(table, {0: 2, 2: 0})
        self.assertEqual(points(table), [1, 0, 0])

    def test_nobody_is_awaited_if_all_answers_read_the_same(self):
        table = Table(3, SINGLES, judge=Judge.EVERYBODY)
        for player in table.players:
            table.do(player, Joker("Snap"))
            table.do(player, Play(("Snap",)))
        self.assertEqual(table.view().phase, Phase.PAUSE)


class Selecting(SynchronousTestCase):
    def test_the_clock_plays_what_is_selected_and_draws_only_the_rest(self):
        table = Table(4, DOUBLES)
        whole, half, _ = table.others
        hands = table.state.hands
        table.do(whole, Select(hands[whole][:1]))
        table.do(whole, Select((hands[whole][5], hands[whole][2])))
        table.do(half, Select(hands[half][3:4]))
        table.time_out()
        mine = table.view(whole).mine
        self.assertEqual(mine.answer, (hands[whole][5], hands[whole][2]))
        self.assertEqual((mine.late, mine.selected), (False, ()))
        mine = table.view(half).mine
        self.assertEqual((mine.answer[0], mine.late), (hands[half][3], True))
        self.assertEqual(len(set(mine.answer)), 2)

    def test_the_clock_picks_what_the_czar_has_selected(self):
        table = Table(8, SINGLES)
        table.answer()
        author = table.others[4]
        table.do(table.czar, Select(table.state.played[author]))
        table.time_out()
        (win,) = table.view().history
        self.assertEqual((win.player, win.by_chance), (author, False))

    def test_nobody_else_sees_a_selection(self):
        table = Table(3, SINGLES)
        player, other = table.others
        before = [table.view(viewer) for viewer in (None, table.czar, other)]
        table.do(player, Select(table.state.hands[player][:1]))
        self.assertEqual([table.view(v) for v in (None, table.czar, other)], before)

    def test_only_what_could_be_played_is_selected(self):
        table = Table(3, SINGLES)
        player, hands = table.others[0], table.state.hands
        for who, cards, code in [
            (player, ("Forged",), "not_in_hand"),
            (player, hands[player][:2], "wrong_count"),
            (table.czar, hands[table.czar][:1], "not_awaited"),
        ]:
            refusal = self.assertRaises(Refusal, table.do, who, Select(cards))
            self.assertEqual(refusal.code, code)
