"""A deck from a file in any of the formats, told apart by their content."""

import re
from pathlib import PurePath

from gameserv.engine.errors import Refusal
from gameserv.games.cardsity.decks import cells, json_format, list_format, table_format
from gameserv.games.cardsity.decks.deck import (
    LONGEST_NAME,
    MOST_BYTES,
    MOST_CARDS,
    BadDeck,
    Collector,
    Deck,
)
from gameserv.ops.text import text_of

# Room for the largest deck as indented JSON.
_MOST_LINES = 10 * MOST_CARDS
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")
# As copied from a chat or a Markdown page. The first line end keeps lines numbered.
_FENCED = re.compile(r"```\w*(\n.*)```", re.DOTALL)
_JSON_START = re.compile(r"""\s*(\[\s*)?\{\s*["'“”}]|\s*\[\s*(["“”].*,|\]\s*$)""")


def read_deck(data: bytes, filename: str = "", name: str | None = None) -> Deck:
    """Its name is `name`, or else the one in the file, or else the file's own."""
    if len(data) > MOST_BYTES:
        raise Refusal("too_large", f"A deck's file has {MOST_BYTES >> 20} MB at most.")
    if data.startswith(_OFFICE_FILES):
        raise BadDeck("That is a workbook or a document; save it as CSV or plain text.")
    try:
        text = _trimmed(text_of(data))
    except ValueError as error:
        raise BadDeck(f"{error}.") from None
    file, cards, own_name = PurePath(filename), Collector(), None
    suffix = file.suffix.lower()
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    if (suffix == ".json" and text.strip()) or _JSON_START.match(text):
        own_name = json_format.read(text, cards)
    elif not table_format.read(text, cards):
        list_format.read(text, cards, from_spreadsheet=suffix in (".csv", ".tsv"))
    return cards.deck(name or own_name or file.stem[:LONGEST_NAME] or "Our deck")


def _trimmed(text: str) -> str:
    """Without the empty rows, up to a million, that a spreadsheet may save last."""
    end = text.find("\n", len(text.rstrip(" \n" + cells.SEPARATORS)))
    text = text if end < 0 else text[: end + 1]
    if text.count("\n") > _MOST_LINES:
        raise BadDeck(
            f"a deck has {MOST_CARDS:,} cards at most, in {_MOST_LINES:,} lines.",
            f"line {_MOST_LINES + 1}",
        )
    return text
