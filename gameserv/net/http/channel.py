"""One HTTP connection, held to the limits on number, size and time."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from twisted.web import http

from gameserv.engine.errors import Refusal
from gameserv.net import shortcuts
from gameserv.net.addresses import counted_as, host_of
from gameserv.net.deadline import Deadline
from gameserv.net.http.request import Request
from gameserv.net.limits import too_fast

MOST_PIPELINED = 32
MOST_TURNED_AWAY = 32
"""Connections past the limits that may stay to be told why; each holds a file."""

_HEAD_BYTES = 16384
_UNREAD_BYTES = 2**17
_HEARING_SECONDS = 0.5
_LINGER_SECONDS = 2
_UNREAD_SECONDS = 40
_ABSOLUTE_FORM = re.compile(rb"(\S+) (?i:https?)://([^/?#\s]+)/?(\S* \S+)")


class Channel(http.HTTPChannel):
    site: Any
    transport: Any
    refused = False
    proxied = False
    """Whether the peer is a trusted proxy."""
    _unwelcome: Refusal | None = None
    """Why it has no place. It is told once we know which wire it wants."""
    _receiving = _answering = _uploading = _backed_up = _replaying = False
    _answer_head = b""
    """It waits for the body, so that both leave in one packet."""
    _head_bytes = _pipelined = _unread_bytes = 0

    def connectionMade(self) -> None:
        super().connectionMade()
        site = self.site
        self._peer = host_of(self.transport.getPeer())
        self.proxied = site.proxies.trusts(self._peer)
        self._address = None if self.proxied else counted_as(self._peer)
        self._deadline = Deadline(site.reactor)
        self._writes_directly = shortcuts.can_write_directly(self.transport)
        try:
            site.occupancy.enter(self._address)
        except Refusal as refusal:
            self._turn_away(refusal)
        else:
            self._deadline.set(site.limits.request_seconds, self._hang_up)

    def connectionLost(self, reason: Any = None) -> None:
        self._end_upload()
        if self._unwelcome is None:
            self.site.occupancy.leave(self._address)
        else:
            self.site.turned_away -= 1
        self._deadline.cancel()
        super().connectionLost(reason)

    # What a request tells its connection.

    def admit(self, request: Request) -> None:
        """Say whose request this is, now that its headers are in; or refuse it."""
        request.client_host, request.address = self._peer, self._address
        self._pipelined += 1
        try:
            if self.proxied:
                self._count_as_client_of(request)
            if self._pipelined > MOST_PIPELINED:
                raise too_fast("requests ahead of their answers", 1)
        except Refusal as refusal:
            self.refuse(refusal)
        if self._unwelcome is not None:
            self.refuse(self._unwelcome)

    def begin_upload(self) -> None:
        """Its body is one of the large ones, of which only a few may be in memory."""
        if not (self._uploading or self.refused):
            try:
                self.site.uploads.enter(self._address)
                self._uploading = True
            except Refusal as refusal:
                self.refuse(refusal)

    def begin_answer(self) -> None:
        self._receiving, self._answering, self._head_bytes = False, True, 0
        if not self._backed_up:
            self._deadline.lift()

    def handed_over(self, request: Request) -> None:
        """It is a WebSocket now, which takes over its place in the count."""
        if self._answering:
            self._answering = False
            self._deadline.cancel()
            request.setResponseCode(101)
            self.site.log(request)

    def refuse(self, refusal: Refusal) -> None:
        """Answer at once, and throw away whatever else arrives."""
        if self.refused:
            return
        self.refused = True
        request = self.requests[-1] if self.requests else Request(self)
        request.client_host = request.client_host or self._peer
        request.set_common_headers()
        body = self.site.router.refuse(request, refusal)
        request.setHeader(b"Connection", b"close")
        status = HTTPStatus(request.code)
        self.writeHeaders(
            b"HTTP/1.1", b"%d" % status, status.phrase.encode(), request.responseHeaders
        )
        self.write(b"" if request.method == b"HEAD" else body)
        request.sentLength = len(body)
        self.site.log(request)
        # Closing while the client still sends would reset it before it reads why.
        self._deadline.set(_LINGER_SECONDS, self._hang_up)

    # What Twisted tells it.

    def dataReceived(self, data: bytes) -> None:
        if self.refused:
            return
        if self._replaying:
            pass
        elif self._backed_up:
            # Twisted goes on reading from a client that does not read itself.
            self._unread_bytes += len(data)
            if self._unread_bytes > _UNREAD_BYTES:
                self.refused = True
                self.transport.abortConnection()
                return
        elif not self._answering:
            self._pipelined = 0
        if not (self._receiving or self._answering or self._unwelcome):
            self._receiving = True
            self._deadline.set(self.site.limits.request_seconds, self._too_slow)
        super().dataReceived(data)

    def lineReceived(self, line: bytes) -> None:
        self._head_bytes += len(line)
        if self._head_bytes > _HEAD_BYTES:
            self.lineLengthExceeded(line)
        if self.refused:
            return
        is_first, authority = not self.requests, None
        if is_first and (absolute := _ABSOLUTE_FORM.fullmatch(line)):
            method, authority, rest = absolute.groups()
            line = b"%b /%b" % (method, rest)
        super().lineReceived(line)
        if is_first and self.requests:
            # Twisted says these only with the last of the body.
            request = self.requests[-1]
            request.method, request.uri, *_ = *line.split(b" "), b""
            request.authority = authority

    def lineLengthExceeded(self, line: bytes) -> None:
        why = f"The address and headers may have {_HEAD_BYTES} bytes at most."
        self.refuse(Refusal("headers_too_large", why))

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:  # a Content-Length with more digits than Python reads
            self.refuse(Refusal("too_large", "That Content-Length is far too large."))
            return False

    def writeHeaders(
        self, version: bytes, code: bytes, reason: bytes, headers: Any
    ) -> None:
        lines = [
            b"%b: %b\r\n" % (name, value)
            for name, values in headers.getAllRawHeaders()
            for value in values
        ]
        fields = b"".join(lines)
        self._answer_head = b"%b %b %b\r\n%b\r\n" % (version, code, reason, fields)

    def write(self, data: bytes) -> None:
        data, self._answer_head = self._answer_head + data, b""
        if self._writes_directly:
            shortcuts.write_directly(self.transport, data)
        else:
            self.transport.write(data)

    def writeSequence(self, iovec: Iterable[bytes]) -> None:
        self.write(b"".join(iovec))

    def requestDone(self, request: Any) -> None:
        if self._answer_head:
            self.write(b"")
        self._answering = False
        self._end_upload()
        if self.proxied:  # its next request may be another client's
            self.site.occupancy.move(self._address, None)
            self._address = None
        self._deadline.set(self.site.limits.idle_seconds, self._hang_up)
        # Twisted hands what came meanwhile to `dataReceived` a second time.
        was, self._replaying = self._replaying, True
        super().requestDone(request)
        self._replaying = was

    def pauseProducing(self) -> None:
        if not self._backed_up and self._answering:
            self._deadline.set(_UNREAD_SECONDS, self._hang_up)
        self._backed_up = True
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._backed_up, self._unread_bytes = False, 0
        if self._answering:
            self._deadline.lift()
        super().resumeProducing()

    def _count_as_client_of(self, request: Request) -> None:
        hops = request.requestHeaders.getRawHeaders(b"x-forwarded-for") or ()
        request.client_host = self.site.proxies.client(self._peer, hops)
        request.address = counted_as(request.client_host)
        if self._unwelcome is None:
            self.site.occupancy.move(None, request.address)
            self._address = request.address

    def _end_upload(self) -> None:
        if self._uploading:
            self._uploading = False
            self.site.uploads.leave(self._address)

    def _turn_away(self, refusal: Refusal) -> None:
        self._unwelcome = refusal
        self.site.turned_away += 1
        if self.site.turned_away <= MOST_TURNED_AWAY:
            self._deadline.set(_HEARING_SECONDS, lambda: self.refuse(refusal))
            return
        # Over TLS, an answer would keep the file open until a handshake is done.
        if not self.isSecure():
            self.refuse(refusal)
        self._hang_up()

    def _too_slow(self) -> None:
        seconds = self.site.limits.request_seconds
        self.refuse(Refusal("too_slow", f"A request must be whole in {seconds:g} s."))

    def _hang_up(self) -> None:
        self.refused = True
        # A polite close waits for the client to read all that was sent.
        self._deadline.set(_LINGER_SECONDS, self.transport.abortConnection)
        self.loseConnection()
