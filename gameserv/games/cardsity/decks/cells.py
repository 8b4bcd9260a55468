"""The rows and cells of CSV and TSV, and keeping a cell from being a formula."""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from gameserv.games.cardsity.decks.deck import BadDeck

SEPARATORS = "\t;,|"

Row = tuple[str, list[str]]
"""Its place in the file, and its cells up to the last that is not empty."""

_FORMULA = re.compile(r"'*[=+\-@]")
_EXCEL_HINT = re.compile(r'"?sep=.?"?$', re.IGNORECASE)


def rows(text: str, separator: str) -> Iterator[Row]:
    """Those that are not empty."""
    reader = csv.reader(
        (_mended(line, separator) for line in StringIO(text)),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        place = f"line {reader.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            if "limit" in str(error):
                raise BadDeck(
                    "long_cell", "a cell here is far too long for a card.", place
                ) from None
            raise BadDeck(
                "quote",
                "a cell that begins with a quote must end with one, with any quote "
                'inside it doubled: """Hello,"" she said."',
                place,
            ) from None
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (reader.line_num == 1 and _EXCEL_HINT.match(cells[0])):
            yield place, cells


def _mended(line: str, separator: str) -> str:
    """Put right what is harmless, but would be an error to a strict reader."""
    if '"' not in line:
        return line
    line = line.rstrip("\n").rstrip(" ")
    if separator == "\t":
        line = "\t".join(map(_quoted_if_bare, line.split("\t")))
    return line + "\n"


def _quoted_if_bare(cell: str) -> str:
    """Some spreadsheets quote nothing in TSV, not even `"Hello," she said.`"""
    bare = cell.startswith('"') and cell.count('"') % 2 == 0
    if bare and not (cell.endswith('"') and '"' not in cell[1:-1].replace('""', "")):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def as_text(card: str) -> str:
    """With the apostrophe that keeps a spreadsheet from computing it."""
    return f"'{card}" if _FORMULA.match(card) else card


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
