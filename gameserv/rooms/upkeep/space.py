"""How full the store and its disk are, and what is refused when they fill up."""

from twisted.logger import Logger

from gameserv.engine.errors import Refusal
from gameserv.ops.settings import Limits
from gameserv.ops.shares import Shares
from gameserv.store.base import Usage

CHECK_SECONDS = 2
_NEARLY = 0.9
_LARGEST_FLOOR = 0.05
"""Of the disk, so that the default floor leaves a small disk usable."""

_log = Logger()


class Space:
    def __init__(self, limits: Limits, shares: Shares, usage: Usage) -> None:
        self._limits = limits
        self._shares = shares
        self.is_low = False
        """Nothing new is taken: no room, upload or person."""
        self.is_full = False
        """No match begins either. Those that are running can finish."""
        self.note(usage)

    def note(self, usage: Usage) -> None:
        most, free = self._limits.store_megabytes * 1e6, usage.free_bytes
        floor = min(self._limits.free_megabytes * 1e6, self._floor_of(usage))
        was_low, self.usage = self.is_low, usage
        self.is_low = 0 < most * _NEARLY < usage.bytes or (
            free is not None and free < floor
        )
        self.is_full = 0 < most < usage.bytes or (free is not None and free < floor / 2)
        self._shares.store_is_full = self.is_full
        if self.is_low and not was_low:
            _log.warn(
                "New rooms and uploads are refused: see limits.store_megabytes and "
                "limits.free_megabytes"
            )
        elif was_low and not self.is_low:
            _log.info("The store has space again")

    def check(self) -> None:
        if self.is_low:
            raise store_full()

    def _floor_of(self, usage: Usage) -> float:
        is_default = self._limits.free_megabytes == Limits().free_megabytes
        return usage.disk_bytes * _LARGEST_FLOOR if is_default else float("inf")


def store_full() -> Refusal:
    return Refusal("store_full", "The server is short of disk space. Try again later.")
