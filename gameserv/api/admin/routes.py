"""The routes under `/api/v1/admin`."""

from gameserv.api.admin import reports
from gameserv.engine import codec
from gameserv.engine.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http.site import Request
from gameserv.rooms import admin
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import room_id

_ROOMS = "/api/v1/admin/rooms"
_PAGE_SIZE = 200


class AdminApi:
    app = http.routes()

    def __init__(self, server: Gateway) -> None:
        self._server = server
        self._rooms = server.rooms

    @app.route(_ROOMS, methods=["GET"])
    async def list_rooms(self, request: Request) -> bytes:
        self._admit(request)
        if game := http.argument(request, "game"):
            self._rooms.rules_for(game)
        after = http.natural(http.argument(request, "after") or "0")
        if after is None:
            raise ValidationError("after", "must be a whole number, 0 or more")
        found = await self._rooms.with_store(
            lambda store: store.rooms(game, after, _PAGE_SIZE + 1)
        )
        page, now = found[:_PAGE_SIZE], self._rooms.now()
        return http.answer_json(
            request,
            {
                "rooms": [reports.summary_of(info, now) for info in page],
                "next": str(page[-1].number) if len(found) > len(page) else None,
            },
        )

    @app.route(f"{_ROOMS}/<room>", methods=["GET"])
    async def inspect(self, request: Request, room: str) -> bytes:
        self._admit(request)
        rooms, id, now = self._rooms, room_id(room), self._rooms.now()
        report = await rooms.with_store(
            lambda store: reports.details(store, rooms.games, id, now)
        )
        live = [each.presence for each in rooms.cache.all() if each.id == id]
        for player in report.get("players", ()):
            player["connected"] = any(each.connected(player["id"]) for each in live)
        return http.answer(request, codec.encode(report))

    @app.route(f"{_ROOMS}/<room>", methods=["DELETE"])
    async def close(self, request: Request, room: str) -> bytes:
        self._admit(request)
        await admin.close_room(self._rooms, id := room_id(room))
        return http.answer_json(request, {"closed": id})

    @app.route(f"{_ROOMS}/<room>/players/<player>", methods=["DELETE"])
    async def remove_player(self, request: Request, room: str, player: str) -> bytes:
        self._admit(request)
        if (number := http.natural(player)) is None:
            raise Refusal("no_such_player", "A player is named by his number.")
        await admin.remove_player(self._rooms, room_id(room), number)
        return http.answer_json(request, {"removed": number})

    def _admit(self, request: Request) -> None:
        server = self._server
        if not (key := server.settings.admin.key):
            raise Refusal("not_found", "There is nothing at this address.")
        if not server.key_matches("admin", key, http.bearer(request), request.address):
            raise Refusal("unknown_token", "Send admin.key as Authorization: Bearer.")
