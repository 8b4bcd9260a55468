"""The routes under `/api/v1/admin`."""

from collections.abc import Callable
from typing import TypeVar

from gameserv.api.admin import summaries
from gameserv.api.admin.messages import Announcement, NewBan
from gameserv.api.admin.stats import Stats
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http.site import Request
from gameserv.rooms import admin
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.moderation import read_target
from gameserv.rooms.registry import room_id
from gameserv.store import moderation
from gameserv.store.base import Store

T = TypeVar("T")

_ADMIN = "/api/v1/admin"
_ROOMS = f"{_ADMIN}/rooms"
_PAGE_SIZE = 200


class AdminApi:
    app = http.routes()

    def __init__(self, server: Gateway) -> None:
        self._server = server
        self._rooms = server.rooms
        self._stats = Stats(server)

    @app.route(_ROOMS, methods=["GET"])
    async def list_rooms(self, request: Request) -> bytes:
        self._admit(request)
        if game := http.argument(request, "game"):
            self._rooms.rules_for(game)
        after = http.number(request, "after") or 0
        found = await self._rooms.read(
            lambda store: store.rooms(game, after, _PAGE_SIZE + 1)
        )
        page, now = found[:_PAGE_SIZE], self._rooms.now()
        return http.answer_json(
            request,
            {
                "rooms": [summaries.summary_of(info, now) for info in page],
                "next": str(page[-1].number) if len(found) > len(page) else None,
            },
        )

    @app.route(f"{_ADMIN}/search", methods=["GET"])
    async def search(self, request: Request) -> bytes:
        self._admit(request)
        text, now = http.argument(request, "q") or "", self._rooms.now()
        found = await self._rooms.read(lambda store: summaries.search(store, text))
        return http.answer_json(
            request, {"rooms": [summaries.summary_of(info, now) for info in found]}
        )

    @app.route(f"{_ADMIN}/stats", methods=["GET"])
    async def stats(self, request: Request) -> bytes:
        self._admit(request)
        return http.answer_json(request, await self._stats.of_all_nodes())

    @app.route(f"{_ADMIN}/moderation", methods=["GET"])
    async def moderation_lists(self, request: Request) -> bytes:
        def read(store: Store) -> dict[str, object]:
            return {
                "reports": moderation.reports(store),
                "bans": moderation.bans(store),
                "log": moderation.actions(store),
            }

        self._admit(request)
        return http.answer_json(request, await self._rooms.read(read))

    @app.route(f"{_ADMIN}/reports/<report>", methods=["DELETE"])
    async def dismiss(self, request: Request, report: str) -> bytes:
        self._admit(request)
        if not await self._rooms.with_store(lambda it: moderation.dismiss(it, report)):
            raise Refusal("not_found", "There is no such report.")
        return http.answer_json(request, {"dismissed": report})

    @app.route(f"{_ADMIN}/bans", methods=["POST"])
    async def ban(self, request: Request) -> bytes:
        def ban(store: Store) -> str:
            kind, target = read_target(store, asked.target)
            moderation.ban(store, kind, target, asked.reason, asked.hours)
            return target

        self._admit(request)
        asked = http.read_json(request, NewBan)
        return http.answer_json(request, {"banned": await self._moderate(ban)}, 201)

    @app.route(f"{_ADMIN}/bans/<path:target>", methods=["DELETE"])
    async def unban(self, request: Request, target: str) -> bytes:
        self._admit(request)
        if not await self._moderate(lambda store: moderation.unban(store, target)):
            raise Refusal("not_found", "There is no such ban.")
        return http.answer_json(request, {"unbanned": target})

    @app.route(f"{_ADMIN}/announcement", methods=["POST"])
    async def announce(self, request: Request) -> bytes:
        self._admit(request)
        asked = http.read_json(request, Announcement)
        await self._moderate(
            lambda store: moderation.announce(store, asked.text, 60 * asked.minutes)
        )
        return http.answer_json(request, asked)

    @app.route(f"{_ROOMS}/<room>", methods=["GET"])
    async def inspect(self, request: Request, room: str) -> bytes:
        self._admit(request)
        rooms, id, now = self._rooms, room_id(room), self._rooms.now()
        report = await rooms.read(
            lambda store: summaries.details(store, rooms.games, id, now)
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
            raise Refusal("no_such_player", "A player is named by their number.")
        await admin.remove_player(self._rooms, room_id(room), number)
        return http.answer_json(request, {"removed": number})

    async def _moderate(self, action: Callable[[Store], T]) -> T:
        """It holds here at once, and on other nodes within a second."""
        result = await self._rooms.with_store(action)
        await self._server.moderation.refresh()
        return result

    def _admit(self, request: Request) -> None:
        server = self._server
        if not (key := server.settings.admin.key):
            raise Refusal("not_found", "There is nothing at this address.")
        if not server.key_matches("admin", key, http.bearer(request), request.address):
            raise Refusal("unknown_token", "Send admin.key as Authorization: Bearer.")
