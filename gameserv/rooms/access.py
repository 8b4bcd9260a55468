"""What the parts of `Rooms` may ask of it."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from gameserv.ops.shares import Shares
from gameserv.rooms.admission.joining import Passwords
from gameserv.rooms.cache import RoomCache
from gameserv.rooms.live.room import Room
from gameserv.rooms.ownership import Ownership
from gameserv.store.base import Store

T = TypeVar("T")


class RoomAccess(Protocol):
    cache: RoomCache
    ownership: Ownership
    passwords: Passwords
    shares: Shares

    async def get(self, id: str, visit: bool = True) -> Room: ...

    async def with_store(self, use: Callable[[Store], T]) -> T: ...

    async def read(self, use: Callable[[Store], T]) -> T: ...

    async def as_owner(self, id: str, job: Callable[[], Awaitable[object]]) -> bool: ...
