"""Locks across nodes. Each is a key in the store, and ends with its node's lease."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from twisted.internet.task import deferLater

from gameserv.cluster.cluster import Cluster
from gameserv.cluster.inbox import in_background
from gameserv.engine.errors import Refusal, unavailable
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore

_POLL_SECONDS = 0.01
_RETRY_SECONDS = 0.25


@asynccontextmanager
async def lock(cluster: Cluster, name: str) -> AsyncIterator[None]:
    rooms, key, mine = cluster.rooms, f"lock {name}", secrets.token_bytes(8)

    def claim(store: Store) -> bytes:
        return KeyValueStore.of_server(store).claim(key, mine, until_restart=True)

    def unclaim(store: Store) -> None:
        KeyValueStore.of_server(store).remove(key, mine)

    async def release() -> None:
        while not rooms.db.closed:
            with suppress(Refusal):
                await rooms.db.run(unclaim)
                return
            await deferLater(rooms.clock, _RETRY_SECONDS)

    give_up = rooms.clock.seconds() + 2 * cluster.node.seconds
    try:
        while await rooms.db.run(claim) != mine:
            if rooms.clock.seconds() > give_up:
                raise unavailable()
            await deferLater(rooms.clock, _POLL_SECONDS)
        yield
    finally:
        in_background(release())
