"""Redis publish and subscribe. It is fast, but may lose any message."""

import math
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.python.failure import Failure
from txredisapi import SubscriberProtocol

from gameserv.cluster.relay_address import RelayAddress

_RETRY_SECONDS = 0.25
_PING_SECONDS = 1
_ANSWER_SECONDS = 5

_log = Logger()


class _Connection(SubscriberProtocol):  # type: ignore[misc]
    """It takes any command until it subscribes."""

    lost: Failure | None = None
    """The cause, such as a bad certificate, which the library would not pass on."""

    def __init__(self, receive: Callable[[bytes], None]) -> None:
        super().__init__(charset=None, convertNumbers=False)
        self._receive = receive

    def messageReceived(self, pattern: None, channel: bytes, message: bytes) -> None:
        self._receive(message)

    def connectionLost(self, why: Failure) -> None:
        self.lost = why
        super().connectionLost(why)


class _Prepared(Factory):
    noisy = False

    def __init__(self, connection: _Connection) -> None:
        self._connection = connection

    def buildProtocol(self, addr: object) -> _Connection:
        return self._connection


class RedisRelay:
    reached = False
    """Whether it has ever logged in and subscribed."""

    def __init__(self, reactor: Any, at: RelayAddress) -> None:
        self._clock = reactor
        self._at = at
        self._endpoint: Any = HostnameEndpoint(reactor, at.host, at.port)
        if at.tls is not None:
            self._endpoint = wrapClientTLS(at.tls, self._endpoint)
        self._publisher: Any = None
        self._session: Deferred[None] | None = None
        self._last_failure: str | None = None
        self._failed_at = -math.inf

    @property
    def works(self) -> bool:
        """Whether it is connected now, and takes what is published."""
        lately = self._clock.seconds() - self._failed_at < _ANSWER_SECONDS
        return self._publisher is not None and not lately

    def listen(self, channel: str, receive: Callable[[bytes], None]) -> None:
        """Subscribe to this channel in place of the previous one."""
        self.close()
        self._session = Deferred.fromCoroutine(self._stay_on(channel, receive))
        self._session.addErrback(lambda failure: failure.trap(CancelledError))

    def publish(self, channel: str, message: bytes) -> None:
        if self._publisher is not None and self._publisher.connected:
            self._publisher.publish(channel, message).addErrback(self._log_failure)

    def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.cancel()

    async def _stay_on(self, channel: str, receive: Callable[[bytes], None]) -> None:
        while True:
            connections = [_Connection(receive), _Connection(receive)]
            try:
                await self._hold(connections, channel)
            except Exception:
                if self._session is None:
                    return
                self._log_failure(
                    connections[0].lost or connections[1].lost or Failure()
                )
            finally:
                self._publisher = None
                for each in connections:
                    if each.transport is not None:
                        each.transport.loseConnection()
            await deferLater(self._clock, _RETRY_SECONDS)

    async def _hold(self, connections: list[_Connection], channel: str) -> None:
        """Connect both, and ping them until either fails."""
        publisher, subscriber = connections
        for each in connections:
            await self._in_time(self._endpoint.connect(_Prepared(each)))
            if self._at.password is not None:
                await self._in_time(each.auth(self._at.password, self._at.username))
        await self._in_time(subscriber.subscribe(channel))
        self._publisher, self._last_failure, self.reached = publisher, None, True
        self._failed_at = -math.inf
        _log.info("Connected to the relay at {at}", at=str(self._at))
        while True:
            await deferLater(self._clock, _PING_SECONDS)
            for each in connections:
                await self._in_time(each.ping())

    def _in_time(self, answer: Deferred[Any]) -> Deferred[Any]:
        return answer.addTimeout(_ANSWER_SECONDS, self._clock)

    def _log_failure(self, failure: Failure) -> None:
        """Once for each cause, since it is tried again four times a second."""
        self._failed_at = self._clock.seconds()
        why = f"{type(failure.value).__name__}: {failure.value}"
        if self._at.password:  # a server that knows no AUTH quotes its arguments
            why = why.replace(self._at.password, "***")
        if why != self._last_failure and self._session is not None:
            self._last_failure = why
            _log.warn("The relay at {at} fails: {why}", at=str(self._at), why=why)
