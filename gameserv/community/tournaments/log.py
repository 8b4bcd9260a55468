"""The stored events. Any node may append, and a unique key settles a race."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from inspect import isawaitable
from typing import get_args
from weakref import WeakValueDictionary

from attrs import evolve
from twisted.internet.defer import DeferredLock

from gameserv.community.tournaments import events as e
from gameserv.community.tournaments import rules
from gameserv.community.tournaments.duties import duties
from gameserv.community.tournaments.standings import status
from gameserv.community.tournaments.state import Member, Tournament
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal, unavailable
from gameserv.engine.room.names import ERASED_NAME
from gameserv.ops.shares import Shares
from gameserv.store.access import StoreAccess
from gameserv.store.base import StoreConflict
from gameserv.store.sql import NOW, Sql, Statement, marks, sql

Events = Sequence[e.Event]
Decision = Callable[[Tournament], Events | Awaitable[Events]]

_EVENTS = codec.Tagged(get_args(e.Event))
_CACHED = 256
_MOST_RACES = 50
_CLAIM_SECONDS = 10
_AT_ONCE = 50


class Log:
    def __init__(self, db: StoreAccess, shares: Shares) -> None:
        self.now: Callable[[], float] = db.read_at_start(
            lambda store: lambda: store.wall_clock()
        )
        self._db = db
        self._shares = shares
        self._cache: dict[str, Tournament] = {}
        self._locks: WeakValueDictionary[str, DeferredLock] = WeakValueDictionary()

    async def read(self, id: str) -> Tournament:
        """With all that any node has stored."""
        state = await self._db.read(partial(_caught_up, id, self._cache.get(id)))
        cached = self._cache.pop(id, None)
        if state is None:
            raise Refusal("not_found", "There is no such tournament.")
        if cached and cached.version >= state.version:
            state = cached
        self._cache[id] = state
        if len(self._cache) > _CACHED:
            del self._cache[next(iter(self._cache))]
        return state

    async def create(
        self, id: str, created: e.Created, events: Events, *also: Statement
    ) -> None:
        query = "INSERT INTO tournaments VALUES (?, ?, ?, 'waiting', 0, NULL)"
        row = sql(query, id, NOW, int(created.plan.listed))
        _, appended = self._appending(id, None, [created, *events])
        await self._db.execute(row, *appended, *also)

    async def change(self, id: str, decide: Decision, *also: Statement) -> Tournament:
        """Store what `decide` gives. It is asked again if another node was first."""
        async with self._locks.setdefault(id, DeferredLock()):
            for _ in range(_MOST_RACES):
                decided = decide(state := await self.read(id))
                events = await decided if isawaitable(decided) else decided
                if not events:
                    return state
                state, statements = self._appending(id, state, events)
                if await self._db.run(partial(_wins, [*statements, *also])):
                    return state
        raise unavailable()

    async def erase(self, id: str, person: str) -> None:
        query = (
            "SELECT seq, body FROM tournament_events "
            "WHERE person = ? AND tournament = ?"
        )
        rewrite = (
            "UPDATE tournament_events SET person = NULL, body = ? "
            "WHERE tournament = ? AND seq = ?"
        )
        nobody = Member(ERASED_NAME, erased=True)
        rewritten = [
            sql(rewrite, _encoded(evolve(_decoded(body), member=nobody)), id, seq)  # type: ignore[arg-type]
            for seq, body in await self._db.run(lambda it: it.select(query, person, id))
        ]
        await self.change(id, lambda state: rules.erase(state, person), *rewritten)
        self._cache.pop(id, None)

    async def delete(self, id: str) -> None:
        await self._db.execute(sql("DELETE FROM tournaments WHERE id = ?", id))

    async def of_person(self, person: str, limit: int = 10**6) -> list[str]:
        """Those that are not over first, and then the newest."""
        return await self._ids(
            "id IN (SELECT tournament FROM tournament_events WHERE person = ?) "
            "ORDER BY status = 'over', created DESC LIMIT ?",
            *(person, limit),
        )

    async def listed(self, limit: int) -> list[str]:
        where = "listed = 1 AND status <> 'over' ORDER BY created DESC LIMIT ?"
        return await self._ids(where, limit)

    async def versions(self, ids: Collection[str]) -> dict[str, int]:
        query = f"SELECT id, version FROM tournaments WHERE id IN {marks(ids)}"
        return dict(await self._db.read(lambda store: store.select(query, *ids)))

    async def claim_due(self) -> list[str]:
        """Other nodes leave them alone for a while. Failed work is then due again."""
        due = await self._ids(
            "due <= ? ORDER BY due LIMIT ?", now := self.now(), _AT_ONCE
        )
        query = "UPDATE tournaments SET due = ? WHERE id = ? AND due <= ?"
        until = now + _CLAIM_SECONDS
        return [
            id for id in due if (await self._db.execute(sql(query, until, id, now)))[0]
        ]

    async def _ids(self, where: str, *values: object) -> list[str]:
        query = f"SELECT id FROM tournaments WHERE {where}"
        return [
            id for (id,) in await self._db.read(lambda it: it.select(query, *values))
        ]

    def _appending(
        self, id: str, before: Tournament | None, events: Events
    ) -> tuple[Tournament, list[Statement]]:
        after = e.fold(before, events, now := self.now())
        statements = []
        for seq, event in enumerate(events, before.version if before else 0):
            named = isinstance(event, e.Created | e.HandedOver | e.Entered)
            person = event.member.person if named else ""  # type: ignore[union-attr]
            self._shares.current().stored(len(body := _encoded(event)))
            query = "INSERT INTO tournament_events VALUES (?, ?, ?, ?, ?)"
            statements.append(sql(query, id, seq, now, person or None, body))
        due = min((float(each.at) for each in duties(after)), default=None)
        query = "UPDATE tournaments SET status = ?, version = ?, due = ? WHERE id = ?"
        return after, [*statements, sql(query, status(after), after.version, due, id)]


def _caught_up(id: str, state: Tournament | None, store: Sql) -> Tournament | None:
    """The last row that it knows is read too, which shows that it still exists."""
    rows = store.select(
        "SELECT at, body FROM tournament_events WHERE tournament = ? AND seq >= ? "
        "ORDER BY seq",
        *(id, state.version - 1 if state else 0),
    )
    if not rows:
        return None
    is_cached = state is not None
    for at, body in rows[is_cached:]:
        event = _decoded(body)
        if is_cached and isinstance(event, e.Erased):
            return _caught_up(id, None, store)
        state = e.fold(state, [event], at)
    return state


def _wins(statements: Sequence[Statement], store: Sql) -> bool:
    try:
        store.execute(*statements)
    except StoreConflict:
        return False
    return True


def _encoded(event: e.Event) -> bytes:
    return codec.encode(codec.tagged(event))


def _decoded(body: bytes) -> e.Event:
    event: e.Event = _EVENTS.structure(codec.parse(body))
    return event
