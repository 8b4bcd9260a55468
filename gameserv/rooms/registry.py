"""All the rooms of a server: creating them, and loading them on demand."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from itertools import count
from random import Random, SystemRandom
from typing import Any
from weakref import WeakValueDictionary

from attrs import evolve
from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal, unavailable
from gameserv.engine.room.events import Opened
from gameserv.engine.room.matches import require_rateable
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.terms import Terms
from gameserv.engine.room.transaction import Transaction
from gameserv.ops.periodic import PeriodicTasks
from gameserv.ops.settings import Settings
from gameserv.ops.shares import AGE_SECONDS, Shares
from gameserv.rooms.admission.joining import Passwords
from gameserv.rooms.cache import RoomCache
from gameserv.rooms.leadership import Leadership, SoleLeadership
from gameserv.rooms.live.clock import RoomClock, Scheduler
from gameserv.rooms.live.preparing import Preparer
from gameserv.rooms.live.room import Environment, Room
from gameserv.rooms.live.services import NoBots, RoomBots, Services
from gameserv.rooms.stored import archive
from gameserv.rooms.stored.archive import no_such_room as no_such_room
from gameserv.rooms.stored.directory import Directory
from gameserv.rooms.stored.history import History
from gameserv.rooms.stored.loader import Loaded, Loader, faulty
from gameserv.rooms.upkeep.capacity import Capacity
from gameserv.rooms.upkeep.checkpoints import REST_SECONDS, Checkpoints
from gameserv.rooms.upkeep.space import CHECK_SECONDS, Space
from gameserv.rooms.upkeep.visits import Visits
from gameserv.store import credentials
from gameserv.store.access import StoreAccess
from gameserv.store.base import CLOSED, Store, Usage
from gameserv.store.journal import Journal, Worker

IDLE_SECONDS = 60
_TICK_SECONDS = 1
_NO_TERMS = Terms()


def room_id(asked: str) -> str:
    """An id as it is stored. Text that cannot be an id is refused."""
    if not re.fullmatch(r"[a-z0-9_-]{1,64}", id := asked.lower()):
        raise no_such_room()
    return id


@contextmanager
def _unless_unavailable() -> Iterator[None]:
    """Ignores a refusal, unless trying again could help."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code == "unavailable":
            raise


