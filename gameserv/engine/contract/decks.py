"""How a game lets people keep decks of their own, to use in any room."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from attrs import frozen

from gameserv.engine.encoding import codec

MOST_UPLOAD_BYTES = 5 * 2**20
MOST_READING_SECONDS = 10


@frozen
class Upload:
    """A request that brings a deck."""

    body: bytes
    content_type: str
    query: Mapping[str, Sequence[str]]

    def argument(self, name: str) -> str | None:
        """An empty one counts as absent."""
        return next(iter(self.query.get(name, ())), None) or None


@frozen
class DeckSummary:
    name: str
    counts: dict[str, int]
    """How many cards it has of each kind."""


class DeckFormat:
    """Reads and writes a game's decks. All but `chosen` run in a worker process."""

    media: ClassVar[Mapping[str, str]]
    """The types of the files that it writes, by suffix. The first is the default."""

    def read(self, upload: Upload) -> tuple[DeckSummary, bytes, Sequence[Any]]:
        """The summary, the content as JSON, and any warnings; or raise `Refusal`."""
        raise NotImplementedError

    def preview(self, upload: Upload) -> bytes:
        """What the game's page shows of an upload before it is saved, as JSON."""
        raise NotImplementedError

    def write(self, content: bytes, suffix: str) -> bytes:
        """A file from which `read` gets the same content."""
        raise NotImplementedError

    def chosen(self, options: Any) -> Iterable[int]:
        """The numbers of the decks that a room's options name."""
        raise NotImplementedError

    @staticmethod
    def keys(version: int) -> tuple[str, str]:
        """Where the game's key-value store has a saved deck's summary and content."""
        return f"saved/{version}/summary", f"saved/{version}/content"

    @staticmethod
    def summary_in(stored: bytes) -> DeckSummary:
        return codec.structure(codec.parse(stored), DeckSummary)
