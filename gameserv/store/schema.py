"""The SQLite schema: its numbered migrations, and whether a file is ours to open."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from gameserv.engine.errors import CannotStart

APPLICATION_ID = int.from_bytes(b"game")

# Checking every page takes time in proportion to the file. In a larger store,
# damage is found when the room that it touches is loaded.
_FULL_CHECK_BYTES = 32 * 2**20


def check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < (3, 33):  # the first with UPDATE ... FROM
        raise CannotStart(
            f"SQLite 3.33 or later is needed; Python has {sqlite3.sqlite_version}"
        )


def migrations() -> list[str]:
    """The scripts in order. A store of version N has run the first N."""
    scripts = (files("gameserv.store") / "migrations").iterdir()
    return [each.read_text("utf-8") for each in sorted(scripts, key=lambda s: s.name)]


def migrate(db: sqlite3.Connection) -> None:
    done = _pragma(db, "user_version")
    for version, script in enumerate(migrations()[done:], done + 1):
        with db:
            db.executescript(
                f"BEGIN IMMEDIATE; {script}\n"
                f"PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {version};"
            )


def inspect(path: Path, every_page: bool = True) -> None:
    """Raise `CannotStart` if the file may not be opened. Never writes to it."""
    check_sqlite_version()
    if path.exists():
        with _reading(path) as db:
            size = path.stat().st_size
            problem = _problem(db, size)
            if not problem and every_page and size <= _FULL_CHECK_BYTES:
                problem = damage_in(db, "quick_check")
        if problem:
            raise _refusal(path, problem)


def version_of(path: Path) -> int:
    """0 if there is no store."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return 0
    with _reading(path) as db:
        if _pragma(db, "application_id") != APPLICATION_ID:
            inspect(path)
        return _pragma(db, "user_version")


def damage_in(db: sqlite3.Connection, check: str = "integrity_check") -> str | None:
    try:
        (verdict,) = db.execute(f"PRAGMA {check}(1)").fetchone()
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    return None if verdict == "ok" else f"is damaged ({verdict.splitlines()[-1]})"


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise CannotStart(f"the store {path} is not a file")
    # Even a reader leaves files beside the store, unless it is told that nothing
    # changes; but then it would miss a log that a killed server left.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as db:
            yield db
    except sqlite3.OperationalError as error:
        raise _refusal(path, f"cannot be read ({error})") from None
    except sqlite3.Error as error:
        raise _refusal(path, f"is damaged ({error})") from None


def _refusal(path: Path, problem: str) -> CannotStart:
    return CannotStart(f"the store {path} {problem}; it was left untouched")


def _problem(db: sqlite3.Connection, size: int) -> str | None:
    version, newest = _pragma(db, "user_version"), len(migrations())
    tables = _tables(db)
    if version > newest:
        return (
            f"has version {version}, newer than the {newest} that this gameserv reads"
        )
    if (tables or version) and _pragma(db, "application_id") != APPLICATION_ID:
        return "is another program's database"
    # SQLite takes a file of one byte for an empty database.
    if size % 512:
        return "is damaged (it ends in the middle of a page)"
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript("".join(migrations()[:version]))
        if missing := _tables(model) - tables:
            return f"is damaged (it has no table {min(missing)})"
    return None


def _tables(db: sqlite3.Connection) -> set[str]:
    rows = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name for (name,) in rows}


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


@cache
def tables() -> dict[str, tuple[str, ...]]:
    """Each table's columns, in both backends. A table follows those it references.

    Only the room time is left out, which each backend keeps in its own way.
    """
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript("".join(migrations()))
        rows = model.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND t.name <> 'sqlite_sequence' "
            "AND c.name <> 'now' ORDER BY t.rowid, c.cid"
        )
        return {
            table: tuple(column for _, column in columns)
            for table, columns in groupby(rows, itemgetter(0))
        }
