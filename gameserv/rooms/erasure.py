"""Erasing a person from rooms, records and ratings."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from gameserv.engine.encoding import codec
from gameserv.engine.encoding.erasure import (
    anonymise,
    erase_from_entry,
    erase_from_snapshot,
)
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.names import ERASED_NAME
from gameserv.rooms.live import chat
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored.archive import ROWS_AT_ONCE
from gameserv.store import (
    matches,
    moderation,
    outbox,
    people,
    ratings,
    rewriting,
    seats,
)
from gameserv.store.base import Store

_SECOND_PASS_SECONDS = 30
_AT_ONCE = 20


class Eraser:
    """A second pass follows the first, since a crash or another node may interfere."""

    def __init__(self, rooms: Rooms, rate: Callable[[], Awaitable[None]]) -> None:
        self._rooms = rooms
        self._rate = rate
        rooms.tasks.with_store_every(_SECOND_PASS_SECONDS, self._finish_all)

    async def erase(self, person: str) -> None:
        await self._rooms.with_store(lambda store: people.begin_erasure(store, person))
        await self._pass(person)

    async def _finish_all(self) -> None:
        def due(store: Store) -> list[str]:
            before = store.wall_clock() - _SECOND_PASS_SECONDS
            return people.erased_before(store, before, _AT_ONCE)

        for person in await self._rooms.read(due):
            await self._rooms.with_store(partial(people.postpone_erasure, id=person))
            await self._pass(person)
            await self._rooms.with_store(partial(people.end_erasure, id=person))

    async def _pass(self, person: str) -> None:
        rooms = self._rooms
        by_room: dict[str, list[int]] = defaultdict(list)
        for seat in await rooms.with_store(partial(seats.of_person, person=person)):
            by_room[seat.room].append(seat.player)
        for id, players in by_room.items():
            await self._leave(id, players)
            await self._rewrite(id, players)
        # Leaving may have ended a rated match, and the rival's win must count first.
        await self._rate()
        await rooms.with_store(partial(_erase_from_reports, person))
        forget = partial(matches.forget, person=person, limit=ROWS_AT_ONCE)
        while not await rooms.with_store(forget):
            pass
        await rooms.with_store(partial(ratings.forget, person=person))

    async def _leave(self, id: str, players: list[int]) -> None:
        try:
            room = await self._rooms.get(id, visit=False)
            await room.ask(operations.erase(players))
        except Refusal as refusal:
            # A room that cannot be opened is only rewritten.
            if refusal.code == "unavailable":
                raise

    async def _rewrite(self, id: str, players: list[int]) -> None:
        for table, erase in (
            ("entries", erase_from_entry),
            ("snapshots", erase_from_snapshot),
        ):
            after: int | None = -1
            while after is not None:
                after = await self._rooms.with_store(
                    partial(
                        rewriting.rewrite_some,
                        table=table,
                        room=id,
                        after=after,
                        limit=ROWS_AT_ONCE if table == "entries" else _AT_ONCE,
                        rewrite=partial(erase, players),
                    )
                )

        def rewrite_the_rest(store: Store) -> None:
            outbox.rewrite_webhooks(store, id, partial(_from_webhook, players))
            store.execute(*(seats.rename(id, each, ERASED_NAME) for each in players))
            chat.rewrite(
                store, id, lambda b: codec.encode(_from_chat(players, codec.parse(b)))
            )

        await self._rooms.with_store(rewrite_the_rest)


def _erase_from_reports(person: str, store: Store) -> None:
    """A report outlives its room's seats, so it names its people itself."""
    for id, reported, details in moderation.all_details(store):
        if person.encode() in details:
            report = codec.parse(details)
            parties = report["players"]
            players = [each["player"] for each in parties if each["person"] == person]
            anonymise(parties, players)
            report["chat"] = _from_chat(players, report["chat"])
            erased = codec.encode(report)
            moderation.rewrite(store, id, erased, keep_address=reported not in players)


def _from_chat(players: list[int], lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    anonymise(lines, players)
    return [e | {"text": "…"} if e["player"] in players else e for e in lines]


def _from_webhook(players: list[int], body: bytes) -> bytes:
    message = codec.parse(body)
    data = message["data"]
    anonymise(data.get("players") or data["result"]["standings"], players)
    return codec.encode(message)
