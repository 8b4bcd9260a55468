"""Process-wide tuning of the reactor and the garbage collector."""

import gc
import sys
from typing import Any

from twisted.internet.interfaces import IReactorTime

from gameserv.net import shortcuts

# Most objects of a batch of moves are freed by its commit, so collect less often.
# Full collections are left to `FullCollections`.
_THRESHOLDS = 5000, 3, 2**30
_GROWTH = 1.25
_LOOK_SECONDS, _LONGEST_SECONDS = 1, 600


def tune(reactor: Any) -> None:
    shortcuts.dispatch_directly(reactor)
    # Objects made at start-up are never freed, so the collector can skip them.
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
    FullCollections(reactor).look()


class FullCollections:
    """Runs a full collection when memory grows by a quarter, or after ten minutes.

    Each one blocks the reactor for about 10 ms per thousand sockets. Python would run
    one whenever enough objects reach the oldest generation. A crowd's votes cause that
    often, although they only replace each other and leave no garbage.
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
