"""The classic wire's addresses: make a game, show its page, and connect to it."""

import re
from functools import partial
from weakref import WeakValueDictionary

from twisted.logger import Logger
from twisted.web.resource import IResource

from gameserv.classic.wire import ClassicWire
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.games.memory.classic.reading import read_options
from gameserv.games.memory.classic.sockets import Circle, Guest, Stray
from gameserv.net import http
from gameserv.net.http.files import file_in
from gameserv.net.http.site import Request
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.room import Room

_HTML = b"text/html; charset=utf-8"
_SIGNPOST = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={prefix}/r/{id}">
<title>Memory</title>
<p><a href="{prefix}/r/{id}">Go to the table</a></p>
"""

_log = Logger()


class MemoryWire(ClassicWire):
    addresses = ("http:game", "ws:ws")
    app = http.routes()

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        super().__init__(server, rules)
        self._original: bool = self.settings.dialect == "original"
        self._circles: WeakValueDictionary[Room, Circle] = WeakValueDictionary()
        if not self._original and self._operators_page() is not None:
            _log.warn("The memory page in web.client_dir needs memory.dialect=original")

    def allows_client_file(self, first_segment: str) -> bool:
        # The page inserts chat as HTML, and only its own dialect escapes that.
        return self._original and first_segment != "game"

    @app.route("/game", methods=["GET"])
    async def game(self, request: Request) -> bytes | IResource:
        at_root = request.path.count(b"/") == 1
        root = request.prefix + ("/" if at_root else f"/{self.rules.name}/")
        if len(http.argument(request, "g") or "") != self.rules.game.id_length:
            self.server.new_rooms.charge(http.address_of(request))
            options = read_options(partial(http.argument, request))
            made = await self.server.rooms.create(self.rules, options)
            return _see_other(request, f"{root}game?g={made.id}")
        room = await self._room_if_any(request)
        if room is None:
            return _see_other(request, f"{root}?errmsg=There%20is%20no%20such%20game.")
        # The page dials /ws at the host's root, so is of no use below it.
        page = self._operators_page() if at_root and self._original else None
        if page is not None:
            return page
        signpost = _SIGNPOST.format(id=room.id, prefix=request.prefix)
        return http.answer(request, signpost.encode(), 200, _HTML)

    @app.route("/", methods=["GET"])
    @app.route("/ws", methods=["GET"])
    async def connect(self, request: Request) -> IResource:
        asked = http.argument(request, "g") or self.rules.name
        gid = re.sub(r"[^A-Za-z0-9]", "", asked)[:32]
        room = await self._room_if_any(request)
        if room is None:
            return self.server.sockets.accept(request, Stray(gid))
        circle = self._circles.setdefault(room, Circle(room, self._original))
        return self.server.sockets.accept(request, Guest(circle, gid))

    async def _room_if_any(self, request: Request) -> Room | None:
        try:
            return await self.room_for(request, "g")
        except Refusal as refusal:
            if refusal.code == "no_such_room":
                return None
            raise

    def _operators_page(self) -> IResource | None:
        folder = self.server.settings.web.client_dir
        return file_in(folder, [b"game.html"]) if folder else None


def _see_other(request: Request, location: str) -> bytes:
    http.set_headers(request, {b"Location": location.encode()})
    return http.answer(request, b"", 303, _HTML)
