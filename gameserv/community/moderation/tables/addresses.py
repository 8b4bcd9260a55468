"""Where each person last used their key, in case they are banned."""

from gameserv.store.sql import NOW, Sql, Statement, sql

KEPT_SECONDS = 30 * 86400


def note(person: str, address: str) -> Statement:
    """It adds no row for a person who is erased."""
    return sql(
        "INSERT INTO last_addresses SELECT id, ?, ? FROM people "
        "WHERE id = ? AND erased IS NULL ON CONFLICT (person) "
        "DO UPDATE SET address = excluded.address, seen = excluded.seen",
        *(address, NOW, person),
    )


def last_of(store: Sql, person: str) -> str | None:
    """A report about them counts too, and outlives their erasure."""
    found = store.select(
        "SELECT address, seen FROM last_addresses WHERE person = ? UNION ALL "
        "SELECT address, created FROM report_people p JOIN reports r "
        "ON r.id = p.report AND r.player = p.player "
        "WHERE person = ? AND address <> '' AND created > ? ORDER BY 2 DESC LIMIT 1",
        *(person, person, store.wall_clock() - KEPT_SECONDS),
    )
    return found[0][0] if found else None


def forget(person: str) -> Statement:
    return sql("DELETE FROM last_addresses WHERE person = ?", person)


def delete_old(store: Sql) -> None:
    before = store.wall_clock() - KEPT_SECONDS
    store.execute(sql("DELETE FROM last_addresses WHERE seen < ?", before))
