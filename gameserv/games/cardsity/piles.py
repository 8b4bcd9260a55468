"""Shuffling and dealing, without replacement for as long as the cards last."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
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
    supply: m.Supply, random: Random
) -> tuple[tuple[m.Prompt, ...], m.Cards]:
    """The top of both shuffled piles, as deep as a full table can reach in one game.

    The rest would make the stored state as large as the decks.
    """
    decks, options = supply.decks.values(), supply.options
    prompts: list[m.Prompt] = []
    while missing := options.max_rounds - len(prompts):
        prompts += _draw([deck.prompts for deck in decks], missing, random)
    players = options.max_players
    answering = players - (options.judge is m.Judge.CZAR)
    depth = players * m.HAND_SIZE + answering * sum(p.blanks for p in prompts)
    cards = _draw([deck.cards for deck in decks], depth, random)
    return tuple(map(_with_every_blank, prompts)), tuple(cards)


def _with_every_blank(prompt: m.Prompt) -> m.Prompt:
    """Clients count the underscores, so "Name three things" needs three blanks."""
    missing = prompt.blanks - len(m.BLANK.findall(prompt.text))
    if prompt.blanks == 1 or missing <= 0:
        return prompt
    return m.Prompt(prompt.text + " ____" * missing, prompt.blanks)


def _draw(decks: Sequence[Sequence[T]], count: int, random: Random) -> list[T]:
    """Up to `count` different cards, without copying the decks, which may be large."""
    starts = [0, *accumulate(map(len, decks))]
    # A card is in each deck at most once, so this many always have enough that differ.
    places = random.sample(range(starts[-1]), min(count * len(decks), starts[-1]))
    drawn: dict[T, None] = {}
    for place in places:
        deck = bisect_right(starts, place) - 1
        drawn[decks[deck][place - starts[deck]]] = None
    return random.sample(list(drawn), min(count, len(drawn)))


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
            cards.append(_repeat(deck, {*state.hands.get(player, ()), *cards}, random))
        hands[player] = tuple(cards)
    yield m.Dealt(Map(hands))


def _repeat(deck: m.Cards, hand: set[str], random: Random) -> str:
    """The deck is too small for the table; copies at least go to different hands."""
    return random.choice([card for card in deck if card not in hand] or deck)
