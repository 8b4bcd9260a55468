"""The rooms of one node: those that it owns, and copies of other nodes'."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.defer import TimeoutError as TimedOut
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from gameserv.cluster.followers import ASKED_OF_AN_OWNER
from gameserv.cluster.inbox import Inbox, Work, in_background
from gameserv.cluster.links import Message
from gameserv.cluster.node import Node
from gameserv.cluster.room import SharedRoom
from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.events import Opened
from gameserv.engine.operations import Operation
from gameserv.engine.state import RoomState, Status
from gameserv.rooms.registry import Rooms
from gameserv.rooms.room import Room
from gameserv.store.base import CLOSED, Store
from gameserv.store.journal import unavailable
from gameserv.store.postgres.leases import Lease
from gameserv.store.postgres.store import PostgresStore

T = TypeVar("T")

_ADOPTED_AT_ONCE = 1000
_TAKEN_AT_ONCE = 100
_NEWEST_ROOMS = 50
_FETCH_SECONDS = 1
_RETRY_SECONDS = 0.25
_POLL_SECONDS = 0.01
_LAST_ANSWERS_SECONDS = 0.5


def _pass_over(failure: Failure) -> None:
    failure.trap(Refusal, TimedOut)


class ClusterRooms(Rooms):
    def __init__(
        self,
        node: Node,
        games: Catalog,
        settings: Any,
        store: PostgresStore,
        *arguments: Any,
        **options: Any,
    ) -> None:
        self.node = node
        self._store = store
        self._kept: set[SharedRoom] = set()
        self._ties: dict[str, tuple[int, int]] = {}
        self._inboxes: dict[str, Inbox] = {}
        self._adopting = False
        self._unbooked = False
        """Whether this node may hold deadlines that its scheduler has not heard of."""
        self.leaving = False
        super().__init__(games, settings, store, *arguments, **options)

    @property
    def healthy(self) -> bool:
        return super().healthy and self.node.is_sound()

    async def get(self, id: str, visit: bool = True) -> Room:
        """A copy is first brought up to all that any node has acknowledged."""
        for _ in range(2):  # a standing room that was closed opens afresh
            if not self.node.alone:
                await self.node.check()
            room = await super().get(id, visit)
            assert isinstance(room, SharedRoom)
            if room.following is None:
                return room
            await room.following.refresh()
            if not room.committed.meta.closed:
                return room
        raise unavailable()

    async def as_owner(self, id: str, job: Callable[[], Awaitable[object]]) -> bool:
        info = await self.with_store(lambda store: store.room(id))
        if info is not None and info.status != CLOSED and info.damage is None:
            lease = await self._lease(id, [info.game], take=info.game in self.games)
            if lease is not None and lease.epoch != self.node.epoch:
                return False
        return await super().as_owner(id, job)

    async def in_use(self, rules: Rulebook) -> list[Room]:
        """Our own, and the newest listed rooms with a free seat whose owners answer."""
        newest = await self._listings(rules.name, 0, _NEWEST_ROOMS, newest_first=True)
        fetches = [
            Deferred.fromCoroutine(self.get(one.id, visit=False))
            .addTimeout(_FETCH_SECONDS, self.clock)
            .addErrback(_pass_over)
            for _, one in newest
            if one.player_count < one.max_players
            and not (one.locked or one.status is Status.OVER)
        ]
        reached = await gatherResults(fetches)
        return [
            room
            for room in self._all_shared()
            if room.rules is rules and (room.following is None or room in reached)
        ]

    @asynccontextmanager
    async def lock(self, rules: Rulebook, key: str) -> AsyncIterator[None]:
        """A claim on the shelf, which ends with this node's lease at the latest."""
        name, mine = f"lock {rules.name} {key}", secrets.token_bytes(8)
        async with super().lock(rules, key):
            try:
                await self._claim(name, mine)
                yield
            finally:
                in_background(self._unclaim(name, mine))

    async def with_store(self, use: Callable[[Store], T]) -> T:
        # The store's thread may be waiting to learn what became of a commit.
        await self.node.check()
        return await super().with_store(use)

    async def close(self) -> None:
        """Hand every room over. What other nodes ask now, they will ask the heir."""
        self.leaving = True
        give_up = self.clock.seconds() + _LAST_ANSWERS_SECONDS
        while self.clock.seconds() < give_up and any(
            room.following for room in self._kept
        ):
            await deferLater(self.clock, _POLL_SECONDS)
        await super().close()
        await self.node.close()

    # For the rooms.

    def keep(self, room: SharedRoom, wanted: bool) -> None:
        """A room stays in memory while others follow it, or it awaits an answer."""
        (self._kept.add if wanted else self._kept.discard)(room)

    def note_tie(self, id: str, owner: int, tie: int) -> None:
        self._ties[id] = owner, tie

    async def lease_of(self, id: str) -> Lease | None:
        """Who owns a room: this node, if nobody did."""
        return await self._lease(id, list(self.games), take=True)

    async def entries(
        self, id: str, first: int, last: int
    ) -> Sequence[tuple[int, bytes, int | None]]:
        return await self.with_store(
            lambda _: self._store.entries_with_origins(id, first, last)
        )

    async def try_to_stock(self, room: Room, options: Any) -> None:
        with suppress(Refusal):
            await super()._stock(room, options)

    # For the node.

    def received(self, peer: int, message: Message) -> None:
        kind, id = message[0], message[1]
        if kind not in ASKED_OF_AN_OWNER:
            room = self._shared(id)
            if room is not None and room.following is not None:
                room.following.received(peer, message)
        elif not self.leaving:
            if id not in self._inboxes:
                self._inboxes[id] = Inbox()
            self._inboxes[id].put(self._serve, peer, message)

    def lost(self, peer: int) -> None:
        orphans = []
        for room in self._all_shared():
            if room.following is None:
                room.followers.drop(peer)
            elif room.following.owner == peer:
                orphans.append(room)
        self._relocate(orphans)

    def renewed(self) -> None:
        self._inboxes = {id: inbox for id, inbox in self._inboxes.items() if inbox}
        if not self._adopting and not self.leaving:
            in_background(self._adopt())

    async def vacate(self) -> None:
        await self.journal.drained()

    def moved_in(self) -> None:
        self._store.epoch = self.node.epoch
        self._ties.clear()
        self.journal.commit_soon()  # which finds the store healthy again
        self._relocate(self._all_shared())

    def _relocate(self, rooms: list[SharedRoom]) -> None:
        """Many are taken by one statement, or each would wait for a sync of its own."""

        async def take(ids: list[str]) -> None:
            epoch, now = self.node.epoch, self.now()
            with suppress(Refusal):
                await self.with_store(
                    lambda _: self._store.leases.take(ids, epoch, now)
                )

        for first in range(0, len(rooms), _TAKEN_AT_ONCE):
            some = rooms[first : first + _TAKEN_AT_ONCE]
            in_background(take([room.id for room in some]))
            for room in some:
                room.follow().relocate()

    async def _lease(self, id: str, games: list[str], take: bool) -> Lease | None:
        epoch, now = self.node.epoch, self.now()
        try:
            lease = await self.with_store(
                lambda _: self._store.leases.find(
                    id, games, epoch if take else None, now
                )
            )
        except Refusal:
            self._unbooked = True
            raise
        if lease and lease.epoch == self.node.epoch and lease.due is not None:
            self._scheduler.book(id, lease.due - lease.shift)
        return lease

    async def _adopt(self) -> None:
        """Timers fire even in a room that nobody asks for."""
        epoch, now, leases = self.node.epoch, self.now(), self._store.leases
        unbooked, self._unbooked, self._adopting = self._unbooked, False, True

        def adopt(store: Store) -> Sequence[tuple[str, float]]:
            adopted = leases.adopt(list(self.games), epoch, now, _ADOPTED_AT_ONCE)
            return store.deadlines() if unbooked else adopted

        try:
            for id, due in await self.with_store(adopt):
                if not self.closed:
                    self._scheduler.book(id, due)
        except Refusal:
            self._unbooked = True
        finally:
            self._adopting = False

    def _serve(self, peer: int, message: Message) -> Work:
        if message[0] == "follow":
            return self._let_follow(peer, message)
        room = self._shared(message[1])
        if room is None or room.following is not None or self.leaving:
            return None
        return room.followers.handle(peer, message)

    async def _let_follow(self, peer: int, message: Message) -> None:
        _, id, tie, *_ = message
        links, epoch, room = self.node.links, self.node.epoch, None

        def still_wanted() -> bool:
            return epoch == self.node.epoch and not (
                self.leaving or links.is_gone(peer)
            )

        while still_wanted():
            try:
                room = await self.get(id, visit=False)
                break
            except Refusal as refusal:
                if refusal.code != "unavailable":
                    break
            await deferLater(self.clock, _RETRY_SECONDS)
        if not still_wanted():
            return
        if isinstance(room, SharedRoom) and room.following is None:
            room.followers.handle(peer, message)
        else:
            links.send(peer, "gone", id, tie)

    async def _claim(self, name: str, mine: bytes) -> None:
        def claim(store: Store) -> bytes:
            return store.kv_put("", name, mine, replace=False, until_restart=True)

        give_up = self.clock.seconds() + 2 * self.node.seconds
        while await self.with_store(claim) != mine:
            if self.clock.seconds() > give_up:
                raise unavailable()
            await deferLater(self.clock, _POLL_SECONDS)

    async def _unclaim(self, name: str, mine: bytes) -> None:
        while not self.closed:
            with suppress(Refusal):
                await self.with_store(lambda store: store.kv_remove("", name, mine))
                return
            await deferLater(self.clock, _RETRY_SECONDS)

    async def _take_up(self, id: str) -> Room | None:
        lease = await self.lease_of(id)
        found = lease and await self._rebuild(id, None)
        if lease is None or not found:
            return None
        # Its first commit may have been visible before it was answered.
        made = self._live.get(id)
        if (
            made is not None
            and made.committed.seq >= 0
            and not made.committed.meta.closed
        ):
            return made
        room = self._add(id, *found)
        assert isinstance(room, SharedRoom)
        room.number = lease.number
        if lease.epoch == self.node.epoch:
            room.lead(lease.shift)
            room.resume()
        else:
            room.follow().tie_to(lease.epoch)
        return room

    async def _open_standing(self, rules: Rulebook) -> Room:
        async with self.lock(rules, "standing room"):
            opened_meanwhile = await self._take_up(rules.name)
            return opened_meanwhile or await super()._open_standing(rules)

    async def _open(
        self, id: str, rules: Rulebook, opened: Opened, then: Operation | None = None
    ) -> Room:
        room = await super()._open(id, rules, opened, then)
        # Only a standing room's id comes again, and so needs telling apart.
        if opened.standing and isinstance(room, SharedRoom):
            with suppress(Refusal):
                room.number = await self.number_of(room)
        return room

    async def _stock(self, room: Room, options: Any) -> None:
        await super()._stock(room, options)
        if room.rules.prepare and isinstance(room, SharedRoom) and room.following:
            room.following.send("stock", options)

    async def _set_aside(self, id: str, damage: str | None) -> None:
        # The owner may run a newer version of the game, and read it well.
        with suppress(Refusal):
            await self.as_owner(id, partial(super()._set_aside, id, damage))

    def _new_room(
        self,
        id: str,
        rules: Rulebook,
        settings: Any,
        room_state: RoomState,
        replayed: int,
    ) -> Room:
        return SharedRoom(
            self, id, rules, settings, self._services, room_state, replayed
        )

    def _age(self) -> None:
        super()._age()
        for id in self._ties.keys() - self._live.keys():
            owner, tie = self._ties.pop(id)
            self.node.links.send(owner, "unfollow", id, tie)

    def _shared(self, id: str) -> SharedRoom | None:
        room = self._live.get(id)
        return room if isinstance(room, SharedRoom) else None

    def _all_shared(self) -> list[SharedRoom]:
        return [
            room
            for room in self.in_memory()
            if isinstance(room, SharedRoom)
            and room.committed.seq >= 0
            and not room.committed.meta.closed
        ]
