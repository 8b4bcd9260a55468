"""CSV and TSV with a column for the colour, or with a column of each colour."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from io import StringIO
from itertools import islice

from attrs import frozen

from gameserv.games.cardsity.decks import cells
from gameserv.games.cardsity.decks.cells import Row
from gameserv.games.cardsity.decks.deck import (
    LONGEST_CARD,
    MOST_CARDS,
    BadDeck,
    Collector,
    Colour,
    Deck,
    check_title,
    colour_named,
    keyword,
    read_blanks,
    too_many_cards,
)

_TITLE_ROWS = 20
_QUOTE_IT = "A card that contains the separator needs quotes around it."
_COLUMNS = {
    **dict.fromkeys(("type", "kind", "color", "colour"), "type"),
    **dict.fromkeys(("text", "card", "content"), "text"),
    **dict.fromkeys(("blank", "pick"), "blanks"),
}


@frozen
class _Layout:
    separator: str
    columns: tuple[str | None, ...]
    """What each holds: type, text, blanks, black or white; None for anything else."""
    skipped: int
    """The rows down to the first card."""


def write(deck: Deck) -> bytes:
    out = StringIO()
    # Quoted throughout, since a spreadsheet may split at semicolons as well.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["type", "text", "blanks"])
    writer.writerows(["black", cells.as_text(p.text), p.blanks] for p in deck.prompts)
    writer.writerows(["white", cells.as_text(text), ""] for text in deck.cards)
    # Without the mark, Excel reads the file in the system's own encoding.
    return out.getvalue().encode("utf-8-sig")


def read(text: str, cards: Collector) -> bool:
    """Collect the cards, if the text is such a table."""
    layouts = (_layout(text, separator) for separator in cells.SEPARATORS)
    layout = min(filter(None, layouts), key=lambda each: each.skipped, default=None)
    if layout is None:
        return False
    if _quotes_cells_curly(text, layout.separator):
        text = text.translate(str.maketrans("“”", '""'))
    rows = cells.rows(text, layout.separator)
    for place, row in islice(rows, layout.skipped):
        check_title(place, "".join(row))
    for count, (place, row) in enumerate(rows):
        if count > 2 * MOST_CARDS:  # rows without a card take time too
            raise too_many_cards(place)
        # Files that were joined repeat their header.
        if _header(row) != layout.columns or not _is_header(row):
            _add(cards, place, row, layout.columns)
    return True


def _layout(text: str, separator: str) -> _Layout | None:
    top: list[Row] = []
    with suppress(BadDeck):
        top.extend(islice(cells.rows(text, separator), _TITLE_ROWS))
    for index, (_, row) in enumerate(top):
        if _is_header(row):
            return _Layout(separator, _header(row), index + 1)
        if columns := _unheaded(row, (below for _, below in top[index:])):
            return _Layout(separator, columns, _rows_above(top[:index], columns))
    return None


def _rows_above(above: list[Row], columns: tuple[str, ...]) -> int:
    """How many are a title or a partly known header, and not cards of a bad type."""
    for index, (place, row) in enumerate(above):
        header = _header(row)
        if len(row) > 1 and not any(header):
            return index
        if len(row) > 1 and header[columns.index("text")] == "blanks":
            raise BadDeck("no column is named text.", place)
    return len(above)


def _header(row: list[str]) -> tuple[str | None, ...]:
    return tuple(
        colour.value if (colour := colour_named(cell)) else _COLUMNS.get(keyword(cell))
        for cell in row
    )


def _is_header(row: list[str]) -> bool:
    columns = set(_header(row))
    colours = columns & {"black", "white"}
    if "text" in columns:
        return not colours and sum(map(bool, row)) > 1
    return len(colours) == 2 or bool(colours and "blanks" in columns)


def _unheaded(first: list[str], rows: Iterable[list[str]]) -> tuple[str, ...] | None:
    """Rows with a colour's name beside the text need no header."""
    filled = [row for row in rows if len(row) > 1]
    for at, columns in enumerate([("type", "text"), ("text", "type")]):
        named = sum(colour_named(row[at]) is not None for row in filled)
        if len(first) > 1 and colour_named(first[at]) and named > len(filled) / 2 >= 1:
            return (*columns, "blanks")
    return None


def _quotes_cells_curly(text: str, separator: str) -> bool:
    """Whether a word processor has curled the quotes that hold cells together."""
    edge, words = re.escape(separator), f"[^“”\n]{{0,{LONGEST_CARD}}}"
    cell = rf"(^|{edge})“{words}({edge}{words}”({edge}|$)|[“”]{{2}})"
    return '"' not in text and re.search(cell, text, re.MULTILINE) is not None


def _add(
    cards: Collector, place: str, row: list[str], columns: tuple[str | None, ...]
) -> None:
    if len(row) > len(columns):
        raise BadDeck(
            f"{len(row)} cells for {len(columns)} columns. {_QUOTE_IT}", place
        )
    named: dict[str, str] = {}
    for column, cell in zip(columns, row, strict=False):
        if column is not None and cell and named.setdefault(column, cell) != cell:
            raise BadDeck(f"two columns give a different {column}.", place)
    try:
        blanks = read_blanks(named.get("blanks", ""))
    except BadDeck as error:
        raise BadDeck(f"{error} {_QUOTE_IT}", place) from None
    if "text" not in columns:
        for each in Colour:
            cards.add(place, cells.from_text(named.get(each.value, "")), each, blanks)
        return
    colour = colour_named(named.get("type", ""))
    if "type" in named and colour is None:
        raise BadDeck(f"the type {named['type'][:40]!r} is not black or white.", place)
    if "type" in columns and "text" in named and colour is None:
        raise BadDeck("this card has no type; write black or white.", place)
    cards.add(place, cells.from_text(named.get("text", "")), colour, blanks)
