"""The figures on the operator's page. Each node of a cluster shares its own."""

import heapq
import socket
from secrets import token_hex
from typing import Any

from gameserv.engine.encoding import codec
from gameserv.ops.metrics import BOUNDS
from gameserv.rooms.gateway import Gateway
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore

_PREFIX = "node/"
_SHARE_SECONDS, _STALE_SECONDS = 2, 10
_MOST_ADDRESSES = 10


class Stats:
    def __init__(self, server: Gateway) -> None:
        self._server = server
        self._name = f"{socket.gethostname()}-{token_hex(2)}"
        self._shared = bool(server.settings.cluster.relay and server.settings.admin.key)
        if self._shared:
            server.rooms.tasks.with_store_every(_SHARE_SECONDS, self._share)

    async def of_all_nodes(self) -> dict[str, Any]:
        rooms, usage = self._server.rooms, self._server.rooms.space.usage
        others = await rooms.db.read(self._read_others) if self._shared else []
        return {
            "nodes": [self._own(), *others],
            "latency_bounds": BOUNDS,
            "store_bytes": usage.bytes,
            "free_bytes": usage.free_bytes,
            "refusing_new_rooms": rooms.space.is_low,
        }

    def _own(self) -> dict[str, Any]:
        """Counts are totals since the node started; `at` is on its own clock."""
        server, rooms = self._server, self._server.rooms
        meter = rooms.journal.meter
        heaviest = heapq.nlargest(_MOST_ADDRESSES, rooms.shares.usage(), lambda e: e[1])
        return {
            "name": self._name,
            "at": rooms.clock.seconds(),
            "connections": server.occupancy.total,
            "players": meter.players,
            "rooms": len(rooms.cache),
            "latency_counts": meter.moves.counts,
            "faults": dict(meter.faults),
            "addresses": [
                {
                    "address": share.address,
                    "seconds": round(seconds, 3),
                    "stored_bytes": stored,
                    "connections": server.occupancy.of(share.address),
                }
                for share, seconds, stored in heaviest
            ],
        }

    async def _share(self) -> None:
        own = self._own()

        def put(store: Store) -> None:
            values, now = KeyValueStore.of_server(store), store.wall_clock()
            values.put(
                _PREFIX + self._name, codec.encode({"written": now, "node": own})
            )
            for key, stored in _stored(store).items():
                if stored["written"] < now - 6 * _STALE_SECONDS:
                    values.remove(key)

        await self._server.rooms.db.run(put)

    def _read_others(self, store: Store) -> list[Any]:
        since = store.wall_clock() - _STALE_SECONDS
        nodes = (
            each["node"] for each in _stored(store).values() if each["written"] > since
        )
        return [node for node in nodes if node["name"] != self._name]


def _stored(store: Store) -> dict[str, Any]:
    values = KeyValueStore.of_server(store)
    found = {key: values.get(key) for key in values.keys(_PREFIX)}
    return {key: codec.parse(value) for key, value in found.items() if value}
