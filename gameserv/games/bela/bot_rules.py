"""Rules of thumb for calling, discarding and playing. They are the standard bot."""

from collections.abc import Sequence

from gameserv.games.bela import model as m
from gameserv.games.bela.cards import PACK, SUITS, Card, Suit, points_of, winning

STRENGTH_TO_CALL = {4: 7.5, 3: 8.5}
"""By the number of players. Of three, the caller must outscore both others alone."""

_TRUMP_STRENGTH = {"J": 4.0, "9": 2.5, "A": 1.5}
_BEATEN_BY: dict[tuple[Card, Suit | None], frozenset[Card]] = {
    (card, trump): frozenset(
        other
        for other in PACK
        if other[0] in (card[0], trump) and winning([card, other], trump) != card
    )
    for card in PACK
    for trump in SUITS
}


def trump_strength(hand: Sequence[Card], suit: Suit) -> float:
    return sum(
        _TRUMP_STRENGTH.get(card[1], 1) if card[0] == suit else card[1] == "A"
        for card in hand
    )


def discard_worth(
    cards: Sequence[Card], hand: Sequence[Card], trump: Suit | None
) -> float:
    """Discards count for the caller, so bank points, best from short plain suits."""
    return sum(
        points_of([card], trump) / 4
        - sum(held[0] == card[0] for held in hand)
        - 20 * (card[0] == trump)
        - 10 * (card[1] == "A")
        for card in cards
    )


class CardWeigher:
    """Weighs a card by this trick's points, less what it might have won later."""

    def __init__(self, view: m.View, player: int, unseen: Sequence[Card]) -> None:
        self._view = view
        self._unseen = unseen
        self._trump: Suit | None = view.trump
        self._table = [each.card for each in view.trick.cards]
        side = next(seat.side for seat in view.seats if seat.player == player)
        self._friends = {seat.player for seat in view.seats if seat.side == side}
        self._players = [*(each.player for each in view.trick.cards), player]
        self._to_come = [s for s in view.seats if s.player not in self._players]

    def worth(self, card: Card) -> float:
        trick = [*self._table, card]
        stake = points_of(trick, self._trump) + 4 * len(self._to_come)
        return (2 * self._chance(trick) - 1) * stake - self._worth_later(card)

    def _chance(self, trick: Sequence[Card]) -> float:
        """Roughly, that our side takes the trick."""
        best = winning(trick, self._trump)
        ours = self._players[trick.index(best)] in self._friends
        overtakers = sum(
            (seat.player in self._friends) != ours for seat in self._to_come
        )
        stands = (1 - self._risk(trick[0], best)) ** overtakers
        return stands if ours else 1 - stands

    def _risk(self, lead: Card, best: Card) -> float:
        """That one player who is still to come can beat `best`."""
        if not self._unseen:
            return 0
        lacks = max(1 - len(self._view.hand) / len(self._unseen), 0)
        higher = _BEATEN_BY[best, self._trump].intersection(self._unseen)
        following = sum(card[0] == lead[0] for card in higher)
        void = lacks ** sum(card[0] == lead[0] for card in self._unseen)
        return 1 - lacks**following + void * (1 - lacks ** (len(higher) - following))

    def _worth_later(self, card: Card) -> float:
        points = points_of([card], self._trump)
        takes = (1 - self._risk(card, card)) ** 2
        if card[0] == self._trump:
            takes = max(takes, 0.5)
        return takes * (2 * points + 8) - points
