"""One HTTP connection, with its limits on count, size and time."""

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

MAX_PIPELINED = 32
MAX_REJECTED = 32
"""How many connections over the limit may stay open to receive their error."""

_HEAD_BYTES = 16384
_UNREAD_BYTES = 2**17
_REJECTED_SECONDS = 0.5
_LINGER_SECONDS = 2
_UNREAD_SECONDS = 40
_ABSOLUTE_FORM = re.compile(rb"(\S+) (?i:https?)://([^/?#\s]+)/?(\S* \S+)")


class Channel(http.HTTPChannel):
    site: Any
    transport: Any
    refused = False
    proxied = False
    """Whether the peer is a trusted proxy."""
    _rejection: Refusal | None = None
    """Why it is over a limit. It is sent once we know which wire's format to use."""
    _receiving = _answering = _uploading = _backed_up = _replaying = False
    _answer_head = b""
    """Held until the body is written, so that both go in one packet."""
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
            self._reject(refusal)
        else:
            self._deadline.set(site.limits.request_seconds, self._disconnect)

    def connectionLost(self, reason: Any = None) -> None:
        self._end_upload()
        if self._rejection is None:
            self.site.occupancy.leave(self._address)
        else:
            self.site.rejected -= 1
        self._deadline.cancel()
        super().connectionLost(reason)

    # Called by the request.

    def admit(self, request: Request) -> None:
        """Once the headers have arrived, set the client's address or refuse."""
        request.client_host, request.address = self._peer, self._address
        self._pipelined += 1
        try:
            if self.proxied:
                self._count_as_client_of(request)
            if self._pipelined > MAX_PIPELINED:
                raise too_fast("pipelined requests", 1)
        except Refusal as refusal:
            self.refuse(refusal)
        if self._rejection is not None:
            self.refuse(self._rejection)

    def begin_upload(self) -> None:
        """Count a large body. Only a few may be in memory at once."""
        if not (self._uploading or self.refused):
            try:
                self.site.uploads.enter(self._address)
                self._uploading = True
            except Refusal as refusal:
                self.refuse(refusal)

    def begin_answer(self) -> None:
        self._receiving, self._answering, self._head_bytes = False, True, 0
        if not self._backed_up:
            self._deadline.clear()

    def upgraded(self, request: Request) -> None:
        """The connection became a WebSocket, which now counts in its place."""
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
        self._deadline.set(_LINGER_SECONDS, self._disconnect)

    # Called by Twisted.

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
        if not (self._receiving or self._answering or self._rejection):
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
            # Twisted sets these only after the whole body has arrived.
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
        self._deadline.set(self.site.limits.idle_seconds, self._disconnect)
        # Twisted hands what came meanwhile to `dataReceived` a second time.
        was, self._replaying = self._replaying, True
        super().requestDone(request)
        self._replaying = was

    def pauseProducing(self) -> None:
        if not self._backed_up and self._answering:
            self._deadline.set(_UNREAD_SECONDS, self._disconnect)
        self._backed_up = True
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._backed_up, self._unread_bytes = False, 0
        if self._answering:
            self._deadline.clear()
        super().resumeProducing()

    def _count_as_client_of(self, request: Request) -> None:
        hops = request.requestHeaders.getRawHeaders(b"x-forwarded-for") or ()
        request.client_host = self.site.proxies.client(self._peer, hops)
        request.address = counted_as(request.client_host)
        if self._rejection is None:
            self.site.occupancy.move(None, request.address)
            self._address = request.address

    def _end_upload(self) -> None:
        if self._uploading:
            self._uploading = False
            self.site.uploads.leave(self._address)

    def _reject(self, refusal: Refusal) -> None:
        self._rejection = refusal
        self.site.rejected += 1
        if self.site.rejected <= MAX_REJECTED:
            self._deadline.set(_REJECTED_SECONDS, lambda: self.refuse(refusal))
            return
        # Over TLS, an answer would keep the file open until a handshake is done.
        if not self.isSecure():
            self.refuse(refusal)
        self._disconnect()

    def _too_slow(self) -> None:
        seconds = self.site.limits.request_seconds
        self.refuse(
            Refusal("too_slow", f"Send the whole request within {seconds:g} s.")
        )

    def _disconnect(self) -> None:
        self.refused = True
        # A normal close waits for the client to read all that was sent.
        self._deadline.set(_LINGER_SECONDS, self.transport.abortConnection)
        self.loseConnection()
