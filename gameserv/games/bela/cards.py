"""The pack, what its cards are worth, and which of them a trick allows."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

SUITS = {"H": "hearts", "C": "clubs", "S": "spades", "D": "diamonds"}
RANKS = "789XJQKA"
PACK = tuple(suit + rank for suit in SUITS for rank in RANKS)

if TYPE_CHECKING:
    Card = str
    Suit = str
else:  # so that the codec checks them, and the schemas list them
    Card = Literal[PACK]
    Suit = Literal[tuple(SUITS)]

Cards = tuple[Card, ...]

PLACES = {card: place for place, card in enumerate(PACK)}

# From low to high.
_TRUMP_POINTS = {"7": 0, "8": 0, "Q": 3, "K": 4, "X": 10, "A": 11, "9": 14, "J": 20}
_PLAIN_POINTS = {"7": 0, "8": 0, "9": 0, "J": 2, "Q": 3, "K": 4, "X": 10, "A": 11}
_TRUMP_ORDER, _PLAIN_ORDER = "".join(_TRUMP_POINTS), "".join(_PLAIN_POINTS)


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=PLACES.__getitem__))


def points_of(cards: Iterable[Card], trump: Suit | None) -> int:
    return sum(_scale(card, trump)[card[1]] for card in cards)


def winning(trick: Sequence[Card], trump: Suit | None) -> Card:
    best = trick[0]
    for card in trick:
        if _beats(card, best, trump):
            best = card
    return best


def playable(hand: Cards, trick: Sequence[Card], trump: Suit | None) -> Cards:
    if not trick:
        return hand
    allowed = _of_suit(hand, trick[0][0]) or _of_suit(hand, trump) or hand
    best = winning(trick, trump)
    return tuple([card for card in allowed if _beats(card, best, trump)]) or allowed


def duty(
    card: Card, allowed: Cards, trick: Sequence[Card], trump: Suit | None
) -> tuple[str, str]:
    """Why a held card is not among the `playable` ones: a code, and what to do."""
    led, needed = trick[0][0], allowed[0][0]
    if card[0] == needed:
        return "must_beat", f"you must beat {winning(trick, trump)}"
    if needed == led:
        return "must_follow", f"you must follow {SUITS[led]}"
    return "must_trump", f"with no {SUITS[led]} you must play a trump"


def _beats(card: Card, best: Card, trump: Suit | None) -> bool:
    if card[0] != best[0]:
        return card[0] == trump
    order = _TRUMP_ORDER if card[0] == trump else _PLAIN_ORDER
    return order.index(card[1]) > order.index(best[1])


def _of_suit(hand: Cards, suit: Suit | None) -> Cards:
    return tuple([card for card in hand if card[0] == suit])


def _scale(card: Card, trump: Suit | None) -> dict[str, int]:
    return _TRUMP_POINTS if card[0] == trump else _PLAIN_POINTS
