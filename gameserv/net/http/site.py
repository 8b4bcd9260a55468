"""Twisted's HTTP server, which refuses a request over a limit before buffering it."""

from typing import Any, Protocol

from twisted.internet.interfaces import IReactorTime
from twisted.web import server

from gameserv.engine.errors import Refusal
from gameserv.net.addresses import Proxies
from gameserv.net.http.access import log_access
from gameserv.net.http.channel import Channel
from gameserv.net.http.request import Request
from gameserv.net.limits import Occupancy
from gameserv.ops.settings import Settings
from gameserv.ops.shares import Shares

__all__ = ["Request", "Router", "Site"]

_UPLOADS_EACH, _UPLOADS_IN_ALL = 4, 32


class Router(Protocol):
    """The root resource, which also limits requests that are still arriving."""

    def body_limit(self, request: Request) -> int:
        """The largest body in bytes, or 0 for no limit."""

    def admit(self, request: Request) -> None:
        """Raise `Refusal` if this client may not be served."""

    def refuse(self, request: Request, refusal: Refusal) -> bytes:
        """Set its status and headers, and return the body."""


class Site(server.Site):
    protocol = Channel  # type: ignore[assignment]
    requestFactory = Request
    displayTracebacks = False
    noisy = False

    def __init__(
        self,
        router: Router,
        clock: IReactorTime,
        settings: Settings,
        occupancy: Occupancy,
        shares: Shares,
    ) -> None:
        root: Any = router
        # Every byte would reset Twisted's timeout, so the channel has its own.
        super().__init__(
            root, timeout=None, reactor=clock, parsePOSTFormSubmission=False
        )
        self.router = router
        self.settings = settings
        self.limits = settings.limits
        self.proxies = Proxies(settings.web.trusted_proxies)
        self.occupancy = occupancy
        self.shares = shares
        self.uploads = Occupancy("uploads at once", _UPLOADS_EACH, _UPLOADS_IN_ALL)
        self.rejected = 0
        self._logs_access = settings.log.access

    def log(self, request: Any) -> None:
        if self._logs_access:
            log_access(
                request.client_host,
                request.method,
                request.uri,
                request.code,
                request.sentLength,
            )
