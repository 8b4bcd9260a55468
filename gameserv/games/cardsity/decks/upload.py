"""An upload's body, and the work on it that a worker process does."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy

from attrs import evolve

from gameserv import Upload
from gameserv.engine.encoding import codec
from gameserv.games.cardsity.decks.deck import (
    MOST_MEMORY_BYTES,
    BadDeck,
    DeckWarning,
    too_complex,
)
from gameserv.games.cardsity.decks.labels import Colour
from gameserv.games.cardsity.decks.preview import preview_of
from gameserv.games.cardsity.decks.reading import File, Reading, moved, read_deck
from gameserv.games.cardsity.model import Deck


def read_upload(upload: Upload) -> tuple[Deck, tuple[DeckWarning, ...]]:
    reading = _reading(upload)
    return reading.deck, reading.warnings


def preview_upload(upload: Upload, players: int, rounds: int) -> bytes:
    """As JSON, since encoding every card would hold up the server."""
    return codec.encode(preview_of(_reading(upload), players, rounds))


def _reading(upload: Upload) -> Reading:
    name, encoding = upload.argument("name"), upload.argument("encoding")
    packs = [pack for pack in upload.query.get("pack", ()) if pack]
    with _memory_limit():
        files, colours = _form(upload)
        reading = read_deck(files, name, encoding, packs)
        return evolve(reading, deck=moved(reading.deck, colours))


def _form(upload: Upload) -> tuple[list[File], dict[str, Colour]]:
    """The files, and the texts in any fields `black` and `white`."""
    if not upload.content_type.lower().startswith("multipart/form-data"):
        return [File(upload.argument("filename") or "", upload.body)], {}
    head = f"Content-Type: {upload.content_type}\r\n\r\n".encode()
    form = message_from_bytes(head + upload.body, policy=policy.HTTP)
    files, colours = [], {}
    for part in form.iter_parts():
        if not isinstance(data := part.get_payload(decode=True), bytes):
            continue
        field = part.get_param("name", header="content-disposition")
        if (filename := part.get_filename()) is not None:
            files.append(File(filename, data))
        elif field in ("black", "white"):
            colours[data.decode(errors="replace")] = Colour(field)
    if form.defects or not files:
        raise BadDeck(
            "form", "The form is incomplete, or has no part with a file name."
        )
    return files, colours


@contextmanager
def _memory_limit() -> Iterator[None]:
    """A second guard, behind the limits on bytes and cells."""
    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY_BYTES:
        _set_data_limit((MOST_MEMORY_BYTES, hard))
    try:
        yield
    except MemoryError:
        raise too_complex() from None
    finally:
        _set_data_limit(before)


def _set_data_limit(limits: tuple[int, int]) -> None:
    with suppress(ValueError, OSError):  # macOS refuses this limit
        resource.setrlimit(resource.RLIMIT_DATA, limits)
