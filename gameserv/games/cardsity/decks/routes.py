"""Decks over HTTP: the two classic routes, and a room's own list and upload."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from twisted.internet.defer import DeferredLock

from gameserv.engine.catalog import Rulebook
from gameserv.engine.commands import Configure
from gameserv.engine.errors import Refusal
from gameserv.engine.state import Status
from gameserv.games.cardsity.decks import json_format
from gameserv.games.cardsity.decks.deck import Deck
from gameserv.games.cardsity.decks.library import Library, no_such_deck
from gameserv.games.cardsity.decks.reading import read_deck
from gameserv.games.cardsity.model import MOST_DECKS, Settings
from gameserv.net import http
from gameserv.net.http.site import Request
from gameserv.net.limits import RateLimiters
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import no_such_room
from gameserv.rooms.room import Room

T = TypeVar("T")


class DeckRoutes:
    def __init__(self, server: Gateway, rules: Rulebook, settings: Settings) -> None:
        self._server = server
        self._rooms = server.rooms
        self._rules = rules
        self._megabytes = settings.uploads_megabytes
        # Or of two uploads at once, only the later would be chosen.
        self._choosing = DeferredLock()
        self._uploads = RateLimiters(
            server.rooms.clock, "uploads", settings.uploads_per_minute, 60
        )

    async def public_list(self, request: Request) -> bytes:
        self._server.requests.charge(http.address_of(request))
        decks = [
            {"id": deck.id, "name": deck.name, "official": deck.official}
            for deck in reversed(await self._with_library(Library.public))
        ]
        return http.answer_json(request, {"decks": decks})

    async def public_deck(self, request: Request, asked: str) -> bytes:
        self._server.requests.charge(http.address_of(request))
        id = http.natural(asked)
        if id is None:
            raise no_such_deck("of that name; a deck goes by its number")

        def read(library: Library) -> Deck:
            if library.summary(id).room is not None:
                raise no_such_deck(id)
            return library.deck(id)

        deck = await self._with_library(read)
        return http.answer_json(request, json_format.write(id, deck))

    async def room_list(self, request: Request, id: str) -> bytes:
        room, _ = await self._as_player(request, id)
        self._server.requests.charge(request.address)
        chosen = room.committed.meta.options.decks
        decks = await self._with_library(lambda all: all.offered_to(room.id, chosen))
        return http.answer_json(request, {"decks": decks})

    async def upload(self, request: Request, id: str) -> bytes:
        """Store the body as a deck of this room, and add it to the chosen ones."""
        room, player = await self._as_player(request, id)
        _check_upload(room, player)
        self._uploads.charge(http.address_of(request))
        assert request.content is not None
        data = request.content.read()
        filename, name = (http.argument(request, key) for key in ("filename", "name"))
        deck = await self._rooms.compute(lambda: read_deck(data, filename or "", name))
        added = await self._with_library(
            lambda library: library.upload(deck, room.id, self._megabytes)
        )
        try:
            async with self._choosing:
                choice = Configure({"decks": [*room.head.meta.options.decks, added.id]})
                await room.ask(
                    await self._rooms.preparer.operation_for(room, player, choice)
                )
        except Refusal:
            with suppress(Refusal):
                await self._with_library(lambda library: library.remove(added.id))
            raise
        return http.answer_json(request, added, 201)

    async def _as_player(self, request: Request, id: str) -> tuple[Room, int]:
        room = await self._server.find_room(id, request.address)
        if room.rules is not self._rules:
            raise no_such_room()
        return room, self._server.admit(room, http.bearer(request) or "")

    async def _with_library(self, use: Callable[[Library], T]) -> T:
        return await self._rooms.with_key_values(
            self._rules, lambda it: use(Library(it))
        )


def _check_upload(room: Room, player: int) -> None:
    """Spare the work of reading a file that the room would then refuse."""
    meta = room.committed.meta
    if player != meta.host:
        raise Refusal("not_host", "Only the host may upload a deck.")
    if meta.status is Status.PLAYING:
        raise Refusal("already_started", "Upload a deck between games.")
    if len(meta.options.decks) >= MOST_DECKS:
        raise Refusal("too_many_decks", f"A room has {MOST_DECKS} decks at most.")
