"""Joining the nodes of a PostgreSQL store, or being its only one."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from gameserv.cluster.cluster import Cluster
from gameserv.cluster.leadership import ClusterLeadership
from gameserv.cluster.links import Relay
from gameserv.cluster.node import Node
from gameserv.cluster.relay_address import read_relay_address
from gameserv.engine.catalog import Catalog
from gameserv.engine.errors import CannotStart
from gameserv.ops.settings import Settings
from gameserv.rooms.registry import Rooms
from gameserv.store.base import StoreError
from gameserv.store.journal import Worker
from gameserv.store.postgres import schema
from gameserv.store.postgres.connection import Database, describe
from gameserv.store.postgres.leases import Leases
from gameserv.store.postgres.store import PostgresStore
from gameserv.store.worker import WorkerThread

_RETRY_SECONDS = 0.1


class _NoRelay:
    reached = works = True

    def listen(self, channel: str, receive: Callable[[bytes], None]) -> None:
        pass

    def publish(self, channel: str, message: bytes) -> None:
        pass

    def close(self) -> None:
        pass


class PostgresBackend:
    """Making one checks all that can be checked before a daemon forks."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._url = url
        self._settings = settings
        self._name = describe(url)
        relay = settings.cluster.relay
        self._relay_address = read_relay_address(relay) if relay else None
        try:
            with closing(Database(url)) as db:
                if schema.version_of(db):
                    self._await_turn(db)
        except StoreError as error:
            raise CannotStart(f"cannot open the store {self}: {error}") from None

    def __str__(self) -> str:
        return self._name

    def open_rooms(
        self, reactor: Any, games: Catalog, read_worker: Worker, **options: Any
    ) -> Rooms:
        store, leases = PostgresStore(self._url), Leases(Database(self._url))
        schema.migrate(store.db)
        worker = WorkerThread(reactor, "lease")
        alone, seconds = (
            self._relay_address is None,
            self._settings.cluster.lease_seconds,
        )
        node = Node(reactor, leases, worker, self._relay(reactor), seconds, alone)
        if not node.begin(store.clock()):
            raise self._in_use()
        store.epoch = node.epoch
        worker.when_idle(seconds / 6, node.renew_if_late)
        reactor.callWhenRunning(worker.start)
        reader = PostgresStore(self._url), read_worker
        rooms = Rooms(games, self._settings, store, reactor, reader=reader, **options)
        ClusterLeadership(Cluster(node, rooms, store)).start()
        return rooms

    def release(self) -> None:
        """A lease ends with its rooms, or by itself."""

    def _await_turn(self, db: Database) -> None:
        """The lease of a server that was killed has yet to run out."""
        give_up = time.monotonic() + self._settings.cluster.lease_seconds + 1
        while True:
            try:
                return self._check_turn(db)
            except CannotStart:
                if time.monotonic() > give_up:
                    raise
            time.sleep(_RETRY_SECONDS)

    def _check_turn(self, db: Database) -> None:
        schema.check_no_other_format(db)
        if any(alone or not self._relay_address for _, alone in Leases(db).live()):
            raise self._in_use()

    def _in_use(self) -> CannotStart:
        return CannotStart(
            f"the store {self} is in use by another server; to share it, give every "
            "one the same cluster.relay"
        )

    def _relay(self, reactor: Any) -> Relay:
        if self._relay_address is None:
            return _NoRelay()
        # Its library installs a reactor, which a runner must have chosen first.
        from gameserv.cluster.relay import RedisRelay

        return RedisRelay(reactor, self._relay_address)
