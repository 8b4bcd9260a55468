"""`gameserv backup`: a copy of the store as it was at one moment."""

import glob
import os
import sqlite3
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from gameserv.cli import say, stores
from gameserv.engine.errors import Refusal
from gameserv.store import schema
from gameserv.store.base import StoreError

_DATE, _ANY_DATE = "%Y-%m-%dT%H%M%SZ", "????-??-??T??????Z"


def add_to(parser: ArgumentParser) -> None:
    """copy the store to a new file, even while it is being served"""
    parser.add_argument("file", metavar="FILE", type=Path, help="must not exist yet")
    parser.add_argument(
        "--keep",
        type=int,
        metavar="N",
        help="FILE is a folder: add a dated backup to it, and keep the newest N",
    )
    parser.set_defaults(run=_backup)


def _backup(arguments: Namespace) -> None:
    source = stores.find(arguments.store)
    if not isinstance(source, Path):
        raise Refusal("invalid", "back up a PostgreSQL store with pg_dump")
    stores.check_exists(source)
    target: Path = arguments.file.expanduser().absolute()
    if arguments.keep is None:
        _write(source, target)
        return
    if arguments.keep < 1:
        raise Refusal("invalid", "--keep must be at least 1")
    pattern = f"{glob.escape(source.stem)}-{_ANY_DATE}.db"
    older = sorted(target.glob(pattern), reverse=True)
    # This raises if the store is damaged, and then every sound backup stays.
    _write(source, target / f"{source.stem}-{datetime.now(UTC):{_DATE}}.db")
    for each in older[arguments.keep - 1 :]:
        each.unlink()
        say(f"Deleted {each}")


def _write(source: Path, target: Path) -> None:
    # A log that lay beside the copy would be taken for its own.
    for taken in target, Path(f"{target}-wal"):
        if os.path.lexists(taken):
            raise Refusal("exists", f"{taken} exists already; name a new file")
    if not target.parent.is_dir():
        raise Refusal("not_found", f"there is no folder {target.parent}")
    # Under another name until it is whole, and private, since it holds hands.
    with tempfile.TemporaryDirectory(
        ".partial", f"{target.name}.", target.parent
    ) as it:
        partial = Path(it, "store")
        partial.touch(0o600)
        try:
            rooms, problem = _copy(source, partial)
        except sqlite3.Error as error:
            raise StoreError(f"{error}; no backup was made") from None
        partial.rename(target)
    _sync(target, target.parent)
    if problem:
        raise Refusal("damaged", f"{target} is written, but the store {problem}")
    say(f"Backed up {source} to {target} (rooms: {rooms})")


def _copy(source: Path, target: Path) -> tuple[int, str | None]:
    """As it is, of whichever version: a backup comes before an upgrade."""
    with (
        closing(sqlite3.connect(f"{source.as_uri()}?mode=rw", uri=True)) as store,
        closing(sqlite3.connect(target)) as copy,
    ):
        # In one step, and so in one read transaction, which holds up no commit.
        store.backup(copy)
        if problem := schema.damage_in(copy):
            return 0, problem
        return copy.execute("SELECT count(*) FROM rooms").fetchone()[0], None


def _sync(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
