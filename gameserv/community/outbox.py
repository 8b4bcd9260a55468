"""Work that is stored with an entry, and done after its commit, at least once."""

import random
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from secrets import token_hex

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from gameserv.community.feature import Feature
from gameserv.engine.errors import Refusal
from gameserv.ops.periodic import PeriodicTasks
from gameserv.store.access import StoreAccess
from gameserv.store.sql import NOW, Sql, Statement, sql

_TICK_SECONDS, _TICKS_WHEN_QUIET = 0.5, 4
_SWEEP_SECONDS = 600
_RETRY_SECONDS = 2, 5, 15, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600
_CLAIM_SECONDS = 20
"""No other node tries a message for so long."""
_MOST_AT_ONCE = 32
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

    def done(self) -> Statement:
        return _delete(self.id)

    def retry(self) -> Statement:
        seconds = _RETRY_SECONDS[min(self.attempts, len(_RETRY_SECONDS)) - 1]
        query = "UPDATE outbox SET due = ? + ? WHERE id = ?"
        return sql(query, NOW, seconds * random.uniform(0.8, 1), self.id)


Consumer = Callable[[Message], Awaitable[Sequence[Statement]]]
"""Its statements, with the message's `done` or `retry`, are one transaction."""


def add(channel: str, room: str, body: bytes, life: float) -> Statement:
    return sql(
        "INSERT INTO outbox VALUES (?, ?, ?, NULL, NULL, ?, ?, ? + ?, ?, 0)",
        *(f"msg_{token_hex(16)}", channel, room, body, NOW, NOW, life, NOW),
    )


class Outbox(Feature):
    """Each channel has its own share, so a slow consumer delays no other."""

    def __init__(self, db: StoreAccess) -> None:
        self.consumers: dict[str, Consumer] = {}
        """By channel."""
        self.follow_ups: list[Callable[[], Awaitable[None]]] = []
        """For features that find their work in their own tables."""
        self._db = db
        self._busy: Counter[str] = Counter()
        self._claiming: set[str] = set()
        self._projected = self._quiet_ticks = 0

    def start(self, tasks: PeriodicTasks) -> None:
        tasks.with_store_every(_TICK_SECONDS, self._tick)
        tasks.with_store_every(_SWEEP_SECONDS, self._delete_expired)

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
        free = _MOST_AT_ONCE - self._busy[channel]
        if channel in self._claiming or free < _MOST_AT_ONCE / 2:
            return
        self._claiming.add(channel)
        try:
            claimed = await self._db.run(lambda store: _claim(store, channel, free))
        finally:
            self._claiming.remove(channel)
        self._busy[channel] += len(claimed)
        for message in claimed:
            Deferred.fromCoroutine(self._consume(channel, message))

    async def _consume(self, channel: str, message: Message) -> None:
        # After any failure here the claim runs out, and the message is due again.
        with _log.failuresHandled("A message of the outbox failed"), suppress(Refusal):
            try:
                await self._db.execute(*await self.consumers[channel](message))
            finally:
                self._busy[channel] -= 1
            await self._begin(channel)

    async def _delete_expired(self) -> None:
        def delete_some(store: Sql) -> list[int]:
            query = "SELECT id FROM outbox WHERE expires <= ? ORDER BY expires LIMIT ?"
            found = sorted(store.select(query, NOW, _DELETED_AT_ONCE))
            return found and store.execute(*(_delete(id) for (id,) in found))

        while await self._db.run(delete_some):
            pass


def _claim(store: Sql, channel: str, limit: int) -> list[Message]:
    now = store.wall_clock()
    found = store.select(
        "SELECT id, room, player, device, body, expires, attempts + 1 FROM outbox "
        "WHERE channel = ? AND due <= ? AND expires > ? ORDER BY due LIMIT ?",
        *(channel, now, now, limit),
    )
    if not found:
        return []
    due = [Message(*row) for row in found]
    # Nodes lock rows in one order, so that they cannot deadlock.
    locked = sorted(due, key=lambda message: message.id)
    query = "UPDATE outbox SET due = ?, attempts = ? WHERE id = ? AND attempts < ?"
    until = now + _CLAIM_SECONDS
    counts = store.execute(
        *(sql(query, until, m.attempts, m.id, m.attempts) for m in locked)
    )
    ours = {each.id for each, count in zip(locked, counts, strict=True) if count}
    return [each for each in due if each.id in ours]


def _delete(id: str) -> Statement:
    return sql("DELETE FROM outbox WHERE id = ?", id)
