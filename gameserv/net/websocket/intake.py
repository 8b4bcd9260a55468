"""Stops a flood of messages on one connection from delaying the others."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReactorTime

SLICE_BYTES = 512
"""This much is quick to process, whatever it holds."""

_TURN_SECONDS = 0.003
_REST_SECONDS = 0.03


class Intake:
    """One read may hold ten thousand messages, and each costs time even if refused.

    This processes them for a few milliseconds, then pauses reading for a while.
    """

    def __init__(
        self, clock: IReactorTime, transport: Any, read: Callable[[bytes], None]
    ) -> None:
        self._clock = clock
        self._transport = transport
        self._read = read
        self._unread = b""
        self._timer: IDelayedCall | None = None

    def add(self, data: bytes) -> None:
        self._unread += data
        if self._timer is None:
            self._work()

    def stop(self) -> None:
        self._unread = b""
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _work(self) -> None:
        until = self._clock.seconds() + _TURN_SECONDS
        while self._unread:
            data, self._unread = self._unread[:SLICE_BYTES], self._unread[SLICE_BYTES:]
            self._read(data)
            if self._unread and self._clock.seconds() > until:
                self._transport.pauseProducing()
                self._timer = self._clock.callLater(_REST_SECONDS, self._go_on)
                return

    def _go_on(self) -> None:
        self._timer = None
        self._transport.resumeProducing()
        self._work()
