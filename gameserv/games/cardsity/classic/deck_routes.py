"""Decks over HTTP: the two classic routes, and a room's own list and uploads."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar
from urllib.parse import parse_qsl

from attrs import asdict
from twisted.internet.defer import DeferredLock
from twisted.logger import Logger

from gameserv import Refusal
from gameserv.classic import (
    ClassicWire,
    JobFailed,
    RateLimiters,
    Seat,
    Status,
    commands,
    http,
)
from gameserv.classic.http import Request
from gameserv.games.cardsity.decks import json_format
from gameserv.games.cardsity.decks.deck import MOST_SECONDS, too_complex
from gameserv.games.cardsity.decks.library import Library, no_such_deck
from gameserv.games.cardsity.decks.upload import preview_upload, read_upload
from gameserv.games.cardsity.model import (
    FEWEST_PLAYERS,
    MOST_DECKS,
    Options,
    Settings,
)

T = TypeVar("T")

_log = Logger()


class DeckRoutes:
    def __init__(self, wire: ClassicWire) -> None:
        self._wire = wire
        settings: Settings = wire.settings
        self._megabytes = settings.uploads_megabytes
        # Two changes at once to a room's decks would otherwise lose one of them.
        self._choosing = DeferredLock()
        self._uploads = RateLimiters(
            wire.clock, "uploads", settings.uploads_per_minute, 60
        )

    async def public_list(self, request: Request) -> bytes:
        self._wire.count_request(request.address)
        decks = [
            {"id": deck.id, "name": deck.name, "official": deck.official}
            for deck in reversed(await self._read(Library.public))
        ]
        return http.answer_json(request, {"decks": decks})

    async def public_deck(self, request: Request, asked: str) -> bytes:
        self._wire.count_request(request.address)
        id = _deck_id(asked)
        deck = await self._read(lambda library: library.public_deck(id))
        return http.answer_json(request, json_format.write(id, deck))

    async def room_list(self, request: Request, id: str) -> bytes:
        seat = await self._seat(request, id)
        room = seat.room
        self._wire.count_request(request.address)
        chosen = room.committed.meta.options.decks
        decks = await self._read(lambda all: all.offered_to(room.id, chosen))
        own = await self._read(lambda all: all.uploaded_by(room.id, seat.player))
        return http.answer_json(request, {"decks": decks, "yours": own})

    async def upload(self, request: Request, id: str) -> bytes:
        """Store the body as a deck of this room and choose it, or only preview it."""
        seat = await self._seat(request, id)
        _check_host(seat)
        room = seat.room
        meta = room.committed.meta
        if len(meta.options.decks) >= MOST_DECKS:
            raise Refusal("too_many_decks", f"A room has {MOST_DECKS} decks at most.")
        self._wire.rooms.check_space()
        self._uploads.charge(request.address)
        upload = http.read_upload(request)
        if _is_dry_run(request):
            players = max(len(meta.players), FEWEST_PLAYERS)
            job = partial(preview_upload, upload, players, meta.options.max_rounds)
            return http.answer(request, await self._in_worker(job))
        deck, warnings = await self._in_worker(partial(read_upload, upload))
        added = await self._with_library(
            lambda library: library.upload(deck, room.id, seat.player, self._megabytes)
        )
        try:
            async with self._choosing:
                decks = [*room.head.meta.options.decks, added.id]
                await seat.ask(commands.Configure({"decks": decks}))
        except Refusal:
            with suppress(Refusal):
                await self._with_library(lambda library: library.remove(added.id))
            raise
        notes = {"warnings": warnings} if warnings else {}
        return http.answer_json(request, asdict(added) | notes, 201)

    async def remove(self, request: Request, id: str, asked: str) -> bytes:
        """Take one of the room's uploads out of its options, and delete it."""
        seat = await self._seat(request, id)
        _check_host(seat)
        room = seat.room
        deck = _deck_id(asked)
        async with self._choosing:
            chosen = room.head.meta.options.decks
            offered = await self._with_library(
                lambda it: it.offered_to(room.id, chosen)
            )
            if not any(each.id == deck and each.room == room.id for each in offered):
                raise Refusal("not_found", f"This room has no uploaded deck {deck}.")
            own = await self._read(lambda it: it.uploaded_by(room.id, seat.player))
            if deck not in own:
                raise Refusal(
                    "forbidden", "Only the player who added a deck may delete it."
                )
            if deck in chosen:
                rest = [d for d in offered if d.id in chosen and d.id != deck]
                ids = [each.id for each in rest]
                if not (any(d.black for d in rest) and any(d.white for d in rest)):
                    ids = [*dict.fromkeys([*Options().decks, *ids])][:MOST_DECKS]
                await seat.ask(commands.Configure({"decks": ids}))
            await self._with_library(lambda library: library.remove(deck))
        return http.answer_json(request, {"chosen": room.committed.meta.options.decks})

    async def _in_worker(self, job: Callable[[], T]) -> T:
        try:
            return await self._wire.run_in_process(job, MOST_SECONDS)
        except JobFailed as failure:
            _log.warn("A deck could not be read: {failure}", failure=failure)
            raise too_complex() from None

    async def _seat(self, request: Request, id: str) -> Seat:
        rooms = self._wire.rooms
        room = await rooms.find(id, request.address)
        return rooms.seat(room, self._wire.player_of(room, request))

    async def _read(self, use: Callable[[Library], T]) -> T:
        return await self._wire.rooms.read_key_values(lambda it: use(Library(it)))

    async def _with_library(self, use: Callable[[Library], T]) -> T:
        return await self._wire.rooms.with_key_values(lambda it: use(Library(it)))


def _check_host(seat: Seat) -> None:
    meta = seat.room.committed.meta
    if seat.player != meta.host:
        raise Refusal("not_host", "Only the host may add or remove a deck.")
    if meta.status is Status.PLAYING:
        raise Refusal("already_started", "Add or remove a deck between games.")


def _deck_id(asked: str) -> int:
    id = http.natural(asked)
    if id is None:
        raise no_such_deck("of that name; use the deck's number")
    return id


def _is_dry_run(request: Request) -> bool:
    """A bare `?dry_run` counts too, since storing the deck would be a bad surprise."""
    _, _, query = request.uri.decode(errors="replace").partition("?")
    value = dict(parse_qsl(query, keep_blank_values=True)).get("dry_run", "false")
    if value.lower() not in ("", "1", "true", "0", "false"):
        raise Refusal("invalid", "dry_run must be true or false.", field="dry_run")
    return value.lower() not in ("0", "false")
