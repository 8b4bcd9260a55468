"""`gameserv migrate-store`: everything in a SQLite store, copied to PostgreSQL."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from tqdm import tqdm

from gameserv.cli import say, stores
from gameserv.cli.verify import check_people, check_rooms
from gameserv.engine.errors import Refusal
from gameserv.store.base import Store
from gameserv.store.location import is_postgres
from gameserv.store.schema import tables


def add_to(parser: ArgumentParser) -> None:
    """copy a SQLite store into an empty PostgreSQL database, and verify the copy"""
    parser.add_argument(
        "source", metavar="FROM", help="the file; stop its server first"
    )
    parser.add_argument("target", metavar="TO", help="a postgresql:// URL")
    parser.set_defaults(run=_migrate)


def _migrate(arguments: Namespace) -> None:
    path = stores.find(arguments.source)
    if not isinstance(path, Path) or not is_postgres(arguments.target):
        raise Refusal("invalid", "FROM is a SQLite file, and TO a postgresql:// URL")
    target = stores.connect(arguments.target)
    from gameserv.store.postgres import connection, schema

    name = connection.describe(arguments.target)
    with (
        closing(target),
        closing(stores.open_store(path)) as source,
        stores.unserved(source, path) as alone,
    ):
        if not alone:
            raise Refusal("in_use", f"stop the server that runs on {path} first")
        # One transaction, so that no node ever finds half a store.
        with target.db.connected() as database, database.transaction():
            schema.migrate(target.db)
            if target.leases.live():
                raise Refusal("in_use", f"stop the nodes that run on {name} first")
            if any(_digest(target, table)[0] for table in tables()):
                raise Refusal("exists", f"the store in {name} is not empty")
            _copy(source, target)
        say(f"Copied {path} to {name}, and compared every row")
        if check_rooms(target) + check_people(target):
            raise Refusal("damaged", f"those rooms were copied as they are in {path}")


def _copy(source: Store, target: Store) -> None:
    for table in tables():
        with tqdm(desc=table, unit=" rows", leave=False, disable=None) as progress:
            for rows in source.dump(table):
                target.fill(table, rows)
                progress.update(len(rows))
        if _digest(source, table) != _digest(target, table):
            raise Refusal("differs", f"the copy of {table} differs; nothing was kept")
    target.commit([], source.clock())


def _digest(store: Store, table: str) -> tuple[int, int]:
    """How many rows, and a sum that their order does not change."""
    count = total = 0
    for rows in store.dump(table):
        count += len(rows)
        for row in rows:
            total += int.from_bytes(sha256(repr(row).encode()).digest())
    return count, total
