"""Saved decks as a feature: their routes, their quota, and their life in rooms."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from twisted.logger import Logger

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.routing import route
from gameserv.community.decks import tables
from gameserv.community.decks.messages import (
    NewlySavedDeck,
    Quota,
    SavedDeck,
    SavedDecks,
)
from gameserv.community.feature import Feature
from gameserv.engine.contract.decks import MOST_READING_SECONDS, DeckFormat
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events
from gameserv.engine.room.state import Change
from gameserv.net import http
from gameserv.net.limits import RateLimiters
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.store.base import Store
from gameserv.store.sql import Statement
from gameserv.workers.jobs import JobFailed
from gameserv.workers.pool import Pool

T = TypeVar("T")

DeckId = Annotated[str, "A saved deck's id"]
GameName = Annotated[str, "The game that the deck is for"]
Name = Annotated[str, "The deck's name; by default the one in the file, or of it"]

_SWEEP_SECONDS = 60
_AT_ONCE = 5

_log = Logger()


class Decks(Feature):
    def __init__(self, rooms: Rooms, pool: Pool) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._pool = pool
        limits = rooms.settings.limits
        self._quota = Quota(
            limits.decks_per_person, int(limits.deck_megabytes_per_person * 10**6)
        )
        self._most_in_all = limits.deck_megabytes * 10**6
        self._files = RateLimiters(
            rooms.clock, "deck files", limits.deck_files_per_minute, 60
        )

    def start(self, tasks: PeriodicTasks) -> None:
        sweep = partial(self._in_batches, tables.delete_unused)
        tasks.with_store_every(_SWEEP_SECONDS, sweep)

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        if room.rules.deck_format and any(
            isinstance(each, events.Opened | events.Configured)
            for each in change.events
        ):
            options = change.after.meta.options
            return tables.choose_for_room(room.id, room.rules, options)
        return ()

    async def export(self, person: str) -> dict[str, Any]:
        def read(store: Store) -> list[dict[str, Any]]:
            return [
                codec.fields_of(deck) | {"content": codec.parse(content)}
                for deck in tables.of_person(store, person)
                if (content := tables.content(store, deck))
            ]

        return {"decks": await self._db.read(read)}

    async def needs(self, person: str) -> bool:
        return bool(await self._of(person))

    async def forget(self, person: str) -> None:
        await self._in_batches(partial(tables.forget, person=person))

    @route("GET", "/me/decks", Caller.ANY_PERSON)
    async def saved_decks(self, call: Call) -> SavedDecks:
        """Your saved decks, and how many you may keep."""
        return SavedDecks(tuple(await self._of(call.me.id)), self._quota)

    @route("POST", "/me/decks/preview", Caller.PERSON, answer=Any, upload=True)
    async def preview_deck(self, call: Call, game: GameName = "") -> bytes:
        """What a game reads in a deck's files. Nothing is saved."""
        job = partial(self._format(game).preview, http.read_upload(call.request))
        return http.answer(call.request, await self._in_worker(call, job))

    @route("POST", "/me/decks", Caller.PERSON, status=201, refusals=[409], upload=True)
    async def save_deck(
        self, call: Call, game: GameName = "", name: Name = ""
    ) -> NewlySavedDeck:
        """Save a deck from its files."""
        return await self._save(call, game, None)

    @route("POST", "/me/decks/<deck>", Caller.PERSON, refusals=[409], upload=True)
    async def replace_deck(
        self, call: Call, deck: DeckId, name: Name = ""
    ) -> NewlySavedDeck:
        """Replace a deck's name and cards. Rooms that chose it keep the old ones."""
        game = _among(await self._of(call.me.id), deck).game
        return await self._save(call, game, deck)

    @route("GET", "/me/decks/<deck>", Caller.ANY_PERSON, answer=Any, media="*/*")
    async def download_deck(
        self,
        call: Call,
        deck: DeckId,
        format: Annotated[str, "A suffix that the game writes, such as `csv`"] = "",
    ) -> bytes:
        """A deck as a file, which can be uploaded again."""

        def read(store: Store) -> tuple[SavedDeck, bytes]:
            found = _among(tables.of_person(store, call.me.id), deck)
            if (content := tables.content(store, found)) is None:
                raise _no_such_deck()
            return found, content

        found, content = await self._db.read(read)
        writer = self._format(found.game)
        suffix = format or next(iter(writer.media))
        if suffix not in writer.media:
            raise ValidationError("format", f"must be {' or '.join(writer.media)}")
        job = partial(writer.write, content, suffix)
        file = await self._in_worker(call, job)
        saved_as = f"attachment; filename*=UTF-8''{quote(found.name, '')}.{suffix}"
        http.set_headers(call.request, {b"Content-Disposition": saved_as.encode()})
        return http.answer(call.request, file, 200, writer.media[suffix].encode())

    @route("DELETE", "/me/decks/<deck>", Caller.PERSON)
    async def delete_deck(self, call: Call, deck: DeckId) -> Done:
        """Delete a deck. Rooms that chose it keep its cards."""
        _among(await self._of(call.me.id), deck)
        await self._db.execute(tables.retire(deck))
        await self._tidy(call.me.id)
        return Done()

    async def _save(
        self, call: Call, game: str, replaced: str | None
    ) -> NewlySavedDeck:
        job = partial(self._format(game).read, http.read_upload(call.request))
        self._rooms.space.check()
        summary, content, warnings = await self._in_worker(call, job)
        id, version = replaced or secrets.token_hex(8), secrets.choice(tables.VERSIONS)
        deck = SavedDeck(id, game, version, summary.name, summary.counts, len(content))

        def save(store: Store) -> None:
            kept = tables.of_person(store, call.me.id)
            old = _among(kept, replaced) if replaced else None
            self._check_quota(kept, old, deck)
            if 0 < self._most_in_all < tables.total_size(store) + deck.size:
                why = "This server has no space for more saved decks."
                raise Refusal("uploads_full", why)
            tables.save(store, call.me.id, deck, content)

        await self._db.run(save)
        self._rooms.shares.current().stored(deck.size)
        await self._tidy(call.me.id)
        return NewlySavedDeck(**codec.fields_of(deck), warnings=tuple(warnings))

    def _check_quota(
        self, kept: list[SavedDeck], old: SavedDeck | None, new: SavedDeck
    ) -> None:
        """Whoever is over a quota that was lowered can still make a deck smaller."""
        quota, growth = self._quota, new.size - (old.size if old else 0)
        if old is None and 0 < quota.decks <= len(kept):
            why = f"You can keep {quota.decks} decks. Delete one first."
            raise Refusal("too_many_saved_decks", why, most=quota.decks)
        if growth > 0 and 0 < quota.size < growth + sum(each.size for each in kept):
            most = quota.size / 10**6
            why = f"Your decks can have {most:g} MB together. Delete some cards first."
            raise Refusal("saved_decks_too_large", why, most=most)

    def _format(self, game: str) -> DeckFormat:
        if not (rules := self._rooms.games.get(game)) or not rules.deck_format:
            raise ValidationError("game", "must be a game here that has decks")
        return rules.deck_format

    async def _in_worker(self, call: Call, job: Callable[[], T]) -> T:
        self._files.charge(call.address)
        share = self._rooms.shares.current()
        try:
            return await self._pool.uploads.run(
                job, key=share, seconds=MOST_READING_SECONDS
            )
        except JobFailed as failure:
            _log.warn("A deck could not be read: {failure}", failure=failure)
            raise Refusal(
                "invalid",
                f"This deck takes over {MOST_READING_SECONDS} seconds or too much "
                "memory to read. Copy only the cards to a new file.",
                reason="too_complex",
            ) from None

    async def _of(self, person: str) -> list[SavedDeck]:
        return await self._db.read(partial(tables.of_person, person=person))

    async def _tidy(self, person: str) -> None:
        await self._in_batches(partial(tables.delete_unused_of, person=person))

    async def _in_batches(self, delete: Callable[..., bool]) -> None:
        while not await self._db.run(partial(delete, limit=_AT_ONCE)):
            pass


def _among(decks: list[SavedDeck], id: str) -> SavedDeck:
    for deck in decks:
        if deck.id == id:
            return deck
    raise _no_such_deck()


def _no_such_deck() -> Refusal:
    return Refusal("not_found", "You have no such deck.")
