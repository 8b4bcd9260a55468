"""The course of a match: what follows from each move and from each pause."""

from collections.abc import Sequence
from typing import Any

from gameserv import Context, Map, Random
from gameserv.games.bela import model as m
from gameserv.games.bela import scoring
from gameserv.games.bela.cards import PACK, Card, in_order, points_of, winning
from gameserv.games.bela.declarations import BELOT, declarable, declarations_in, worth
from gameserv.games.bela.model import Phase
from gameserv.games.bela.moves import legal_moves, on_table
from gameserv.games.bela.record import recorded

_VISIBLE = 6


def shuffled_deal(seats: tuple[int, ...], dealer: int, random: Random) -> m.Deal:
    return dealt(seats, dealer, random.sample(PACK, len(PACK)))


def dealt(seats: tuple[int, ...], dealer: int, pack: Sequence[Card]) -> m.Deal:
    size = len(PACK) // len(seats)
    piles = {p: pack[seat * size : (seat + 1) * size] for seat, p in enumerate(seats)}
    nothing = (0,) * (2 if len(seats) == 4 else 3)
    return m.Deal(
        dealer,
        hands=Map((p, in_order(pile[:_VISIBLE])) for p, pile in piles.items()),
        covered=Map((p, in_order(pile[_VISIBLE:])) for p, pile in piles.items()),
        talon=in_order(pack[size * len(seats) :]),
        taken=nothing,
        tricks=nothing,
        declared=nothing,
        gathered=(),
    )


class Course:
    """Collects the events of one command. Each sees the state after the one before."""

    def __init__(self, state: m.State, context: Context) -> None:
        self.events: list[object] = []
        # No event of a course changes these.
        self._options, self._seats, self._after = (
            state.options,
            state.seats,
            state.after,
        )
        self._judged, self._recorded = state, 0
        self._context = context

    def begin(self) -> None:
        if self._options.dialect == "rooms":
            self._await_first(Phase.BIDDING)
        else:
            self._pause(Phase.DEALING, 1)

    def move(self, player: int, move: Any) -> None:
        """Make a move that has been checked."""
        match move:
            case m.Pass():
                self._add(m.Passed(player))
                self._await(Phase.BIDDING, self._after(player))
            case m.CallTrump(suit) if self._deal.talon:
                self._add(m.TrumpCalled(player, suit))
                self._await(Phase.DISCARDING, player)
            case m.CallTrump(suit):
                self._add(m.TrumpCalled(player, suit))
                self._open_play()
            case m.Discard(cards):
                self._add(m.Discarded(player, in_order(cards)))
                self._open_play()
            case m.Declare():
                self._declare(player, move)
            case m.CallBela(card):
                self._call_bela(player, card)
            case m.Play(card):
                self._play(player, card)

    def time_out(self) -> None:
        state, deal = self._state, self._deal
        if state.turn is not None:
            self.move(state.turn, legal_moves(state, state.turn)[0])
        elif state.phase is Phase.DEALING:
            self._await_first(Phase.BIDDING)
        elif state.phase is Phase.ENDING:
            self._add(m.PhaseSet(Phase.OVER, None, None))
        elif deal.outcome is not None:
            self._write(deal.outcome)
        elif deal.trick.winner is not None:
            self._add(m.TrickGathered())
            self._await(Phase.PLAYING, deal.trick.winner)
        else:
            self._await_first(Phase.PLAYING)

    def abandon(self, player: int, removed: bool = False) -> None:
        """End the match early. One that is already decided runs out as it would."""
        state = self._state
        if scoring.is_decided(state):
            return
        winners = () if removed else scoring.winners_without(state, player)
        self._add(m.Abandoned(player, winners))
        self._add(m.PhaseSet(Phase.OVER, None, None))

    @property
    def _state(self) -> m.State:
        """Updated lazily, because playing a card seldom needs the new state."""
        while self._recorded < len(self.events):
            self._judged = recorded(self._judged, self.events[self._recorded])
            self._recorded += 1
        return self._judged

    @property
    def _deal(self) -> m.Deal:
        return self._state.deal

    def _open_play(self) -> None:
        declaring = self._options.declarations
        self._await_first(Phase.DECLARING if declaring else Phase.PLAYING)

    def _declare(self, player: int, move: m.Declare) -> None:
        submitted = set(self._deal.submitted.get(player, ()))
        adds = not submitted.issuperset(move.cards)
        if adds:
            self._add(m.Submitted(player, in_order(move.cards)))
            submitted.update(move.cards)
        best = max(map(worth, declarations_in(submitted)), default=0)
        has_more = not submitted.issuperset(declarable(self._deal.hands[player]))
        if move.more and adds and has_more and best != BELOT:
            return
        self._add(m.Announced(player, best))
        if best != BELOT and player != self._deal.dealer:
            self._await(Phase.DECLARING, self._after(player))
            return
        self._add(scoring.showdown(self._state))
        if best == BELOT:
            row = scoring.belot_row(self._state, player)
            self._add(scoring.scored(self._state, row))
        if self._deal.shown:
            self._pause(Phase.SHOWING, 2)
        else:
            self._await_first(Phase.PLAYING)

    def _call_bela(self, player: int, card: Card) -> None:
        self._add(m.BelaCalled(player, scoring.BELA))
        if row := scoring.reached_row(self._state):
            self._add(m.CardPlayed(player, card))
            self._score(self._state, row)
        else:
            self._play(player, card)

    def _play(self, player: int, card: Card) -> None:
        cards = [*on_table(self._deal), card]
        self._add(m.CardPlayed(player, card))
        if len(cards) < len(self._seats):
            self._await(Phase.PLAYING, self._after(player))
            return
        deal = self._deal
        winner = deal.trick.cards[cards.index(winning(cards, deal.trump))].player
        points = points_of(cards, deal.trump)
        is_last = not deal.hands[player]
        self._add(m.TrickWon(winner, points + scoring.LAST_TRICK * is_last))
        if is_last or scoring.ends_at_once(self._options):
            after = recorded(self._state, m.TrickGathered())
            if (row := scoring.reached_row(after)) or is_last:
                self._score(after, row or scoring.played_row(after))
                return
        self._pause(Phase.GATHERING, 1)

    def _score(self, finished: m.State, row: m.Row) -> None:
        self._add(scoring.scored(finished, row))
        self._pause(Phase.SCORING, 1)

    def _write(self, row: m.Row) -> None:
        self._add(m.Written(row, scoring.winners_after(self._state, row)))
        state = self._state
        if state.winners:
            # In the rooms dialect the next match starts by itself.
            self._pause(Phase.ENDING, 2 if state.options.dialect == "rooms" else 0.5)
            return
        dealer = state.after(state.deal.dealer)
        self._add(m.Dealt(shuffled_deal(state.seats, dealer, self._context.random)))
        self._await_first(Phase.BIDDING)

    def _await_first(self, phase: Phase) -> None:
        self._await(phase, self._after(self._deal.dealer))

    def _await(self, phase: Phase, player: int) -> None:
        limit = self._options.turn_seconds
        due = self._context.now + limit if limit else None
        self._add(m.PhaseSet(phase, player, due))

    def _pause(self, phase: Phase, pauses: float) -> None:
        seconds = pauses * self._context.settings.pause_seconds
        self._add(m.PhaseSet(phase, None, self._context.now + seconds))

    def _add(self, event: object) -> None:
        self.events.append(event)
