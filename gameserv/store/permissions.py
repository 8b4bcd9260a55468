"""A store holds hands, chat and keys, so other users may not read its files."""

from contextlib import suppress
from pathlib import Path
from stat import S_IRWXO, S_IRWXU

from twisted.logger import Logger

_log = Logger()


def make_private(store: Path) -> None:
    """SQLite gives the files that it adds later the mode of the store.

    A file that the operator has opened to a group alone stays as it is.
    """
    # Only a new file is opened: closing one would drop SQLite's locks on it.
    with suppress(OSError):
        store.touch(0o600, exist_ok=False)
    for file in store, Path(f"{store}-wal"), Path(f"{store}-shm"):
        try:
            if file.is_file() and (mode := file.stat().st_mode) & S_IRWXO:
                file.chmod(mode & S_IRWXU)
        except OSError as error:
            _log.warn(
                "Other users can read {file}, and its mode cannot be changed: {why}",
                file=str(file),
                why=error.strerror,
            )
