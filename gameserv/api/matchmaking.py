"""Quick play: a seat wherever others are waiting."""

from contextlib import suppress
from math import inf
from statistics import fmean
from typing import Any, NamedTuple

from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.room.sides import has_sides
from gameserv.engine.room.state import PLAYING, Status
from gameserv.people.ratings import NEWCOMER, rate_pending
from gameserv.rooms.admission.joining import Applicant, Seated
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room
from gameserv.store import ratings
from gameserv.store.keyvalue import KeyValueStore

_MOST_COMPARED = 50


class Wanted(NamedTuple):
    options: Any
    """Only those that were named, as JSON."""
    rated: bool


class Matchmaker:
    def __init__(self, server: Gateway) -> None:
        self._server = server
        self._rooms = server.rooms

    async def seat(
        self, rules: Rulebook, applicant: Applicant, wanted: Wanted, address: str | None
    ) -> tuple[Room, Seated]:
        rooms, options = self._rooms, rules.read_options(wanted.options)
        if wanted.rated and not applicant.person:
            raise Refusal("person_required", "Rated play needs your Person-Key.")
        # Or two who ask at once would each make a room, and wait there alone.
        async with rooms.lock(rules, "quick play"):
            if room := await self._room_of_key(rules, applicant):
                return room, await applicant.join(room)
            suitable = [r for r in await rooms.in_use(rules) if _suits(r, wanted)]
            own = [room for room in suitable if applicant.has_seat(room)]
            others = sorted(filter(_is_open, suitable), key=_rank)
            if wanted.rated and applicant.person:
                others = await self._closest_first(rules, others, applicant.person)
            for room in own + others:
                with suppress(Refusal):
                    return room, await self._join(room, applicant)
            self._server.new_rooms.charge(address)
            room = await rooms.create(rules, options, listed=True, rated=wanted.rated)
            return room, await self._join(room, applicant)

    async def _closest_first(
        self, rules: Rulebook, rooms: list[Room], person: str
    ) -> list[Room]:
        seated = {
            room: [each.person or "" for each in room.head.meta.players.first()]
            for room in rooms[:_MOST_COMPARED]
        }
        everybody = {person}.union(*seated.values())
        await rate_pending(self._rooms)
        skills = await self._rooms.read(
            lambda store: ratings.in_game(store, rules.name, everybody)
        )

        def mean(people: list[str]) -> float:
            return fmean((skills.get(each) or NEWCOMER).mu for each in people)

        def distance(room: Room) -> float:
            return abs(mean(seated[room]) - mean([person])) if seated[room] else inf

        return sorted(seated, key=distance)

    async def _room_of_key(self, rules: Rulebook, applicant: Applicant) -> Room | None:
        """Where an earlier request with the same key got its seat."""
        if not applicant.key or applicant.person:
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
        if applicant.key and not applicant.person:
            key, id = _stored_key(room.rules, applicant), room.id
            await self._rooms.with_store(
                lambda store: KeyValueStore.of_server(store).put(key, id.encode(), id)
            )
        return await applicant.join(room)


def _stored_key(rules: Rulebook, applicant: Applicant) -> str:
    return f"quick/{rules.name}/{applicant.key_hash}"


def _suits(room: Room, wanted: Wanted) -> bool:
    meta = room.head.meta
    if meta.rated != wanted.rated:
        return False
    if not meta.in_list or meta.password_hash or meta.status is Status.OVER:
        return False
    try:
        return bool(
            room.rules.read_options(wanted.options, meta.options) == meta.options
        )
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
