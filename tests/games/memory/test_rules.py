from collections import Counter
from itertools import pairwise

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Attended, Deserted, Dropped, Refusal, Returned
from gameserv.games.memory import model as m
from gameserv.games.memory.classic.messages import pushes, same_for_all
from gameserv.games.memory.colours import colour_for
from gameserv.games.memory.model import Drag, Flip, Mode, Options, Recolour
from gameserv.games.memory.rules import Memory
from gameserv.testing import GameLaws, Rematch, Sandbox
from tests.games.memory.cards import pairs_of

CLASSIC = Options(pairs=4)
RUSH = Options(pairs=4, mode=Mode.RUSH)


class MemoryLaws(GameLaws):
    game = Memory
    options = (
        CLASSIC,
        RUSH,
        Options(3, max_players=2, layout=m.Layout.STACK, turn_seconds=0),
        Options(5, Mode.RUSH, 0, m.CardSet.UPRIGHT, m.Layout.CHAOTIC, m.Rotation.ANY),
    )

    def classic_messages(self, change, viewer):
        if same_for_all(change):  # then all are sent the same
            first = next(iter(change.after.meta.players)).id
            shared = pushes(change, first, original=False)
            self.assertEqual(shared, pushes(change, viewer, original=False))
        return pushes(change, viewer, original=False)


class Laws(MemoryLaws, SynchronousTestCase):
    def test_the_table_is_always_sound(self):
        def law(steps, random):
            for table in steps:
                state, view = table.state, table.view()
                self.assertEqual(
                    Counter(state.faces), dict.fromkeys(range(state.options.pairs), 2)
                )
                self.assertEqual(tuple(s.player for s in view.seats), table.players)
                for card in view.cards:
                    self.assertTrue(0 <= card.x <= view.board.width, card)
                    self.assertTrue(0 <= card.y <= view.board.height, card)
                if table.winners is None and table.players:
                    awaited = [p for p in table.players if table.legal(p)]
                    expected = list(table.players) if state.rush else [view.turn]
                    self.assertEqual(awaited, expected)

        self.holds(law)

    def test_points_agree_with_pairs_and_combos(self):
        def law(steps, random):
            *_, table = steps
            state = table.state
            flips = [
                event
                for change in table.changes
                for event in change.events
                if isinstance(event, m.Matched | m.Missed)
            ]
            for seat in state.seats.values():
                hits = [type(e) is m.Matched for e in flips if e.player == seat.player]
                combos = sum(a and b for a, b in pairwise(hits))
                pairs = list(state.scored.values()).count(seat.player) // 2
                self.assertEqual(
                    (seat.points, seat.misses, seat.attempts),
                    (pairs + combos * state.rush, hits.count(False), len(hits)),
                )

        self.holds(law)


class Leaks(SynchronousTestCase):
    """The secrecy law notices each way in which a face could get out."""

    def leaks(self, options, game=Memory, told=MemoryLaws.classic_messages):
        laws = type(
            "Leaky",
            (MemoryLaws,),
            {"game": game, "options": (options,), "classic_messages": told},
        )
        error = self.assertRaises(AssertionError, laws().test_no_secret_leaks)
        self.assertIn("a secret", str(error))

    def test_a_view_that_shows_a_rush_miss_to_all(self):
        class Leaky(Memory):
            def view(self, state, player):
                last = next(iter(state.attempts.values()), None)
                return super().view(evolve(state, last=last), player)

        self.leaks(RUSH, Leaky)

    def test_a_legal_that_is_sorted_by_face(self):
        class Leaky(Memory):
            def legal(self, state, player):
                flips = super().legal(state, player)
                return sorted(flips, key=lambda flip: state.faces[flip.card])

        self.leaks(CLASSIC, Leaky)

    def test_a_wire_that_passes_on_a_rush_flip(self):
        def told(self, change, viewer):
            return [e.face for e in change.events if isinstance(e, m.Peeked)]

        self.leaks(RUSH, told=told)

    def test_a_greeting_that_takes_rush_for_classic(self):
        def told(self, change, viewer):
            state = evolve(change.after.state, options=CLASSIC)
            after = evolve(change.after, state=state)
            stranger = evolve(change, before=type(after)(), after=after)
            return pushes(stranger, viewer, original=False)

        self.leaks(RUSH, told=told)


