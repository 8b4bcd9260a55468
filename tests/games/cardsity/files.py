"""Deck files for tests: workbooks, forms, and a large collection of packs."""

import json
from io import BytesIO

from odf.opendocument import OpenDocumentSpreadsheet
from odf.style import Style, TableProperties
from odf.table import Table, TableCell, TableRow
from odf.teletype import addTextToElement
from odf.text import P
from openpyxl import Workbook

from gameserv.games.cardsity.decks import reading

PROMPTS, ANSWERS, PACKS = 6_870, 24_830, 205


def read(*files, **options):
    """Each file is a name, and text or bytes."""
    files = [
        reading.File(name, data.encode() if isinstance(data, str) else data)
        for name, data in files
    ]
    return reading.read_deck(files, **options)


def read_deck(data, filename="", name=None):
    return read((filename, data), name=name).deck


def saved(book):
    book.save(out := BytesIO())
    return out.getvalue()


def xlsx(**sheets):
    """Each sheet is a list of rows, or a dict of cells such as `A1`."""
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        if isinstance(rows, dict):
            for cell, value in rows.items():
                sheet[cell] = value
        else:
            for row in rows:
                sheet.append(row)
    return saved(book)


def ods(**sheets):
    book = OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(hidden := Style(name="Hidden", family="table"))
    hidden.addElement(TableProperties(display="false"))
    for name, rows in sheets.items():
        book.spreadsheet.addElement(table := Table(name=name, stylename=name))
        for values in rows:
            table.addElement(row := TableRow())
            for value in values or [None]:
                row.addElement(_ods_cell(value))
        # LibreOffice pads a formatted sheet to its full size.
        table.addElement(padding := TableRow(numberrowsrepeated=1_048_000))
        padding.addElement(TableCell(numbercolumnsrepeated=1024))
    return saved(book)


def _ods_cell(value):
    """A tuple is the text that the cell shows, and its attributes."""
    if value is None:
        return TableCell()
    if isinstance(value, str):
        value = value, {"valuetype": "string"}
    elif not isinstance(value, tuple):
        value = str(value), {"valuetype": "float", "value": value}
    cell = TableCell(**value[1])
    cell.addElement(paragraph := P())
    addTextToElement(paragraph, value[0])
    return cell


def form(*files, **fields):
    """A multipart body, and its headers."""
    body = b"".join(
        b'--XyZ\r\nContent-Disposition: form-data; name="file"; filename="%s"\r\n\r\n'
        b"%s\r\n" % (name.encode(), data)
        for name, data in files
    )
    body += b"".join(
        b'--XyZ\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        % (name.encode(), text.encode())
        for name, text in fields.items()
    )
    return body + b"--XyZ--\r\n", {"Content-Type": "multipart/form-data; boundary=XyZ"}


def _prompt(n):
    text, pick = [
        ("Parcel {} held nothing but _.", 1),
        ("Who left parcel {} at the door?", 1),
        ("_ plus _ makes **parcel {}**.\nSign here.", 2),
        ("Describe parcel {} in three words.", 3),
        ("You ordered _? Parcel {} has no _!", 1),
    ][n % 5]
    return {
        "text": "Dear customer, " * 20 * (n % 97 == 0) + text.format(n),
        "pick": pick,
    }


def _answer(n):
    return "A very long walk, then " * 9 * (n % 499 == 0) + f"Souvenir™ number {n}."


def collection(shape):
    """Every pack also has the first answer. `shape` is full, compact or keyed."""
    black, white = [*map(_prompt, range(PROMPTS))], [*map(_answer, range(ANSWERS))]
    packs = [
        {
            "name": f"Box {n}",
            "official": n < 70,
            "black": [*range(n, PROMPTS, PACKS)],
            "white": sorted({0, *range(n, ANSWERS, PACKS)}),
        }
        for n in range(PACKS)
    ]
    if shape == "full":
        for n, pack in enumerate(packs):
            pack["black"] = [black[i] | {"pack": n} for i in pack["black"]]
            pack["white"] = [{"text": white[i], "pack": n} for i in pack["white"]]
        document = packs
    elif shape == "compact":
        document = {"white": white, "black": black, "packs": packs}
    else:
        keyed = {f"box{n}": pack for n, pack in enumerate(packs)}
        document = {
            "blackCards": black,
            "whiteCards": white,
            **keyed,
            "order": [*keyed],
        }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()
