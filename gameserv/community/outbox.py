"""Work that is stored with an entry, and done after its commit, at least once."""

import random
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from secrets import token_hex

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from gameserv.community.feature import Feature
from gameserv.engine.errors import Refusal
from gameserv.ops.periodic import PeriodicTasks
from gameserv.store.access import StoreAccess
from gameserv.store.sql import NOW, Sql, Statement, marks, sql

_TICK_SECONDS, _TICKS_WHEN_QUIET = 0.5, 4
_SWEEP_SECONDS, _COUNT_SECONDS = 600, 15
_RETRY_SECONDS = 2, 5, 15, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600
_CLAIM_SECONDS = 20
"""No other node tries a message for so long."""
_MOST_AT_ONCE, _MOST_OF_A_PERSON, _CLAIMED_AT_ONCE = 32, 4, 16
_MOST_LOGGED = 10
"""Different failures of a channel, between two sweeps."""
_DELETED_AT_ONCE = 200

_log = Logger()


@frozen
class Message:
    id: str
    room: str
    player: int | None
    device: str | None
    body: bytes
    expires: float
    attempts: int
    """With the one that is about to be made."""
    person: str
    """Whose `device` it is, or empty."""

    def done(self) -> Statement:
        return _delete(self.id)

    def retry(self, at_least: float = 0) -> Statement:
        usual = _RETRY_SECONDS[min(self.attempts, len(_RETRY_SECONDS)) - 1]
        seconds = max(usual * random.uniform(0.8, 1), min(at_least, _RETRY_SECONDS[-1]))
        query = "UPDATE outbox SET due = ? + ? WHERE id = ?"
        return sql(query, NOW, float(seconds), self.id)


Consumer = Callable[[Message], Awaitable[Sequence[Statement]]]
"""Its statements, with the message's `done` or `retry`, are one transaction."""


def add(channel: str, room: str, body: bytes, life: float) -> Statement:
    return sql(
        "INSERT INTO outbox VALUES (?, ?, ?, NULL, NULL, ?, ?, ? + ?, ?, 0)",
        *(f"msg_{token_hex(16)}", channel, room, body, NOW, NOW, life, NOW),
    )


