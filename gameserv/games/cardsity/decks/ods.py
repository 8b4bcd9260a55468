"""The cells of an OpenDocument workbook, which stores the text that each shows.

odfpy would build the whole document in memory, and take many times as long.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from gameserv.games.cardsity.decks.cell_formats import Cell, Sheet

CONTENT = "content.xml"

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"}

_Events = Iterator[tuple[str, Element]]


def sheets(archive: ZipFile) -> Iterator[Sheet]:
    """The visible ones. Read each to its end before the next."""
    events, hidden = iterparse(archive.open(CONTENT), ("start", "end")), set()
    for event, node in events:
        if event == "end" and node.tag == f"{_STYLE}style":
            if any(part.get(f"{_TABLE}display") == "false" for part in node):
                hidden.add(node.get(f"{_STYLE}name"))
        elif node.tag in (f"{_OFFICE}text", f"{_OFFICE}presentation"):
            raise ValueError("not a spreadsheet")
        elif (event, node.tag) == ("start", f"{_TABLE}table") and (
            node.get(f"{_TABLE}style-name") not in hidden
        ):
            yield node.get(f"{_TABLE}name", ""), _cells(events)


def _cells(events: _Events) -> Iterator[Cell]:
    row = 1
    for event, node in events:
        if event == "end" and node.tag == f"{_TABLE}table":
            return
        if event == "end" and node.tag == f"{_TABLE}table-row":
            rows = _repeated(row, node, "rows")
            filled = list(_filled(node))
            for number in rows if filled else ():
                for columns, text, doubtful in filled:
                    yield from (Cell(number, each, text, doubtful) for each in columns)
            row = rows.stop
            node.clear()


def _filled(row: Element) -> Iterator[tuple[range, str, bool]]:
    columns = range(1)
    for cell in row:
        columns = _repeated(columns.stop, cell, "columns")
        text = " ".join(map(_text, cell.findall(f"{_TEXT}p"))).strip()
        if text := text or cell.get(f"{_OFFICE}value", ""):
            yield columns, text, cell.get(f"{_OFFICE}value-type") in ("date", "time")


def _repeated(first: int, node: Element, what: str) -> range:
    times = int(node.get(f"{_TABLE}number-{what}-repeated", 1))
    return range(first, first + max(times, 1))


def _text(node: Element) -> str:
    own = " " if node.tag in _SPACES else node.text or ""
    return own + "".join(_text(child) + (child.tail or "") for child in node)
