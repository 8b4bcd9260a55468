"""Waiting until all that other nodes have sent so far has arrived."""

from collections.abc import Callable, Iterable
from itertools import count

from gameserv.cluster import messages as m
from gameserv.cluster.links import Links


class RollCalls:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._numbers = count()
        self._open: dict[int, tuple[set[int], Callable[[], None]]] = {}

    def call(self, peers: Iterable[int], then: Callable[[], None]) -> None:
        """Do `then` once each has answered, or its lease has ended."""
        number = next(self._numbers)
        missing = {peer for peer in peers if not self._links.is_gone(peer)}
        self._open[number] = missing, then
        for peer in missing:
            self._links.send(peer, m.write(m.RollCall(number)))
        self._finish(number)

    def answered(self, peer: int, number: int) -> None:
        if number in self._open:
            self._open[number][0].discard(peer)
            self._finish(number)

    def lost(self, peer: int) -> None:
        for number in list(self._open):
            self.answered(peer, number)

    def clear(self) -> None:
        self._open.clear()

    def _finish(self, number: int) -> None:
        if not self._open[number][0]:
            self._open.pop(number)[1]()
