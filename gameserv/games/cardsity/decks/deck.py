"""The limits of a deck, and the errors and warnings that reading one can give."""

from attrs import frozen

from gameserv import Refusal
from gameserv.engine.contract.decks import MOST_READING_SECONDS, MOST_UPLOAD_BYTES

MOST_CARDS = 50_000
MOST_CELLS = 1_000_000
MOST_FILES = 20
MOST_PACKS = 1_000
MOST_BYTES = MOST_UPLOAD_BYTES
MOST_UNPACKED_BYTES = 50 * 2**20
MOST_MEMORY_BYTES = 2**30
MOST_SECONDS = MOST_READING_SECONDS
LONGEST_CARD = 1_000
LONGEST_NAME = 100


@frozen
class DeckWarning:
    code: str
    message: str
    count: int = 1
    examples: tuple[str, ...] = ()


class BadDeck(Refusal):
    """`reason` names the cause, so that a page can say it in its own language."""

    def __init__(self, reason: str, problem: str, place: str = "") -> None:
        message = f"{place}: {problem}" if place else problem
        super().__init__("invalid", message, reason=reason, place=place)
        self.problem = problem
        self.place = place
        self.reason = reason

    def within(self, source: str) -> "BadDeck":
        """The same error, with the file or sheet that it was found in."""
        place = ", ".join(filter(None, [source, self.place]))
        return BadDeck(self.reason, self.problem, place)


def too_many_cards(place: str) -> BadDeck:
    return BadDeck("too_many_cards", f"a deck has {MOST_CARDS:,} cards at most.", place)


def too_many_cells(place: str) -> BadDeck:
    return BadDeck(
        "too_many_cells",
        f"a workbook has {MOST_CELLS:,} cells at most, counting the empty ones between "
        "its cards. Copy only the cards to a new one.",
        place,
    )


def too_complex() -> BadDeck:
    return BadDeck(
        "too_complex",
        f"This file takes over {MOST_SECONDS} seconds or too much memory to read. "
        "Copy only the cards to a new file, or save it as CSV.",
    )