class TableTest(SynchronousTestCase):
    options = CLASSIC
    standing = False

    def setUp(self):
        self.table = Sandbox(Memory, 3, self.options, standing=self.standing)
        self.pairs = pairs_of(self.table.state)

    def flip(self, player, *cards):
        return [e for card in cards for e in self.table.do(player, Flip(card))]

    def match(self, player, *faces):
        return self.flip(player, *(card for f in faces for card in self.pairs[f]))

    def miss(self, player):
        self.flip(player, self.pairs[-1][0], self.pairs[-2][0])

    def column(self, field):
        return [getattr(seat, field) for seat in self.table.view().seats]

    def faces(self, viewer=None):
        cards = self.table.view(viewer).cards
        return {card.card: card.face for card in cards if card.face is not None}

    def refused(self, player, command):
        return self.assertRaises(Refusal, self.table.do, player, command).code

    @property
    def turn(self):
        return self.table.view().turn


class Turns(TableTest):
    def test_a_miss_passes_the_turn_round_and_a_match_keeps_it(self):
        for player in 0, 1, 2:
            self.assertEqual(self.turn, player)
            self.miss(player)
        self.match(0, 0, 1)
        self.assertEqual((self.turn, self.column("points")), (0, [2, 0, 0]))

    def test_all_see_the_held_card_and_then_the_pair_that_missed(self):
        first, second = self.pairs[0][0], self.pairs[1][0]
        self.flip(0, first)
        self.assertEqual(self.faces(), {first: 0})
        self.assertEqual(self.table.view(1).cards[first].held_by, 0)
        self.flip(0, second)
        cards = (m.OpenCard(first, 0), m.OpenCard(second, 1))
        self.assertEqual(self.table.view().last, m.Pair(1, 0, cards, 0, False))
        self.assertEqual(self.faces(), {})

    def test_what_is_refused(self):
        self.match(0, 0)
        self.flip(0, held := self.pairs[1][0])
        for player, command, code in [
            (1, Flip(self.pairs[2][0]), "not_your_turn"),
            (0, Flip(self.pairs[0][0]), "card_scored"),
            (0, Flip(held), "card_held"),
            (0, Flip(8), "no_such_card"),
            (0, Flip(-1), "no_such_card"),
            (1, Drag(-1, 0, 0), "no_such_card"),
            (1, Recolour("#f00\n"), "invalid"),
            (1, Recolour("#ff00"), "invalid"),
            (None, Flip(0), "forbidden"),
        ]:
            self.assertEqual(self.refused(player, command), code, command)

    def test_a_leaver_puts_back_his_card_and_his_pairs_stay_his(self):
        self.match(0, 0)
        self.flip(0, self.pairs[1][0])
        self.table.leave(0)
        self.assertEqual(
            (self.turn, self.faces()), (1, dict.fromkeys(self.pairs[0], 0))
        )
        self.assertEqual(self.table.view().cards[self.pairs[0][0]].scored_by, 0)

    def test_whoever_joins_an_empty_table_has_the_turn(self):
        for player in 1, 0, 2:
            self.table.leave(player)
        self.assertEqual((self.turn, self.table.join(), self.turn), (None, 3, 3))

    def test_a_drag_is_clamped_and_may_leave_the_angle(self):
        self.table.do(2, Drag(1, 10, 20, 725.5))
        self.table.do(1, Drag(1, -5, 1e9))
        card = self.table.view().cards[1]
        self.assertEqual((card.x, card.y, card.angle), (0, 300, 725.5))

    def test_a_newcomer_gets_a_colour_that_nobody_chose(self):
        coming = colour_for(3, [])
        self.table.do(0, Recolour(coming.upper()))
        self.table.join()
        self.assertEqual(len({colour.lower() for colour in self.column("colour")}), 4)

    def test_after_the_end_all_but_flips_go_on_and_a_rematch_keeps_colours(self):
        self.match(0, 0, 1, 2, 3)
        self.assertEqual(self.refused(0, Flip(0)), "game_over")
        self.table.do(1, Drag(0, 1, 1))
        self.table.do(self.table.join(), Recolour("#F00"))
        self.table.leave(2)
        self.assertEqual(self.table.winners, (0,))
        self.table.do(0, Rematch())
        self.assertEqual((self.column("points"), self.faces()), ([0, 0, 0], {}))
        self.assertEqual(self.column("colour")[2], "#F00")
        self.assertEqual(self.table.deadline, 60)


class TurnLimit(TableTest):
    def test_it_closes_the_card_and_passes_the_turn_but_is_no_miss(self):
        self.table.wait(30)
        self.flip(0, 0)
        self.table.do(0, Drag(0, 1, 1))
        self.table.join()
        self.table.wait(29.9)
        self.assertEqual(self.turn, 0)
        self.table.wait(0.2)
        self.assertEqual((self.turn, self.faces()), (1, {}))
        self.assertEqual(self.column("attempts"), [0] * 4)

    def test_a_match_earns_fresh_time(self):
        self.table.wait(50)
        self.match(0, 0)
        self.assertEqual(self.table.deadline, 110)

    def test_it_rests_while_nobody_is_there(self):
        self.table.tell(None, Deserted())
        self.table.wait(1000)
        self.assertEqual((self.turn, self.table.deadline), (1, None))
        self.table.tell(None, Attended())
        self.assertEqual(self.table.deadline, 1060)

    def test_there_is_none_alone_in_rush_or_at_0(self):
        self.table.leave(1), self.table.leave(2)
        others = [Sandbox(Memory, 2, o) for o in (RUSH, Options(turn_seconds=0))]
        self.assertEqual([t.deadline for t in [self.table, *others]], [None] * 3)

    def test_a_drop_is_not_stored(self):
        self.assertEqual(self.table.tell(0, Dropped()), [])


