"""What the view says so that a table can explain the game."""

from gameserv.games.bela import model as m
from tests.games.bela.tables import A_SUIT_EACH, THREE_HANDS, TableTest, cards


class Explanations(TableTest):
    def test_only_the_player_on_turn_learns_why_cards_are_barred(self):
        self.deal()
        self.do(m.CallTrump("H"), *[m.Declare()] * 4, m.Play("C7"), m.Play("CX"))
        barred = self.table.view(2).barred
        self.assertEqual((barred["CQ"], barred["H9"]), ("must_beat", "must_follow"))
        self.assertEqual(set(self.table.view(2).hand) - set(barred), {"CA"})
        for card, code in barred.items():
            self.assertRefused(2, m.Play(card), code)
        self.assertEqual([len(self.table.view(p).barred) for p in (3, None)], [0, 0])

    def test_declarations_come_with_their_points(self):
        self.deal()
        self.do(m.CallTrump("H"), m.Declare())
        run = m.Declaration(1, cards("C8 C9 CX CJ"), 50)
        self.assertEqual(self.table.view(1).declarable, (run,))
        self.assertEqual(self.table.view(0).declarable, ())

    def test_declarations_and_bela_raise_what_the_caller_needs(self):
        self.deal()
        self.do(m.CallTrump("H"))
        self.assertEqual(self.table.view().needed, 82)
        self.do(m.Declare(), m.Declare(cards("C8 C9 CX CJ")), m.Declare(), m.Declare())
        self.table.time_out()
        self.do(m.CallBela("HK"))
        self.assertEqual(self.table.view().needed, 117)

    def test_the_summary_of_a_stiglja_outlasts_its_deal(self):
        self.deal(A_SUIT_EACH)
        self.do(m.CallTrump("C"), *[m.Declare()] * 4)
        while not self.table.view().sheet:
            turn = self.table.view().turn
            self.table.time_out() if turn is None else self.do(
                self.table.legal(turn)[0]
            )
        self.do(m.Pass())
        summary = self.table.view().summary
        self.assertEqual(
            (summary.taken, summary.bela, summary.stiglja, summary.row.points),
            ((0, 162), (0, 20), (0, 90), (0, 272)),
        )
        self.assertEqual((summary.number, summary.made, summary.needed), (1, 0, 92))

    def test_the_summary_says_whose_declaration_lost_and_who_gained_by_a_fall(self):
        self.deal(THREE_HANDS, players=3)
        self.do(m.Pass(), m.CallTrump("H"), m.Discard(("HA", "DX")))
        self.do(m.Declare(cards("HJ HQ HK")), m.Declare(cards("C8 C9 CX")))
        self.do(m.Declare())
        self.play_until(lambda view: view.summary)
        summary = self.table.view().summary
        self.assertEqual(dict(summary.beaten), {1: 20})
        self.assertEqual((summary.row.fell, summary.row.gained), (1, 0))
        own = summary.taken[0] + summary.declared[0] + summary.bela[0]
        self.assertEqual(summary.row.points[0], own + summary.made)

    def test_the_discards_count_for_the_caller(self):
        self.deal(THREE_HANDS, players=3)
        self.do(m.CallTrump("H"), m.Discard(("DX", "SA")))
        self.play_until(lambda view: view.summary)
        summary = self.table.view().summary
        self.assertEqual((summary.discarded, sum(summary.taken)), ((21, 0, 0), 141))
        own = summary.taken[0] + summary.declared[0] + summary.bela[0]
        self.assertEqual(summary.made, own + 21)
        self.assertEqual(summary.row.fell == 0, summary.made < summary.needed)
