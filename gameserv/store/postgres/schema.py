"""The PostgreSQL schema `gameserv`, its numbered migrations, and its nodes' format."""

from importlib.resources import files

from gameserv.engine.encoding import formats
from gameserv.engine.errors import CannotStart
from gameserv.store.postgres.connection import Database

MESSAGE_FORMAT = 3
"""Of `cluster/messages.py`."""
_LOCK = int.from_bytes(b"gameserv")


def migrations() -> list[str]:
    scripts = (files("gameserv.store.postgres") / "migrations").iterdir()
    return [each.read_text("utf-8") for each in sorted(scripts, key=lambda s: s.name)]


def node_format() -> str:
    """What nodes must have in common: their tables, stored records and messages."""
    return f"{len(migrations())}.{formats.FORMAT}.{MESSAGE_FORMAT}"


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


def check_no_other_format(db: Database) -> None:
    """Raise `CannotStart` if a live node speaks another format than ours."""
    # As JSON, since the leases of early releases lack these columns.
    others = db.rows(
        "SELECT coalesce(lease ->> 'name', 'lease ' || epoch), lease ->> 'format' "
        "FROM leases, to_jsonb(leases) AS lease WHERE NOT ended "
        "AND expires > clock_timestamp() AND lease ->> 'format' IS DISTINCT FROM %s "
        "ORDER BY epoch",
        node_format(),
    )
    if others:
        named = ", ".join(
            f"{name} has format {theirs}" if theirs else f"{name} has an older format"
            for name, theirs in others
        )
        raise CannotStart(
            f"nodes of another release run on this store ({named}; this one has "
            f"{node_format()}), so it was left untouched; stop every node before you "
            "start this release, or use the gameserv that they run"
        )


def migrate(db: Database) -> None:
    """Give the store our format. Of nodes that start together, one does it."""
    if version_of(db) == len(migrations()) and _has_our_format(db):
        return
    with db.connected() as connection, connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        done = version_of(db)
        if done == len(migrations()) and _has_our_format(db):
            return
        if done:
            check_no_other_format(db)  # first without the lock, which would stall them
            # Until the commit no lease begins or is renewed. After it, only ours do.
            connection.execute("LOCK TABLE cluster, leases")
            check_no_other_format(db)
            connection.execute("UPDATE leases SET ended = true WHERE NOT ended")
        else:
            # An operator may have made it, for a role that could not.
            if not db.rows("SELECT 1 FROM pg_namespace WHERE nspname = 'gameserv'"):
                connection.execute("CREATE SCHEMA gameserv")
            connection.execute("CREATE TABLE migrations (version int PRIMARY KEY)")
        for version, script in enumerate(migrations()[done:], done + 1):
            connection.execute(script)
            connection.execute("INSERT INTO migrations VALUES (%s)", [version])
        connection.execute("UPDATE cluster SET format = %s", [node_format()])


def _has_our_format(db: Database) -> bool:
    return bool(db.value("SELECT format = %s FROM cluster", node_format()))
