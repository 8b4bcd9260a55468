"""Twisted's HTTP server, made to refuse what is past a limit before it is buffered."""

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

__all__ = ["Request", "Router", "Site"]

_UPLOADS_EACH, _UPLOADS_IN_ALL = 4, 32


class Router(Protocol):
    """The root resource, which also judges requests that are not whole yet."""

    def body_limit(self, request: Request) -> int:
        """The most bytes that its body may have; 0 is any number."""

    def refuse(self, request: Request, refusal: Refusal) -> bytes:
        """Set its status and headers, and give the body."""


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
    ) -> None:
        root: Any = router
        # No timeout: Twisted's is put off by every byte, so a channel keeps its own.
        super().__init__(
            root, timeout=None, reactor=clock, parsePOSTFormSubmission=False
        )
        self.router = router
        self.limits = settings.limits
        self.proxies = Proxies(settings.web.trusted_proxies)
        self.occupancy = occupancy
        self.uploads = Occupancy("uploads at once", _UPLOADS_EACH, _UPLOADS_IN_ALL)
        self.turned_away = 0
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
