"""Settings of the whole process, for one that is about to serve."""

import gc
from typing import Any

from gameserv.net import shortcuts


def tune(reactor: Any) -> None:
    shortcuts.dispatch_directly(reactor)
    # What start-up made lives for good, so no collection need look at it again.
    gc.freeze()
    # What a batch of moves makes is freed by its commit, so need not be looked at
    # once. The older generations come about as often as by default.
    gc.set_threshold(5000, 3, 3)
