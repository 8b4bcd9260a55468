"""Making a room forget who some of its players were."""

from collections.abc import Callable
from functools import partial

from gameserv.engine.encoding import codec
from gameserv.engine.encoding.erasure import erase_from_entry, erase_from_snapshot
from gameserv.engine.room import events, operations
from gameserv.engine.room.transaction import Transaction
from gameserv.rooms.live import chat
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored.archive import ROWS_AT_ONCE
from gameserv.store.sql import Sql, sql

_AT_ONCE = {"entries": ROWS_AT_ONCE, "snapshots": 20}


async def erase_players(rooms: Rooms, id: str, players: list[int]) -> None:
    """They leave, and their names and chat go from all that the room has stored."""
    await rooms.ask_if_open(id, operations.erase(players))
    if spoke := await rooms.db.run(lambda store: chat.erase(store, id, players)):
        await rooms.ask_if_open(id, _tell_clients(spoke))
    await _rewrite(rooms, id, "entries", partial(erase_from_entry, players))
    await _rewrite(rooms, id, "snapshots", partial(erase_from_snapshot, players))


@operations.operation("chat_erased")
def _tell_clients(transaction: Transaction, players: list[int]) -> None:
    """An entry reaches the clients of every node, who still show the chat."""
    for player in players:
        transaction.emit(events.Anonymised(player))


async def erase_reservation(rooms: Rooms, id: str, person: str) -> None:
    """The room's terms stop naming the person, as if they had given up their seat."""
    named = codec.encode(person)
    if any(
        named in each for each in await rooms.db.run(lambda it: it.entries(id, 0, 0))
    ):
        await rooms.ask_if_open(id, operations.give_up_seat(person))
        for table in "snapshots", "entries":
            await _rewrite(rooms, id, table, lambda body: body.replace(named, b'""'))


async def _rewrite(
    rooms: Rooms, id: str, table: str, rewrite: Callable[[bytes], bytes]
) -> None:
    after: int | None = -1
    while after is not None:
        after = await rooms.db.run(
            partial(_rewrite_some, table, id, after, _AT_ONCE[table], rewrite)
        )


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
