"""Stops a flood of messages from delaying other connections."""

from collections.abc import Callable
from typing import Any

from gameserv.ops.shares import Share

SLICE_BYTES = 512
"""This much is quick to process, whatever it holds."""
_LAST_BYTES = 2 * SLICE_BYTES


class Intake:
    """Bytes that wait for their address's turn, which processes them a slice at a time.

    One read may hold ten thousand messages, and each costs time even if refused.
    """

    __slots__ = ("_emptied", "_paused", "_read", "_share", "_transport", "unread")

    def __init__(
        self,
        share: Share,
        transport: Any,
        read: Callable[[bytes], None],
        emptied: Callable[[], None],
    ) -> None:
        self._share = share
        self._transport = transport
        self._read = read
        self._emptied = emptied
        self._paused = False
        self.unread = b""

    def add(self, data: bytes) -> None:
        was_waiting, self.unread = bool(self.unread), self.unread + data
        if not was_waiting:
            self._share.run(self._read_slice)
        if len(self.unread) > SLICE_BYTES and not self._paused:
            self._paused = True
            self._transport.pauseProducing()

    def finish(self) -> None:
        """The connection is lost. Its last few messages count; a flood does not."""
        last, self.unread, self._paused = self.unread, b"", False
        if 0 < len(last) <= _LAST_BYTES:
            self._share.run_now(self._read, last)

    def _read_slice(self) -> None:
        data, self.unread = self.unread[:SLICE_BYTES], self.unread[SLICE_BYTES:]
        if self.unread:
            self._share.later(self._read_slice)
        if data:
            self._read(data)
        if not self.unread:
            self._emptied()
            if self._paused:
                self._paused = False
                self._transport.resumeProducing()
