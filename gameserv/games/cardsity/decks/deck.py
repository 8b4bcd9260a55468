"""A deck, and the one form that its cards have whatever file they came from."""

import re
import unicodedata
from contextlib import suppress
from enum import Enum

from attrs import frozen

from gameserv.engine.errors import Refusal
from gameserv.games.cardsity.model import MOST_BLANKS, Cards, Prompt

MOST_CARDS = 20_000
MOST_BYTES = 5 * 2**20
LONGEST_CARD = 128
LONGEST_NAME = 100

_BLANK = re.compile(r"_{4,}")
# One to three underscores, unless they join two words as in snake_case.
_SHORT_BLANK = re.compile(r"(?<!\w)_{1,3}(?!_)|(?<!_)_{1,3}(?!\w)", re.ASCII)
# Where nothing says that a card is a prompt, ^_^ must not make it one.
_SURE_SIGN = re.compile(r"""_{4}|(?<![^\s"'(])_+(?![^\s.,!?:;"')])|[?？]$""")
_PLAIN = str.maketrans("“”„‘’‚", "\"\"\"'''", "\ufeff\u200b\u2060\xad")
_NO_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Colour(Enum):
    BLACK = "black"
    WHITE = "white"


_COLOURS = {
    **dict.fromkeys(("black", "prompt", "question", "call"), Colour.BLACK),
    **dict.fromkeys(("white", "answer", "response"), Colour.WHITE),
}


@frozen
class Deck:
    name: str
    prompts: tuple[Prompt, ...]
    cards: Cards


class BadDeck(Refusal):
    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__("invalid", f"{place}: {problem}" if place else problem)
        self.problem = problem


def too_many_cards(place: str) -> BadDeck:
    return BadDeck(f"a deck has {MOST_CARDS:,} cards at most.", place)


def keyword(label: str) -> str:
    """A header or key without its spelling: `Black_Cards:` is `black`.

    A sentence is a card and never a label, so `Questions.` has none.
    """
    if label.endswith((".", "!", "?")) or "__" in label:
        return ""
    letters = re.sub(r"[\W_]", "", label.casefold()).removesuffix("s")
    return letters.removesuffix("card").removeprefix("card") or letters


def colour_named(label: str) -> Colour | None:
    return _COLOURS.get(keyword(label))


def has_blank(text: str) -> bool:
    return _BLANK.search(text) is not None


def check_title(place: str, line: str) -> None:
    """What stands above a header is dropped, so it must not look like a card."""
    if _SURE_SIGN.search(line):
        raise BadDeck("this card stands above the header; move it below.", place)


def read_blanks(cell: str, place: str = "") -> int | None:
    """A count as a spreadsheet may write it. None if it is left open."""
    if cell.casefold() in ("", "-", "n/a", "na", "nan", "null", "none"):
        return None
    with suppress(ValueError):
        if (number := float(cell.replace(",", "."))).is_integer():
            return int(number) or None
    raise BadDeck(f"{cell[:40]!r} is not a whole number of blanks.", place)


def tidy(text: str) -> str:
    """On one line, with straight quotes, so that equal cards compare equal."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).split())


def deck_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME or _NO_TEXT.search(name):
        raise BadDeck(f"A deck's name has 1 to {LONGEST_NAME} printable characters.")
    return name


class Collector:
    """Checks cards as a reader finds them, and merges equal ones."""

    def __init__(self) -> None:
        self._prompts: dict[Prompt, None] = {}
        self._cards: dict[str, None] = {}
        self._count = 0

    def add(
        self, place: str, text: str, colour: Colour | None, blanks: int | None = None
    ) -> None:
        """With no colour, a blank or a closing question mark makes a prompt."""
        text = tidy(text)
        if not text:
            return
        self._count += 1
        if self._count > MOST_CARDS:
            raise too_many_cards(place)
        if odd := _NO_TEXT.search(text):
            raise BadDeck(f"U+{ord(odd[0]):04X} is not a printable character.", place)
        if colour is Colour.BLACK or (
            colour is None and (blanks or _SURE_SIGN.search(text))
        ):
            prompt = _prompt(text, blanks, place)
            text = prompt.text
            self._prompts[prompt] = None
        else:
            self._cards[text] = None
        if len(text) > LONGEST_CARD:
            raise BadDeck(
                f"this card has {len(text)} characters, and {LONGEST_CARD} fit.", place
            )

    def deck(self, name: str) -> Deck:
        if not self._count:
            raise BadDeck("The file has no cards.")
        return Deck(deck_name(name), tuple(self._prompts), tuple(self._cards))


def _prompt(text: str, stated: int | None, place: str) -> Prompt:
    if len(_BLANK.findall(text)) != stated:
        text = _SHORT_BLANK.sub("____", text)
    found = len(_BLANK.findall(text))
    blanks = max(found, 1) if stated is None else stated
    if not 1 <= blanks <= MOST_BLANKS:
        raise BadDeck(f"a prompt takes 1 to {MOST_BLANKS} cards, not {blanks}.", place)
    if found and found != blanks:
        raise BadDeck(
            f"the prompt asks for {blanks} card(s) but has {found} blank(s).", place
        )
    # Clients count the underscores, so a bare "Name three things" needs them.
    return Prompt(text if found or blanks == 1 else text + " ____" * blanks, blanks)
