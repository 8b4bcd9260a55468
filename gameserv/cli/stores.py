"""How a `gameserv` command reaches a store that a server may be running on."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gameserv.engine.catalog import installed_games
from gameserv.engine.errors import CannotStart
from gameserv.store import schema
from gameserv.store.base import Store
from gameserv.store.location import is_postgres, require_cluster_extra, store_path
from gameserv.store.lock import StoreInUse, StoreLock
from gameserv.store.sqlite import SqliteStore

if TYPE_CHECKING:
    from gameserv.store.postgres.store import PostgresStore


def find(asked: str | None) -> Path | str:
    """A SQLite file, or a PostgreSQL URL. By default, what a server made here."""
    if asked is None:
        names = ["gameserv.db", *(f"gameserv-{game}.db" for game in installed_games())]
        found = [name for name in names if Path(name).exists()]
        if len(found) > 1:
            raise CannotStart(f"choose one of {', '.join(found)} with --store")
        asked = found[0] if found else names[0]
    if is_postgres(asked):
        return asked
    if (path := store_path(asked)) is None:
        raise CannotStart("a store in memory can be reached only by its own server")
    return path


def check_exists(path: Path) -> None:
    if not schema.version_of(path):
        others = sorted(each.name for each in path.parent.glob("gameserv*.db"))
        others = [name for name in others if name != path.name]
        hint = f" (that folder has {', '.join(others)})" if others else ""
        raise CannotStart(
            f"there is no store {path}; name the server's with --store{hint}"
        )


def open_store(
    place: Path | str, create: bool = False, even_damaged: bool = False
) -> Store:
    """It is made or upgraded only while no server runs on it."""
    if not isinstance(place, Path):
        return _open_postgres(place, create)
    if not create:
        check_exists(place)
    schema.inspect(place, every_page=not even_damaged)
    if schema.version_of(place) == len(schema.migrations()):
        # A checkpoint beside the server's could corrupt the file before SQLite 3.51.3.
        return SqliteStore(str(place), checkpoints=False)
    try:
        with StoreLock(place):
            return SqliteStore(str(place))
    except StoreInUse:
        raise _older_server() from None


def connect(url: str) -> "PostgresStore":
    """Whether or not the database holds a store."""
    require_cluster_extra()
    from gameserv.store.postgres.store import PostgresStore

    return PostgresStore(url)


@contextmanager
def unserved(store: Store, place: Path | str) -> Iterator[bool]:
    """Whether no server runs on the store. On SQLite, none can start meanwhile."""
    if not isinstance(place, Path):
        yield _no_node_is_left(store)
        return
    with ExitStack() as stack:
        try:
            stack.enter_context(StoreLock(place))
        except StoreInUse:
            alone = False
        else:
            alone = True
        yield alone


def _open_postgres(url: str, create: bool) -> Store:
    store = connect(url)
    from gameserv.store.postgres.connection import describe
    from gameserv.store.postgres.schema import migrate, version_of

    with ExitStack() as on_failure:
        on_failure.callback(store.close)
        if not version_of(store.db) and not create:
            raise CannotStart(f"there is no store in {describe(url)}")
        migrate(store.db)
        on_failure.pop_all()
    return store


def _no_node_is_left(store: Store) -> bool:
    from gameserv.store.postgres.store import PostgresStore

    assert isinstance(store, PostgresStore)
    if store.leases.live():
        return False
    # Beginning a lease ends those of killed nodes, whose rooms are then free.
    now = store.clock()
    if epoch := store.leases.begin(1, False, now):
        store.leases.end(epoch, now)
    return epoch is not None


def _older_server() -> CannotStart:
    return CannotStart(
        "a server of an older version runs on this store; use that version's gameserv "
        "command, or restart the server first"
    )
