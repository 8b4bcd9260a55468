from math import cos, radians, sin
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.memory import model as m
from gameserv.games.memory.colours import PALETTE, colour_for
from gameserv.games.memory.model import Board, CardSet, Layout, Options, Rotation
from gameserv.games.memory.rules import Memory
from tests.support.seeded import seeded


def deal(seed=0, **options):
    return Memory().start(Options(**options), (), Random(seed))


class Deal(SynchronousTestCase):
    def test_a_tight_grid(self):
        state = deal()
        self.assertEqual(state.board, Board(420, 360, 50, 50))
        self.assertEqual(
            [state.places[card] for card in (0, 4, 19)],
            [m.Place(85, 85, 0), m.Place(325, 85, 0), m.Place(325, 265, 0)],
        )

    def test_a_loose_grid_has_room_for_a_short_last_row(self):
        state = deal(pairs=7, card_set=CardSet.UPRIGHT, layout=Layout.LOOSE)
        self.assertEqual(state.board, Board(420, 540, 50, 80))
        self.assertEqual(state.places[13], m.Place(165, 410, 0))

    def test_a_stack(self):
        self.assertEqual(set(deal(layout=Layout.STACK).places), {m.Place(245, 210, 0)})

    def test_each_rotation_uses_its_whole_range(self):
        slight = set(range(-30, 31))
        for rotation, expected in [
            (Rotation.SLIGHT, slight),
            (Rotation.QUARTERS, {a + q for a in slight for q in (0, 90, 180, 270)}),
            (Rotation.ANY, set(range(360))),
        ]:
            deals = (deal(seed, rotation=rotation) for seed in range(200))
            self.assertEqual({p.angle for s in deals for p in s.places}, expected)

    @seeded(100)
    @given(st.data(), *map(st.sampled_from, [CardSet, Layout, Rotation]))
    def test_every_card_is_dealt_wholly_on_the_board(self, data, cards, layout, turn):
        pairs = data.draw(st.integers(1, m.MOST_PAIRS[cards]))
        state = deal(pairs, pairs=pairs, card_set=cards, layout=layout, rotation=turn)
        board = state.board
        self.assertEqual(sorted(state.faces), sorted([*range(pairs)] * 2))
        for place in state.places:
            c, s = (abs(f(radians(place.angle))) / 2 for f in (cos, sin))
            across = c * board.card_width + s * board.card_height
            down = s * board.card_width + c * board.card_height
            self.assertTrue(across <= place.x <= board.width - across)
            self.assertTrue(down <= place.y <= board.height - down)

    def test_neither_a_cards_number_nor_its_place_tells_its_face(self):
        deals = [deal(seed, pairs=2, layout=Layout.CHAOTIC) for seed in range(600)]
        by_number = [state.faces for state in deals]
        by_place = [
            [s.faces[card] for card in sorted(range(4), key=lambda c: s.places[c].x)]
            for s in deals
        ]
        for orders in by_number, by_place:
            for partner in 1, 2, 3:
                paired = sum(faces[0] == faces[partner] for faces in orders)
                self.assertApproximates(paired, 200, 40)


class Colours(SynchronousTestCase):
    def test_all_are_distinct_and_written_in_full(self):
        players = []
        for player in range(200):
            players.append(colour_for(player, players))
        for colours, count in (PALETTE, 40), (players, 200):
            self.assertEqual(len(set(colours)), count)
            self.assertRegex("".join(colours), r"\A(#[0-9a-f]{6})+\Z")