class Outbox(Feature):
    """Each channel and each person has a share, so a slow one delays no other."""

    def __init__(self, db: StoreAccess) -> None:
        self.consumers: dict[str, Consumer] = {}
        """By channel."""
        self.most_at_once: defaultdict[str, int] = defaultdict(lambda: _MOST_AT_ONCE)
        self.follow_ups: list[Callable[[], Awaitable[None]]] = []
        """For features that find their work in their own tables."""
        self._db = db
        self._meter = db.journal.meter
        self._busy: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """How many messages are on their way, by channel and person."""
        self._claiming: set[str] = set()
        self._stirred: set[str] = set()
        self._logged: defaultdict[str, set[str]] = defaultdict(set)
        self._projected = self._quiet_ticks = 0

    def start(self, tasks: PeriodicTasks) -> None:
        tasks.with_store_every(_TICK_SECONDS, self._tick)
        tasks.with_store_every(_SWEEP_SECONDS, self._delete_expired)
        tasks.with_store_every(_COUNT_SECONDS, self._count)
        tasks.every(_SWEEP_SECONDS, self._logged.clear)
        for channel in self.consumers:
            self._meter.backlogs[channel] = 0, 0

    def note_success(self, channel: str) -> None:
        self._meter.deliveries[channel] += 1

    def note_failure(self, channel: str, why: str) -> None:
        self._meter.failed_deliveries[channel] += 1
        if why not in (logged := self._logged[channel]) and len(logged) < _MOST_LOGGED:
            logged.add(why)
            _log.warn("A {channel} was not delivered: {why}", channel=channel, why=why)

    async def _tick(self) -> None:
        """Soon after a commit that may have left work; else seldom, for retries."""
        projected = self._db.journal.projected
        self._quiet_ticks += 1
        if projected != self._projected or self._quiet_ticks >= _TICKS_WHEN_QUIET:
            self._projected, self._quiet_ticks = projected, 0
            for follow_up in self.follow_ups:
                await follow_up()
            for channel in self.consumers:
                await self._begin(channel)

    async def _begin(self, channel: str) -> None:
        self._stirred.add(channel)
        if channel in self._claiming:
            return
        self._claiming.add(channel)
        try:
            while channel in self._stirred:
                self._stirred.remove(channel)
                await self._begin_some(channel)
        finally:
            self._claiming.remove(channel)

    async def _begin_some(self, channel: str) -> None:
        busy = self._busy[channel]
        if busy.total() + _CLAIMED_AT_ONCE > self.most_at_once[channel]:
            return
        full = [each for each in busy if each and busy[each] >= _MOST_OF_A_PERSON]
        due = await self._db.read(partial(_due, channel=channel, but_for=full))
        chosen, counts = [], busy.copy()
        for message in due:
            counts[message.person] += 1
            if not message.person or counts[message.person] <= _MOST_OF_A_PERSON:
                chosen.append(message)
        claimed = chosen and await self._db.run(partial(_claim, due=chosen))
        busy.update(message.person for message in claimed)
        if claimed and len(due) == _CLAIMED_AT_ONCE:
            self._stirred.add(channel)
        for message in claimed:
            Deferred.fromCoroutine(self._consume(channel, message))

    async def _consume(self, channel: str, message: Message) -> None:
        # After any failure here the claim runs out, and the message is due again.
        with _log.failuresHandled("A message of the outbox failed"), suppress(Refusal):
            try:
                await self._db.execute(*await self.consumers[channel](message))
            finally:
                self._busy[channel] -= Counter([message.person])
            await self._begin(channel)

    async def _count(self) -> None:
        query = (
            "SELECT channel, count(*), ? - min(created) FROM outbox "
            "WHERE expires > ? GROUP BY channel"
        )
        rows = await self._db.read(lambda store: store.select(query, NOW, NOW))
        found = {channel: (count, age) for channel, count, age in rows}
        self._meter.backlogs = {
            each: found.get(each, (0, 0)) for each in self.consumers
        }

    async def _delete_expired(self) -> None:
        def delete_some(store: Sql) -> list[int]:
            query = "SELECT id FROM outbox WHERE expires <= ? ORDER BY expires LIMIT ?"
            found = sorted(store.select(query, NOW, _DELETED_AT_ONCE))
            return found and store.execute(*(_delete(id) for (id,) in found))

        while await self._db.run(delete_some):
            pass


def _due(store: Sql, channel: str, but_for: Collection[str]) -> list[Message]:
    person = "coalesce((SELECT person FROM devices WHERE devices.id = device), '')"
    others = f"AND {person} NOT IN {marks(but_for)}" if but_for else ""
    found = store.select(
        f"SELECT id, room, player, device, body, expires, attempts + 1, {person} "
        f"FROM outbox WHERE channel = ? AND due <= ? AND expires > ? {others} "
        "ORDER BY due LIMIT ?",
        *(channel, NOW, NOW, *but_for, _CLAIMED_AT_ONCE),
    )
    return [Message(*row) for row in found]


def _claim(store: Sql, due: list[Message]) -> list[Message]:
    # Nodes lock rows in one order, so that they cannot deadlock.
    locked = sorted(due, key=lambda message: message.id)
    query = "UPDATE outbox SET due = ?, attempts = ? WHERE id = ? AND attempts < ?"
    until = store.wall_clock() + _CLAIM_SECONDS
    counts = store.execute(
        *(sql(query, until, m.attempts, m.id, m.attempts) for m in locked)
    )
    ours = {each.id for each, count in zip(locked, counts, strict=True) if count}
    return [each for each in due if each.id in ours]


def _delete(id: str) -> Statement:
    return sql("DELETE FROM outbox WHERE id = ?", id)
