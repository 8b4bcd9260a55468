"""A POST to another server, bounded in time and size. It follows no redirect."""

import typing
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from io import BytesIO
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from socket import SOCK_STREAM, getaddrinfo
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, wrapClientTLS
from twisted.internet.error import ConnectError
from twisted.internet.protocol import Protocol
from twisted.internet.threads import deferToThreadPool
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.web.client import Agent, BrowserLikePolicyForHTTPS, FileBodyProducer
from twisted.web.http_headers import Headers

Address = IPv4Address | IPv6Address

SECONDS = 15
_DIAL_SECONDS = 4
"""For an address that is not the last to try."""
_USER_AGENT = f"gameserv/{version('gameserv')}"
_MOST_ANSWER_BYTES = 64 * 1024
_GLOBAL_IPV6 = ip_network("2000::/3")


class Undelivered(Exception):
    """There was no answer. Its text never quotes the URL, which may be a secret."""


class ForbiddenAddress(Undelivered):
    pass


@frozen
class Answer:
    status: int
    retry_after: float = 0
    """In seconds."""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


def is_public(address: Address) -> bool:
    # Some forms of IPv6 carry an IPv4 address, which may be a private one.
    if isinstance(address, IPv6Address) and (
        address not in _GLOBAL_IPV6 or address.sixtofour or address.teredo
    ):
        return False
    return address.is_global and not address.is_multicast


class Posts(typing.Protocol):
    async def post(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        allowed: Callable[[Address], bool],
    ) -> Answer: ...


class Poster:
    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._tls = BrowserLikePolicyForHTTPS()

    async def post(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        allowed: Callable[[Address], bool],
    ) -> Answer:
        """Every address of the host must be `allowed`."""
        sending = Deferred.fromCoroutine(self._post(url, headers, body, allowed))
        try:
            return await sending.addTimeout(SECONDS, self._reactor)
        except Undelivered:
            raise
        except Exception as error:
            raise Undelivered(type(error).__name__) from None

    async def _post(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        allowed: Callable[[Address], bool],
    ) -> Answer:
        reactor, parts = self._reactor, urlsplit(url)
        host, secure = parts.hostname or "", parts.scheme == "https"
        port = parts.port or (443 if secure else 80)
        found = await deferToThreadPool(
            reactor, reactor.getThreadPool(), getaddrinfo, host, port, 0, SOCK_STREAM
        )
        addresses = [ip_address(each[4][0]) for each in found]
        if not all(map(allowed, addresses)):
            raise ForbiddenAddress("its address is private")
        # Dial the very addresses that were checked, since a name may change its mind.
        endpoint: Any = _FirstToAnswer(reactor, addresses, port)
        if secure:
            creator = self._tls.creatorForNetloc(host.encode("idna"), port)
            endpoint = wrapClientTLS(creator, endpoint)
        agent = Agent.usingEndpointFactory(reactor, _BoundedEndpoint(endpoint))
        headers = {"User-Agent": _USER_AGENT, **headers}
        login, _, place = parts.netloc.rpartition("@")
        if login:
            user, _, password = login.partition(":")
            basic = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
            headers = {"Authorization": f"Basic {basic}", **headers}
        response = await agent.request(
            b"POST",
            parts._replace(netloc=place).geturl().encode(),
            Headers({name: [value] for name, value in headers.items()}),
            FileBodyProducer(BytesIO(body)),
        )
        response.deliverBody(_Discard())
        wait = response.headers.getRawHeaders(b"retry-after", [b""])[0]
        return Answer(
            response.code, _seconds(wait.decode("latin-1"), reactor.seconds())
        )


def _seconds(retry_after: str, now: float) -> float:
    """The header holds a number of seconds, or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - now
    except (ValueError, OverflowError):
        return 0


class _FirstToAnswer:
    def __init__(self, reactor: Any, addresses: list[Address], port: int) -> None:
        self._reactor = reactor
        self._addresses = addresses
        self._port = port

    def connect(self, factory: Any) -> Deferred[Any]:
        return Deferred.fromCoroutine(self._connect(factory))

    async def _connect(self, factory: Any) -> Any:
        *others, last = self._addresses
        for address in others:
            with suppress(ConnectError):
                return await self._dial(address, _DIAL_SECONDS, factory)
        return await self._dial(last, SECONDS, factory)

    def _dial(self, address: Address, seconds: float, factory: Any) -> Any:
        endpoint = TCP4ClientEndpoint(self._reactor, str(address), self._port, seconds)
        return endpoint.connect(factory)


class _Discard(Protocol):
    def connectionMade(self) -> None:
        self.transport.stopProducing()  # type: ignore[union-attr]


class _BoundedProtocol(ProtocolWrapper):
    """Twisted's client would read headers without end."""

    _received = 0

    def dataReceived(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > _MOST_ANSWER_BYTES:
            self.loseConnection()
        else:
            super().dataReceived(data)

    def loseConnection(self) -> None:
        """A polite close would wait for the other side."""
        self.abortConnection()

    def stopProducing(self) -> None:
        self.abortConnection()


class _BoundedEndpoint:
    def __init__(self, endpoint: Any) -> None:
        self._endpoint = endpoint

    def endpointForURI(self, uri: object) -> "_BoundedEndpoint":
        return self

    def connect(self, factory: Any) -> Any:
        bounded = WrappingFactory(factory)
        bounded.protocol, bounded.noisy, factory.noisy = _BoundedProtocol, False, False
        return self._endpoint.connect(bounded).addCallback(
            lambda it: it.wrappedProtocol
        )
