from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.games.booth import model as m
from gameserv.games.booth.rules import Booth
from gameserv.games.booth.tiles import Part
from gameserv.testing import GameLaws, Rematch, Sandbox
from tests.support.effort import sized


class Laws(GameLaws, SynchronousTestCase):
    game = Booth
    options = (m.Options(), m.Options(wait_for_rival=True))
    settings = (m.Settings(), m.Settings(speed=50, dialect="original"))
    matches = sized(12, 40)


class NativePlay(SynchronousTestCase):
    def setUp(self):
        self.booth = Sandbox(Booth, players=2)

    def refused(self, player, command):
        return self.assertRaises(Refusal, self.booth.do, player, command).code

    def begin(self):
        self.booth.do(0, m.Join(1))
        self.booth.do(1, m.Join(2))
        self.booth.wait(43.5)

    def test_legal_offers_a_free_side_and_then_the_empty_slots(self):
        self.booth.do(1, m.Join(1))
        self.assertEqual([self.booth.legal(p) for p in (0, 1)], [[m.Join(2)], []])
        self.booth.wait(43.5)
        self.booth.do(1, m.Place(1, 0, Part.BISON))
        self.assertEqual([c.slot for c in self.booth.legal(1)], [1] * 4 + [2] * 4)
        self.assertEqual(self.booth.legal(0), [])

    def test_a_room_ends_with_a_winner_and_a_rematch_keeps_the_volume(self):
        self.begin()
        self.booth.do(1, m.Place(2, 1, Part.ZEBRA))
        self.booth.wait(50)
        self.assertEqual((self.booth.winners, self.booth.view().leader), ((1,), 2))
        self.assertEqual(self.refused(0, m.Join(1)), "game_over")
        self.booth.do(0, m.SetVolume(3))
        self.booth.do(0, Rematch())
        view = self.booth.view()
        self.assertEqual((view.volume, view.sides), (3, (m.Side(), m.Side())))
        self.assertEqual(view.previous[1].slots[1].part, Part.ZEBRA)

    def test_a_tie_is_won_by_both(self):
        self.begin()
        self.booth.wait(50)
        self.assertEqual(self.booth.winners, (0, 1))

    def test_leaving_after_time_is_up_changes_no_score(self):
        self.begin()
        self.booth.do(1, m.Place(2, 1, Part.ZEBRA))
        self.booth.wait(30)
        self.booth.leave(1)
        self.assertEqual(self.booth.view().leader, 2)

    def test_nobody_touches_a_side_that_a_token_holds(self):
        self.booth.do(0, m.Join(1))
        for other in 1, None:
            self.assertEqual(self.refused(other, m.Join(1)), "not_your_side")
        self.booth.wait(43.5)
        for other in 1, None:
            self.assertEqual(
                self.refused(other, m.Place(1, 0, Part.AVI)), "not_your_side"
            )
            self.assertEqual(self.refused(other, m.Remove(1, 0)), "not_your_side")
            self.assertEqual(self.refused(other, m.Reset()), "not_host")
            self.assertEqual(self.refused(other, m.QuickStart()), "not_host")

    def test_one_screen_may_hold_both_sides(self):
        self.booth.do(0, m.QuickStart())
        self.assertEqual({command.side for command in self.booth.legal(0)}, {1, 2})
        self.booth.do(0, m.Place(2, 1, Part.ZEBRA))
        self.booth.wait(50)
        self.assertEqual((self.booth.winners, self.booth.view().leader), ((), 2))

    def test_the_standing_booth_can_always_be_reset(self):
        self.booth = Sandbox(Booth, players=2, standing=True)
        self.begin()
        self.booth.do(None, m.Reset())
        self.assertEqual(self.booth.view().phase, m.Phase.WAITING)

    def test_a_phones_tiles_never_block_a_physical_booth(self):
        settings = m.Settings(dialect="original")
        self.booth = Sandbox(Booth, players=2, settings=settings, standing=True)
        self.begin()
        self.booth.do(1, m.Place(2, 1, Part.ZEBRA))
        self.booth.wait(50)
        self.assertEqual(self.booth.legal(0), [m.Join(1), m.Join(2)])
