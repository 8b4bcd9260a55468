"""The cells of an Excel workbook."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from gameserv.games.cardsity.decks.cell_formats import Cell, Sheet, shown
from gameserv.games.cardsity.decks.deck import MOST_CELLS, too_many_cells


def sheets(data: bytes) -> Iterator[Sheet]:
    """The visible ones."""
    # It is slow to import, and the server itself reads no workbook.
    from openpyxl import load_workbook

    # Its warnings are of features that it would lose in saving.
    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _cells(sheet)


def _cells(sheet: Any) -> Iterator[Cell]:
    from openpyxl.utils.escape import unescape

    # Some programs state a wrong size, and openpyxl would cut or pad rows to it.
    sheet.reset_dimensions()
    for row, cells in enumerate(sheet.rows, 1):
        if row > MOST_CELLS:
            raise too_many_cells(f"sheet {sheet.title!r}")
        for cell in cells:
            if isinstance(cell.value, str):
                text, doubtful = unescape(cell.value), cell.data_type == "e"
            elif cell.value is not None:
                text, doubtful = shown(cell.value, cell.number_format)
            else:
                continue
            if text.strip():
                yield Cell(row, cell.column, text, doubtful)