class Rooms:
    def __init__(
        self,
        games: Catalog,
        settings: Settings,
        store: Store,
        clock: IReactorTime,
        store_worker: Worker,
        hash_worker: Worker,
        random: Random | None = None,
        bots: Callable[[Room], RoomBots] = NoBots,
        reader: tuple[Store, Worker] | None = None,
    ) -> None:
        self.games = games
        self.settings = settings
        self.clock = clock
        time = RoomClock(clock, store.clock())
        self.journal = Journal(store, store_worker, clock, time.now)
        self.scheduler = Scheduler(clock, time, self._wake)
        self.shares = Shares(clock, settings.limits)
        self.space = Space(settings.limits, self.shares, store.usage())
        self.db = db = StoreAccess(
            self.journal,
            (store, store_worker),
            reader,
            self.shares,
            lambda: self.leadership,
        )
        self.services = Services(
            clock,
            time,
            self.scheduler,
            self.journal,
            random or SystemRandom(),
            self.space,
            bots,
            self._quarantine,
        )
        self.cache = RoomCache()
        self.leadership: Leadership = SoleLeadership(self.services, self.cache)
        self.passwords = Passwords(hash_worker)
        self.loader = Loader(games, db, self.shares, self.as_leader)
        self.history = History(db, self.shares, self.loader)
        self.directory = Directory(db, self.cache, partial(self.get, visit=False))
        self.preparer = Preparer(
            db, self.passwords, lambda *made: self.leadership.prepared(*made)
        )
        self.visits = Visits(db, time.now)
        self.checkpoints = Checkpoints(db, self.cache, self.services.unsaved)
        self.tasks = PeriodicTasks(clock, db.works)
        self.capacity = Capacity(self.cache, settings.limits, self.journal.meter)
        self._environment = Environment(
            settings, clock, time, self.journal.meter, self.history.latest_match
        )
        self._loading: dict[str, list[Deferred[Room]]] = {}
        self._locks: WeakValueDictionary[str, DeferredLock] = WeakValueDictionary()
        store.forget_connections()
        for id, due in store.deadlines():
            self.scheduler.book(id, due)
        self.tasks.every(_TICK_SECONDS, self._tick)
        self.tasks.every(IDLE_SECONDS, self.cache.age)
        self.tasks.every(AGE_SECONDS, self.shares.age)
        self.tasks.with_store_every(CHECK_SECONDS, self._check_space)
        if not self.space.is_low:
            store.keep_reserve()
        self.tasks.every(IDLE_SECONDS, self.loader.unreadable.clear)
        self.tasks.with_store_every(_TICK_SECONDS, self.visits.store)
        self.tasks.with_store_every(REST_SECONDS, self.checkpoints.save_the_resting)

    @property
    def healthy(self) -> bool:
        return self.journal.recovered and self.leadership.is_healthy()

    def now(self) -> float:
        return self.services.time.now()

    def rules_for(self, game: str) -> Rulebook:
        if game not in self.games:
            known = ", ".join(self.games)
            raise Refusal(
                "unknown_game", f"game must be one of: {known}.", field="game"
            )
        return self.games[game]

    async def create(
        self,
        rules: Rulebook,
        options: Any,
        listed: bool = False,
        password: str | None = None,
        then: Operation | None = None,
        terms: Terms = _NO_TERMS,
        key: str | None = None,
    ) -> Room:
        """A new room, once it is stored. `then` is done in its first entry too.

        The same `key` gives the same room, on any node, for as long as that exists.
        """
        if terms.rated:
            require_rateable(rules.game, options)
        if len(terms.seats) > (most := rules.game.setup_for(options).players):
            raise ValidationError("seats", f"must have at most {most} people")
        hashed = await self.passwords.hash(password)

        async def open_at(id: str) -> Room:
            self.space.check()
            self.capacity.check(share := self.shares.current())
            opened = Opened(options, listed, hashed, terms=terms)
            room = await self._open(id, rules, opened, then)
            self.capacity.count(room, share)
            return room

        length = rules.game.id_length
        if key is None:
            while await self._is_taken(id := credentials.new_room_id(length)):
                pass
            return await open_at(id)
        terms = evolve(terms, key_hash=credentials.hash_secret(f"{rules.name} {key}"))
        async with self.lock(rules, terms.key_hash):
            for attempt in count():
                id = credentials.derive_room_id(f"{rules.name} {key}", attempt, length)
                if not await self._is_taken(id):
                    break
                with _unless_unavailable():
                    room = await self.get(id)
                    if room.committed.meta.terms.key_hash == terms.key_hash:
                        return room
            return await open_at(id)

    async def get(self, id: str, visit: bool = True) -> Room:
        """The room, showing all that was acknowledged. A `visit` delays its expiry."""
        for _ in range(2):  # a standing room that was closed opens again
            room = self.cache.use(id.lower()) or await self._load_once(room_id(id))
            await self.leadership.refresh(room)
            if not room.why_closed():
                if visit:
                    self.visits.add(room.id)
                return room
        raise unavailable()

    async def ask_if_open(self, id: str, operation: Operation) -> None:
        """For upkeep, which skips a room that is gone, damaged or unwilling."""
        with _unless_unavailable():
            await (await self.get(id, visit=False)).ask(operation)

    def is_in_memory(self, id: str) -> bool:
        return id in self.cache or id in self._loading

    async def erase(self, id: str) -> bool:
        """Delete the room if it is closed. False if another node must do that."""

        def erase_some(store: Store) -> bool:
            info = store.room(id)
            if info is None or info.status != CLOSED:
                return True
            return store.erase(id, archive.ROWS_AT_ONCE)

        async def erase_all() -> None:
            while not await self.db.run(erase_some):
                pass

        self._forget_if_closed(id)
        return await self.as_leader(id, erase_all)

    async def as_leader(self, id: str, job: Callable[[], Awaitable[object]]) -> bool:
        """Run `job` unless another node leads the room, and say whether it ran."""
        if leads := await self.leadership.leads(id):
            await job()
        return leads

    @asynccontextmanager
    async def lock(self, rules: Rulebook, key: str) -> AsyncIterator[None]:
        """One caller at a time holds a game's key, on any node. Entering may refuse."""
        name = f"{rules.name} {key}"
        local = self._locks.setdefault(name, DeferredLock())
        async with local, self.leadership.lock(name):
            yield

    async def close(self) -> None:
        """Commit what is on its way, and store nothing after it."""
        await self.leadership.before_close()
        self.db.closed = True
        self.tasks.stop()
        for room in self.cache.all():
            room.stop()
        self.scheduler.stop()
        await self.journal.drained()
        await self.checkpoints.save_all()
        await self.db.close()
        await self.leadership.after_close()

    async def _is_stored(self, id: str) -> bool:
        return bool(await self.db.read(lambda store: store.room(id)))

    async def _is_taken(self, id: str) -> bool:
        if await self._is_stored(id):
            return True
        # One whose first commit failed is in memory, but will never be stored.
        room = self.cache.peek(id)
        return room is not None and room.head.seq >= 0

    async def _check_space(self) -> None:
        def check(store: Store) -> Usage:
            if not self.space.is_low:
                store.keep_reserve()
            return store.usage()

        self.space.note(await self.db.read(check))

    async def _open(
        self, id: str, rules: Rulebook, opened: Opened, then: Operation | None = None
    ) -> Room:
        def operation(transaction: Transaction) -> None:
            transaction.open(opened)
            if then is not None:
                then(transaction)

        room = self._add(id, Loaded(rules), self.leadership.lead_new)
        await self.preparer.prepare(room, opened.options)
        await room.ask(operation)
        await self.leadership.opened(room)
        return room

    def _load_once(self, id: str) -> Deferred[Room]:
        """Requests that arrive during a load share it."""

        def answer_all(outcome: Room | Failure) -> None:
            for each in self._loading.pop(id):
                if isinstance(outcome, Failure):
                    each.errback(outcome)
                else:
                    each.callback(outcome)

        if id in self.cache:
            self._forget_if_closed(id)
        loaded: Deferred[Room] = Deferred()
        self._loading.setdefault(id, []).append(loaded)
        if len(self._loading[id]) == 1:
            Deferred.fromCoroutine(self._load(id)).addBoth(answer_all)
        return loaded

    async def _load(self, id: str) -> Room:
        if refusal := self.loader.unreadable.get(id):
            raise refusal()
        if room := await self._load_stored(id):
            return room
        rules = self.games.get(id)
        if rules is None or rules.game.standing is None:
            raise no_such_room()
        async with self.lock(rules, "standing room"):
            if room := await self._load_stored(id):  # another node was first
                return room
            if await self._is_stored(id) and not await self.erase(id):
                raise unavailable()
            opened = Opened(rules.default_options, standing=True)
            return await self._open(id, rules, opened)

    async def _load_stored(self, id: str) -> Room | None:
        give_role = await self.leadership.locate(id)
        loaded = give_role and await self.loader.load(id)
        if give_role is None or not loaded:
            return None
        # A new room's first commit may be visible before it is answered.
        if room := self.cache.use(id):
            return room
        room = self._add(id, loaded, give_role)
        if room.stopped and id in self.loader.unreadable:
            raise faulty()
        await self.preparer.prepare_if_possible(room, room.head.meta.options)
        return room

    def _add(self, id: str, loaded: Loaded, give_role: Callable[[Room], None]) -> Room:
        room = Room(id, loaded.rules, loaded.room_state, self._environment)
        room.snapshot_seq -= loaded.replayed
        room.last_chat_id = loaded.last_chat_id
        if loaded.replayed:
            self.services.unsaved.add(room)
        self.capacity.make_space()
        self.cache.add(room)
        give_role(room)
        if self.db.closed:
            room.stop()
        return room

    def _forget_if_closed(self, id: str) -> None:
        room = self.cache.peek(id)
        if room is None or room.committed.meta.closed:
            self.loader.unreadable.pop(id, None)
        if room is not None and room.why_closed():
            self.cache.remove(id)

    def _quarantine(self, room: Room) -> None:
        room.stop()
        room.queue(None, partial(room.end, faulty()))
        Deferred.fromCoroutine(self.loader.quarantine(room.id, room.rules))

    def _wake(self, id: str) -> None:
        async def wake() -> None:
            try:
                # The deadline of a closed standing room must not open another.
                standing = id in self.games and id not in self.cache
                if not standing or await self._is_stored(id):
                    (await self.get(id, visit=False)).role.wake()
            except Refusal as refusal:
                if refusal.code == "unavailable" and not self.db.closed:
                    self.scheduler.book(id, self.now() + _TICK_SECONDS)

        Deferred.fromCoroutine(wake())

    def _tick(self) -> None:
        # This limits how far a crash winds a running clock back.
        if self.scheduler:
            self.journal.commit_soon()
        self.journal.probe_if_failed()
