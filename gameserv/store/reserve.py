"""A file that holds a little disk space back, so that a full disk can be emptied."""

from contextlib import suppress
from pathlib import Path

BYTES = 2**20


def keep(store: Path) -> None:
    file = _file_of(store)
    if not file.exists():
        try:
            file.write_bytes(bytes(BYTES))
        except OSError:
            release(store)


def release(store: Path) -> None:
    with suppress(OSError):
        _file_of(store).unlink()


def _file_of(store: Path) -> Path:
    return store.with_name(f".{store.name}-reserve")
