"""Challenges as a feature. One is accepted by joining its room."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Annotated, Any

from twisted.internet.defer import Deferred, DeferredLock

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.routing import route
from gameserv.community.challenges import messages as m
from gameserv.community.challenges import tables
from gameserv.community.feature import Feature
from gameserv.community.notifications.sending import Alert, alert
from gameserv.community.people.feature import People, PersonId
from gameserv.community.people.messages import Me
from gameserv.community.people.tables.invitations import InvitingRoom
from gameserv.engine.contract.values import Length
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events, operations
from gameserv.engine.room.admission import missing_people
from gameserv.engine.room.state import Change, Status
from gameserv.engine.room.terms import Terms
from gameserv.engine.room.transaction import Transaction
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.admission.joining import shielded
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.store.sql import Sql, Statement

MOST_FROM_PERSON, MOST_FROM_ADDRESS = 5, 10
"""Challenges to one person that are open, or that came to nothing within an hour."""
MOST_BLOCKED = 1000

_HOUR, _DAY = 3600, 86400
_SWEEP_SECONDS = 10
_AT_ONCE = 100
_MOST_LISTED = 100
_DECLINED = "The challenge was declined."
_WITHDRAWN = "The challenge was withdrawn."
_EXPIRED = "The challenge has expired."


class Challenges(Feature):
    def __init__(self, api: Api, rooms: Rooms, people: People) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._people = people
        self._life = rooms.settings.expiry.challenge_hours * _HOUR
        self._sending = DeferredLock()
        api.reserve = self._send
        received = Annotated[m.Received | None, "null for a tournament's table"]
        api.extend(InvitingRoom, "challenge", received, self._received)
        sent = Annotated[tuple[m.Sent, ...], "Those that you sent lately"]
        api.extend(Me, "challenges", sent, self._sent)

    def start(self, tasks: PeriodicTasks) -> None:
        tasks.with_store_every(_SWEEP_SECONDS, self._sweep)
        tasks.with_store_every(_HOUR, self._delete_old)

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        before = change.before.meta
        if not before.terms.seats or before.status is not Status.WAITING:
            return ()
        found = []
        for event in change.events:
            match event:
                case events.PlayerJoined(player) if player.person:
                    found.append(tables.answer(room.id, player.person, "accepted"))
                case events.SeatGivenUp(place):
                    person = before.terms.seats[place]
                    found.append(tables.answer(room.id, person, "declined"))
                case events.Closed(why):
                    status: m.Status = "expired" if why == _EXPIRED else "withdrawn"
                    found.append(tables.end(room.id, status))
        return found

    async def export(self, person: str) -> dict[str, Any]:
        def read(store: Sql) -> dict[str, Any]:
            sent = tables.sent(store, person, _MOST_LISTED)
            return {"challenges": sent, "blocked": tables.blocked_by(store, person)}

        return await self._db.read(read)

    async def forget(self, person: str) -> None:
        for room in await self._db.run(partial(tables.open_rooms, sender=person)):
            await self._rooms.ask_if_open(room, _call_off(_WITHDRAWN))
        for room in await self._db.run(partial(tables.open_rooms, person=person)):
            await self._rooms.ask_if_open(room, _decline(person))
        await self._db.execute(*tables.forget(person))

    @route("DELETE", "/me/invitations/<room>", Caller.PERSON, refusals=[409])
    async def decline(
        self,
        call: Call,
        reason: Annotated[str, Length(0, 200), "For its sender to read"] = "",
    ) -> Done:
        """Decline a challenge."""
        if reason:
            await self._db.execute(tables.explain(call.room.id, call.me.id, reason))
        await call.room.ask(_decline(call.me.id))
        return Done()

    @route("DELETE", "/me/challenges/<room>", Caller.PERSON, refusals=[409])
    async def withdraw_challenge(self, call: Call) -> Done:
        """Withdraw a challenge that you sent."""
        own = await self._db.run(partial(tables.open_rooms, sender=call.me.id))
        if call.room.id not in own:
            raise Refusal("not_found", "You have no open challenge in that room.")
        await call.room.ask(_call_off(_WITHDRAWN))
        return Done()

    @route("GET", "/me/blocks", Caller.PERSON)
    async def blocks(self, call: Call) -> m.Blocks:
        """Who may not challenge you."""
        found = await self._db.read(partial(tables.blocked_by, person=call.me.id))
        return m.Blocks(tuple(found))

    @route("POST", "/me/blocks", Caller.PERSON, status=201, refusals=[404, 409])
    async def block(self, call: Call, body: m.NewBlock) -> Done:
        """Decline a person's challenges, now and from now on."""
        me, other = call.me.id, (await self._people.find(body.person)).id
        if other == me:
            raise Refusal("invalid", "You cannot block yourself.", field="person")
        if len((await self.blocks(call)).blocked) >= MOST_BLOCKED:
            raise Refusal(
                "too_many_blocks", f"You block {MOST_BLOCKED} people already."
            )
        async with self._sending:
            await self._db.execute(tables.block(me, other))
        theirs = partial(tables.open_rooms, sender=other, person=me)
        for room in await self._db.run(theirs):
            await self._rooms.ask_if_open(room, _decline(me))
        return Done()

    @route("DELETE", "/me/blocks/<person>", Caller.PERSON)
    async def unblock(self, call: Call, person: PersonId) -> Done:
        """Let a person challenge you again."""
        await self._db.execute(tables.unblock(call.me.id, person))
        return Done()

    async def _send(
        self, call: Call, terms: Terms, create: Callable[[], Awaitable[Room]]
    ) -> Room:
        """One at a time, and even if the client hangs up, so that the limits hold."""
        sender = call.person
        id = sender.id if sender else None
        # Members often share an address, and a stranger cannot become many of them.
        address = None if self._rooms.settings.site.invitation else call.address
        asked = [each for each in terms.seats if each != id]

        async def send() -> Room:
            async with self._sending:
                await self._db.run(partial(_check, id, address, terms.seats, asked))
                room = await create()
                rows = (tables.add(room.id, e, terms.rated, id, address) for e in asked)
                added = await self._db.execute(*rows) if asked else []
            new = [person for person, count in zip(asked, added, strict=True) if count]
            if sender and new:
                news = Alert(
                    "challenge", f"{sender.name} · {room.rules.title}", room.id
                )
                life = self._life or _DAY
                await self._db.execute(*(alert(each, news, life=life) for each in new))
            return room

        return await shielded(Deferred.fromCoroutine(send()))

    async def _received(self, rooms: Sequence[InvitingRoom]) -> list[m.Received | None]:
        ids = [each.id for each in rooms]
        found = await self._db.read(lambda it: tables.received(it, ids, self._life))
        return [found.get(id) for id in ids]

    async def _sent(self, people: Sequence[Me]) -> list[list[m.Sent]]:
        return await self._db.read(
            lambda store: [tables.sent(store, e.id, _MOST_LISTED) for e in people]
        )

    async def _sweep(self) -> None:
        for room in await self._db.read(partial(tables.abandoned, limit=_AT_ONCE)):
            await self._end(room, "withdrawn", _WITHDRAWN)
        if self._life:
            overdue = partial(tables.overdue, life=self._life, limit=_AT_ONCE)
            for room in await self._db.read(overdue):
                await self._end(room, "expired", _EXPIRED)

    async def _end(self, room: str, status: m.Status, why: str) -> None:
        await self._rooms.ask_if_open(room, _call_off(why))
        await self._db.execute(tables.end(room, status))  # even if the room is damaged

    async def _delete_old(self) -> None:
        await self._db.run(partial(tables.delete_old, seconds=self._life + _DAY))


