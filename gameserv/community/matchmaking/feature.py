"""Finding a listed room that suits a player."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from math import inf
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from attrs import field, frozen

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import JoinKey, Seat
from gameserv.api.room_routes import applicant_of
from gameserv.api.routing import route
from gameserv.community.feature import Feature
from gameserv.community.people.tables import seats
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.room.admission import why_no_seat
from gameserv.engine.room.commands import Name
from gameserv.engine.room.matches import require_rateable
from gameserv.engine.room.names import clean_name
from gameserv.engine.room.sides import has_sides
from gameserv.engine.room.state import PLAYING, Change, Status
from gameserv.engine.room.terms import Terms
from gameserv.rooms.admission.joining import Applicant, Seated
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.sql import Statement

_MOST_COMPARED = 50


@frozen
class QuickPlay:
    game: str
    name: Name = field(converter=clean_name)
    options: Annotated[Any, "Those that the room must have"] = None
    rated: bool = False
    key: JoinKey = None


@frozen
class QuickSeat(Seat):
    id: str
    url: Annotated[str, "The page to share"]


class Wanted(NamedTuple):
    options: Any
    """Only those that were named, as JSON."""
    rated: bool


class Matchmaking(Feature):
    skills: Callable[[str, Collection[str]], Awaitable[dict[str, float]]] | None = None
    """How good these people are at a game, if a feature knows."""

    def __init__(self, rooms: Rooms, gateway: Gateway) -> None:
        self._rooms = rooms
        self._gateway = gateway
        self._waiting: dict[str, dict[str, None]] = defaultdict(dict)
        """By game, the listed rooms of this node that last had a seat to give."""

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        meta = change.after.meta
        if meta.listed and meta is not change.before.meta:
            waiting = self._waiting[room.rules.name]
            waiting.pop(room.id, None)
            if meta.in_list and why_no_seat(room.rules.game, meta) is None:
                waiting[room.id] = None
                if len(waiting) > _MOST_COMPARED:
                    del waiting[next(iter(waiting))]
        return ()

    @route("POST", "/quick-play", Caller.GUEST, status=201, refusals=[409])
    async def quick_play(self, call: Call, body: QuickPlay) -> QuickSeat:
        """Join a listed room where others wait, or else make one."""
        rules = self._rooms.rules_for(body.game)
        applicant = applicant_of(call, body.name, body.key)
        wanted = Wanted({} if body.options is None else body.options, body.rated)
        room, seated = await self._seat(rules, applicant, wanted, call.address)
        return QuickSeat(*seated, room.id, self._gateway.page_of(room, call.request))

    async def _seat(
        self, rules: Rulebook, applicant: Applicant, wanted: Wanted, address: str | None
    ) -> tuple[Room, Seated]:
        rooms, options = self._rooms, rules.read_options(wanted.options)
        if wanted.rated and not applicant.person:
            raise Refusal("person_required", "Rated play needs your Person-Key.")
        if wanted.rated:
            require_rateable(rules.game, options)
        # Or two who ask at once would each make a room, and wait there alone.
        async with rooms.lock(rules, "quick play"):
            if room := await self._room_of_key(rules, applicant):
                return room, await applicant.join(room)
            found = await self._candidates(rules, applicant)
            suitable = [room for room in found if _suits(room, wanted)]
            own = [room for room in suitable if applicant.has_seat(room)]
            alike = [room for room in suitable if _is_alike(room, applicant)]
            others = sorted(filter(_is_open, alike), key=_rank)
            if wanted.rated and applicant.person:
                others = await self._closest_first(rules, others, applicant.person)
            for room in own + others:
                with suppress(Refusal):
                    return room, await self._join(room, applicant)
            self._gateway.new_rooms.charge(address)
            room = await rooms.create(
                rules, options, listed=True, terms=Terms(wanted.rated)
            )
            return room, await self._join(room, applicant)

    async def _candidates(self, rules: Rulebook, applicant: Applicant) -> list[Room]:
        """Only so many, so that a request costs the same however many are listed."""
        rooms, person = self._rooms, applicant.person
        newest = await rooms.directory.stored(rules.name, 0, _MOST_COMPARED, True)
        ids = [
            each.id
            for _, each in reversed(newest)
            if not (each.locked or each.status is Status.OVER)
            and (each.player_count < each.max_players or applicant.token)
        ]
        if person:
            held = await rooms.db.read(
                lambda it: seats.rooms_of(it, person, _MOST_COMPARED)
            )
            ids += [each.id for each in held if each.game == rules.name]
        distinct = dict.fromkeys([*self._waiting[rules.name], *ids])
        return [
            r for r in await rooms.leadership.in_use([*distinct]) if not r.why_closed()
        ]

    async def _closest_first(
        self, rules: Rulebook, rooms: list[Room], person: str
    ) -> list[Room]:
        if self.skills is None:
            return rooms
        seated = {
            room: [each.person or "" for each in room.head.meta.players.first()]
            for room in rooms[:_MOST_COMPARED]
        }
        skills = await self.skills(rules.name, {person}.union(*seated.values()))

        def mean(people: list[str]) -> float:
            return fmean(map(skills.__getitem__, people))

        def distance(room: Room) -> float:
            return abs(mean(seated[room]) - mean([person])) if seated[room] else inf

        return sorted(seated, key=distance)

    async def _room_of_key(self, rules: Rulebook, applicant: Applicant) -> Room | None:
        """Where an earlier request with the same key got its seat."""
        if not applicant.key or applicant.person:
            return None
        key = _stored_key(rules, applicant)
        id = await self._rooms.db.run(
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
            await self._rooms.db.run(
                lambda store: KeyValueStore.of_server(store).put(key, id.encode(), id)
            )
        return await applicant.join(room)


def _stored_key(rules: Rulebook, applicant: Applicant) -> str:
    return f"quick/{rules.name}/{applicant.key_hash}"


def _suits(room: Room, wanted: Wanted) -> bool:
    meta = room.head.meta
    if meta.terms.rated != wanted.rated or meta.terms.seats:
        return False
    if not meta.in_list or meta.password_hash or meta.status is Status.OVER:
        return False
    try:
        # For a rating, a stranger gets no option that they did not ask for.
        unnamed = None if wanted.rated else meta.options
        return bool(room.rules.read_options(wanted.options, unnamed) == meta.options)
    except Refusal:  # they contradict the room's other options
        return False


def _is_alike(room: Room, applicant: Applicant) -> bool:
    """Humans get no outside bots. The room itself keeps those from joining humans."""
    return applicant.outside_bot or not room.head.meta.players.has_outside_bots()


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
