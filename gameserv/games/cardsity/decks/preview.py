"""What a dry run shows of a deck before it is stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from attrs import frozen

from gameserv.games.cardsity.decks.deck import DeckWarning
from gameserv.games.cardsity.decks.labels import Colour
from gameserv.games.cardsity.decks.reading import Pack, Reading
from gameserv.games.cardsity.model import HAND_SIZE, Cards, Deck, Prompt

T = TypeVar("T")

_SAMPLE_SIZE = 5


@frozen
class Sample:
    black: tuple[Prompt, ...]
    white: Cards


@frozen
class Listed:
    type: Colour
    text: str
    packs: tuple[int, ...]


@frozen
class Preview:
    name: str
    black: int
    white: int
    sample: Sample
    packs: tuple[Pack, ...]
    warnings: tuple[DeckWarning, ...]
    cards: tuple[Listed, ...]


def preview_of(reading: Reading, players: int, rounds: int) -> Preview:
    deck = reading.deck
    return Preview(
        deck.name,
        len(deck.prompts),
        len(deck.cards),
        Sample(_spread(deck.prompts), _spread(deck.cards)),
        reading.packs,
        (*reading.warnings, *_shortages(deck, players, rounds)),
        tuple(_listed(reading)),
    )


def _listed(reading: Reading) -> Iterator[Listed]:
    packs = defaultdict(list)
    for number, members in enumerate(reading.members, 1):
        for card in members:
            packs[card].append(number)
    for prompt in reading.deck.prompts:
        yield Listed(Colour.BLACK, prompt.text, tuple(packs[prompt]))
    for text in reading.deck.cards:
        yield Listed(Colour.WHITE, text, tuple(packs[text]))


def _spread(cards: Sequence[T]) -> tuple[T, ...]:
    """Cards from all over the deck, so that a fault late in a file shows too."""
    size = min(len(cards), _SAMPLE_SIZE)
    return tuple(cards[n * len(cards) // size] for n in range(size))


def _shortages(deck: Deck, players: int, rounds: int) -> Iterator[DeckWarning]:
    """`count` is how many cards the table needs."""
    advice = "Use it together with another deck."
    if len(deck.prompts) < rounds:
        message = f"Too few prompts: {rounds} rounds need {rounds}. {advice}"
        yield DeckWarning("few_prompts", message, rounds)
    blanks = max((prompt.blanks for prompt in deck.prompts), default=1)
    needed = players * HAND_SIZE + (players - 1) * blanks
    if len(deck.cards) < needed:
        message = f"Too few answers: {players} players need {needed}. {advice}"
        yield DeckWarning("few_answers", message, needed)
