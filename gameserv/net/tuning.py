"""Settings of the whole process, for one that is about to serve."""

import gc
import sys
from collections.abc import Callable
from typing import Any

from gameserv.net import shortcuts

# What a batch of moves makes is freed by its commit, so need not be looked at once.
_YOUNG = 5000, 3
_NEVER = 2**30
_GROWTH = 1.25
_LONGEST_SECONDS = 600


def tune(reactor: Any) -> None:
    shortcuts.dispatch_directly(reactor)
    # What start-up made lives for good, so no collection need look at it again.
    gc.freeze()
    gc.set_threshold(*_YOUNG, _NEVER)
    gc.callbacks.append(FullCollections(reactor.seconds))


class FullCollections:
    """Allows one only when memory has grown by a quarter, or after ten minutes.

    It holds the reactor for 10 ms a thousand sockets. Python would make one whenever
    enough objects have outlived their youth, though a crowd's votes only replace
    one another and leave nothing to find.
    """

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._seconds = seconds
        self._blocks, self._last_at = sys.getallocatedblocks(), seconds()

    def __call__(self, phase: str, collection: dict[str, int]) -> None:
        if phase != "stop" or not collection["generation"]:
            return
        blocks, now = sys.getallocatedblocks(), self._seconds()
        if collection["generation"] == 2:
            self._blocks, self._last_at = blocks, now
        self._blocks = min(self._blocks, blocks)
        grown = blocks >= _GROWTH * self._blocks
        due = grown or now - self._last_at > _LONGEST_SECONDS
        gc.set_threshold(*_YOUNG, 0 if due else _NEVER)
