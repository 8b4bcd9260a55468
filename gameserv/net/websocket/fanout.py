"""Broadcasting in batches, so that a large room does not block the others."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Generic, Protocol, TypeVar

from twisted.internet.interfaces import IReactorTime

T = TypeVar("T")

SLICE = 128
"""How many sockets are handled in one reactor turn, which takes a few milliseconds."""
_MAX_PENDING_BYTES = 2**16


class Fanout(Generic[T]):
    """Passes added items to `visit` in order. An item is queued at most once."""

    def __init__(self, clock: IReactorTime, visit: Callable[[list[T]], None]) -> None:
        self._clock = clock
        self._visit = visit
        self._waiting: dict[T, None] = {}
        self._running = False

    def add(self, crowd: Iterable[T]) -> None:
        self._waiting.update(dict.fromkeys(crowd))
        if not self._running:
            self._running = True
            self._clock.callLater(0, self._take_slice)

    def _take_slice(self) -> None:
        some = list(islice(self._waiting, SLICE))
        for each in some:
            del self._waiting[each]
        if self._waiting:
            self._clock.callLater(0, self._take_slice)
        else:
            self._waiting, self._running = {}, False
        self._visit(some)


class Reader(Protocol):
    pending: bytes

    def send_frames(self, frames: bytes) -> None: ...

    def flush(self) -> None:
        """Write the `pending` frames."""


class Broadcaster:
    """Sends one room's sockets the same frames.

    In a large room the frames are only added to each socket's `pending`. That keeps
    them in order with its other messages, and makes a burst one write.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._fanout = Fanout(clock, _flush_all)

    def send(self, sockets: Collection[Reader], frames: bytes) -> None:
        if len(sockets) <= SLICE:
            for socket in list(sockets):
                socket.send_frames(frames)
            return
        # Most sockets have the same pending bytes, and then share one copy.
        before, after, overdue = b"", frames, []
        for socket in sockets:
            if socket.pending is not before:
                before = socket.pending
                after = before + frames
            socket.pending = after
            if before and len(before) > _MAX_PENDING_BYTES:
                overdue.append(socket)
        self._fanout.add(sockets)
        _flush_all(overdue)


def _flush_all(sockets: list[Reader]) -> None:
    for socket in sockets:
        socket.flush()
