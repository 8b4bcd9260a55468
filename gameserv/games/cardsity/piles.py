"""Shuffling and dealing, without replacement for as long as the cards last."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from gameserv import Map, Random
from gameserv.games.cardsity import model as m

T = TypeVar("T")


def shuffled(items: Sequence[T], random: Random) -> tuple[T, ...]:
    return tuple(random.sample(items, len(items)))


def without(cards: m.Cards, taken: Iterable[str]) -> m.Cards:
    """`cards`, less one copy for each that is taken."""
    rest = list(cards)
    for card in taken:
        if card in rest:
            rest.remove(card)
    return tuple(rest)


def first_piles(
    supply: m.Supply, players: int, random: Random
) -> tuple[tuple[m.Prompt, ...], m.Cards]:
    """The top of both shuffled piles, as deep as this game can reach.

    The rest would only make the stored state as large as the decks.
    """
    rounds = supply.options.max_rounds
    prompts: list[m.Prompt] = []
    while missing := rounds - len(prompts):
        prompts += random.sample(supply.prompts, min(missing, len(supply.prompts)))
    depth = players * m.HAND_SIZE + (players - 1) * sum(p.blanks for p in prompts)
    cards = random.sample(supply.cards, min(depth, len(supply.cards)))
    return tuple(prompts), tuple(cards)


def deal(
    state: m.State, counts: Mapping[int, int], random: Random
) -> Iterator[m.Reshuffled | m.Dealt]:
    """Give each player so many cards, between rounds."""
    pile = state.pile
    if len(pile) < sum(counts.values()):
        held = {card for hand in state.hands.values() for card in hand}
        pile += shuffled([card for card in state.drawn if card not in held], random)
        yield m.Reshuffled(pile)
    top, deck = iter(pile), state.drawn + state.pile
    hands = {}
    for player, count in counts.items():
        cards = list(islice(top, count))
        while len(cards) < count:
            cards.append(_repeat(deck, {*state.hands[player], *cards}, random))
        hands[player] = tuple(cards)
    yield m.Dealt(Map(hands))


def _repeat(deck: m.Cards, hand: set[str], random: Random) -> str:
    """The deck is too small for the table; twins at least go to different hands."""
    return random.choice([card for card in deck if card not in hand] or deck)
