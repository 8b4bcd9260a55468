"""An upload's body, and the work on it that a worker process does."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager
from email import message_from_bytes, policy

from attrs import frozen

from gameserv.games.cardsity.decks.deck import MOST_MEMORY_BYTES, BadDeck, too_complex
from gameserv.games.cardsity.decks.preview import Preview, preview_of
from gameserv.games.cardsity.decks.reading import File, Reading, read_deck


@frozen
class Upload:
    body: bytes
    content_type: str
    filename: str
    name: str | None
    encoding: str | None
    packs: tuple[str, ...]

    def read(self) -> Reading:
        with _memory_limit():
            return read_deck(self._files(), self.name, self.encoding, self.packs)

    def preview(self, players: int, rounds: int) -> Preview:
        return preview_of(self.read(), players, rounds)

    def _files(self) -> list[File]:
        if not self.content_type.lower().startswith("multipart/form-data"):
            return [File(self.filename, self.body)]
        head = f"Content-Type: {self.content_type}\r\n\r\n".encode()
        form = message_from_bytes(head + self.body, policy=policy.HTTP)
        files = [
            File(filename, data)
            for part in form.iter_parts()
            if (filename := part.get_filename()) is not None
            and isinstance(data := part.get_payload(decode=True), bytes)
        ]
        if form.defects or not files:
            raise BadDeck("The form is incomplete, or has no part with a file name.")
        return files


@contextmanager
def _memory_limit() -> Iterator[None]:
    """A tiny workbook with one cell far from the others can take gigabytes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY_BYTES:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, hard))
    try:
        yield
    except MemoryError:
        raise too_complex() from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
