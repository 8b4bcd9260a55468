"""Who the members are, and when each was last online."""

from collections.abc import Collection

from gameserv.store.sql import NOW, Sql, Statement, marks, sql


def note_online(person: str) -> Statement:
    return sql(
        "INSERT INTO last_online SELECT id, ? FROM people WHERE id = ? "
        "ON CONFLICT (person) DO UPDATE SET seen = excluded.seen",
        *(NOW, person),
    )


def seen(store: Sql, person: str) -> float | None:
    found = store.select("SELECT seen FROM last_online WHERE person = ?", person)
    return found[0][0] if found else None


def listed(store: Sql, seconds: float, limit: int) -> list[tuple[str, str, int, int]]:
    """Each id, name and `bot`, and whether they were online within so many seconds."""
    return store.select(
        "SELECT id, name, bot, coalesce(seen, 0) > ? FROM people "
        "LEFT JOIN last_online ON person = id WHERE erased IS NULL "
        "ORDER BY coalesce(seen, created) DESC, id LIMIT ?",
        *(store.wall_clock() - seconds, limit),
    )


def valid(store: Sql, devices: Collection[str]) -> set[str]:
    """Those that still have a key."""
    query = f"SELECT id FROM devices WHERE id IN {marks(devices)} AND key_hash <> ''"
    return {id for (id,) in store.select(query, *devices)}
