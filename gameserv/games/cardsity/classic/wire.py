"""Cardsity's addresses: the WebSocket, and the decks beside it."""

import re

from twisted.web.resource import IResource

from gameserv.classic import ClassicWire, http
from gameserv.classic.http import Request
from gameserv.games.cardsity.classic.deck_routes import DeckRoutes
from gameserv.games.cardsity.classic.socket import CardsitySocket
from gameserv.games.cardsity.decks.deck import MOST_BYTES


class CardsityWire(ClassicWire):
    addresses = ("ws:", "http:deck/list/json/")
    app = http.routes()

    def set_up(self) -> None:
        self._decks = DeckRoutes(self)

    def body_limit(self, method: str, path: str) -> int | None:
        is_upload = method == "POST" and re.fullmatch("/rooms/[^/]+/decks", path)
        return MOST_BYTES if is_upload else None

    @app.route("/", methods=["GET"])
    def connect(self, request: Request) -> IResource:
        return self.accept(request, CardsitySocket(self))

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

    @app.route("/rooms/<room>/decks/<id>", methods=["DELETE"])
    async def remove_deck(self, request: Request, room: str, id: str) -> bytes:
        return await self._decks.remove(request, room, id)