def _check(
    sender: str | None,
    address: str | None,
    seats: Sequence[str],
    asked: Sequence[str],
    store: Sql,
) -> None:
    """Every seat counts, or somebody who is blocked would just leave out their key."""
    if tables.any_blocks(store, asked, {*seats, sender or ""}):
        raise Refusal("blocked", "Somebody in `seats` does not take this challenge.")
    for column, value, most in (
        ("sender", sender, MOST_FROM_PERSON),
        ("address", address, MOST_FROM_ADDRESS),
    ):
        if value and tables.most_unaccepted(store, column, value, asked, _HOUR) >= most:
            why = f"That person has not accepted your last {most} challenges."
            raise Refusal("too_many_challenges", why, retry_after=_HOUR)


@operations.operation("call_off")
def _call_off(transaction: Transaction, why: str) -> None:
    if transaction.meta.status is not Status.WAITING:
        raise Refusal("already_started", "The match has begun.")
    transaction.close(why)


@operations.operation("decline")
def _decline(transaction: Transaction, person: str) -> None:
    """The others may still play, unless only one is left."""
    meta = transaction.meta
    if meta.status is not Status.WAITING or person not in missing_people(meta):
        raise Refusal("not_found", "That room holds no empty seat for you.")
    if not meta.terms.hosted:
        raise Refusal("forbidden", "That is a tournament's table. Withdraw from that.")
    transaction.give_up_seat(person)
    if sum(map(bool, transaction.meta.terms.seats)) < 2:
        transaction.close(_DECLINED)
