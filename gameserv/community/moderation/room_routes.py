"""Finding, inspecting and closing rooms."""

from typing import Annotated, Any

from gameserv.api.callers import Call, Caller
from gameserv.api.routing import After, PlayerNumber, route
from gameserv.community.moderation import orders
from gameserv.community.moderation.messages import (
    Closure,
    FoundRoom,
    FoundRooms,
    Summaries,
)
from gameserv.community.moderation.tables import actions
from gameserv.engine.encoding import codec
from gameserv.rooms.registry import Rooms, room_id
from gameserv.rooms.stored import summaries
from gameserv.store.base import RoomInfo, Store
from gameserv.store.sql import literal

_PAGE_SIZE = 200
_MOST_FOUND, _MOST_NAMED = 50, 6
_RoomId = Annotated[str, "A room's id"]


class OperatorsRoomRoutes:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms

    @route("GET", "/admin/rooms", Caller.OPERATOR)
    async def list_all_rooms(
        self,
        call: Call,
        game: Annotated[str, "Only this game's"] = "",
        after: After = 0,
    ) -> Summaries:
        """Every room, the oldest first."""
        if game:
            self._rooms.rules_for(game)
        found = await self._rooms.db.read(
            lambda store: store.rooms(game or None, after, _PAGE_SIZE + 1)
        )
        page, now = found[:_PAGE_SIZE], self._rooms.now()
        more = str(page[-1].number) if len(found) > len(page) else None
        return Summaries([summaries.summary_of(info, now) for info in page], more)

    @route("GET", "/admin/search", Caller.OPERATOR)
    async def search(
        self, call: Call, q: Annotated[str, "A game, status, id or name"] = ""
    ) -> FoundRooms:
        """The newest rooms that fit."""
        now = self._rooms.now()
        return await self._rooms.db.read(
            lambda it: FoundRooms([_found(it, info, now) for info in _search(it, q)])
        )

    @route("GET", "/admin/rooms/<room>", Caller.OPERATOR)
    async def inspect(self, call: Call, room: _RoomId) -> dict[str, Any]:
        """A room and its players, with no more of the game than a spectator sees."""
        rooms, id, now = self._rooms, room_id(room), self._rooms.now()
        report = await rooms.db.read(
            lambda store: summaries.details(store, rooms.games, id, now)
        )
        live = rooms.cache.peek(id)
        for player in report.get("players", ()):
            player["connected"] = bool(live and live.presence.connected(player["id"]))
        return report

    @route("DELETE", "/admin/rooms/<room>", Caller.OPERATOR)
    async def close(self, call: Call, room: _RoomId) -> dict[str, Any]:
        """Send everybody away, and delete the room."""
        await orders.close_room(self._rooms, id := room_id(room))
        return {"closed": id}

    @route("GET", "/closed-rooms/<id>")
    async def closure(self, call: Call, id: _RoomId) -> Closure:
        """Whether the operator closed a room, in the last 90 days."""
        room = room_id(id)
        return Closure(
            await self._rooms.db.read(lambda it: actions.was_closed(it, room))
        )

    @route("DELETE", "/admin/rooms/<room>/players/<player>", Caller.OPERATOR)
    async def expel(
        self, call: Call, room: _RoomId, player: PlayerNumber
    ) -> dict[str, Any]:
        """Remove a player from a room."""
        await orders.remove_player(self._rooms, room_id(room), player)
        return {"removed": player}


def _search(store: Store, text: str) -> list[RoomInfo]:
    """The newest rooms with this game, status or start of an id, or this person."""
    text = text.strip().lower()
    word = literal(text)
    found = store.select(
        "SELECT id FROM rooms WHERE game = ? OR status = ? OR id LIKE ? ESCAPE '\\' "
        "OR id IN (SELECT room FROM seats "
        "WHERE person = ? OR lower(name) LIKE ? ESCAPE '\\') "
        "ORDER BY number DESC LIMIT ?",
        *(text, text, f"{word.rpartition('/')[2]}%", text, f"%{word}%", _MOST_FOUND),
    )
    return [info for (id,) in found if (info := store.room(id))]


def _found(store: Store, info: RoomInfo, now: float) -> FoundRoom:
    query = (
        "SELECT name FROM seats WHERE room = ? AND seated = 1 ORDER BY player LIMIT ?"
    )
    names = [name for (name,) in store.select(query, info.id, _MOST_NAMED)]
    return FoundRoom(**codec.fields_of(summaries.summary_of(info, now)), people=names)
