"""What a player can deduce about the hidden cards, and deals that agree with it."""

from collections.abc import Iterator, Sequence

from gameserv import Random
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import PACK, Card, playable

Tricks = tuple[tuple[m.Played, ...], ...]
"""The tricks of this deal that the player has seen, the one on the table included."""

_CALLERS_TRUMPS = {"J": 4.0, "9": 2.5}
"""How much likelier a trump is to be with a player who called by choice."""
_CALLERS_OTHER_TRUMPS = 1.7
_ATTEMPTS = 20


def with_trick(tricks: Tricks, trick: tuple[m.Played, ...]) -> Tricks:
    if tricks and tricks[-1][:1] == trick[:1]:
        tricks = tricks[:-1]
    return (*tricks, trick) if trick else tricks


def unseen_cards(view: m.View, tricks: Tricks) -> list[Card]:
    seen = {*view.hand, *view.discards}
    seen.update(played.card for trick in tricks for played in trick)
    return [card for card in PACK if card not in seen]


def possible_cards(view: m.View, tricks: Tricks) -> dict[int, set[Card]]:
    """Which of the unseen cards each player may hold."""
    unseen = unseen_cards(view, tricks)
    possible = {seat.player: set(unseen) for seat in view.seats}
    for trick in tricks:
        table = [played.card for played in trick]
        for place, played in enumerate(trick[1:], 1):
            # A player holds no card that would have forbidden the one they played.
            possible[played.player] = {
                card
                for card in possible[played.player]
                if played.card
                in playable((played.card, card), table[:place], view.trump)
            }
    for holder, cards in _revealed(view):
        for player in possible.keys() - {holder}:
            possible[player].difference_update(cards)
    return possible


def _revealed(view: m.View) -> Iterator[tuple[int, Sequence[Card]]]:
    for declaration in view.shown:
        yield declaration.player, declaration.cards
    if view.bela is not None:
        yield view.bela, (f"{view.trump}K", f"{view.trump}Q")


class Dealer:
    """Deals the unseen cards to the other players, at random but within reason."""

    def __init__(self, view: m.View, tricks: Tricks, player: int) -> None:
        possible, unseen = possible_cards(view, tricks), unseen_cards(view, tricks)
        revealed = {card for _, cards in _revealed(view) for card in cards}
        self._unseen = unseen
        self._sizes = [seat.cards * (seat.player != player) for seat in view.seats]
        # One more pile takes the caller's discards, and cards played unwatched.
        self._sizes.append(len(unseen) - sum(self._sizes))
        self._choices: list[tuple[Card, list[tuple[int, float]]]] = []
        for card in unseen:
            weights = [
                _weight(view, seat.player, card) * (card in possible[seat.player])
                for seat in view.seats
            ]
            weights.append(0.01 if card in revealed or card[0] == view.trump else 1)
            piles = [(p, w) for p, w in enumerate(weights) if w and self._sizes[p]]
            self._choices.append((card, piles))
        self._choices.sort(key=lambda choice: len(choice[1]))

    def deal(self, random: Random) -> list[list[Card]]:
        """A pile for each place at the table, the player's own empty, and the rest."""
        for _ in range(_ATTEMPTS):
            if (piles := self._attempt(random)) is not None:
                return piles
        cards = random.sample(self._unseen, len(self._unseen))
        return [[cards.pop() for _ in range(size)] for size in self._sizes]

    def _attempt(self, random: Random) -> list[list[Card]] | None:
        room = list(self._sizes)
        piles: list[list[Card]] = [[] for _ in room]
        for card, choices in self._choices:
            total, chosen = 0.0, -1
            for pile, weight in choices:
                if share := weight * room[pile]:
                    total += share
                    if random.random() * total < share:
                        chosen = pile
            if chosen < 0:
                return None
            piles[chosen].append(card)
            room[chosen] -= 1
        return piles


def _weight(view: m.View, player: int, card: Card) -> float:
    if player != view.caller or card[0] != view.trump:
        return 1
    weight = _CALLERS_TRUMPS.get(card[1], _CALLERS_OTHER_TRUMPS)
    return (weight + 1) / 2 if player == view.dealer else weight
