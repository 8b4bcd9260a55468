"""Rooms as the operator sees them, read from the store alone. Calls block."""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.room.state import RoomState
from gameserv.rooms.stored import archive
from gameserv.store.base import CLOSED, RoomInfo, Store

_ROOMS_AT_ONCE = 500


@frozen
class Summary:
    id: str
    game: str
    status: str
    seq: int
    idle_seconds: int
    damage: str | None


def every_room(store: Store, game: str | None = None) -> Iterator[RoomInfo]:
    after = 0
    while page := store.rooms(game, after, _ROOMS_AT_ONCE):
        yield from page
        after = page[-1].number


def summary_of(info: RoomInfo, now: float) -> Summary:
    idle = max(int(now - info.seen), 0)
    return Summary(info.id, info.game, info.status, info.seq, idle, info.damage)


def details(store: Store, games: Catalog, id: str, now: float) -> dict[str, Any]:
    """No credential, and no more of the game than a spectator sees."""
    info = store.room(id)
    if info is None or info.status == CLOSED:
        raise archive.no_such_room()
    report = codec.fields_of(summary_of(info, now)) | {"first_seq": info.base + 1}
    if (rules := games.get(info.game)) is None:
        return report
    try:
        return report | _of_room(rules, _room_state(store, rules, info))
    except Exception as error:  # a game's own code may raise anything
        return report | {"damage": archive.cause_of(error)}


def _room_state(store: Store, rules: Rulebook, info: RoomInfo) -> RoomState:
    def rebuild(snapshots: bool) -> RoomState:
        stored = store.load(info.id, info.seq, snapshots)
        if stored is None:
            raise archive.no_such_room()
        return archive.rebuild(rules, stored)

    try:
        return rebuild(snapshots=True)
    except Exception:
        return rebuild(snapshots=False)


def _of_room(rules: Rulebook, room_state: RoomState) -> dict[str, Any]:
    meta = room_state.meta
    return {
        "listed": meta.listed,
        "locked": bool(meta.password_hash),
        "options": meta.options,
        "match": meta.match,
        "host": meta.host,
        "players": [
            {"id": each.id, "name": each.name, "hold": each.hold, "bot": each.bot}
            for each in meta.players
        ],
        "view": rules.game.view(room_state.state, None) if meta.match else None,
    }
