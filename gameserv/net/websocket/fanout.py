"""Reaching a crowd a slice at a time, so that other rooms play on meanwhile."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Generic, Protocol, TypeVar

from twisted.internet.interfaces import IReactorTime

T = TypeVar("T")

SLICE = 128
"""How many are reached in one turn of the reactor: a few milliseconds' worth."""
_MOST_OWED_BYTES = 2**16


class Fanout(Generic[T]):
    """Hands `visit` all who are added, in order. One who still waits counts once."""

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
    owed: bytes

    def send_frames(self, frames: bytes) -> None: ...

    def flush(self) -> None:
        """Write what is `owed`."""


class Broadcaster:
    """Sends one room's sockets the same frames.

    In a crowd each is only marked as owed them. So whatever else it is sent before
    its slice comes keeps its order, and a burst costs it one write.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._fanout = Fanout(clock, _pay)

    def send(self, sockets: Collection[Reader], frames: bytes) -> None:
        if len(sockets) <= SLICE:
            for socket in list(sockets):
                socket.send_frames(frames)
            return
        # Neighbours are mostly owed the same, and then share one copy.
        before, after, overdue = b"", frames, []
        for socket in sockets:
            if socket.owed is not before:
                before = socket.owed
                after = before + frames
            socket.owed = after
            if before and len(before) > _MOST_OWED_BYTES:
                overdue.append(socket)
        self._fanout.add(sockets)
        _pay(overdue)


def _pay(sockets: list[Reader]) -> None:
    for socket in sockets:
        socket.flush()
