"""The store as code on the reactor uses it. A failure of the store is a `Refusal`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Protocol, TypeVar

from twisted.logger import Logger

from gameserv.engine.errors import unavailable
from gameserv.ops.shares import Shares
from gameserv.store.base import Store, StoreError
from gameserv.store.journal import Journal, Worker
from gameserv.store.sql import Statement

T = TypeVar("T")

_log = Logger()


class Lease(Protocol):
    def is_healthy(self) -> bool: ...

    async def check(self) -> None:
        """Refuse unless this server may use the store now."""


class StoreAccess:
    def __init__(
        self,
        journal: Journal,
        writer: tuple[Store, Worker],
        reader: tuple[Store, Worker] | None,
        shares: Shares,
        lease: Callable[[], Lease],
    ) -> None:
        """`reader` is a second connection to the store, with a thread of its own."""
        self.journal = journal
        self.closed = False
        self._writer = writer
        self._reader = reader
        self._shares = shares
        self._lease = lease

    def works(self) -> bool:
        return self.journal.healthy and self._lease().is_healthy()

    async def run(self, use: Callable[[Store], T]) -> T:
        """Run `use` between commits, after all that this node asked of the store."""
        if self.closed:
            raise unavailable()
        await self._lease().check()
        return await self.run_unchecked(use)

    async def run_unchecked(self, use: Callable[[Store], T]) -> T:
        """For what the store itself checks against the lease."""
        return await _call(*self._writer, use)

    async def execute(self, *statements: Statement) -> list[int]:
        return await self.run(lambda store: store.execute(*statements))

    async def read(self, use: Callable[[Store], T]) -> T:
        """Run `use`, which changes nothing, beside commits and not between them."""
        if self._reader is None or self.closed:
            return await self.run(use)
        await self._lease().check()
        store, worker = self._reader
        return await _call(store, partial(self._shares.current().read, worker), use)

    def read_at_start(self, use: Callable[[Store], T]) -> T:
        """This blocks, so it is only for before the reactor runs."""
        return use(self._writer[0])

    async def close(self) -> None:
        if self._reader is not None:
            # The writer closes last, since it tidies SQLite's log away.
            await _call(*self._reader, lambda store: store.close())
        await self.journal.close()


async def _call(
    store: Store, worker: Callable[[Any], Awaitable[Any]], use: Callable[[Store], T]
) -> T:
    try:
        result: T = await worker(lambda: use(store))
    except StoreError as error:
        _log.error("The store failed: {error}", error=error)
        raise unavailable() from None
    return result
