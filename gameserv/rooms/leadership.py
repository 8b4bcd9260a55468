"""Which server leads which room. The cluster has the other implementation."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Protocol

from gameserv.rooms.cache import RoomCache
from gameserv.rooms.live.leader import Leader
from gameserv.rooms.live.room import Room
from gameserv.rooms.live.services import Services


class Leadership(Protocol):
    def is_healthy(self) -> bool: ...

    def reaches_store(self) -> bool:
        """As far as its lease shows, which is renewed even while nobody plays."""

    def reaches_relay(self) -> bool: ...

    async def check(self) -> None:
        """Refuse unless this server may use the store now."""

    async def leads(self, id: str) -> bool:
        """Whether this server may expire, trim or delete the room."""

    async def locate(self, id: str) -> Callable[[Room], None] | None:
        """What gives the stored room its role once it is loaded. None if it is gone."""

    def lead_new(self, room: Room) -> None:
        """Give a role to a room that is about to be stored."""

    async def opened(self, room: Room) -> None:
        """A new room is stored."""

    async def refresh(self, room: Room) -> None:
        """Return once the room shows all that any server has acknowledged."""

    def prepared(self, room: Room, options: Any) -> None:
        """The game's `prepare` has run here, and the room's leader needs it too."""

    async def in_use(self, ids: list[str]) -> list[Room]:
        """Those of these rooms that somebody may be in, on any node."""

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        """Keeps other servers out. Entering may refuse."""

    def serve_at(self, address: str) -> None:
        """The server is listening, and so can take its share of rooms."""

    async def drain(self) -> None:
        """Hand the rooms to other servers, before a planned stop."""

    async def before_close(self) -> None: ...

    async def after_close(self) -> None: ...


class SoleLeadership:
    """The only server on its store leads every room."""

    def __init__(self, services: Services, cache: RoomCache) -> None:
        self._services = services
        self._cache = cache

    def is_healthy(self) -> bool:
        return True

    def reaches_store(self) -> bool:
        return True

    def reaches_relay(self) -> bool:
        return True

    async def check(self) -> None:
        pass

    async def leads(self, id: str) -> bool:
        return True

    async def locate(self, id: str) -> Callable[[Room], None]:
        return lambda room: Leader(room, self._services).resume()

    def lead_new(self, room: Room) -> None:
        Leader(room, self._services)

    async def opened(self, room: Room) -> None:
        pass

    async def refresh(self, room: Room) -> None:
        pass

    def prepared(self, room: Room, options: Any) -> None:
        pass

    async def in_use(self, ids: list[str]) -> list[Room]:
        return [room for id in ids if (room := self._cache.peek(id))]

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    def serve_at(self, address: str) -> None:
        pass

    async def drain(self) -> None:
        pass

    async def before_close(self) -> None:
        pass

    async def after_close(self) -> None:
        pass
