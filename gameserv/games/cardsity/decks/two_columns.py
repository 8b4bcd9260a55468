"""Prompts in one column and answers in the next, with no header to say so."""

import re
from collections.abc import Callable

from gameserv.games.cardsity.decks import cells
from gameserv.games.cardsity.decks.blanks import has_blank, looks_like_prompt
from gameserv.games.cardsity.decks.collector import Collector
from gameserv.games.cardsity.decks.deck import BadDeck
from gameserv.games.cardsity.decks.labels import Colour, colour_named

_NUMBER = re.compile(r"(?i)(draw \d,? )?(pick )?\d+([.,]0)?")
_WORDS_IN_A_SENTENCE = 3


def read(text: str, cards: Collector, from_spreadsheet: bool) -> bool:
    """Collect the cards, if the text is such a table."""
    lines = [line for line in text.split("\n") if line.strip()]
    return any(
        _separates(each, lines, from_spreadsheet) and _read(_rows(text, each), cards)
        for each in cells.SEPARATORS
    )


def read_sheet(text: str, cards: Collector) -> bool:
    """The same for a workbook's sheet, as tab-separated text."""
    return _read(_rows(text, "\t"), cards)


def _separates(separator: str, lines: list[str], from_spreadsheet: bool) -> bool:
    """Prose has a space after a comma, and seldom has a comma in every line."""
    if from_spreadsheet and len(lines) > 1 and all(separator in x for x in lines):
        return True
    tight = re.compile(f"{re.escape(separator)}(?! )")
    return (len(lines) > 1 or separator == "\t") and _most(lines, tight.search)


def _rows(text: str, separator: str) -> list[cells.Row]:
    """Those of a table with two columns, or else none."""
    try:
        rows = list(cells.rows(text, separator))
    except BadDeck:
        return []
    used = sorted({at for _, row in rows for at, cell in enumerate(row) if cell})
    if len(used) != 2:
        return []
    return [(p, [row[at] if at < len(row) else "" for at in used]) for p, row in rows]


def _read(rows: list[cells.Row], cards: Collector) -> bool:
    top = next((n for n, (_, row) in enumerate(rows) if all(row)), None)
    if top is None or any(colour_named(row[0]) for _, row in rows[: top + 1]):
        return False
    first, second = ([row[at] for _, row in rows if row[at]] for at in (0, 1))
    if _most(first, _NUMBER.fullmatch) or _most(second, _NUMBER.fullmatch):
        return False
    if _most(first, looks_like_prompt) and not _most(second, looks_like_prompt):
        colours = Colour.BLACK, Colour.WHITE
    elif _most(second, looks_like_prompt) and not _most(first, looks_like_prompt):
        colours = Colour.WHITE, Colour.BLACK
    elif (
        len(first) <= len(second)
        and _most(first, _may_be_prompt)
        and not any(map(has_blank, second))
    ):
        colours = Colour.BLACK, Colour.WHITE
        cards.warn("columns_guessed", rows[top][0], rows[top][1][0])
    else:
        return False
    for number, (place, row) in enumerate(rows):
        if number < top and row[0] and not looks_like_prompt(row[0]):
            cards.skip_title(place, row[0])
            continue
        for cell, colour in zip(row, colours, strict=True):
            cards.add(place, cells.from_text(cell), colour)
    return True


def _may_be_prompt(text: str) -> bool:
    return looks_like_prompt(text) or len(text.split()) >= _WORDS_IN_A_SENTENCE


def _most(texts: list[str], test: Callable[[str], object]) -> bool:
    return sum(bool(test(text)) for text in texts) > len(texts) / 2
