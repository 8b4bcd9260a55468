"""Erasing a person from their rooms, and from every feature."""

from collections.abc import Iterable
from functools import partial

from gameserv.community.feature import Feature
from gameserv.community.people.tables import people, seats
from gameserv.engine.room.names import ERASED_NAME
from gameserv.rooms.registry import Rooms
from gameserv.rooms.upkeep.erasure import erase_players
from gameserv.store.base import Store

SECOND_PASS_SECONDS = 30
_AT_ONCE = 20


class Eraser:
    """A second pass follows the first, since a crash or another node may interfere."""

    def __init__(self, rooms: Rooms, features: Iterable[Feature]) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._features = features

    async def erase(self, person: str) -> None:
        await self._db.run(lambda store: people.begin_erasure(store, person))
        await self._pass(person)

    async def finish_all(self) -> None:
        def due(store: Store) -> list[str]:
            before = store.wall_clock() - SECOND_PASS_SECONDS
            return people.erased_before(store, before, _AT_ONCE)

        for person in await self._db.read(due):
            await self._db.run(partial(people.postpone_erasure, id=person))
            await self._pass(person)
            await self._db.run(partial(people.end_erasure, id=person))

    async def _pass(self, person: str) -> None:
        held = await self._db.run(partial(seats.players_by_room, person=person))
        for id, players in held.items():
            await erase_players(self._rooms, id, players)
            await self._db.execute(*(seats.rename(id, e, ERASED_NAME) for e in players))
        # A feature may need the rows of those that it builds on.
        for feature in reversed(list(self._features)):
            await feature.forget(person)
