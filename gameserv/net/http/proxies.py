"""Noticing a proxy, whose address stands in for those of all its clients."""

import re
from ipaddress import ip_network

from twisted.logger import Logger

from gameserv.net.http.reading import header
from gameserv.net.http.request import Request

_HEADERS = b"x-forwarded-for", b"x-forwarded-proto", b"x-real-ip", b"forwarded"
_MOST = 1000
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|\[::1\]")

_log = Logger()


def is_forwarded(request: Request) -> bool:
    """Whether it says that it came through a proxy. Anybody can say so."""
    return any(map(request.requestHeaders.hasHeader, _HEADERS))


def is_local(request: Request) -> bool:
    """Whether a program on this machine asks for itself, not for a client or a page.

    A proxy that adds no header mostly passes on its client's `Host`, or else is an
    nginx with no settings, which speaks HTTP/1.0.
    """
    host = re.sub(r":\d+$", "", header(request, b"host") or "")
    peer = (request.client_host or "localhost").removeprefix("::ffff:")
    return (
        all(map(_LOOPBACK.fullmatch, (host, peer)))
        and request.clientproto != b"HTTP/1.0"
        and not (is_forwarded(request) or header(request, b"origin"))
    )


class SeenProxies:
    """A client on the internet must not escape a ban by posing as a proxy.

    So a public address counts only once the operator has come through such a proxy.
    """

    def __init__(self) -> None:
        self.addresses: set[str] = set()
        self._may_be_public = False

    def note(self, request: Request, by_operator: bool = False) -> None:
        address = request.address
        if address is None or not is_forwarded(request):
            return
        if request.proxied and not request.channel.site.proxies.trusts(
            request.client_host
        ):
            return  # it has named its client
        self._may_be_public |= by_operator and ip_network(address).is_global
        if (
            address not in self.addresses
            and len(self.addresses) < _MOST
            and (self._may_be_public or not ip_network(address).is_global)
        ):
            if not self.addresses:
                _log.warn(
                    "{address} seems to be a proxy, and its clients share its limits. "
                    "Add it to web.trusted_proxies, and have it send X-Forwarded-For",
                    address=address,
                )
            self.addresses.add(address)
