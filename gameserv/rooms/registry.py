"""All the rooms of a server: made, loaded on demand, and let go when idle."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from random import Random, SystemRandom
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine import codec, operations
from gameserv.engine.allowed import legal
from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.commands import Configure, Rematch, Start
from gameserv.engine.errors import Refusal
from gameserv.engine.events import Opened
from gameserv.engine.listing import Listing, StoredListing
from gameserv.engine.operations import Operation
from gameserv.engine.state import RoomState, Status
from gameserv.engine.transaction import Transaction
from gameserv.ops.settings import Expiry
from gameserv.rooms import admin_queue, archive, credentials
from gameserv.rooms.archive import no_such_room as no_such_room
from gameserv.rooms.clock import RoomClock, Scheduler
from gameserv.rooms.expiry import Expirer
from gameserv.rooms.joining import Passwords
from gameserv.rooms.room import NoBots, Room, RoomBots, Services
from gameserv.store.base import RoomInfo, Store, StoreDamaged, StoredRoom
from gameserv.store.journal import Journal, Worker, unavailable
from gameserv.store.keyvalue import KeyValueStore

T = TypeVar("T")

IDLE_SECONDS = 60
_BEAT_SECONDS = 1

_log = Logger()


def is_slow(command: object) -> bool:
    """Whether a command must go by way of `Rooms.step_for`."""
    return isinstance(command, Configure | Rematch | Start)


def _awaited(room: Room, player: int) -> Iterable[object]:
    """What the room itself, not its game, awaits from a player."""
    playing = room.head.meta.status is Status.PLAYING
    return () if playing else legal(room.rules, room.head, player)


def room_id(asked: str) -> str:
    """An id as it is stored; what could be none is refused."""
    if not re.fullmatch(r"[a-z0-9_-]{1,64}", id := asked.lower()):
        raise no_such_room()
    return id


class Rooms:
    def __init__(
        self,
        games: Catalog,
        settings: Mapping[str, Any],
        store: Store,
        clock: IReactorTime,
        store_worker: Worker,
        hash_worker: Worker,
        random: Random | None = None,
        bots: Callable[[Room], RoomBots] = NoBots,
        expiry: Expiry | None = None,
    ) -> None:
        self.games = games
        self.clock = clock
        self.passwords = Passwords(hash_worker)
        self._hash_worker = hash_worker
        self._settings = settings
        time = RoomClock(clock, store.clock())
        self.journal = Journal(store, store_worker, clock, time.now)
        self._scheduler = Scheduler(clock, time, self._wake)
        self._services = Services(
            clock,
            time,
            self._scheduler,
            self.journal,
            random or SystemRandom(),
            bots,
        )
        # A room stays the same object for as long as anything refers to it, so it
        # never has two writers. Being asked for lately is one such reference.
        self._live: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: dict[str, Room] = {}
        self._older: dict[str, Room] = {}
        self._arriving: dict[str, list[Deferred[Room]]] = {}
        self._locks: WeakValueDictionary[str, DeferredLock] = WeakValueDictionary()
        # Lately found so; they are spared another replay until the next `_age`.
        self._unreadable: set[str] = set()
        self.expirer = Expirer(self, expiry or Expiry())
        self.closed = False
        store.forget_connections()
        for id, due in store.deadlines():
            self._scheduler.book(id, due)
        self._loops = [
            self._every(_BEAT_SECONDS, self._beat),
            self._every(IDLE_SECONDS, self._age),
            self._chore(_BEAT_SECONDS, self.expirer.note_visits),
            self._chore(_BEAT_SECONDS, partial(admin_queue.obey_all, self)),
            self._chore(self.expirer.sweep_seconds, self.expirer.sweep),
        ]

    @property
    def healthy(self) -> bool:
        return self.journal.healthy

    def now(self) -> float:
        return self._services.time.now()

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
    ) -> Room:
        """A new room, once it is stored. `then` is done in its first entry too."""
        opened = Opened(options, listed, await self.passwords.hash(password))
        while True:
            id = credentials.new_room_id(rules.game.id_length)
            if not await self._is_stored(id) and id not in self._live:
                return await self._open(id, rules, opened, then)

    async def get(self, id: str, visit: bool = True) -> Room:
        """A `visit` is somebody's own wish for the room, and puts off its expiry."""
        room = self._live.get(id.lower())
        if room is None or room.committed.seq < 0 or room.committed.meta.closed:
            id = room_id(id)
            if room is not None:
                self.forget(id)
            arrival: Deferred[Room] = Deferred()
            waiting = self._arriving.setdefault(id, [])
            waiting.append(arrival)
            if len(waiting) == 1:
                Deferred.fromCoroutine(self._load(id)).addBoth(self._arrived, id)
            room = await arrival
        else:
            self._recent[room.id] = room
        if visit:
            self.expirer.visit(room.id)
        return room

    def in_memory(self) -> list[Room]:
        return list(self._live.values())

    def forget(self, id: str) -> None:
        """Let go of a room that is closed."""
        self._unreadable.discard(id)
        if (room := self._live.get(id)) is not None and room.committed.meta.closed:
            for rooms in self._live, self._recent, self._older:
                rooms.pop(id, None)

    async def as_owner(self, id: str, job: Callable[[], Awaitable[object]]) -> bool:
        """Do what only a room's owner may; or nothing, and False, if that is another.

        All expiring, deleting and trimming goes through here.
        """
        await job()
        return True

    async def in_use(self, rules: Rulebook) -> list[Room]:
        """A game's rooms that somebody is in, or has lately asked for."""
        rooms = self._live.values()
        return [
            room for room in rooms if room.rules is rules and room.committed.seq >= 0
        ]

    async def operation_for(
        self, room: Room, player: int, command: Any, id: int | None = None
    ) -> Operation:
        """The step that does `command`, once any slow work for it is done."""
        hashed, meta = None, room.head.meta
        if isinstance(command, Configure):
            options = room.rules.read_options(command.options, over=meta.options)
            if player == meta.host:
                await self._stock(room, options)
            if player == meta.host and command.password is not None:
                hashed = await self.passwords.hash(command.password)
            # The step may cross the network, and needs only the hash.
            command = Configure(command.options, command.password and "*")
        elif command in _awaited(room, player):
            await self._stock(room, meta.options)
        return operations.command(player, command, id, hashed)

    @asynccontextmanager
    async def lock(self, rules: Rulebook, key: str) -> AsyncIterator[None]:
        """One at a time holds a game's key, on whichever node. Entering may refuse."""
        async with self._locks.setdefault(f"{rules.name} {key}", DeferredLock()):
            yield

    async def with_key_values(
        self, rules: Rulebook, use: Callable[[KeyValueStore], T]
    ) -> T:
        """Run `use` off the reactor, after all that this node asked of the store."""
        return await self.with_store(
            lambda store: use(KeyValueStore(store, rules.name))
        )

    async def with_store(self, use: Callable[[Store], T]) -> T:
        if self.closed:
            raise unavailable()
        return await self.journal.call(use)

    async def compute(self, job: Callable[[], T]) -> T:
        """Run slow work where it holds up neither the reactor nor a commit."""
        result: T = await self._hash_worker(job)
        return result

    async def listed(
        self, game: str | None, after: int, limit: int, newest_first: bool = False
    ) -> list[tuple[int, Listing]]:
        """Listed rooms, each with the number that pages past it."""
        found = await self._listings(game, after, limit, newest_first)
        # A connection keeps its room in memory, so these are a stopped server's.
        stale = [
            one.id for _, one in found if one.fleeting and one.id not in self._live
        ]
        for id in stale:
            with suppress(Refusal):
                await (await self.get(id, visit=False)).settled()
        if stale:
            found = await self._listings(game, after, limit, newest_first)
        return [(number, listing.shown()) for number, listing in found]

    async def number_of(self, room: Room) -> int:
        """The number that `listed` gives this room."""
        info = await self.with_store(lambda store: store.room(room.id))
        if info is None:
            raise no_such_room()
        return info.number

    async def history(self, room: Room, seq: int) -> RoomState:
        if not 0 <= seq <= room.committed.seq:
            raise Refusal("no_such_seq", f"This room is at seq {room.committed.seq}.")
        past, now = await self.state_at(room.id, seq), room.committed.meta
        running = now.status is Status.PLAYING and past.meta.match in (0, now.match)
        if running and not room.rules.game.open_past:
            raise Refusal("forbidden", "A match's history opens when it is over.")
        return past

    async def state_at(self, id: str, seq: int) -> RoomState:
        found = await self._rebuild(id, seq)
        if found is None:
            raise no_such_room()
        return found[1]

    async def close(self) -> None:
        """Commit what is on its way, and store nothing after it."""
        self.closed = True
        for loop in self._loops:
            loop.stop()
        for room in list(self._live.values()):
            room.stop()
        self._scheduler.stop()
        await self.journal.close()

    async def _listings(
        self, game: str | None, after: int, limit: int, newest_first: bool
    ) -> list[tuple[int, StoredListing]]:
        rows = await self.with_store(
            lambda store: store.listed(game, after, limit, newest_first)
        )
        return [
            (n, codec.structure(codec.parse(row), StoredListing)) for n, row in rows
        ]

    async def _is_stored(self, id: str) -> bool:
        return bool(await self.with_store(lambda store: store.room(id)))

    async def _open(
        self, id: str, rules: Rulebook, opened: Opened, then: Operation | None = None
    ) -> Room:
        def operation(transaction: Transaction) -> None:
            transaction.open(opened)
            if then is not None:
                then(transaction)

        room = self._add(id, rules, RoomState())
        await self._stock(room, opened.options)
        await room.ask(operation)
        return room

    async def _stock(self, room: Room, options: Any) -> None:
        """Run the game's `prepare`, so that a match can start with these options."""
        if prepare := room.rules.prepare:
            made = await self.with_key_values(room.rules, partial(prepare, options))
            current = room.head.meta.options
            room.supplies = {k: v for k, v in room.supplies.items() if k == current}
            room.supplies[options] = made

    async def _load(self, id: str) -> Room:
        if id in self._unreadable:
            raise archive.unreadable()
        if room := await self._take_up(id):
            # A running match needs nothing more from the shelf, so may have lost it.
            with suppress(Refusal):
                await self._stock(room, room.head.meta.options)
            return room
        rules = self.games.get(id)
        if rules is None or rules.game.standing is None:
            raise no_such_room()
        return await self._open_standing(rules)

    async def _take_up(self, id: str) -> Room | None:
        found = await self._rebuild(id, None)
        if found is None:
            return None
        room = self._add(id, *found)
        room.resume()
        return room

    async def _open_standing(self, rules: Rulebook) -> Room:
        id = rules.name
        # What is left of a closed one must go first.
        if await self._is_stored(id) and not await self.expirer.erase(id):
            raise unavailable()
        return await self._open(id, rules, Opened(rules.default_options, standing=True))

    async def _rebuild(
        self, id: str, upto: int | None, snapshots: bool = True
    ) -> tuple[Rulebook, RoomState, int] | None:
        """A room's game, its table, and how many entries had to be replayed."""

        def read(
            store: Store,
        ) -> tuple[RoomInfo | None, StoredRoom | StoreDamaged | None]:
            info = None
            try:
                stored = store.load(id, upto, snapshots)
                return store.room(id), stored
            except StoreDamaged as error:
                with suppress(StoreDamaged):
                    info = store.room(id)
                return info, error

        memo = id if upto is None else f"{id} past"
        info, stored = await self.with_store(read)
        if stored is None or (info is not None and info.game not in self.games):
            return None
        if info is not None and upto is not None and upto < info.base:
            raise archive.trimmed()
        try:
            if isinstance(stored, StoreDamaged):
                raise stored
            rules = self.games[stored.game]
            rebuild = partial(archive.rebuild, rules, stored, from_base=not snapshots)
            # Older snapshots are few, so the past may take a while.
            room_state = rebuild() if upto is None else await self.compute(rebuild)
        except Exception as error:
            if snapshots and (isinstance(stored, StoreDamaged) or stored.snapshot):
                return await self._rebuild(id, upto, snapshots=False)
            if memo not in self._unreadable and not (info and info.damage):
                _log.error("Room {id} cannot be read: {error!r}", id=id, error=error)
            self._unreadable.add(memo)
            if upto is None:
                await self._set_aside(id, archive.cause_of(error))
            raise archive.unreadable() from None
        if upto is None and info is not None and info.damage is not None:
            _log.info("Room {id} can be read again", id=id)
            await self._set_aside(id, None)
        return rules, room_state, len(stored.entries)

    async def _set_aside(self, id: str, damage: str | None) -> None:
        with suppress(Refusal):
            await self.with_store(lambda store: store.set_aside(id, damage))

    def _add(
        self, id: str, rules: Rulebook, room_state: RoomState, replayed: int = 0
    ) -> Room:
        settings = self._settings.get(rules.name, rules.default_settings)
        room = self._new_room(id, rules, settings, room_state, replayed)
        self._live[id] = self._recent[id] = room
        if self.closed:
            room.stop()
        return room

    def _new_room(
        self,
        id: str,
        rules: Rulebook,
        settings: Any,
        room_state: RoomState,
        replayed: int,
    ) -> Room:
        return Room(id, rules, settings, self._services, room_state, replayed)

    def _arrived(self, outcome: Room | Failure, id: str) -> None:
        for arrival in self._arriving.pop(id):
            if isinstance(outcome, Failure):
                arrival.errback(outcome)
            else:
                arrival.callback(outcome)

    def _wake(self, id: str) -> None:
        async def wake() -> None:
            try:
                # The deadline of a closed standing room must not open another.
                standing = id in self.games and id not in self._live
                if not standing or await self._is_stored(id):
                    (await self.get(id, visit=False)).wake()
            except Refusal as refusal:
                if refusal.code == "unavailable" and not self.closed:
                    self._scheduler.book(id, self._services.time.now() + _BEAT_SECONDS)

        Deferred.fromCoroutine(wake())

    def _beat(self) -> None:
        # Keeps a crash from winding a running clock back by more than a beat, and
        # finds out when a failing store works again.
        if self._scheduler or not self.journal.healthy:
            self.journal.commit_soon()

    def _age(self) -> None:
        self._older, self._recent = self._recent, {}
        self._unreadable = set()

    def _chore(
        self, seconds: float, work: Callable[[], Awaitable[None]]
    ) -> LoopingCall:
        """Each run waits for the last, and none is tried on a failing store."""

        async def run() -> None:
            with _log.failuresHandled("A chore failed"), suppress(Refusal):
                if self.healthy:
                    await work()

        return self._every(seconds, lambda: Deferred.fromCoroutine(run()))

    def _every(self, seconds: float, action: Any) -> LoopingCall:
        loop = LoopingCall(action)
        loop.clock = self.clock
        loop.start(seconds, now=False)
        return loop
