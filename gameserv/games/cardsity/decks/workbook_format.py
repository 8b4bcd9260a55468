"""Excel and OpenDocument workbooks. Each sheet is read like a CSV file."""

import csv
from collections.abc import Iterable, Iterator
from io import BytesIO, StringIO
from zipfile import ZipFile

from gameserv.games.cardsity.decks import (
    list_format,
    ods,
    table_format,
    two_columns,
    xlsx,
)
from gameserv.games.cardsity.decks.cell_formats import Cell, Sheet
from gameserv.games.cardsity.decks.collector import Collector
from gameserv.games.cardsity.decks.deck import (
    MOST_CELLS,
    MOST_UNPACKED_BYTES,
    BadDeck,
    too_complex,
    too_many_cells,
)
from gameserv.games.cardsity.decks.labels import colour_in_name, colour_named

SIGNATURE = b"PK\x03\x04"


def read(data: bytes, cards: Collector) -> None:
    sheets = _sheets(data)
    texts = {name: _as_text(cells) for name, cells in sheets.items()}
    # Beside sheets that say what they hold, another is likely to be notes.
    labelled = [name for name, text in texts.items() if _is_labelled(name, text)]
    for name, text in texts.items():
        if labelled and name not in labelled:
            cards.warn("sheet_skipped", "", name)
            continue
        is_pack = len(labelled or texts) > 1 and not colour_in_name(name)[1]
        with cards.reading(f"sheet {name!r}", name, name if is_pack else ""):
            cards.doubt((f"line {c.row}", c.text) for c in sheets[name] if c.doubtful)
            if not (
                table_format.read(text, cards) or two_columns.read_sheet(text, cards)
            ):
                list_format.read_sheet(text, cards)


def _is_labelled(name: str, text: str) -> bool:
    first_cell = text.lstrip('\t\n"').partition("\n")[0].strip()
    named = colour_in_name(name)[0] or colour_named(first_cell)
    return bool(named) or table_format.is_table(text)


def _sheets(data: bytes) -> dict[str, list[Cell]]:
    """The visible sheets that are not empty."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            _check_unpacked_size(archive)
            is_ods = ods.CONTENT in archive.namelist()
            return dict(_counted(ods.sheets(archive) if is_ods else xlsx.sheets(data)))
    except (BadDeck, MemoryError):
        raise
    except Exception:  # A damaged archive fails in many ways, in each library.
        raise BadDeck(
            "document",
            "This is not an .xlsx or .ods workbook, or it is damaged. Save the cards "
            "as a workbook, CSV or plain text.",
        ) from None


def _check_unpacked_size(archive: ZipFile) -> None:
    """`ZipFile` reads no more of a part than the size that it claims."""
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise BadDeck(
            "too_complex",
            f"This workbook unpacks to more than {MOST_UNPACKED_BYTES >> 20} MB. "
            "Copy only the cards to a new one, or save it as CSV.",
        )


def _counted(sheets: Iterable[Sheet]) -> Iterator[tuple[str, list[Cell]]]:
    """A sheet counts from A1 to its last filled row and column."""
    cells_left, characters_left = MOST_CELLS, MOST_UNPACKED_BYTES
    for name, cells in sheets:
        kept, width = [], 0
        for cell in cells:
            kept.append(cell)
            width = max(width, cell.column)
            if cell.row * width > cells_left:
                raise too_many_cells(f"sheet {name!r}, line {cell.row}")
            # Many cells can refer to one long string.
            if (characters_left := characters_left - len(cell.text)) < 0:
                raise too_complex()
        if kept:
            cells_left -= kept[-1].row * width
            yield name, kept


def _as_text(cells: list[Cell]) -> str:
    """Tab-separated, with a line for each row, so that lines are numbered as rows."""
    first, rows = min(cell.column for cell in cells), dict[int, list[str]]()
    for cell in cells:
        row = rows.setdefault(cell.row, [])
        row += [""] * (cell.column - first - len(row)) + [" ".join(cell.text.split())]
    out = StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerows(rows.get(number, ()) for number in range(1, max(rows) + 1))
    return out.getvalue()
