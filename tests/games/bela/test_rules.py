from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.bela import model as m
from gameserv.games.bela.cards import PACK, points_of
from gameserv.games.bela.classic.dialects.base import names_at, only_watches
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.dialects.rooms import RoomsDialect
from gameserv.games.bela.model import Options, Phase
from gameserv.games.bela.rules import Bela
from gameserv.testing import (
    Arrange,
    GameLaws,
    Rematch,
    Sandbox,
    Start,
    Status,
    random_play,
)
from tests.games.bela.tables import (
    A_SUIT_EACH,
    THREE_HANDS,
    TableTest,
    cards,
)
from tests.support.seeded import seeded


class Laws(GameLaws, SynchronousTestCase):
    game = Bela
    options = (
        Options(4, 501, turn_seconds=30, pick_teams=True),
        Options(4, 501, dialect="classic"),
        Options(target=501, players=3),
        Options(target=501, players=3, dialect="rooms"),
        Options(4, 501, ending="at_once"),
        Options(3, deals=2, declarations=False),
    )
    matches = 6
    dialects = (ClassicDialect, RoomsDialect)

    def classic_messages(self, change, viewer):
        lobby = change.after.meta
        names = names_at(change.before.meta) | names_at(lobby)
        playing = lobby.status is Status.PLAYING
        speakers = [
            dialect(change.after, viewer, names, 4, 2)
            for dialect in self.dialects
            if dialect.fits(lobby.options)
        ]
        if only_watches(change, viewer):  # then they may be sent another's messages
            other = next(p.id for p in lobby.players if only_watches(change, p.id))
            for each in speakers:
                theirs = type(each)(change.after, other, names, 3, 2).on_change(change)
                self.assertEqual([*each.on_change(change)], [*theirs])
        return [
            [*each.on_change(change), *(each.resumed(None) if playing else ())]
            for each in speakers
        ]


class TheSecrecyLawBites(SynchronousTestCase):
    def assertCaught(self, message, **leak):
        laws = type("Leaky", (Laws,), leak)("test_no_secret_leaks")
        caught = self.assertRaises(AssertionError, laws.test_no_secret_leaks)
        self.assertIn(message, str(caught))

    def setUp(self):
        # One match is enough, and leaves nothing to shrink.
        def holds(laws, law):
            table = Sandbox(laws.game, 4, Options(players=4))
            law(random_play(table, 1), table.random)

        self.patch(Laws, "holds", holds)

    def test_on_a_view_of_ones_own_covered_cards(self):
        class Peeking(Bela):
            def view(self, state, player):
                covered = state.deal.covered.get(player, ())
                return evolve(super().view(state, player), discards=covered)

        self.assertCaught("is shown a secret", game=Peeking)

    def test_on_a_message_with_anothers_losing_declaration(self):
        class Telling(ClassicDialect):
            def on_event(self, event, change):
                if isinstance(event, m.Submitted):
                    yield "declared", event.cards

        self.assertCaught("is sent a secret", dialects=(Telling,))


class Properties(SynchronousTestCase):
    @seeded(8)
    @given(st.integers(0, 2**32), st.sampled_from([3, 4]))
    def test_32_cards_162_points_and_always_a_move(self, seed, players):
        table = Sandbox(Bela, players, Options(players, 501), seed=seed)
        table.do(0, Start())
        played, seen = [], len(table.changes)
        for _ in random_play(table, seed):
            deal = table.state.deal
            for event in (e for change in table.changes[seen:] for e in change.events):
                if isinstance(event, m.CardPlayed):
                    played.append(event.card)
                elif isinstance(event, m.Dealt):
                    played = []
                elif isinstance(event, m.Scored) and event.row.belot is None:
                    discarded = points_of(deal.discards, deal.trump)
                    self.assertEqual(
                        sum(deal.taken) + deal.trick.points + discarded, 162
                    )
                    bonus = sum(deal.declared) + 90 * (event.row.stiglja is not None)
                    self.assertEqual(sum(event.row.points), 162 + bonus)
            seen = len(table.changes)
            piles = *deal.hands.values(), *deal.covered.values(), played
            everywhere = sum(map(tuple, piles), deal.talon + deal.discards)
            self.assertEqual(sorted(everywhere), sorted(PACK))
            if table.state.turn is not None:
                self.assertTrue(table.legal(table.state.turn))


