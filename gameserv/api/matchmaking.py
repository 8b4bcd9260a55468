"""Quick play: a seat wherever others are waiting."""

from contextlib import suppress
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.sides import has_sides
from gameserv.engine.state import PLAYING, Status
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.joining import Applicant, Seated
from gameserv.rooms.room import Room
from gameserv.store.keyvalue import KeyValueStore


class Matchmaker:
    def __init__(self, server: Gateway) -> None:
        self._server = server
        self._rooms = server.rooms

    async def seat(
        self, rules: Rulebook, applicant: Applicant, wanted: Any, address: str | None
    ) -> tuple[Room, Seated]:
        """A seat in a room that has the `wanted` options."""
        rooms, options = self._rooms, rules.read_options(wanted)
        # Or two who ask at once would each make a room, and wait there alone.
        async with rooms.lock(rules, "quick play"):
            if room := await self._room_of_key(rules, applicant):
                return room, await applicant.join(room)
            suitable = [r for r in await rooms.in_use(rules) if _suits(r, wanted)]
            own = [room for room in suitable if applicant.has_seat(room)]
            for room in own + sorted(filter(_is_open, suitable), key=_rank):
                with suppress(Refusal):
                    return room, await self._join(room, applicant)
            self._server.new_rooms.charge(address)
            room = await rooms.create(rules, options, listed=True)
            return room, await self._join(room, applicant)

    async def _room_of_key(self, rules: Rulebook, applicant: Applicant) -> Room | None:
        """Where an earlier request with the same key got its seat."""
        if not applicant.key:
            return None
        key = _stored_key(rules, applicant)
        id = await self._rooms.with_store(
            lambda store: KeyValueStore.of_server(store).get(key)
        )
        try:
            room = await self._rooms.get(id.decode()) if id else None
        except Refusal as refusal:
            if refusal.code == "unavailable":
                raise
            return None
        return room if room and applicant.has_seat(room) else None

    async def _join(self, room: Room, applicant: Applicant) -> Seated:
        if applicant.key:
            key, id = _stored_key(room.rules, applicant), room.id
            await self._rooms.with_store(
                lambda store: KeyValueStore.of_server(store).put(key, id.encode(), id)
            )
        return await applicant.join(room)


def _stored_key(rules: Rulebook, applicant: Applicant) -> str:
    return f"quick/{rules.name}/{applicant.key_hash}"


def _suits(room: Room, wanted: Any) -> bool:
    meta = room.head.meta
    if not meta.in_list or meta.password_hash or meta.status is Status.OVER:
        return False
    try:
        return bool(room.rules.read_options(wanted, meta.options) == meta.options)
    except Refusal:  # they contradict the room's other options
        return False


def _is_open(room: Room) -> bool:
    meta = room.head.meta
    # Those who waited here may have given up.
    if meta.players and not room.presence.attended:
        return False
    with suppress(Refusal), room.calling_game():
        return not (
            meta.status is PLAYING and has_sides(room.rules, meta, room.head.state)
        )
    return False


def _rank(room: Room) -> tuple[bool, int]:
    meta = room.head.meta
    return meta.status is not Status.WAITING, -len(meta.players)
