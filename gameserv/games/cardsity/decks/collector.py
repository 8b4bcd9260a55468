"""Checks the cards that the readers find, and sorts them into packs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from gameserv.games.cardsity.decks import deck as limits
from gameserv.games.cardsity.decks.blanks import (
    has_blank,
    looks_like_prompt,
    read_prompt,
)
from gameserv.games.cardsity.decks.deck import BadDeck, DeckWarning
from gameserv.games.cardsity.decks.labels import Colour, colour_in_name
from gameserv.games.cardsity.decks.markup import plain, tidy
from gameserv.games.cardsity.model import MOST_BLANKS, Prompt

Card = Prompt | str

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_EXAMPLES = 5
_WARNINGS = {
    "too_long": f"Cards skipped for having over {limits.LONGEST_CARD:,} characters",
    "unprintable": "Cards skipped for having a character that cannot be printed",
    "too_many_blanks": f"Prompts skipped for taking over {MOST_BLANKS} cards",
    "blanks_differ": "Prompts whose count differs from their blanks "
    "(the larger number is used)",
    "repeated": "Repeated cards that are kept only once",
    "title": "Lines skipped as a title",
    "sheet_skipped": "Sheets skipped for having no header that names cards",
    "name_ignored": "Files or sheets whose name says one colour but which seem to "
    "hold both (each card is sorted by its text)",
    "cell_changed": "Cards that the spreadsheet may have changed, as it does a date "
    "(check them, or format their cells as text and type them again)",
    "columns_guessed": "Tables with no header, whose first column was taken for "
    "prompts and whose second for answers",
    "encoding_guessed": "Files whose encoding was guessed (check the accented letters)",
}


class Collector:
    def __init__(self) -> None:
        self.cards: dict[Card, None] = {}
        self.packs: dict[str, dict[Card, None]] = {}
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}
        self._source = self._name = self._pack = ""
        self._doubtful: set[tuple[str, str]] = set()

    @contextmanager
    def reading(self, source: str, name: str, pack: str = "") -> Iterator[None]:
        """Read one file or sheet.

        Messages call it `source`. Its `name` may give the colour of its cards, and
        cards that name no pack belong to `pack`.
        """
        outer = self._source, self._name, self._pack
        self._source = ", ".join(filter(None, [self._source, source]))
        self._name = name if colour_in_name(name)[0] else self._name
        self._pack = pack
        try:
            yield
        except BadDeck as error:
            raise error.within(source) from None
        finally:
            self._source, self._name, self._pack = outer
            self._doubtful = set()

    def doubt(self, cells: Iterable[tuple[str, str]]) -> None:
        """Warn of these places and texts of a sheet, if they turn out to be cards."""
        self._doubtful = set(cells)

    def colour_by_name(self, texts: Sequence[str]) -> Colour | None:
        """The colour that the file's or sheet's name gives to these cards.

        `black-friday.txt` may be a whole deck, so a name with other words in it
        counts only if the cards do not contradict it.
        """
        colour, is_certain = colour_in_name(self._name)
        if colour is None or is_certain:
            return colour
        if colour is Colour.BLACK:
            fits = sum(map(looks_like_prompt, texts)) >= len(texts) / 2
        else:
            fits = sum(map(has_blank, texts)) <= len(texts) / 50
        if not fits:
            self.warn("name_ignored", "", self._name)
        return colour if fits else None

    def add(
        self,
        place: str,
        text: str,
        colour: Colour | None,
        blanks: int | None = None,
        pack: str = "",
    ) -> Card | None:
        """The card, or None if it is skipped. With no colour, its text decides."""
        card = self._checked(place, text, colour, blanks)
        if card is None:
            return None
        if (place, text) in self._doubtful:
            self.warn("cell_changed", place, text)
        pack = pack or self._pack
        if card in (self._pack_named(pack) if pack else self.cards):
            self.warn("repeated", place, text)
        self.cards[card] = None
        if len(self.cards) > limits.MOST_CARDS:
            raise limits.too_many_cards(place)
        self.put_in_pack(card, pack)
        return card

    def put_in_pack(self, card: Card, pack: str) -> None:
        if pack:
            self._pack_named(pack)[card] = None

    def skip_title(self, place: str, line: str) -> None:
        """A line above the header is dropped, so it must not look like a card."""
        if looks_like_prompt(line):
            raise BadDeck(
                "above_header",
                "this card stands above the header; move it below.",
                place,
            )
        self.warn("title", place, line)

    def warn(self, code: str, place: str, text: str) -> None:
        self._counts[code] += 1
        examples = self._examples.setdefault(code, [])
        if len(examples) < _MOST_EXAMPLES:
            where = ", ".join(filter(None, [self._source, place]))
            excerpt = tidy(text[:60]) + "…" * (len(text) > 60)
            example = f"{where}: {excerpt}" if where else excerpt
            examples.append(UNPRINTABLE.sub("\ufffd", example))

    def warnings(self) -> tuple[DeckWarning, ...]:
        return tuple(
            DeckWarning(code, f"{words}: {count:,}.", count, (*self._examples[code],))
            for code, words in _WARNINGS.items()
            if (count := self._counts[code])
        )

    def _pack_named(self, name: str) -> dict[Card, None]:
        if name not in self.packs:
            if len(self.packs) == limits.MOST_PACKS:
                raise BadDeck(
                    "too_many_packs", f"A deck has {limits.MOST_PACKS:,} packs at most."
                )
            self.packs[name] = {}
        return self.packs[name]

    def _checked(
        self, place: str, text: str, colour: Colour | None, blanks: int | None
    ) -> Card | None:
        # Markup is short, so a much longer text is not worth searching for it.
        if len(text) <= 10 * limits.LONGEST_CARD:
            text = plain(text)
        if not text:
            return None
        card: Card = text
        agrees, problem = True, ""
        if colour is Colour.BLACK or (
            colour is None and (blanks or looks_like_prompt(text))
        ):
            card, agrees = read_prompt(text, blanks)
            text = card.text
            problem = "too_many_blanks" if card.blanks > MOST_BLANKS else ""
        if len(text) > limits.LONGEST_CARD:
            problem = "too_long"
        elif UNPRINTABLE.search(text):
            problem = "unprintable"
        if problem or not agrees:
            self.warn(problem or "blanks_differ", place, text)
        return None if problem else card
