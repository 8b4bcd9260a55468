"""The PostgreSQL schema `gameserv`, and its numbered migrations."""

from importlib.resources import files

from gameserv.engine.errors import CannotStart
from gameserv.store.postgres.connection import Database

_LOCK = int.from_bytes(b"gameserv")


def migrations() -> list[str]:
    scripts = (files("gameserv.store.postgres") / "migrations").iterdir()
    return [each.read_text("utf-8") for each in sorted(scripts, key=lambda s: s.name)]


def version_of(db: Database) -> int:
    """How many migrations the store has had; 0 if there is none."""
    query = "SELECT tablename FROM pg_tables WHERE schemaname = 'gameserv'"
    tables = [name for (name,) in db.rows(query)]
    if tables and "migrations" not in tables:
        raise CannotStart("the schema gameserv is another program's; it was left alone")
    version: int = db.value("SELECT max(version) FROM migrations") if tables else 0
    if version > (newest := len(migrations())):
        raise CannotStart(
            f"the store has version {version}, newer than the {newest} that this "
            "gameserv reads"
        )
    return version


def migrate(db: Database) -> None:
    """Of nodes that start together, one does it while the others wait."""
    if version_of(db) == len(migrations()):
        return
    with db.connected() as connection, connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        done = version_of(db)
        if not done:
            # An operator may have made it, for a role that could not.
            if not db.rows("SELECT 1 FROM pg_namespace WHERE nspname = 'gameserv'"):
                connection.execute("CREATE SCHEMA gameserv")
            connection.execute("CREATE TABLE migrations (version int PRIMARY KEY)")
        for version, script in enumerate(migrations()[done:], done + 1):
            connection.execute(script)
            connection.execute("INSERT INTO migrations VALUES (%s)", [version])
