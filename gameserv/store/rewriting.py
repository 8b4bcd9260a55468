"""Changing stored entries and snapshots. Only the erasure of a person does that."""

from collections.abc import Callable

from gameserv.store.sql import Sql, sql


def rewrite_some(
    store: Sql,
    table: str,
    room: str,
    after: int,
    limit: int,
    rewrite: Callable[[bytes], bytes],
) -> int | None:
    """Rewrite some rows past the seq `after`. Returns where to go on, or None."""
    found = store.select(
        f"SELECT seq, body FROM {table} WHERE room = ? AND seq > ? "
        "ORDER BY seq LIMIT ?",
        *(room, after, limit),
    )
    query = f"UPDATE {table} SET body = ? WHERE room = ? AND seq = ? AND body = ?"
    changed = [
        sql(query, new, room, seq, old)
        for seq, old in found
        if (new := rewrite(old)) != old
    ]
    if changed and 0 in store.execute(*changed):
        return after  # another node changed a row meanwhile
    return found[-1][0] if len(found) == limit else None
