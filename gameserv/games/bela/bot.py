"""A steady Bela player: it calls on good trumps, counts cards and feeds its partner."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gameserv import Bot, Random
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import PACK, SUITS, Card, Cards, Suit, points_of, winning
from gameserv.games.bela.model import Phase

Gone = frozenset[Card]
"""The cards played in this deal."""

_TRUMP_STRENGTH = {"J": 4.0, "9": 2.5, "A": 1.5}
_STRENGTH_TO_CALL = 7.5
_BEFORE_PLAY = (Phase.DEALING, Phase.BIDDING, Phase.DISCARDING, Phase.DECLARING)
_BEATEN_BY: dict[tuple[Card, Suit | None], frozenset[Card]] = {
    (card, trump): frozenset(
        other
        for other in PACK
        if other[0] in (card[0], trump) and winning([card, other], trump) != card
    )
    for card in PACK
    for trump in SUITS
}


class BelaBot(Bot):
    arena_options: ClassVar[Mapping[str, Any]] = {"players": 4}

    @staticmethod
    def sides(players: int) -> int:
        return 2 if players == 4 else players

    def remember(self, notes: Gone | None, view: m.View) -> Gone:
        if view.phase in _BEFORE_PLAY:
            return frozenset()
        return (notes or frozenset()) | {each.card for each in view.trick.cards}

    def choose(
        self, view: m.View, legal: Sequence[Any], notes: Gone | None, random: Random
    ) -> Any:
        match view.phase:
            case Phase.BIDDING:
                return max(legal, key=lambda bid: _bid_worth(bid, view))
            case Phase.DISCARDING:
                return max(legal, key=lambda each: _discard_worth(each.cards, view))
            case Phase.DECLARING:
                return max(legal, key=lambda each: len(each.cards))
        known = {*(notes or ()), *view.hand, *view.discards}
        known |= {each.card for each in view.trick.cards}
        play = _Play(view, self.player, [card for card in PACK if card not in known])
        return max(
            legal, key=lambda each: (play.worth(each.card), type(each) is m.CallBela)
        )


def _bid_worth(bid: m.Pass | m.CallTrump, view: m.View) -> float:
    if isinstance(bid, m.Pass):
        # Of three, the caller must outscore both opponents alone.
        return _STRENGTH_TO_CALL + (len(view.seats) == 3)
    return sum(
        _TRUMP_STRENGTH.get(card[1], 1) if card[0] == bid.suit else card[1] == "A"
        for card in view.hand
    )


def _discard_worth(cards: Cards, view: m.View) -> float:
    """Discards count for the caller, so bank points, best from short plain suits."""
    return sum(
        points_of([card], view.trump) / 4
        - sum(held[0] == card[0] for held in view.hand)
        - 20 * (card[0] == view.trump)
        - 10 * (card[1] == "A")
        for card in cards
    )


class _Play:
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
