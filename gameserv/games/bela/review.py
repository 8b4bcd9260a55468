"""Asks the expert for each choice of a finished deal. It is slow: see `background`."""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from gameserv import Budget, Context, Map, Random, Turn
from gameserv.games.bela import model as m
from gameserv.games.bela.bot import BelaBot
from gameserv.games.bela.cards import PACK, Card, Cards, Suit
from gameserv.games.bela.course import Course, dealt
from gameserv.games.bela.moves import legal_moves
from gameserv.games.bela.record import recorded
from gameserv.games.bela.view import view_of

_BUDGET = Budget(iterations=150)
"""Not in seconds, so that a deal always gets the same advice."""


@frozen
class AskExpert:
    """Plays the deal again. Each seat's expert gets only that seat's views."""

    deal: m.OpenDeal
    seats: tuple[int, ...]
    declarations: bool

    def __call__(self) -> m.Advice:
        bids: dict[int, Suit | None] = {}
        discards: Cards = ()
        cards: dict[str, Card] = {}
        for player, made, advised in self._choices():
            match advised:
                case m.Pass() if advised != made:
                    bids[player] = None
                case m.CallTrump(suit) if advised != made:
                    bids[player] = suit
                case m.Discard() if advised != made:
                    discards = advised.cards
                case m.Play(card) | m.CallBela(card) if card != made.card:
                    cards[made.card] = card
        return m.Advice(Map(bids), discards, Map(cards))

    def _choices(self) -> Iterator[tuple[int, Any, Any]]:
        experts = {player: BelaBot(player, "expert") for player in self.seats}
        notes: dict[int, Any] = dict.fromkeys(self.seats)
        for state, made in self._positions():
            views = {player: view_of(state, player) for player in self.seats}
            notes = {p: experts[p].remember(notes[p], views[p]) for p in self.seats}
            if (player := state.turn) is not None:
                # Of equally good moves the expert takes the first, so this one.
                legal = sorted(legal_moves(state, player), key=lambda x: x != made)
                turn = Turn(
                    views[player], legal, notes[player], Random(0), budget=_BUDGET
                )
                yield player, made, experts[player].choose_with(turn)

    def _positions(self) -> Iterator[tuple[m.State, Any]]:
        """Each state, with the move that was made in it or None in a pause."""
        options = m.Options(declarations=self.declarations)
        first = dealt(self.seats, self.deal.dealer, self._pack())
        state = m.State(options, self.seats, 0, first)
        context = Context(0, Random(0), m.Settings())
        cards = (each.card for trick in self.deal.tricks for each in trick.cards)
        while state.deal.outcome is None:
            course, move = Course(state, context), None
            if state.turn is None:
                course.time_out()
            elif move := self._move(state, state.turn, cards):
                course.move(state.turn, move)
            else:
                return
            yield state, move
            for event in course.events:
                state = recorded(state, event)

    def _move(self, state: m.State, player: int, cards: Iterator[Card]) -> Any:
        """None where the deal was cut short."""
        deal = self.deal
        match state.phase:
            case m.Phase.BIDDING:
                return m.CallTrump(deal.trump) if player == deal.caller else m.Pass()
            case m.Phase.DISCARDING:
                return m.Discard(deal.discards)
            case m.Phase.DECLARING:
                return m.Declare(deal.submitted.get(player, ()))
        if (card := next(cards, None)) is None:
            return None
        is_bela = player == deal.bela and m.CallBela(card) in legal_moves(state, player)
        return m.CallBela(card) if is_bela else m.Play(card)

    def _pack(self) -> list[Card]:
        """A caller of three sees the covered cards and the spare ones together, so any
        two of them may stand for the spare ones.
        """
        deal, size = self.deal, len(PACK) // len(self.seats)
        piles = [
            sorted(deal.hands[player], key=lambda c: c not in deal.opening[player])
            for player in self.seats
        ]
        spare = [card for pile in piles for card in pile[size:]]
        return [card for pile in piles for card in pile[:size]] + spare
