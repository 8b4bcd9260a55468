"""Writes to give a store, and all that it then holds."""

from gameserv.store.base import RoomRow, Write
from gameserv.store.schema import tables


def opening(room, game="game", listing=None, due=None, status="waiting"):
    return Write(room, 0, b"0", RoomRow(game, listing, due, status))


def moves(room, first, last, snapshot_every=None):
    return [
        Write(room, n, b"%d" % n, snapshot=b"at %d" % n if due else None)
        for n in range(first, last + 1)
        for due in [snapshot_every and n % snapshot_every == 0]
    ]


def everything(store):
    return {
        table: sorted(row for rows in store.dump(table) for row in rows)
        for table in tables()
    }
