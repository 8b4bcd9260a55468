"""Process-wide tuning of the reactor and the garbage collector."""

import gc
import sys
from typing import Any

from twisted.internet.interfaces import IReactorTime

from gameserv.net import shortcuts

# Most objects of a batch of moves are freed by its commit, so collect less often.
# Full collections are left to `FullCollections`.
_THRESHOLDS = 5000, 3, 2**30
_STEP_BLOCKS, _GROWTH = 25_000, 1.5
_LOOK_SECONDS, _LONGEST_SECONDS = 0.5, 600


def tune(reactor: Any) -> None:
    shortcuts.dispatch_directly(reactor)
    # The collector skips frozen objects, and those of the start-up are never freed.
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
    FullCollections(reactor).look()


class FullCollections:
    """Collects what is new as memory grows, and everything rarely.

    Looking at everything blocks the reactor for 50 ms, and 10 more for each thousand
    sockets. So survivors are frozen until memory grows by half, or for ten minutes.
    Python would look whenever enough objects reach the oldest generation. A crowd's
    votes cause that often, although they only replace each other and leave no garbage.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        # The least memory since the last collection, and since the last of everything.
        self._after_any = self._after_all = sys.getallocatedblocks()
        self._all_at = clock.seconds()

    def look(self) -> None:
        self._clock.callLater(_LOOK_SECONDS, self.look)
        blocks, now = sys.getallocatedblocks(), self._clock.seconds()
        if blocks > _GROWTH * self._after_all or now - self._all_at > _LONGEST_SECONDS:
            gc.unfreeze()
            self._after_any = self._after_all = _collect()
            self._all_at = now
        elif blocks > self._after_any + _STEP_BLOCKS:
            self._after_any = _collect()
        else:
            self._after_any = min(self._after_any, blocks)
            self._after_all = min(self._after_all, blocks)


def _collect() -> int:
    """The blocks of memory that are left."""
    gc.collect()
    gc.freeze()
    return sys.getallocatedblocks()
