"""Runs and fours (zvanja): finding them in some cards, and ranking them."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby

from gameserv.games.bela.cards import RANKS, SUITS, Card, Cards, in_order

BELOT = 1001

_RUN_POINTS = {3: 20, 4: 50, 5: 100, 6: 100, 7: 100, 8: BELOT}
# From weak to strong.
_FOUR_POINTS = {"Q": 100, "K": 100, "X": 100, "A": 100, "9": 150, "J": 200}


def declarations_in(cards: Collection[Card]) -> list[Cards]:
    """Strongest first. A run counts at full length, and may share a four's card."""
    return list(_found_in(frozenset(cards)))


def declarable(cards: Collection[Card]) -> Cards:
    """Those of the cards that belong to a declaration."""
    return in_order({card for each in declarations_in(cards) for card in each})


def worth(declaration: Cards) -> int:
    if _is_four(declaration):
        return _FOUR_POINTS[declaration[0][1]]
    return _RUN_POINTS[len(declaration)]


def strength(declaration: Cards) -> tuple[int, bool, int, int]:
    four, top = _is_four(declaration), declaration[-1][1]
    height = list(_FOUR_POINTS if four else RANKS).index(top)
    return worth(declaration), four, len(declaration), height


@lru_cache(1024)
def _found_in(cards: frozenset[Card]) -> list[Cards]:
    """One move asks about the same hand several times."""
    return sorted([*_runs(cards), *_fours(cards)], key=strength, reverse=True)


def _is_four(declaration: Cards) -> bool:
    return declaration[0][1] == declaration[1][1]


def _runs(cards: Collection[Card]) -> Iterator[Cards]:
    for suit in SUITS:
        whole_suit = (suit + rank for rank in RANKS)
        for held, neighbours in groupby(whole_suit, cards.__contains__):
            if held and len(run := tuple(neighbours)) in _RUN_POINTS:
                yield run


def _fours(cards: Collection[Card]) -> Iterator[Cards]:
    for rank in _FOUR_POINTS:
        four = tuple(suit + rank for suit in SUITS)
        if all(card in cards for card in four):
            yield four
