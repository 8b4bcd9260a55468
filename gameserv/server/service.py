"""A server as a Twisted service: its port, its threads, its start and its stop."""

import sys
from collections.abc import Callable
from contextlib import suppress
from random import SystemRandom
from socket import gethostname
from typing import Any

import segno
from twisted.application.service import Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.defer import TimeoutError as TimedOut
from twisted.internet.interfaces import IListeningPort, IProtocolNegotiationFactory
from twisted.internet.protocol import Factory
from twisted.logger import Logger
from zope.interface import implementer

from gameserv.bots.runner import BotScheduler
from gameserv.community.members.door import invitation_link
from gameserv.engine.catalog import Catalog
from gameserv.engine.errors import CannotStart, Refusal
from gameserv.net import shortcuts
from gameserv.net.addresses import host_of
from gameserv.net.http.outgoing import Poster
from gameserv.net.lan import ALL_INTERFACES, for_others, in_container, is_local
from gameserv.net.listen import Listen
from gameserv.net.tuning import tune
from gameserv.net.websocket.protocol import RESTART
from gameserv.ops.settings import Settings
from gameserv.rooms.live.watchdog import Watchdog
from gameserv.server.backend import find_backend
from gameserv.server.wiring import Server
from gameserv.store.base import StoreError
from gameserv.store.journal import PAUSE_SECONDS
from gameserv.store.worker import WorkerThread
from gameserv.workers.pool import ProcessPool

_log = Logger(namespace="gameserv")

_COMMIT_SECONDS, _STOP_SECONDS = 2, 4


@implementer(IProtocolNegotiationFactory)
class _DeferredFactory(Factory):
    """Lets the port be bound, perhaps as root, before there is a site behind it."""

    noisy = False
    site: Any

    def logPrefix(self) -> str:
        return "gameserv"

    def buildProtocol(self, addr: Any) -> Any:
        return self.site.buildProtocol(addr)

    def acceptableProtocols(self) -> list[bytes]:
        """Browsers offer ALPN, and TLS refuses them unless a protocol matches."""
        return [b"http/1.1"]


class GameService(Service):
    """The constructor does every check that is possible before a daemon forks."""

    def __init__(
        self,
        reactor: Any,
        games: Catalog,
        settings: Settings,
        listen: Listen,
        store: str,
        featured: str | None,
        print_qr: bool,
        stop_with: Callable[[Exception], BaseException],
    ) -> None:
        shortcuts.check_libraries()
        shortcuts.use_monotonic_time(reactor)
        self._reactor = reactor
        self._games = games
        self._settings = settings
        self._listen = listen
        self._featured = featured
        self._print_qr = print_qr
        self._stop_with = stop_with
        self._endpoint = listen.endpoint(reactor)
        self._factory = _DeferredFactory()
        self._binding: Deferred[IListeningPort] | None = None
        self._port: IListeningPort | None = None
        self._store_thread = WorkerThread(reactor, "store")
        self._read_thread = WorkerThread(reactor, "reads")
        self._hash_thread = WorkerThread(reactor, "passwords")
        bots = settings.bots
        self._pool = ProcessPool(reactor, bots.workers)
        self._bots = BotScheduler(
            reactor, bots.think_seconds, SystemRandom(), self._pool, bots.budget_seconds
        )
        self._watchdog = Watchdog(games, settings.limits.game_seconds)
        listen.check_free()
        self._backend = find_backend(store, settings)

    def privilegedStartService(self) -> None:
        failures: list[Any] = []
        self._binding = self._endpoint.listen(self._factory)
        self._binding.addCallbacks(self._bound, failures.append)
        if failures:
            raise self._fail_start(self._listen.failure(failures[0].value))

    def startService(self) -> None:
        if self._binding is None:  # twist has no privileged step
            self.privilegedStartService()
        try:
            rooms = self._backend.open_rooms(
                self._reactor,
                self._games,
                self._read_thread,
                store_worker=self._store_thread,
                hash_worker=self._hash_thread,
                bots=self._bots.for_room,
            )
        except (CannotStart, StoreError) as error:
            raise self._fail_start(error) from None
        rooms.journal.pause_seconds = PAUSE_SECONDS
        self._server = Server(rooms, self._pool, Poster(self._reactor), self._featured)
        self._gateway, self._factory.site = self._server.gateway, self._server.site
        self._reactor.callWhenRunning(self._begin)
        super().startService()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    def _begin(self) -> None:
        tune(self._reactor)
        self._watchdog.start()
        self._store_thread.start()
        self._read_thread.start()
        self._hash_thread.start()
        if self._port is not None:
            self._announce(self._port.getHost())

    def _announce(self, bound: object) -> None:
        url = self._listen.url(bound)
        _log.info(
            "Serving {games} at {url} (store: {store})",
            games=", ".join(self._games),
            url=url,
            store=str(self._backend),
        )
        self._gateway.listening_on = host_of(bound)
        host = host_of(bound)
        machine = gethostname() if host is None or host in ALL_INTERFACES else host
        self._gateway.rooms.leadership.serve_at(
            f"{machine}:{getattr(bound, 'port', url)}"
        )
        shared = self._settings.web.public_url or for_others(url, host_of(bound))
        if shared != url:
            _log.info("Others can join at {url}", url=shared)
        elif in_container() and host_of(bound) in ALL_INTERFACES:
            _log.info("In a container, set web.public_url to the address for guests")
        if self._print_qr and not is_local(shared):
            # twistd turns sys.stdout into log lines, which no camera could read.
            if code := self._settings.site.invitation:
                shared = invitation_link(shared, code)
            segno.make_qr(shared).terminal(out=sys.__stdout__)
            print(f"Scan this, or open {shared}", file=sys.__stdout__, flush=True)
        elif self._print_qr:
            _log.warn(
                "No QR code: phones cannot reach this address. Listen on 0.0.0.0, "
                "or set web.public_url"
            )

    async def _stop(self) -> None:
        """After any handover it takes five seconds at most, whatever happens."""
        if self._port is not None:
            await maybeDeferred(self._port.stopListening)
        await self._gateway.rooms.leadership.drain()
        self._hash_thread.dismiss()
        close_sockets = self._reactor.callLater(_COMMIT_SECONDS, self._close_sockets)
        closed: Deferred[None] = Deferred()
        Deferred.fromCoroutine(self._close()).chainDeferred(closed)
        try:
            await closed.addTimeout(_STOP_SECONDS, self._reactor)
        except TimedOut:
            # Keep the lock until the process ends: the store's thread may still write.
            _log.warn("Stopping without waiting any longer for the store")
        else:
            self._backend.release()
        if close_sockets.active():
            close_sockets.cancel()
        self._watchdog.stop()

    async def _close(self) -> None:
        await self._server.close()
        await self._pool.stop()
        # Wait for a running hash, because OpenSSL frees its memory at exit.
        with suppress(Refusal):
            await self._hash_thread(lambda: None)

    def _close_sockets(self) -> None:
        for socket in list(self._gateway.sockets.open):
            socket.close(RESTART, "The server is restarting.")

    def _bound(self, port: IListeningPort) -> None:
        self._port = port

    def _fail_start(self, error: Exception) -> BaseException:
        self._backend.release()
        return self._stop_with(error)
