"""Hands rooms over to the nodes that should own them, a batch at a time.

The giver stops judging a batch, moves it in the store with one statement, and waits
until the taker has loaded it. So each room pauses only for its own batch.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import Any

from twisted.internet.defer import Deferred, DeferredLock, gatherResults
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gameserv.cluster import messages
from gameserv.cluster.cluster import Cluster
from gameserv.cluster.follower import Follower, follow
from gameserv.cluster.followers import followers_of
from gameserv.cluster.inbox import in_background
from gameserv.cluster.ring import Ring
from gameserv.engine.errors import Refusal
from gameserv.rooms.admission.joining import shielded
from gameserv.rooms.live.room import Room
from gameserv.store.postgres.leases import Member

LONGEST_DRAIN_SECONDS = 30
_LOOK_SECONDS = 0.5
_BATCH = 50
_STORED_AT_ONCE = 1000
_ANSWER_SECONDS = 1
_STALL_SECONDS = 3
_BUSY_TRIES, _BUSY_SECONDS = 10, 0.02

_log = Logger()


class Balancer:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._node = cluster.node
        self._rooms = cluster.rooms
        self._name: str | None = None
        self._members: dict[str, Member] = {}
        self._is_routed = bool(cluster.rooms.settings.cluster.name)
        self._ring = Ring(())
        self._scanned: int | None = None
        """How far our stored rooms are checked against the ring; None if all are."""
        self._lock = DeferredLock()
        self._progress_at = 0.0
        self._numbers = count()
        self._awaited: dict[int, Deferred[None]] = {}

    def start(self, name: str) -> None:
        self._name = name
        self._rooms.tasks.with_store_every(_LOOK_SECONDS, self.balance)

    async def balance(self) -> None:
        async with self._lock:
            if self._name is not None and not await self._read_ring():
                await self._move_loaded(self._cluster.take_newly_led())
                await self._move_stored()

    async def drain(self) -> None:
        """Leave the ring, and hand over every room that is in memory."""
        if self._name is None:
            return
        self._name, clock = None, self._node.clock
        draining = Deferred.fromCoroutine(
            self._drain(clock.seconds() + LONGEST_DRAIN_SECONDS)
        )
        # A store that hangs must not hold up the stop.
        self._progress_at = clock.seconds()
        while (
            not draining.called and clock.seconds() < self._progress_at + _STALL_SECONDS
        ):
            await deferLater(clock, _BUSY_SECONDS)

    async def _drain(self, give_up: float) -> None:
        clock = self._node.clock
        async with self._lock:
            with suppress(Refusal):
                await self._read_ring()
                followed = [r for r in self._rooms.cache.open() if not followers_of(r)]
                for _ in range(_BUSY_TRIES):
                    led = list(filter(followers_of, self._rooms.cache.open()))
                    if not await self._move_loaded(led, give_up):
                        break
                    await deferLater(clock, _BUSY_SECONDS)
                for some in _batches([r for r in followed if r.subscribers]):
                    if not self._members or clock.seconds() > give_up:
                        break
                    await self._release_clients(some)

    def received(self, peer: int, message: messages.Message) -> None:
        if isinstance(message, messages.Adopt):
            in_background(self._adopt(peer, message.number, message.present))
        elif isinstance(message, messages.Adopted) and (
            (answer := self._awaited.pop(message.number, None)) is not None
        ):
            answer.callback(None)

    async def _read_ring(self) -> bool:
        """Whether it has changed. Other nodes need a moment to see that too."""
        leases, epoch, name = self._cluster.store.leases, self._node.epoch, self._name
        found = await self._rooms.db.run(lambda _: leases.members())
        if any(each.epoch == epoch for each in found) != (name is not None):
            games = list(self._rooms.games)
            await self._rooms.db.run(lambda _: leases.enrol(epoch, name, games))
            found = await self._rooms.db.run(lambda _: leases.members())
        # Of two leases with one name, the older is of a process that was killed.
        members = {each.name: each for each in sorted(found, key=lambda m: m.epoch)}
        if members == self._members:
            return False
        self._members, self._ring, self._scanned = members, Ring(members), 0
        self._cluster.newly_led.update(room.id for room in self._rooms.cache.open())
        return True

    def _taker_of(self, id: str, game: str) -> int | None:
        member = self._members.get(self._ring.owner_of(id) or "")
        if (
            member is None
            or member.epoch == self._node.epoch
            or game not in member.games
        ):
            return None
        return member.epoch

    async def _move_loaded(
        self, rooms: Iterable[Room], give_up: float | None = None
    ) -> bool:
        """Whether any were too busy to move. Those are tried again later."""
        by_taker: dict[int, list[Room]] = defaultdict(list)
        for room in rooms:
            if followers_of(room) and (
                taker := self._taker_of(room.id, room.rules.name)
            ):
                by_taker[taker].append(room)
        answering = True
        for taker, theirs in by_taker.items():
            for some in _batches(theirs):
                late = (
                    self._node.clock.seconds() > give_up
                    if give_up
                    else self._name is None
                )
                if late or not await self._answers(taker):
                    answering = False
                    break
                await self._hand_over(taker, some)
        stayed = [
            r.id for theirs in by_taker.values() for r in theirs if followers_of(r)
        ]
        self._cluster.newly_led.update(stayed)
        return bool(stayed) and answering

    async def _hand_over(self, taker: int, rooms: list[Room]) -> None:
        # A room with a commit on its way must stay, since that commit needs our lease.
        leaving = {
            r: f
            for r in rooms
            if not r.stopped and r.is_quiet and (f := followers_of(r))
        }
        if not leaving or self._cluster.leaving:
            return
        present = {room.id: [*room.presence.everybody()] for room in leaving}
        roles = [follow(room, self._cluster) for room in leaving]
        try:
            await self._give(taker, present, loaded=True)
        finally:
            for role, followers in zip(roles, leaving.values(), strict=True):
                followers.tell_moved()
                role.find_leader()
        await self._release_clients(list(leaving))

    async def _move_stored(self) -> None:
        """Rooms that this node leads but has not loaded."""
        rooms, leases, epoch = self._rooms, self._cluster.store.leases, self._node.epoch
        if (after := self._scanned) is None:
            return
        page = await rooms.db.run(lambda _: leases.owned(epoch, after, _STORED_AT_ONCE))
        by_taker: dict[int, list[str]] = defaultdict(list)
        for _, id, game in page:
            if taker := self._taker_of(id, game):
                by_taker[taker].append(id)
        for taker, ids in by_taker.items():
            if not await self._answers(taker):
                return
            if unloaded := [id for id in ids if not rooms.is_in_memory(id)]:
                await self._give(taker, {id: [] for id in unloaded}, loaded=False)
        self._scanned = page[-1][0] if len(page) == _STORED_AT_ONCE else None

    async def _give(
        self, taker: int, present: dict[str, list[Any]], loaded: bool
    ) -> None:
        leases, epoch, now = (
            self._cluster.store.leases,
            self._node.epoch,
            self._rooms.now(),
        )
        number = next(self._numbers)
        try:
            # Asked of the store at once, so that any later load sees the new leader.
            await self._rooms.db.run_unchecked(
                lambda _: leases.give([*present], epoch, now, taker)
            )
        finally:
            # Even after an error, since the statement may have been done.
            adopt = messages.Adopt(number, present if loaded else {})
            self._node.links.send(taker, messages.write(adopt))
        self._awaited[number] = answer = Deferred[None]()
        await answer.addTimeout(_ANSWER_SECONDS, self._node.clock, lambda *_: None)
        self._awaited.pop(number, None)

    async def _adopt(
        self, giver: int, number: int, present: dict[str, list[Any]]
    ) -> None:
        async def load(id: str) -> None:
            room = self._rooms.cache.peek(id)
            if room is not None and isinstance(room.role, Follower):
                room.role.take_over()
            with suppress(Refusal):
                await self._rooms.get(id, visit=False)
            self._cluster.arriving.pop(id, None)

        self._cluster.arriving.update(present)
        self._cluster.reschedule()
        await gatherResults([Deferred.fromCoroutine(load(id)) for id in present])
        self._node.links.send(giver, messages.write(messages.Adopted(number)))

    async def _answers(self, peer: int) -> bool:
        """A node may have time left on its lease and yet be dead, or cut off."""
        answer: Deferred[bool] = Deferred()
        self._node.roll_call(
            lambda: None if answer.called else answer.callback(True), [peer]
        )
        answered = await answer.addTimeout(
            _ANSWER_SECONDS, self._node.clock, lambda *_: False
        )
        return answered and not self._node.links.is_gone(peer)

    async def _release_clients(self, rooms: list[Room]) -> None:
        """Those who reconnect do so a batch at a time, not all at the end."""
        released = gatherResults(
            [Deferred.fromCoroutine(self._settle(r)) for r in rooms]
        )
        self._progress_at = self._node.clock.seconds()
        waiting = shielded(released)
        await waiting.addTimeout(_ANSWER_SECONDS, self._node.clock, lambda *_: None)

    async def _settle(self, room: Room) -> None:
        with suppress(Refusal):
            await self._rooms.leadership.refresh(room)
            await room.settled()
            # Only a proxy that knows this node's name would send them elsewhere.
            if not followers_of(room) and (self._name is None or self._is_routed):
                room.ask_to_reconnect()


def _batches(rooms: list[Room]) -> Iterable[list[Room]]:
    return (rooms[first : first + _BATCH] for first in range(0, len(rooms), _BATCH))
