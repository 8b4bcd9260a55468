"""Any order of joins, leaves, kicks, moves and timeouts keeps a game whole."""

import contextlib
from collections import Counter

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.games.cardsity.model import Joker, Judge, Phase, Select, Suspended
from gameserv.testing import Status
from tests.games.cardsity.tables import Table, with_deck
from tests.support.seeded import seeded

SOMEONE = st.integers(0, 14)


def playing(machine):
    return machine.table.room_state.meta.status is Status.PLAYING


def seated(machine):
    return bool(machine.table.players)


class Party(RuleBasedStateMachine):
    def __init__(self, reached):
        super().__init__()
        self.reached = reached

    @initialize(
        seed=st.integers(0, 999),
        players=st.integers(3, 6),
        spare=st.sampled_from([0, 5, 200]),
        switches=st.tuples(st.booleans(), st.booleans(), st.booleans()),
        judge=st.sampled_from(Judge),
    )
    def sit_down(self, seed, players, spare, switches, judge):
        # Just enough for six hands and their answers, so that the pile runs out.
        self.table = Table(
            players,
            with_deck(6 * 10 + (6 - (judge is Judge.CZAR)) * 3 + spare, [1, 2, 3]),
            seed,
            max_players=6,
            max_rounds=5,
            winner_becomes_czar=switches[0],
            jokers_to_deck=switches[1],
            wait_for_players=switches[2],
            judge=judge,
        )
        self.match = self.written = 0
        self.called_off = False

    def someone(self, n):
        return self.table.players[n % len(self.table.players)]

    @rule()
    def join(self):
        with contextlib.suppress(Refusal):
            self.table.join()

    @precondition(seated)
    @rule(n=SOMEONE, kicked=st.booleans())
    def go(self, n, kicked):
        player, lobby = self.someone(n), self.table.room_state.meta
        self.reached["left in", self.table.state.phase] += 1
        by = lobby.host if kicked else player
        with contextlib.suppress(Refusal):  # an acting host cannot remove the host
            self.table.leave(player, by)

    @precondition(seated)
    @rule(n=SOMEONE, away=st.booleans())
    def drop_or_return(self, n, away):
        (self.table.away if away else self.table.back)(self.someone(n))

    @precondition(seated)
    @rule(n=SOMEONE, times=st.integers(1, 12))
    def move(self, n, times):
        for turn in range(times):
            player = self.someone(n + turn)
            if legal := self.table.legal(player):
                self.table.do(player, legal[n % len(legal)])
                self.check()

    @precondition(playing)
    @rule(n=SOMEONE)
    def select(self, n):
        if legal := self.table.legal(player := self.someone(n)):
            move, answers = legal[n % len(legal)], self.table.state.answers
            cards = answers[move.answer] if answers else move.cards[: n % 4]
            self.table.do(player, Select(cards))

    @precondition(playing)
    @rule(n=SOMEONE)
    def write(self, n):
        if self.table.view(player := self.someone(n)).mine.jokers:
            self.written += 1
            self.table.do(player, Joker(f"Joker {self.written}"))

    @precondition(playing)
    @rule(times=st.integers(1, 4))
    def wait(self, times):
        for _ in range(times):
            if playing(self):
                self.table.time_out()
                self.check()

    @invariant()
    def check(self):
        self.no_card_is_lost_or_doubled()
        self.points_agree_with_the_history()
        self.the_game_can_go_on()

    def no_card_is_lost_or_doubled(self):
        state = self.table.state
        deck = Counter(card for card in state.pile + state.drawn if "Joker" not in card)
        if self.match != self.table.room_state.meta.match:
            self.match, self.deck = self.table.room_state.meta.match, set(deck)
        assert deck == Counter(self.deck)
        held = Counter(sum([*state.hands.values(), *state.played.values()], ()))
        for card, copies in held.items():
            assert "Joker" in card or (copies == 1 and card in state.drawn)
        # Cards that were drawn for a round that is called off stay in the hand.
        self.called_off |= Suspended in map(type, self.table.changes[-1].events)
        for player in state.seats if playing(self) else ():
            size = 10 + (player in state.awaited) * state.blanks
            spare = len(state.hands[player]) - size - (2 - state.jokers[player])
            assert 0 <= spare <= 3 * self.called_off

    def points_agree_with_the_history(self):
        view, won = self.table.view(), Counter()
        for win in view.history:
            assert win.points in (0, len(win.cards))
            won[win.player] += win.points
        assert won == Counter({s.player: s.points for s in view.scores + view.left})

    def the_game_can_go_on(self):
        table = self.table
        if playing(self):
            assert table.state.everybody == table.players
            assert table.deadline is not None
            awaited = any(map(table.legal, table.players))
            assert awaited == (table.state.phase in (Phase.ANSWERING, Phase.JUDGING))

    def teardown(self):
        if hasattr(self, "table"):
            self.table.wait(2000)
            assert not playing(self)
            for change in self.table.changes:
                self.reached.update(type(event).__name__ for event in change.events)


class Machine(SynchronousTestCase):
    def test_the_game_stays_whole(self):
        reached = Counter()
        run_state_machine_as_test(lambda: Party(reached), settings=seeded(40))
        wanted = {"Reshuffled", "JokerWritten", "Arrived", "Suspended", "Voted"}
        wanted |= {("left in", phase) for phase in Phase}
        self.assertEqual(wanted - set(reached), set())
