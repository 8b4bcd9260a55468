"""Making a room forget who some of its players were."""

from collections.abc import Callable
from functools import partial

from gameserv.engine.encoding.erasure import erase_from_entry, erase_from_snapshot
from gameserv.engine.room import operations
from gameserv.rooms.live import chat
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored.archive import ROWS_AT_ONCE
from gameserv.store.sql import Sql, sql

_SNAPSHOTS_AT_ONCE = 20


async def erase_players(rooms: Rooms, id: str, players: list[int]) -> None:
    """They leave, and their names and chat go from all that the room has stored."""
    await rooms.ask_if_open(id, operations.erase(players))
    for table, limit, erase in (
        ("entries", ROWS_AT_ONCE, erase_from_entry),
        ("snapshots", _SNAPSHOTS_AT_ONCE, erase_from_snapshot),
    ):
        after: int | None = -1
        while after is not None:
            rewrite = partial(erase, players)
            after = await rooms.db.run(
                partial(_rewrite_some, table, id, after, limit, rewrite)
            )
    await rooms.db.run(lambda store: chat.erase(store, id, players))


def _rewrite_some(
    table: str,
    room: str,
    after: int,
    limit: int,
    rewrite: Callable[[bytes], bytes],
    store: Sql,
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
