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
from gameserv.games.cardsity.decks.collector import Collector
from gameserv.games.cardsity.decks.deck import LONGEST_CARD, BadDeck
from gameserv.games.cardsity.decks.labels import (
    Colour,
    colour_named,
    colour_of_type,
    field_named,
    read_blanks,
    read_pick,
)
from gameserv.games.cardsity.model import Deck

_TITLE_ROWS = 20
_BESIDE_A_COLOUR = {"blanks", "special", "pack", "id"}
_QUOTE_IT = "A card that contains the separator needs quotes around it."


@frozen
class _Layout:
    separator: str
    columns: tuple[str | None, ...]
    """What each holds, as `field_named` says."""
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


def is_table(text: str) -> bool:
    return _best_layout(text) is not None


def read(text: str, cards: Collector) -> bool:
    """Collect the cards, if the text is such a table."""
    layout = _best_layout(text)
    if layout is None:
        return False
    if _quotes_cells_curly(text, layout.separator):
        text = text.translate(str.maketrans("“”", '""'))
    rows, columns = cells.rows(text, layout.separator), layout.columns
    for place, row in islice(rows, layout.skipped):
        if len(row) < 2 or not any(_header(row)):
            cards.skip_title(place, " ".join(row).strip())
    named = [
        (place, _named_cells(place, row, columns))
        for place, row in rows
        # Files that were joined repeat their header.
        if not (_header(row) == columns and _is_header(row))
    ]
    colour = None
    if "text" in columns and "type" not in columns:
        colour = cards.colour_by_name([each.get("text", "") for _, each in named])
    for place, each in named:
        _add(cards, place, each, columns, colour)
    return True


def _best_layout(text: str) -> _Layout | None:
    layouts = (_layout(text, separator) for separator in cells.SEPARATORS)
    return min(filter(None, layouts), key=lambda each: each.skipped, default=None)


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
            raise BadDeck("columns", "no column is named text.", place)
    return len(above)


def _header(row: list[str]) -> tuple[str | None, ...]:
    return tuple(map(field_named, row))


def _is_header(row: list[str]) -> bool:
    columns = set(_header(row))
    colours = columns & {"black", "white"}
    if "text" in columns:
        return not colours and sum(map(bool, row)) > 1
    return len(colours) == 2 or bool(colours and columns & _BESIDE_A_COLOUR)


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


def _named_cells(
    place: str, row: list[str], columns: tuple[str | None, ...]
) -> dict[str, str]:
    if len(row) > len(columns):
        raise BadDeck(
            "extra_cells",
            f"{len(row)} cells for {len(columns)} columns. {_QUOTE_IT}",
            place,
        )
    named: dict[str, str] = {}
    for column, cell in zip(columns, row, strict=False):
        differs = column and cell and named.setdefault(column, cell) != cell
        if differs and column not in ("id", "pack", "special"):
            raise BadDeck(
                "same_columns", f"two columns give a different {column}.", place
            )
    return named


def _add(
    cards: Collector,
    place: str,
    named: dict[str, str],
    columns: tuple[str | None, ...],
    colour: Colour | None,
) -> None:
    try:
        blanks = read_blanks(named.get("blanks", ""))
    except BadDeck as error:
        raise BadDeck("blanks", f"{error} {_QUOTE_IT}", place) from None
    blanks, pack = blanks or read_pick(named.get("special", "")), named.get("pack", "")
    if "text" not in columns:
        for each in Colour:
            text = cells.from_text(named.get(each.value, ""))
            cards.add(place, text, each, blanks, pack)
        return
    if "type" in named and (colour := colour_of_type(named["type"])) is None:
        raise BadDeck(
            "type", f"the type {named['type'][:40]!r} is not black or white.", place
        )
    if "type" in columns and "text" in named and colour is None:
        raise BadDeck("type", "this card has no type; write black or white.", place)
    cards.add(place, cells.from_text(named.get("text", "")), colour, blanks, pack)
