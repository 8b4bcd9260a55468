"""Chooses the move that scores best on average over many possible deals."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeVar

from attrs import evolve

from gameserv import Turn
from gameserv.games.bela import model as m
from gameserv.games.bela.bot_rules import (
    STRENGTH_TO_CALL,
    discard_worth,
    trump_strength,
)
from gameserv.games.bela.cards import SUITS, Card, Suit, points_of
from gameserv.games.bela.expert.deals import Dealer, Tricks, unseen_cards
from gameserv.games.bela.expert.playout import Position, bits_for, mask_of, play_out
from gameserv.games.bela.scoring import BELA

Move = TypeVar("Move")
Hands = list[list[Card]]

_MOST_DEALS = 400
"""More would hardly change a choice, so the rest of the budget is left to others."""
_VISIBLE = 6
_SUITS_TRIED, _DISCARDS_TRIED = 2, 6
_WEAKEST_CALL = 4.5


class Expert:
    def __init__(self, turn: Turn, tricks: Tricks, player: int) -> None:
        self._turn = turn
        self._view: m.View = turn.view
        self._tricks = tricks
        self._player = player
        self._places = {seat.player: at for at, seat in enumerate(self._view.seats)}
        self._own = self._places[player]
        self._first = (self._places[self._view.dealer] + 1) % len(self._places)

    def bid(self) -> Any:
        hand, legal = self._view.hand, self._turn.legal
        suits = sorted(SUITS, key=lambda suit: -trump_strength(hand, suit))
        bids: list[Any] = [m.CallTrump(suit) for suit in suits[:_SUITS_TRIED]]
        if m.Pass() in legal:
            strong = (b for b in bids if trump_strength(hand, b.suit) >= _WEAKEST_CALL)
            bids = [m.Pass(), *strong]

        def scores(bid: Any, hands: Hands) -> list[int]:
            if isinstance(bid, m.Pass):
                return self._after_call(*self._next_call(hands), hands)
            return self._after_call(self._own, bid.suit, hands)

        return self._best(bids, self._deal_before_bidding, scores)

    def discard(self) -> Any:
        view, trump = self._view, self._trump()
        ranked = sorted(
            self._turn.legal, key=lambda d: -discard_worth(d.cards, view.hand, trump)
        )
        dealer = Dealer(view, self._tricks, self._player)

        def scores(discard: m.Discard, hands: Hands) -> list[int]:
            hands = hands[:-1]
            hands[self._own] = [card for card in view.hand if card not in discard.cards]
            return self._whole_deal(self._own, trump, hands, discard.cards)

        return self._best(
            ranked[:_DISCARDS_TRIED], lambda: dealer.deal(self._turn.random), scores
        )

    def play(self) -> Any:
        view, trump = self._view, self._trump()
        # Of the two moves with one card, the one that announces bela is kept.
        ordered = sorted(self._turn.legal, key=lambda move: type(move) is m.CallBela)
        moves = list({move.card: move for move in ordered}.values())
        if len(moves) == 1:
            return moves[0]
        dealer, bits = Dealer(view, self._tricks, self._player), bits_for(trump)
        own, caller = mask_of(view.hand, trump), self._places[view.caller or 0]
        table = [bits[played.card] for played in view.trick.cards]
        leader = (self._own - len(table)) % len(view.seats)
        position = Position(caller, leader, table, view.points, view.tricks)

        def deal() -> tuple[Position, list[int]]:
            *piles, rest = dealer.deal(self._turn.random)
            hands = [mask_of(pile, trump) for pile in piles]
            hands[self._own] = own
            points = self._with_bela(view.points, hands, trump)
            if len(piles) == 3:
                points[caller] += points_of(view.discards or rest[:2], trump)
            return evolve(position, points=points), hands

        return self._best(
            moves,
            deal,
            lambda move, dealt: play_out(dealt[0], dealt[1], bits[move.card]),
        )

    def _best(
        self,
        moves: Sequence[Move],
        deal: Callable[[], Any],
        scores: Callable[[Move, Any], list[int]],
    ) -> Move:
        """Every move meets the same deals, so that luck cancels out."""
        if len(moves) == 1:
            return moves[0]
        sides, leads = len(self._view.points), [0] * len(moves)
        for _ in islice(self._turn.budget, _MOST_DEALS):
            dealt = deal()
            for index, move in enumerate(moves):
                result = scores(move, dealt)
                leads[index] += sides * result[self._own % sides] - sum(result)
        return moves[leads.index(max(leads))]

    def _deal_before_bidding(self) -> Hands:
        """Each hand with its visible cards first, and then the talon."""
        cards = unseen_cards(self._view, ())
        self._turn.random.shuffle(cards)
        hands = [
            list(self._view.hand) if seat.player == self._player else []
            for seat in self._view.seats
        ]
        for hand, seat in zip(hands, self._view.seats, strict=True):
            hand += [cards.pop() for _ in range(seat.cards - len(hand))]
        return [*hands, cards]

    def _next_call(self, hands: Hands) -> tuple[int, Suit]:
        """Who would call after a pass, and what."""
        players, place = len(self._places), self._own
        while True:
            place = (place + 1) % players
            visible = hands[place][:_VISIBLE]
            strength, suit = max((trump_strength(visible, s), s) for s in SUITS)
            if (
                strength > STRENGTH_TO_CALL[players]
                or (place + 1) % players == self._first
            ):
                return place, suit

    def _after_call(self, caller: int, trump: Suit, dealt: Hands) -> list[int]:
        *hands, talon = dealt
        discards: Sequence[Card] = ()
        if talon:
            held = hands[caller] + talon
            held.sort(key=lambda card: discard_worth([card], hands[caller], trump))
            hands[caller], discards = held[: -len(talon)], held[-len(talon) :]
        return self._whole_deal(caller, trump, hands, discards)

    def _whole_deal(
        self, caller: int, trump: Suit, hands: Hands, discards: Sequence[Card]
    ) -> list[int]:
        masks = [mask_of(hand, trump) for hand in hands]
        nothing = [0] * len(self._view.points)
        points = self._with_bela(nothing, masks, trump)
        points[caller % len(points)] += points_of(discards, trump)
        return play_out(Position(caller, self._first, (), points, nothing), masks)

    def _with_bela(
        self, points: Sequence[int], hands: Sequence[int], trump: Suit
    ) -> list[int]:
        pair, points = mask_of((f"{trump}K", f"{trump}Q"), trump), list(points)
        for place, hand in enumerate(hands):
            if hand & pair == pair and self._view.declarations:
                points[place % len(points)] += BELA
        return points

    def _trump(self) -> Suit:
        assert self._view.trump is not None
        return self._view.trump
