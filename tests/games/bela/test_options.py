"""The ending at once, a fixed number of deals, and play without declarations."""

from attrs import evolve

from gameserv import Reason
from gameserv.games.bela import model as m
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.dialects.rooms import RoomsDialect
from gameserv.games.bela.model import Options, Phase
from gameserv.games.bela.rules import Bela
from gameserv.games.bela.scoring import reached_row
from gameserv.testing import Resign, Sandbox, Start, random_play
from tests.games.bela.tables import A_SUIT_EACH, THREE_HANDS, TableTest, cards
from tests.games.bela.test_scoring import state_with

AT_ONCE = Options(ending="at_once")
NOTHING = (m.Declare(),) * 4


def plays(text):
    return map(m.Play, cards(text))


class AtOnce(TableTest):
    def test_the_trick_that_reaches_the_target_ends_the_match(self):
        self.at(980, 1000, options=AT_ONCE)
        self.do(m.CallTrump("H"), *NOTHING, *plays("C7 CX CA CK"))
        self.table.do(0, Resign())  # too late to change anything
        self.table.wait(5)
        row = m.Row((25, 0), 0, "H", reached=0)
        self.assertEqual(self.table.view().sheet[-1], row)
        self.assertEqual(self.table.winners, (0, 2))
        scores = {each.player: each.score for each in self.table.result.standings}
        self.assertEqual(scores, {0: 1005, 2: 1005, 1: 1000, 3: 1000})

    def test_by_default_the_deal_is_played_out(self):
        self.at(980, 1000)
        self.do(m.CallTrump("H"), *NOTHING, *plays("C7 CX CA CK"))
        self.table.wait(5)
        self.assertEqual(self.table.view().phase, Phase.PLAYING)

    def test_declarations_wait_for_their_sides_first_trick(self):
        self.at(0, 990, options=AT_ONCE)
        run = m.Declare(cards("C8 C9 CX CJ"))
        self.do(m.CallTrump("H"), m.Declare(), run, m.Declare(), m.Declare())
        self.table.time_out()
        self.do(*plays("C7 CX CA CK"))
        self.table.time_out()
        self.do(*plays("DJ DQ D7"))
        self.assertIsNone(self.table.view().outcome)
        self.do(m.Play("DA"))
        self.assertEqual(self.table.view().outcome, m.Row((25, 66), 0, "H", reached=1))

    def test_bela_ends_it_before_the_trick_is_taken(self):
        self.at(950, 1000, options=AT_ONCE)
        self.do(m.CallTrump("H"), *NOTHING, *plays("HJ H7 HA HX"))
        self.table.time_out()
        self.do(m.CallBela("HK"))
        self.table.wait(5)
        self.assertEqual(self.table.view().totals, (1011, 1000))
        self.assertEqual(self.table.winners, (0, 2))

    def test_a_caller_who_reaches_the_target_does_not_fall(self):
        state = state_with(totals=(990, 900), taken=(11, 100))
        row = reached_row(evolve(state, options=AT_ONCE))
        self.assertEqual(row, m.Row((11, 100), 0, "H", reached=0))

    def test_after_a_tie_above_the_target_a_side_must_also_lead(self):
        state = evolve(state_with(3, totals=(710, 710, 690)), options=AT_ONCE)
        for taken, side in ((0, 0, 15), None), ((0, 0, 21), 2), ((2, 0, 15), 0):
            row = reached_row(evolve(state, deal=evolve(state.deal, taken=taken)))
            self.assertEqual(row and row.reached, side)


class FixedDeals(TableTest):
    def test_the_target_and_the_ending_have_no_effect(self):
        table = self.table = Sandbox(
            Bela, 4, Options(4, 501, ending="at_once", deals=8)
        )
        table.do(0, Start())
        self.play_until(lambda view: False)
        view = table.view()
        self.assertEqual((len(view.sheet), view.target, view.deals), (8, None, 8))
        self.assertGreater(max(view.totals), 600)
        self.assertIn(view.totals.index(max(view.totals)), table.winners)

    def test_equal_totals_are_a_draw(self):
        self.deal(A_SUIT_EACH, options=Options(deals=2, declarations=False))
        for suit in "HC":  # each side takes every trick once
            self.do(m.CallTrump(suit))
            self.play_until(lambda view: view.phase is Phase.SCORING)
            self.table.wait(5)
        result = self.table.result
        self.assertEqual(result.reason, Reason.PLAYED)
        self.assertEqual({(s.rank, s.score) for s in result.standings}, {(1, 252)})


class NoDeclarations(TableTest):
    def test_play_follows_the_call_and_has_no_bela(self):
        self.deal(options=Options(declarations=False))
        self.do(m.CallTrump("H"))
        self.assertEqual({type(move) for move in self.table.legal(0)}, {m.Play})
        self.assertRefused(0, m.CallBela("HK"), "no_bela")
        self.assertRefused(0, m.Declare(cards("SQ SK SA")), "wrong_phase")

    def test_a_deal_of_three_has_162_points(self):
        self.deal(THREE_HANDS, 3, Options(deals=3, declarations=False))
        phases = {table.view().phase for table in random_play(self.table, 0)}
        self.assertNotIn(Phase.DECLARING, phases)
        for row in self.table.view().sheet:
            self.assertEqual(sum(row.points), 162 if row.stiglja is None else 252)

    def test_the_original_clients_sit_only_where_they_can_follow(self):
        for dialect in ClassicDialect, RoomsDialect:
            self.assertTrue(dialect.fits(Options(4, ending="at_once")))
            self.assertFalse(dialect.fits(Options(4, declarations=False)))
            self.assertFalse(dialect.fits(Options(4, deals=4)))
