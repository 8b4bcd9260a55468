"""The classic wire's addresses: make a game, show its page, and connect to it."""

import re
from functools import partial

from twisted.logger import Logger
from twisted.web.resource import IResource

from gameserv import Refusal
from gameserv.classic import ClassicWire, Room, http
from gameserv.classic.http import Request
from gameserv.games.memory.classic.reading import read_options
from gameserv.games.memory.classic.sockets import PlayerSocket, UnknownGameSocket

_HTML = b"text/html; charset=utf-8"
_REDIRECT_PAGE = """<!doctype html>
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

    def set_up(self) -> None:
        self._original: bool = self.settings.dialect == "original"
        if not self._original and self.client_file("game.html") is not None:
            _log.warn("The memory page in web.client_dir needs memory.dialect=original")

    def allows_client_file(self, first_segment: str) -> bool:
        # The page inserts chat as HTML, and only its own dialect escapes that.
        return self._original and first_segment != "game"

    @app.route("/game", methods=["GET"])
    async def game(self, request: Request) -> bytes | IResource:
        at_root = request.path.count(b"/") == 1
        root = request.prefix + ("/" if at_root else f"/{self.rules.name}/")
        if len(http.argument(request, "g") or "") != self.rules.game.id_length:
            options = read_options(partial(http.argument, request))
            made = await self.rooms.create(request.address, options)
            return _see_other(request, f"{root}game?g={made.id}")
        room = await self._room_if_any(request)
        if room is None:
            return _see_other(request, f"{root}?errmsg=There%20is%20no%20such%20game.")
        # The page dials /ws at the host's root, so is of no use below it.
        page = self.client_file("game.html") if at_root and self._original else None
        if page is not None:
            return page
        redirect = _REDIRECT_PAGE.format(id=room.id, prefix=request.prefix)
        return http.answer(request, redirect.encode(), 200, _HTML)

    @app.route("/", methods=["GET"])
    @app.route("/ws", methods=["GET"])
    async def connect(self, request: Request) -> IResource:
        asked = http.argument(request, "g") or self.rules.name
        gid = re.sub(r"[^A-Za-z0-9]", "", asked)[:32]
        room = await self._room_if_any(request)
        if room is None:
            return self.accept(request, UnknownGameSocket(gid))
        return self.accept(request, PlayerSocket(self, room, gid))

    async def _room_if_any(self, request: Request) -> Room | None:
        try:
            return await self.room_for(request, "g")
        except Refusal as refusal:
            if refusal.code == "no_such_room":
                return None
            raise


def _see_other(request: Request, location: str) -> bytes:
    http.set_headers(request, {b"Location": location.encode()})
    return http.answer(request, b"", 303, _HTML)
