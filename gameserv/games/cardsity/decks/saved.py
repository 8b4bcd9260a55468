"""Cardsity's decks as people save them, and as files."""

import json
from collections.abc import Iterable, Sequence
from typing import ClassVar

from gameserv import DeckFormat, DeckSummary, Upload
from gameserv.engine.encoding import codec
from gameserv.games.cardsity.decks import json_format, table_format
from gameserv.games.cardsity.decks.deck import MOST_BYTES, BadDeck, DeckWarning
from gameserv.games.cardsity.decks.library import decode
from gameserv.games.cardsity.decks.markup import escaped_deck
from gameserv.games.cardsity.decks.upload import preview_upload, read_upload
from gameserv.games.cardsity.model import FEWEST_PLAYERS, Deck, Options

# For the form around a file that is uploaded again.
_SPARE_BYTES = 4096


class Format(DeckFormat):
    media: ClassVar = {"csv": "text/csv; charset=utf-8", "json": "application/json"}

    def read(self, upload: Upload) -> tuple[DeckSummary, bytes, Sequence[DeckWarning]]:
        deck, warnings = read_upload(upload)
        if any(len(file_of(deck, e)) > MOST_BYTES - _SPARE_BYTES for e in self.media):
            raise BadDeck(
                "too_many_cards",
                f"A download of this deck would have over {MOST_BYTES >> 20} MB, and "
                "could not be uploaded again. Split it into several decks.",
            )
        counts = {"black": len(deck.prompts), "white": len(deck.cards)}
        return DeckSummary(deck.name, counts), codec.encode(deck), warnings

    def preview(self, upload: Upload) -> bytes:
        return preview_upload(upload, FEWEST_PLAYERS, Options().max_rounds)

    def write(self, content: bytes, suffix: str) -> bytes:
        return file_of(decode(content), suffix)

    def chosen(self, options: Options) -> Iterable[int]:
        return options.decks


def file_of(deck: Deck, suffix: str, id: int | None = None) -> bytes:
    if suffix == "csv":
        return table_format.write(escaped_deck(deck))
    document = json_format.write(id, escaped_deck(deck))
    return json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"
