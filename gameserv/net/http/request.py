"""One HTTP request: its client's address, and the checks before routing."""

import re
from functools import lru_cache
from io import BytesIO
from ipaddress import IPv6Address
from typing import Any
from urllib.parse import unquote_to_bytes

from twisted.web import server

from gameserv.engine.errors import Refusal
from gameserv.net import shortcuts

_HOST = re.compile(rb"(?:(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[(.+)\])(?::\d{1,5})?")
_LONGEST_HOST = 260
_PREFIX = re.compile(rb"(?:/[\w.~-]{1,63}){1,8}")

# Tokens travel in a header, and no cookie stands for one, so any page may call.
_EVERY_ANSWER = {
    b"Access-Control-Allow-Origin": b"*",
    b"Access-Control-Expose-Headers": b"Retry-After, Location",
    b"X-Content-Type-Options": b"nosniff",
}


class Request(server.Request):
    channel: Any
    site: Any
    transport: Any
    client_host: str | None = None
    """The peer, or the client that a trusted proxy names."""
    address: str | None = None
    """What the limits count that client by. None is not counted."""
    authority: bytes | None = None
    """The host in a target such as `http://HOST/path`, which overrides `Host`."""
    proxied = False
    """Whether the peer is a trusted proxy."""
    _body_limit: int | None = None

    @property
    def scheme(self) -> str:
        """The scheme that the client used."""
        value = self._forwarded(b"x-forwarded-proto").lower()
        if value in (b"http", b"https"):
            return value.decode()
        return "https" if self.isSecure() else "http"

    @property
    def prefix(self) -> str:
        """The path under which a proxy serves us, without a trailing slash."""
        value = self._forwarded(b"x-forwarded-prefix").rstrip(b"/")
        return value.decode() if _PREFIX.fullmatch(value) else ""

    def gotLength(self, length: int | None) -> None:
        """Called when the headers have arrived."""
        self.content = BytesIO()
        self.proxied = self.channel.proxied
        self.channel.admit(self)
        if length:
            self._check_size(length)
        if self.channel.refused:
            # Otherwise Twisted would send 100 Continue.
            self.requestHeaders.removeHeader(b"expect")

    def handleContentChunk(self, data: bytes) -> None:
        assert self.content is not None
        self._check_size(self.content.tell() + len(data))
        if not self.channel.refused:
            self.content.write(data)

    def process(self) -> None:
        channel = self.channel
        if channel.refused:
            return
        # Klein would log a traceback for a missing or malformed host or path.
        host = self.getHeader(b"host")
        if self.authority or not host:
            host = self.authority or b"localhost"
            self.requestHeaders.setRawHeaders(b"host", [host])
        if len(host) > _LONGEST_HOST or not _is_host(host):
            channel.refuse(Refusal("bad_request", "The Host header is not valid."))
        elif self.path[:1] != b"/" or not _is_utf8(unquote_to_bytes(self.path)):
            why = "The path must begin with / and be UTF-8."
            channel.refuse(Refusal("bad_request", why))
        else:
            self._await_turn()

    def _await_turn(self) -> None:
        channel = self.channel
        share = channel.site.shares.of(self.address)
        try:
            channel.site.router.admit(self)
            share.check()
        except Refusal as refusal:
            channel.refuse(refusal)
            return
        channel.begin_answer()
        self.set_common_headers()
        share.run(self._process)

    def _process(self) -> None:
        if self.channel is not None:  # or the client has gone meanwhile
            super().process()

    def render(self, resrc: Any) -> None:
        channel = self.channel
        super().render(resrc)
        if shortcuts.was_upgraded(channel):
            channel.upgraded(self)

    def set_common_headers(self) -> None:
        for name, value in _EVERY_ANSWER.items():
            self.setHeader(name, value)

    def _forwarded(self, name: bytes) -> bytes:
        return (self.proxied and self.getHeader(name)) or b""

    def _check_size(self, size: int) -> None:
        if self._body_limit is None:
            self._body_limit = self.channel.site.router.body_limit(self)
        if 0 < self._body_limit < size:
            self.channel.refuse(_too_large(self._body_limit))
        elif 0 < self.channel.site.limits.body_bytes < size:
            self.channel.begin_upload()


def _too_large(limit: int) -> Refusal:
    size = f"{limit / 2**20:.3g} MB" if limit >= 2**20 else f"{limit} bytes"
    return Refusal("too_large", f"That is too large. You can send {size} at most.")


@lru_cache(maxsize=64)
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
