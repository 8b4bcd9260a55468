"""Settings of the whole process, for one that is about to serve."""

import gc
import sys
from typing import Any

from twisted.internet.interfaces import IReactorTime

from gameserv.net import shortcuts

# What a batch of moves makes is freed by its commit, so need not be looked at once.
# Full collections are left to `FullCollections`.
_THRESHOLDS = 5000, 3, 2**30
_GROWTH = 1.25
_LOOK_SECONDS, _LONGEST_SECONDS = 1, 600


def tune(reactor: Any) -> None:
    shortcuts.dispatch_directly(reactor)
    # What start-up made lives for good, so no collection need look at it again.
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
    FullCollections(reactor).look()


class FullCollections:
    """Makes one when memory has grown by a quarter, or else after ten minutes.

    It holds the reactor for 10 ms a thousand sockets. Python would make one whenever
    enough objects have outlived their youth, though a crowd's votes only replace
    one another and leave nothing to find.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._blocks, self._last_at = sys.getallocatedblocks(), clock.seconds()

    def look(self) -> None:
        self._clock.callLater(_LOOK_SECONDS, self.look)
        blocks, now = sys.getallocatedblocks(), self._clock.seconds()
        if blocks > _GROWTH * self._blocks or now - self._last_at > _LONGEST_SECONDS:
            gc.collect()
            self._blocks, self._last_at = sys.getallocatedblocks(), now
        else:
            self._blocks = min(self._blocks, blocks)
