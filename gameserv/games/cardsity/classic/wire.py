"""Cardsity's addresses: the WebSocket, and the decks beside it."""

import re

from twisted.web.resource import IResource

from gameserv.classic.wire import ClassicWire
from gameserv.engine.catalog import Rulebook
from gameserv.games.cardsity.classic.directory import Directory
from gameserv.games.cardsity.classic.guest import Guest
from gameserv.games.cardsity.decks.deck import MOST_BYTES
from gameserv.games.cardsity.decks.routes import DeckRoutes
from gameserv.net import http
from gameserv.net.http.site import Request
from gameserv.rooms.gateway import Gateway


class CardsityWire(ClassicWire):
    addresses = ("ws:", "http:deck/list/json/")
    app = http.routes()

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        super().__init__(server, rules)
        self._directory = Directory(server.rooms, rules)
        self._decks = DeckRoutes(server, rules, self.settings)

    def body_limit(self, method: str, path: str) -> int | None:
        is_upload = method == "POST" and re.fullmatch("/rooms/[^/]+/decks", path)
        return MOST_BYTES if is_upload else None

    @app.route("/", methods=["GET"])
    def connect(self, request: Request) -> IResource:
        guest = Guest(self.server, self._directory, http.address_of(request))
        return self.server.sockets.accept(request, guest)

    @app.route("/deck/list/json", methods=["GET"])
    @app.route("/deck/list/json/", methods=["GET"])
    async def public_decks(self, request: Request) -> bytes:
        return await self._decks.public_list(request)

    @app.route("/deck/<id>/json", methods=["GET"])
    @app.route("/deck/<id>/json/", methods=["GET"])
    async def public_deck(self, request: Request, id: str) -> bytes:
        return await self._decks.public_deck(request, id)

    @app.route("/rooms/<room>/decks", methods=["GET"])
    async def room_decks(self, request: Request, room: str) -> bytes:
        return await self._decks.room_list(request, room)

    @app.route("/rooms/<room>/decks", methods=["POST"])
    async def upload_deck(self, request: Request, room: str) -> bytes:
        return await self._decks.upload(request, room)
