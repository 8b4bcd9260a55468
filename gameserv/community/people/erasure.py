"""Erasing a person from their rooms, and from every feature."""

from collections.abc import Iterable
from functools import partial

from gameserv.community.feature import Feature
from gameserv.community.people.tables import people, seats
from gameserv.engine.room.names import ERASED_NAME
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.registry import Rooms
from gameserv.rooms.upkeep.erasure import erase_players
from gameserv.store.base import Store

_SECOND_PASS_SECONDS = 30
_POLL_SECONDS, _PURGE_SECONDS = 2, 1
_AT_ONCE = 100


class Eraser:
    """A second pass follows the first, since a crash or another node may interfere."""

    def __init__(self, rooms: Rooms, features: Iterable[Feature]) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._features = features
        self._is_in_log = False

    def start(self, tasks: PeriodicTasks) -> None:
        tasks.with_store_every(_POLL_SECONDS, self._finish_all)
        tasks.with_store_every(_PURGE_SECONDS, self._purge_log)

    async def erase(self, person: str) -> None:
        await self._db.run(lambda store: people.begin_erasure(store, person))
        await self._pass(person)

    async def _finish_all(self) -> None:
        def due(store: Store) -> list[str]:
            before = store.wall_clock() - _SECOND_PASS_SECONDS
            return people.erased_before(store, before, _AT_ONCE)

        while waiting := await self._db.read(due):
            for person in waiting:
                # So that one whose pass keeps failing holds up no other.
                await self._db.run(partial(people.postpone_erasure, id=person))
                await self._pass(person)
                await self._db.run(partial(people.end_erasure, id=person))
                self._is_in_log = True

    async def _purge_log(self) -> None:
        """Once for many erasures, since commits wait meanwhile."""
        if self._is_in_log:
            self._is_in_log = not await self._db.run(lambda store: store.purge_log())

    async def _pass(self, person: str) -> None:
        held = await self._db.run(partial(seats.players_by_room, person=person))
        for id, players in held.items():
            await erase_players(self._rooms, id, players)
            await self._db.execute(*(seats.rename(id, e, ERASED_NAME) for e in players))
        # A feature may need the rows of those that it builds on.
        for feature in reversed(list(self._features)):
            await feature.forget(person)
        self._is_in_log = True
