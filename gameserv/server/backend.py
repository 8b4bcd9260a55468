"""Where a server keeps its rooms, as `--store` says."""

from pathlib import Path
from typing import Any, Protocol

from gameserv.engine.catalog import Catalog
from gameserv.engine.errors import CannotStart
from gameserv.ops.settings import Settings
from gameserv.rooms.registry import Rooms
from gameserv.store import schema
from gameserv.store.journal import Worker
from gameserv.store.location import is_postgres, require_cluster_extra, store_path
from gameserv.store.lock import StoreLock
from gameserv.store.sqlite import SqliteStore


class Backend(Protocol):
    """Its `str` is fit for a log."""

    def open_rooms(
        self, reactor: Any, games: Catalog, read_worker: Worker, **options: Any
    ) -> Rooms: ...

    def release(self) -> None: ...


def find_backend(asked: str, settings: Settings) -> Backend:
    """This checks all that can be checked before a daemon forks."""
    if is_postgres(asked):
        require_cluster_extra()
        from gameserv.cluster.start import PostgresBackend

        return PostgresBackend(asked, settings)
    if settings.cluster.relay:
        raise CannotStart("the setting cluster.relay needs --store postgresql://...")
    if path := store_path(asked):
        # Serving it would also drop SQLite's locks, as closing any copy of a file does.
        settings.web.check_unserved(path)
    return _SqliteBackend(path, settings)


class _SqliteBackend:
    def __init__(self, path: Path | None, settings: Settings) -> None:
        self._path = path
        self._settings = settings
        self._lock = None if path is None else StoreLock(path)
        try:
            if path is not None:
                schema.inspect(path)
        except CannotStart:
            self.release()
            raise

    def __str__(self) -> str:
        return str(self._path or "in memory")

    def open_rooms(
        self, reactor: Any, games: Catalog, read_worker: Worker, **options: Any
    ) -> Rooms:
        store = SqliteStore(str(self._path or ":memory:"), self._settings.store.sync)
        if self._path is not None:
            reader = SqliteStore(str(self._path), checkpoints=False)
            options["reader"] = reader, read_worker
        return Rooms(games, self._settings, store, reactor, **options)

    def release(self) -> None:
        if self._lock is not None:
            self._lock.release()
