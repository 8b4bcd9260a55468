"""A queue that shares working time evenly between keys, such as rooms."""

from collections import deque
from collections.abc import Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class FairQueue(Generic[Item]):
    """Serves the waiting key that has been charged least.

    A key cannot save up time while it is away: it comes back at `_floor`, the time
    that an even share has given to each key so far.
    """

    def __init__(self) -> None:
        self._waiting: dict[Hashable, deque[Item]] = {}
        self._charged: dict[Hashable, float] = {}
        self._floor = 0.0

    def __len__(self) -> int:
        """How many keys are waiting."""
        return len(self._waiting)

    def count(self, key: Hashable) -> int:
        return len(self._waiting.get(key, ()))

    def put(self, key: Hashable, item: Item) -> None:
        if key not in self._waiting:
            self._waiting[key] = deque()
            self._charged[key] = max(self._charged.get(key, 0), self._floor)
        self._waiting[key].append(item)

    def pop(self) -> Item:
        key = min(self._waiting, key=self._charged.__getitem__)
        item = self._waiting[key][0]
        self.remove(key, item)
        return item

    def remove(self, key: Hashable, item: Item) -> None:
        if item in (items := self._waiting.get(key, deque())):
            items.remove(item)
            if not items:
                del self._waiting[key]

    def reserve(self, key: Hashable, seconds: float) -> None:
        """Charge for work that begins, so that one key does not take every worker."""
        self._charged[key] += seconds

    def settle(self, key: Hashable, reserved: float, used: float) -> None:
        """Replace what was reserved with what the work really took."""
        self._charged[key] = self._charged.get(key, self._floor) + used - reserved
        self._floor += used / len(self._waiting.keys() | {key})
        self._charged = {
            each: charged
            for each, charged in self._charged.items()
            if charged > self._floor or each in self._waiting
        }
