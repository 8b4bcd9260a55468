"""People as a feature, and the routes about a person's profile and matches."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, Any

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.qr import QrCodes
from gameserv.api.routing import After, route
from gameserv.community.feature import Feature
from gameserv.community.people import messages as m
from gameserv.community.people import projection
from gameserv.community.people.device_routes import DeviceRoutes
from gameserv.community.people.erasure import Eraser
from gameserv.community.people.expiry import Unplayed
from gameserv.community.people.identity import Identities
from gameserv.community.people.recovery import Recovery
from gameserv.community.people.tables import invitations, matches, people, seats
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.state import Change
from gameserv.engine.room.terms import Terms
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live import chat
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored.archive import ROWS_AT_ONCE
from gameserv.rooms.upkeep.erasure import erase_reservation
from gameserv.store.base import Store
from gameserv.store.sql import Statement

PAGE_SIZE = 50
_MOST_ROOMS = 100
_MOST_OPPONENTS = 20

PersonId = Annotated[str, "A person's id"]


class People(Feature):
    def __init__(
        self,
        api: Api,
        rooms: Rooms,
        gateway: Gateway,
        qr_codes: QrCodes,
        features: Iterable[Feature],
    ) -> None:
        """`features` are all of the server's, for a person's export and erasure."""
        self._api = api
        self._rooms = rooms
        self._db = rooms.db
        self._features = features
        self.eraser = Eraser(rooms, features)
        self._unplayed = Unplayed(rooms, features, self.eraser)
        self.identities = identities = Identities(
            rooms.db, rooms.clock, rooms.settings.limits
        )
        self.devices = DeviceRoutes(api, rooms, gateway, qr_codes, identities)
        api.add(self.devices)
        api.add(Recovery(identities))
        api.callers.recognise = identities.recognise
        api.terms_checks.append(self._check_seats)

    def start(self, tasks: PeriodicTasks) -> None:
        self.eraser.start(tasks)
        self._unplayed.start(tasks)

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        if not change.after.meta.personal:
            return ()
        return list(projection.statements(room, change))

    async def export(self, person: str) -> dict[str, Any]:
        exported = await self._db.read(partial(_profile_and_seats, person))
        exported |= await self.devices.listed(person)
        exported["matches"] = []
        after: str | None = "0"
        while after:
            page = await self._match_page(person, int(after))
            exported["matches"] += page["matches"]
            after = page["next"]
        return exported

    async def forget(self, person: str) -> None:
        for room in await self._db.run(
            partial(invitations.rooms_naming, person=person)
        ):
            await erase_reservation(self._rooms, room, person)
        await self._db.execute(invitations.forget(person))
        forget_some = partial(matches.forget, person=person, limit=ROWS_AT_ONCE)
        while not await self._db.run(forget_some):
            pass

    async def find(self, id: str) -> people.Person:
        if (found := await self._db.read(partial(people.find, id=id))) is None:
            raise Refusal("not_found", "There is no such person.")
        return found

    async def rename(self, person: str, old: str, new: str) -> list[seats.Seat]:
        """Returns the seats under the old name. They no longer lead to the profile."""
        if new == old:
            return []
        held = await self._db.read(partial(seats.of_person, person=person))
        named = [seat for seat in held if seat.seated and seat.name == old]
        for seat in named:
            await self._rooms.ask_if_open(
                seat.room, operations.hide_person(seat.player)
            )
        await self._db.run(lambda store: people.rename(store, person, new))
        return named

    @route("GET", "/people/<person>/profile", answer=m.Profile)
    async def profile(self, call: Call, person: PersonId) -> dict[str, Any]:
        """What anybody may know of a person."""
        found = await self.find(person)
        return (await self._api.extended(m.Profile(found.id, found.name, found.bot)))[0]

    @route("GET", "/people/<person>/matches", answer=m.Matches)
    async def their_matches(
        self, call: Call, person: PersonId, after: After = 0
    ) -> dict[str, Any]:
        """A person's past matches; on an open server, the rated and tournament ones."""
        await self.find(person)
        is_open = self._api.callers.door is None
        return await self._match_page(person, after, only_contests=is_open)

    @route("GET", "/me/opponents", Caller.ANY_PERSON)
    async def opponents(self, call: Call) -> m.Opponents:
        """Whom you have played with lately, unless they played under a nickname."""
        found = await self._db.read(
            lambda store: matches.opponents(store, call.me.id, _MOST_OPPONENTS)
        )
        return m.Opponents(
            tuple(m.Opponent(id, name, bool(bot)) for id, name, bot in found)
        )

    @route("GET", "/me", Caller.ANY_PERSON, answer=m.Me)
    async def me(self, call: Call) -> dict[str, Any]:
        """Your name, your rooms and your invitations."""

        def read(store: Store) -> m.Me:
            held = seats.rooms_of(store, call.me.id, _MOST_ROOMS)
            invited = invitations.of_person(store, call.me.id, _MOST_ROOMS)
            return m.Me(
                call.me.id, call.me.name, call.me.bot, tuple(held), tuple(invited)
            )

        me = await self._db.read(read)
        (fields,) = await self._api.extended(me)
        return fields | {"invitations": await self._api.extended(*me.invitations)}

    @route("POST", "/me", Caller.PERSON)
    async def rename_person(self, call: Call, body: m.NewName) -> Done:
        """Change your name."""
        await self.rename(call.me.id, call.me.name, body.name)
        return Done()

    @route("DELETE", "/me", Caller.ANY_PERSON)
    async def erase(self, call: Call) -> Done:
        """Erase all that is stored of you."""
        await self.eraser.erase(call.me.id)
        return Done()

    @route("GET", "/me/matches", Caller.ANY_PERSON, answer=m.Matches)
    async def past_matches(self, call: Call, after: After = 0) -> dict[str, Any]:
        """Your past matches."""
        return await self._match_page(call.me.id, after)

    @route("GET", "/me/export", Caller.ANY_PERSON)
    async def export_person(self, call: Call) -> dict[str, Any]:
        """All that is stored of you."""
        exported: dict[str, Any] = {}
        for feature in self._features:
            exported |= await feature.export(call.me.id)
        return exported

    async def _check_seats(self, call: Call, terms: Terms) -> None:
        if not terms.seats:
            return
        found = await self._db.read(
            lambda it: [people.find(it, e) for e in terms.seats]
        )
        if not all(found):
            raise ValidationError("seats", "must be ids of people on this server")
        if terms.rated and len({each.bot for each in found if each}) > 1:
            why = "A match between a bot and a human cannot be rated."
            raise Refusal("not_rateable", why, field="seats")

    async def _match_page(
        self, person: str, after: int, only_contests: bool = False
    ) -> dict[str, Any]:
        found = await self._db.read(
            lambda store: matches.of_person(
                store, person, after, PAGE_SIZE + 1, only_contests
            )
        )
        page = [_as_seen_by(person, each) for each in found[:PAGE_SIZE]]
        return {
            "matches": await self._api.extended(*page),
            "next": str(page[-1].number) if len(found) > len(page) else None,
        }


def _as_seen_by(person: str, record: matches.MatchRecord) -> m.Match:
    return m.Match(
        record.number,
        record.room,
        record.game,
        record.result,
        next(e.standing.player for e in record.participants if e.person == person),
        record.seq,
        record.ended,
        record.rated,
        record.replayable,
    )


def _profile_and_seats(id: str, store: Store) -> dict[str, Any]:
    person, held = people.find(store, id), seats.of_person(store, id)
    return {
        **(codec.fields_of(person) if person else {}),
        "seats": held,
        "chat": [
            {"room": seat.room, "name": line.name, "text": line.text}
            for seat in held
            for line in chat.read(store, seat.room)
            if line.player == seat.player
        ],
    }