class StandingTable(TableTest):
    standing = True

    def test_it_waits_for_ever_for_one_who_is_there(self):
        self.table.tell(0, Dropped())
        self.table.wait(299)
        self.table.tell(0, Returned())
        self.assertEqual(self.table.wait(10_000), [])

    def test_it_passes_over_those_who_are_gone_for_five_minutes(self):
        self.table.tell(0, Dropped()), self.table.tell(1, Dropped())
        self.table.wait(299)
        self.table.tell(0, Dropped())
        self.assertEqual(self.turn, 0)
        self.table.wait(2)
        self.assertEqual(self.turn, 2)
        self.miss(2)
        self.table.wait(0.001)
        self.assertEqual(self.turn, 2)

    def test_the_arrival_who_renews_it_gets_a_colour_that_nobody_chose(self):
        self.table.do(0, Recolour(colour_for(3, [])))
        self.match(0, 0, 1, 2, 3)
        self.table.join()
        self.assertEqual((self.faces(), len(set(self.column("colour")))), ({}, 4))

    def test_it_rests_when_all_players_are_gone(self):
        for player in 0, 1, 2:
            self.table.tell(player, Dropped())
        self.assertEqual(self.table.wait(10_000), [])


class Rush(TableTest):
    options = RUSH

    def test_only_the_flipper_sees_a_flip_or_a_miss(self):
        first, second = self.pairs[0][0], self.pairs[1][0]
        before = self.table.view(0)
        self.flip(1, first)
        self.assertEqual(self.table.view(1).mine.held, m.OpenCard(first, 0))
        self.assertEqual(self.table.view(0), before)
        self.flip(1, second)
        self.assertEqual(self.table.view(1).mine.last.cards[1], m.OpenCard(second, 1))
        self.assertEqual(evolve(self.table.view(0), seats=before.seats), before)

    def test_a_match_after_a_match_is_worth_two(self):
        self.match(1, 0)
        self.miss(0)
        self.match(1, 1)
        self.assertTrue(self.table.view().last.combo)
        self.miss(1)
        self.match(1, 2)
        self.assertEqual(self.column("points"), [0, 4, 0])

    def test_a_combo_scatters_a_third_of_the_cards(self):
        self.table = Sandbox(Memory, 1, Options(40, Mode.RUSH, 0, m.CardSet.PALETTE))
        self.pairs = pairs_of(self.table.state)
        first, *combos = (e for e in self.match(0, *range(40)) if type(e) is m.Matched)
        places = [place for each in combos for place in each.scattered.values()]
        self.assertFalse(first.scattered)
        self.assertApproximates(len(places) / (39 * 80), 1 / 3, 0.03)
        angles = [place.angle for place in places]
        self.assertTrue(-360 <= min(angles) < -340 and 340 < max(angles) <= 359)
        for card, place in combos[-1].scattered.items():
            self.assertEqual(self.table.state.places[card], place)

    def test_those_who_held_a_scored_card_let_go_at_no_cost(self):
        self.flip(0, self.pairs[0][0]), self.flip(2, self.pairs[1][0])
        self.match(1, 0)
        self.match(0, 2)
        self.flip(2, self.pairs[1][1])
        self.assertEqual(self.column("points"), [1, 1, 1])
        self.assertEqual(self.column("misses"), [0, 0, 0])

    def test_the_winner_has_most_points_not_the_last_pair(self):
        self.match(2, 0, 1), self.match(1, 2), self.match(0, 3)
        self.assertEqual(self.table.winners, (2,))

    def test_the_last_pair_counts_towards_the_win(self):
        self.match(0, 0), self.match(1, 1), self.match(2, 2, 3)
        self.assertEqual(self.table.winners, (2,))

    def test_then_fewest_misses_and_equals_share_the_win(self):
        self.miss(0)
        self.match(self.table.join(), 0)
        self.table.leave(3)
        self.match(0, 1), self.match(1, 2), self.match(2, 3)
        self.assertEqual(self.table.winners, (1, 2))
        self.assertEqual(self.table.view().winner, 1)
