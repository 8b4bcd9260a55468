"""Excel and OpenDocument workbooks. Each sheet is read like a CSV file."""

import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gameserv.games.cardsity.decks import list_format, table_format
from gameserv.games.cardsity.decks.collector import Collector
from gameserv.games.cardsity.decks.deck import MOST_UNPACKED_BYTES, BadDeck, too_complex
from gameserv.games.cardsity.decks.labels import colour_in_name, colour_named

SIGNATURE = b"PK\x03\x04"


def read(data: bytes, cards: Collector) -> None:
    sheets = _sheets(data)
    # Beside sheets that say what they hold, another is likely to be notes.
    labelled = [name for name, text in sheets.items() if _is_labelled(name, text)]
    for name, text in sheets.items():
        if labelled and name not in labelled:
            cards.warn("sheet_skipped", "", name)
            continue
        is_pack = len(labelled or sheets) > 1 and not colour_in_name(name)[1]
        with cards.reading(f"sheet {name!r}", name, name if is_pack else ""):
            if not table_format.read(text, cards):
                list_format.read_sheet(text, cards)


def _is_labelled(name: str, text: str) -> bool:
    first_cell = text.lstrip('\t\n"').partition("\n")[0].strip()
    named = colour_in_name(name)[0] or colour_named(first_cell)
    return bool(named) or table_format.is_table(text)


def _sheets(data: bytes) -> dict[str, str]:
    """The visible sheets that are not empty, as tab-separated text."""
    try:
        _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = {
            sheet.name: _as_text(book, sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
            and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (BadDeck, MemoryError):
        raise
    except Exception:  # A damaged archive fails in many ways, in either library.
        raise BadDeck(
            "This is not an .xlsx or .ods workbook, or it is damaged. Save the cards "
            "as a workbook, CSV or plain text.",
            reason="document",
        ) from None
    return {name: text for name, text in sheets.items() if text.strip()}


def _check_unpacked_size(data: bytes) -> None:
    with ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise BadDeck(
                f"This workbook unpacks to more than {MOST_UNPACKED_BYTES >> 20} MB. "
                "Copy only the cards to a new one, or save it as CSV.",
                reason="too_complex",
            )
        # A part that is larger than it claims fails its checksum here.
        if archive.testzip() is not None:
            raise ValueError


def _as_text(book: CalamineWorkbook, name: str) -> str:
    """One line for each row, so that line numbers are row numbers."""
    sheet, out = book.get_sheet_by_name(name), StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    out.write("\n" * (sheet.start or (0, 0))[0])
    for row in sheet.to_python():
        writer.writerow(map(_cell_text, row))
        # Many cells can refer to one long string.
        if out.tell() > MOST_UNPACKED_BYTES:
            raise too_complex()
    return out.getvalue()


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return " ".join(str(value).split())
