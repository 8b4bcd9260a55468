"""The limits of a deck, and the errors and warnings that reading one can give."""

from attrs import frozen

from gameserv import Refusal

MOST_CARDS = 50_000
MOST_FILES = 20
MOST_PACKS = 1_000
MOST_BYTES = 5 * 2**20
MOST_UNPACKED_BYTES = 50 * 2**20
MOST_MEMORY_BYTES = 2**30
MOST_SECONDS = 10
LONGEST_CARD = 1_000
LONGEST_NAME = 100


@frozen
class DeckWarning:
    code: str
    message: str
    count: int = 1
    examples: tuple[str, ...] = ()


class BadDeck(Refusal):
    """`reason` names the common causes, so that a page can translate them."""

    def __init__(self, problem: str, place: str = "", reason: str = "content") -> None:
        message = f"{place}: {problem}" if place else problem
        super().__init__("invalid", message, reason=reason)
        self.problem = problem
        self.place = place
        self.reason = reason

    def within(self, source: str) -> "BadDeck":
        """The same error, with the file or sheet that it was found in."""
        place = ", ".join(filter(None, [source, self.place]))
        return BadDeck(self.problem, place, self.reason)


def too_many_cards(place: str) -> BadDeck:
    return BadDeck(f"a deck has {MOST_CARDS:,} cards at most.", place)


def too_complex() -> BadDeck:
    return BadDeck(
        f"This file takes over {MOST_SECONDS} seconds or too much memory to read. "
        "Copy only the cards to a new file, or save it as CSV.",
        reason="too_complex",
    )
