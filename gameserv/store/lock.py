"""Stops two servers from using the same SQLite store."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from gameserv.engine.errors import CannotStart


class StoreInUse(CannotStart):
    pass


class StoreLock:
    """An `flock` beside the store: a daemon inherits it, and it ends with the process.

    SQLite's own exclusive mode would shut out backups and other readers too.
    """

    def __init__(self, store: Path) -> None:
        self._path = Path(f"{store}-lock")
        try:
            self._descriptor = self._take()
        except BlockingIOError:
            raise StoreInUse(f"the store {store} is in use by another server") from None
        except OSError as error:
            raise CannotStart(
                f"cannot open the store {store}: {error.strerror}"
            ) from None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *failure: object) -> None:
        self.release()

    def release(self) -> None:
        with suppress(OSError):
            self._path.unlink()
        os.close(self._descriptor)

    def _take(self) -> int:
        while True:
            descriptor = os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o600)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                os.close(descriptor)
                raise
            # The last holder may have removed the file between our two calls.
            if os.fstat(descriptor).st_nlink:
                return descriptor
            os.close(descriptor)
