"""Does a tournament's duties. Each may be done twice, as after a crash, to no harm."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred, DeferredLock, gatherResults
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gameserv.community.notifications.sending import Alert, alert
from gameserv.community.tournaments import events as e
from gameserv.community.tournaments import reports, rules
from gameserv.community.tournaments.duties import Duty, duties, next_round_at, wait_of
from gameserv.community.tournaments.log import Events, Log
from gameserv.community.tournaments.pairing import next_rounds
from gameserv.community.tournaments.state import Seating, Table, Tournament
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.admission import missing_people
from gameserv.engine.room.terms import Terms
from gameserv.ops.shares import payer
from gameserv.rooms.admission.joining import shielded
from gameserv.rooms.registry import Rooms
from gameserv.workers.pool import Pool

GRACE_SECONDS = 60
"""After a start nobody is late, since they could not have come while it was down."""
_PAIRING_SECONDS = 60
_AT_ONCE = 16
"""Rooms that share a commit. More would keep other rooms waiting."""
_RULED = "This table has its result."
_PASSING = "unavailable", "server_full", "store_full"

_log = Logger()


class Director:
    def __init__(self, log: Log, rooms: Rooms, pool: Pool) -> None:
        self._log = log
        self._rooms = rooms
        self._pool = pool
        self._started = log.now()
        self._locks: WeakValueDictionary[str, DeferredLock] = WeakValueDictionary()

    async def pair(
        self, state: Tournament, seating: Seating, fixed: Sequence[tuple[int, ...]] = ()
    ) -> Events:
        job = partial(next_rounds, state, seating, fixed)
        key = "pairing", self._rooms.shares.current().address
        return await self._pool.run(job, key=key, seconds=_PAIRING_SECONDS)

    async def tend_due(self) -> None:
        for id in await self._log.claim_due():
            if id not in self._locks or not self._locks[id].locked:
                self.tend(id)

    def tend(self, id: str) -> Deferred[None]:
        """Do all that is due. What fails stays due."""
        return shielded(Deferred.fromCoroutine(self._tend(id)))

    async def _tend(self, id: str) -> None:
        payer.set(None)  # the round was paid for as a whole
        with _log.failuresHandled("A tournament's duty failed"), suppress(Refusal):
            async with self._locks.setdefault(id, DeferredLock()):
                while await self._tend_some(id):
                    await deferLater(self._rooms.clock, 0)

    async def _tend_some(self, id: str) -> bool:
        state, now = await self._log.read(id), self._log.now()
        has_grace = now < self._started + GRACE_SECONDS
        due = [e for e in duties(state) if e.at <= now]
        if has_grace:
            due = [each for each in due if not each.at or each.name == "alert"]
        # One duty at a time for each table, and the earliest first.
        first = {
            each.table and each.table.number: each
            for each in sorted(due, key=lambda each: each.at)[::-1]
        }
        some = [first[number] for number in sorted(n for n in first if n is not None)]
        if some:
            work = (self._at_table(id, state, each) for each in some[:_AT_ONCE])
            done = await gatherResults(
                [Deferred.fromCoroutine(each) for each in work], True
            )
            await self._log.change(id, partial(_still_news, done))
            return any(done)
        if None in first and first[None].name == "delete":
            await self._log.delete(id)
        elif None in first:
            decide = rules.end if first[None].name == "end" else self._pair_if_due
            return (await self._log.change(id, decide)).version > state.version
        return False

    async def _pair_if_due(self, state: Tournament) -> Events:
        at, seating = next_round_at(state), state.plan.seating
        if at is None or at > self._log.now() or seating is None:
            return []
        return await self.pair(state, seating)

    async def _at_table(
        self, id: str, state: Tournament, duty: Duty
    ) -> e.Opened | e.Tended | None:
        table = duty.table
        assert table is not None
        try:
            if duty.name == "open":
                room = await self._open(id, state, table)
                return e.Opened(table.number, table.attempt, room)
            await self._in_room(id, state, table, duty.name)
        except Refusal as refusal:
            if refusal.code in _PASSING:
                return None
            if duty.name == "open":
                return e.Opened(table.number, table.attempt, None, refusal.message)
        return e.Tended(table.number, table.attempt, duty.name)

    async def _open(self, id: str, state: Tournament, table: Table) -> str:
        seating = state.rounds[table.round].seating
        game = self._rooms.rules_for(seating.game)
        seats = tuple(person for _, person in state.lineup(table))
        address = reports.address_of(id, table)
        is_league = state.plan.ends_at is not None
        room = await self._rooms.create(
            game,
            game.read_options(seating.options),
            then=None if all(seats) else operations.seat_bots([]),
            terms=Terms(
                state.plan.rated,
                seats,
                hosted=False,
                report_to=address,
                together=is_league,
            ),
            key=f"{state.secret} {address}",
        )
        return room.id

    async def _in_room(
        self, id: str, state: Tournament, table: Table, duty: str
    ) -> None:
        room = await self._rooms.get(table.room or "", visit=False)
        missing = set(missing_people(room.committed.meta))
        if duty == "alert":
            news = Alert("table.ready", state.plan.name, path=reports.PAGE + id)
            life = max(wait_of(state, table) - self._log.now(), 60)
            if alerts := [alert(each, news, life=life) for each in missing]:
                await self._rooms.db.execute(*alerts)
        elif duty == "close":
            await room.ask(operations.close(_RULED))
        elif duty == "call off":
            await room.ask(operations.call_off(_RULED))
        elif duty in ("cap", "stop"):
            await room.ask(operations.call_time(duty == "stop"))
        else:
            lineup = [(n, person) for n, person in state.lineup(table) if n is not None]
            given_up = [
                person
                for entrant, person in lineup
                if person in missing and (duty == "wait" or state.entrants[entrant].out)
            ]
            left = {n for n, person in lineup if person not in ("", *given_up)}
            playing = [each for each in left if not state.entrants[each].out]
            enough = len(playing) > 1 and not (state.plan.ends_at and duty == "wait")
            await room.ask(
                operations.seat_bots(given_up)
                if enough
                else operations.call_off(reports.CALLED_OFF)
            )


def _still_news(
    done: Sequence[e.Opened | e.Tended | None], state: Tournament
) -> Events:
    """Another node may have done the same, and the table may have moved on."""

    def is_news(event: e.Opened | e.Tended) -> bool:
        table = state.tables[event.table]
        is_done = (
            table.room if isinstance(event, e.Opened) else event.duty in table.done
        )
        return table.attempt == event.attempt and not is_done

    return [each for each in done if each and is_news(each)]