class Four(TableTest):
    def test_covered_cards_open_on_a_pass_or_with_trumps(self):
        self.deal()
        view = self.table.view
        self.assertEqual(
            (view(0).hand, view(0).covered), (cards("HJ HQ HK SQ SK SA"), 2)
        )
        self.do(m.Pass())
        self.assertEqual([len(view(p).hand) for p in (0, 1, None)], [8, 6, 0])
        self.do(m.CallTrump("C"))
        self.assertEqual([len(view(p).hand) for p in (1, 2, 3)], [8] * 3)
        self.assertEqual((view().caller, view().trump, view().turn), (1, "C", 0))

    def test_the_dealer_must_name_trumps(self):
        self.deal()
        self.do(m.Pass(), m.Pass(), m.Pass())
        self.assertRefused(3, m.Pass(), "must_call")
        self.assertCountEqual(self.table.legal(3), map(m.CallTrump, "HCSD"))

    def test_a_move_needs_its_turn_and_its_phase(self):
        self.deal()
        self.assertRefused(1, m.CallTrump("H"), "not_your_turn")
        self.assertRefused(0, m.Play("HJ"), "wrong_phase")
        self.assertRefused(0, m.Declare(cards("HJ HQ HK")), "wrong_phase")
        self.do(m.CallTrump("H"), m.Declare(cards("HJ HQ HK")), *[m.Declare()] * 3)
        self.assertRefused(0, m.Play("HJ"), "paused")

    def test_legal_offers_declarations_ready_made(self):
        self.deal()
        self.do(m.CallTrump("H"))
        offers = "HJ HQ HK SQ SK SA", "SQ SK SA", "HJ HQ HK", ""
        self.assertEqual(self.table.legal(0), [m.Declare(cards(o)) for o in offers])

    def test_example_6_a_declaration_must_be_held_and_whole(self):
        self.deal()
        self.do(m.CallTrump("H"))
        self.assertRefused(0, m.Declare(cards("C7 C8 C9")), "not_held")
        self.assertRefused(0, m.Declare(cards("HJ HQ HK HK")), "not_held")
        self.assertRefused(0, m.Declare(cards("HJ HQ")), "false_declaration")
        self.do(m.Declare())
        self.assertRefused(1, m.Declare(cards("C8 C9 CX DA")), "false_declaration")

    def test_example_6_only_the_best_single_declaration_is_announced(self):
        self.deal(
            (
                "HJ CJ SJ DJ SQ SK H7 C7",
                "H8 H9 HX HQ HK HA C8 C9",
                "CX CQ CK CA S7 S8 S9 SX",
                "SA D7 D8 D9 DX DQ DK DA",
            )
        )
        self.do(m.CallTrump("H"), m.Declare(cards("HJ CJ SJ DJ SQ SK")))
        self.assertEqual(self.table.view().seats[0].announced, 200)
        self.do(*[m.Declare()] * 3)
        self.assertEqual(self.table.view().points, (220, 0))

    def test_declaring_in_parts_counts_all_the_parts_together(self):
        self.deal()
        self.do(m.CallTrump("H"), m.Declare(cards("HJ HQ HK"), more=True))
        self.assertEqual(self.table.view().turn, 0)
        self.do(m.Declare(cards("HJ HQ HK"), more=True))
        self.do(*(m.Declare(cards(run), more=True) for run in ("C8 C9 CX", "C9 CX CJ")))
        self.do(m.Declare(), m.Declare())
        view = self.table.view()
        self.assertEqual([seat.announced for seat in view.seats], [20, 50, 0, 0])
        self.assertEqual(view.shown, (m.Declaration(1, cards("C8 C9 CX CJ"), 50),))

    def test_bela_goes_with_the_first_of_the_two_only(self):
        self.deal()
        self.do(m.CallTrump("H"), *[m.Declare()] * 4)
        self.assertEqual(self.table.legal(0)[:2], [m.CallBela("HQ"), m.CallBela("HK")])
        self.assertRefused(0, m.CallBela("SK"), "no_bela")
        self.do(m.CallBela("HK"))
        self.assertEqual(
            (self.table.view().bela, self.table.view().points), (0, (20, 0))
        )
        message = self.assertRefused(1, m.Play("C8"), "must_follow")
        self.assertIn("you must follow hearts", message)
        self.assertRefused(1, m.Play("HA"), "not_held")
        self.play_until(lambda view: view.turn == 0)
        self.assertNotIn(m.CallBela("HQ"), self.table.legal(0))

    def test_a_trick_lies_for_the_pause_and_then_its_winner_leads(self):
        self.deal()
        self.do(
            m.CallTrump("H"), *[m.Declare()] * 4, *map(m.Play, cards("D7 DA DX D8"))
        )
        self.table.wait(1.9)
        view = self.table.view()
        self.assertEqual((view.trick.winner, view.points, view.turn), (1, (0, 0), None))
        self.table.wait(0.2)
        after = self.table.view()
        self.assertEqual((after.last_trick, after.trick), (view.trick, m.Trick()))
        self.assertEqual((after.points, after.tricks, after.turn), ((0, 21), (0, 1), 1))

    def test_belot_wins_the_match_at_once(self):
        self.deal(A_SUIT_EACH)
        self.do(m.CallTrump("H"), m.Declare(), m.Declare(cards(A_SUIT_EACH[1])))
        self.table.wait(5.1)
        self.assertEqual(self.table.winners, (1, 3))
        self.assertEqual(self.table.view().sheet, (m.Row((0, 1001), 0, "H", belot=1),))

    def test_stiglja_in_play_and_the_deal_moves_on(self):
        self.deal(A_SUIT_EACH)
        self.do(m.CallTrump("C"), *[m.Declare()] * 4)
        self.play_until(lambda view: view.sheet)
        view = self.table.view()
        self.assertEqual((view.sheet[0].fell, view.sheet[0].stiglja), (0, 1))
        self.assertIn(view.totals, [(0, 252), (0, 272)])
        self.assertEqual((view.dealer, view.turn, view.trump), (0, 1, None))

    def test_the_clock_plays_a_whole_match_for_absent_players(self):
        self.table = Sandbox(Bela, 4, Options(target=701, turn_seconds=30))
        self.table.do(0, Start())
        self.table.wait(31)
        self.assertEqual(self.table.view().turn, 0)
        self.table.wait(2)
        self.assertTrue(self.table.view().seats[0].passed)
        self.table.wait(10**6)
        view = self.table.view()
        self.assertIs(view.phase, Phase.OVER)
        before = [
            a - b for a, b in zip(view.totals, view.sheet[-1].points, strict=True)
        ]
        self.assertTrue(max(before) < 701 <= max(view.totals))

    def test_the_host_pairs_friends_and_a_rematch_has_a_clean_sheet(self):
        self.table = Sandbox(Bela, 4, Options(target=501))
        self.table.do(0, Arrange((0, 2, 1, 3)))
        self.table.do(0, Start())
        self.play_until(lambda view: view.phase is Phase.OVER)
        self.assertIn(self.table.winners, [(0, 1), (2, 3)])
        for player in range(4):
            self.table.do(player, Rematch())
        self.assertEqual((self.table.winners, self.table.view().sheet), (None, ()))


class Three(TableTest):
    def test_they_may_start_unless_the_table_is_for_four(self):
        self.assertEqual(Sandbox(Bela, 3).legal(0), [Start()])
        self.assertEqual(Sandbox(Bela, 3, Options(players=4)).legal(0), [])

    def test_the_caller_takes_the_talon_and_discards_in_secret(self):
        self.deal(THREE_HANDS, players=3)
        view = self.table.view
        self.assertEqual(
            (len(view(0).hand), view(0).covered, view().target), (6, 4, 701)
        )
        self.do(m.Pass(), m.CallTrump("H"))
        self.assertEqual([seat.cards for seat in view().seats], [10, 12, 10])
        self.assertEqual(len(self.table.legal(1)), 66)
        self.assertRefused(1, m.Discard(("DX", "DX")), "not_held")
        self.assertRefused(1, m.Discard(("DX", "HJ")), "not_held")
        self.do(m.Discard(("DX", "HA")))
        self.assertEqual((view(1).discards, view(0).discards), (("HA", "DX"), ()))
        self.assertEqual((view().phase, view().turn), (Phase.DECLARING, 0))
        self.assertEqual(view().points, (0, 0, 0))
