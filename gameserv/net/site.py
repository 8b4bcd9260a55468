"""Twisted's HTTP server, made to refuse what is too large before it is buffered."""

import re
from collections.abc import Callable, Mapping
from http import HTTPStatus
from io import BytesIO
from ipaddress import IPv6Address
from typing import Any
from urllib.parse import unquote_to_bytes

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.web import http, server
from twisted.web.resource import IResource

from gameserv.errors import Refusal
from gameserv.net import problems
from gameserv.net.limits import Occupancy, too_fast

Headers = Mapping[bytes, bytes]

_IDLE_SECONDS = 60
_LINGER_SECONDS = 2
_HOST = re.compile(rb"(?:(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[(.+)\])(?::\d{1,5})?")

# Tokens travel in a header and never in a cookie, so any page may call.
_EVERY_ANSWER = {
    b"Access-Control-Allow-Origin": b"*",
    b"Access-Control-Expose-Headers": b"Retry-After, Location",
    b"X-Content-Type-Options": b"nosniff",
}


def host_of(address: object) -> str | None:
    """None for a Unix socket, whose peers cannot be told apart."""
    return getattr(address, "host", None)


class Request(server.Request):
    channel: Any
    _body_limit = 0

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()
        self._body_limit = self.channel.site.body_limit(self.channel.request_line)
        if length is not None:
            self._check_size(length)

    def handleContentChunk(self, data: bytes) -> None:
        assert self.content is not None
        self._check_size(self.content.tell() + len(data))
        if not self.channel.refused:
            self.content.write(data)

    def process(self) -> None:
        if self.channel.refused:
            return
        # Klein would log a traceback for a host that is missing or odd, or such a path.
        host = self.getHeader(b"host") or b"localhost"
        self.requestHeaders.setRawHeaders(b"host", [host])
        if not _is_host(host):
            self.channel.refuse(Refusal("bad_request", "The Host header is no host."))
        elif self.path[:1] != b"/" or not _is_utf8(unquote_to_bytes(self.path)):
            self.channel.refuse(
                Refusal("bad_request", "The path must be UTF-8, from /.")
            )
        else:
            for name, value in _EVERY_ANSWER.items():
                self.setHeader(name, value)
            super().process()

    def _check_size(self, size: int) -> None:
        if 0 < self._body_limit < size:
            # Or Twisted would go on to invite the body.
            self.requestHeaders.removeHeader(b"expect")
            channel, origin = self.channel, self.getHeader(b"origin")
            channel.refuse(
                Refusal(
                    "too_large", f"A body may have {self._body_limit} bytes at most."
                ),
                channel.site.oversized(channel.request_line, origin),
            )


class Channel(http.HTTPChannel):
    site: "Site"
    transport: Any
    refused = False
    request_line = b""
    _closing: IDelayedCall | None = None

    def connectionMade(self) -> None:
        super().connectionMade()
        self._address = host_of(self.transport.getPeer())
        if not self.site.occupancy.enter(self._address):
            self.refuse(too_fast("connections from your address", 1))

    def connectionLost(self, reason: Any = None) -> None:
        self.site.occupancy.leave(self._address)
        if self._closing is not None and self._closing.active():
            self._closing.cancel()
        super().connectionLost(reason)

    def refuse(self, refusal: Refusal, own: Headers | None = None) -> None:
        """Answer at once, and throw away whatever else arrives."""
        if self.refused:
            return
        self.refused = True
        status, body = (
            HTTPStatus(problems.status_of(refusal)),
            problems.body_of(refusal),
        )
        headers = {**_EVERY_ANSWER, **problems.headers_of(refusal), **(own or {})}
        headers[b"Content-Type"] = problems.CONTENT_TYPE
        headers[b"Content-Length"] = b"%d" % len(body)
        headers[b"Connection"] = b"close"
        lines = [b"HTTP/1.1 %d %s" % (status, status.phrase.encode())]
        lines += [b"%s: %s" % header for header in headers.items()]
        self.transport.write(b"\r\n".join([*lines, b"", body]))
        # Closing while the client still sends would reset it before it reads why.
        self._closing = self.site.reactor.callLater(
            _LINGER_SECONDS, self.loseConnection
        )

    def dataReceived(self, data: bytes) -> None:
        if not self.refused:
            super().dataReceived(data)

    def lineReceived(self, line: bytes) -> None:
        if not self.requests:
            self.request_line = line
        super().lineReceived(line)

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:  # a Content-Length with more digits than Python reads
            self.refuse(Refusal("too_large", "That Content-Length is far too large."))
            return False

    def timeoutConnection(self) -> None:
        self.transport.abortConnection()


class Site(server.Site):
    protocol = Channel  # type: ignore[assignment]
    requestFactory = Request
    displayTracebacks = False
    noisy = False

    def __init__(
        self,
        root: IResource,
        clock: IReactorTime,
        occupancy: Occupancy,
        body_limit: Callable[[bytes], int],
        oversized: Callable[[bytes, bytes | None], Headers],
    ) -> None:
        """`body_limit` gives the most bytes for a request line; 0 is any number.

        `oversized` hears the line and origin of a request beyond that, and gives
        headers for its refusal.
        """
        super().__init__(
            root, timeout=_IDLE_SECONDS, reactor=clock, parsePOSTFormSubmission=False
        )
        self.occupancy = occupancy
        self.body_limit = body_limit
        self.oversized = oversized

    def log(self, request: Any) -> None:
        """No access log: a booth alone would write dozens of lines a second."""

    def acceptableProtocols(self) -> list[bytes]:
        return [b"http/1.1"]


def _is_host(host: bytes) -> bool:
    found = _HOST.fullmatch(host)
    try:
        return bool(found and (found[1] is None or IPv6Address(found[1].decode())))
    except ValueError:
        return False


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
