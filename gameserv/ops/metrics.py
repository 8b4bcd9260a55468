"""What a server counts as it runs: plain numbers, since every move adds to them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from weakref import WeakSet

BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
MOST_CODES = 50
"""For one game. Its rules may make codes up, and each would be a series for good."""


class Timings:
    """How many durations fell under each of `BOUNDS`, and past the last."""

    def __init__(self) -> None:
        self.counts = [0] * (len(BOUNDS) + 1)
        self.total = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.total += seconds


class Meter:
    def __init__(self) -> None:
        self.rooms: defaultdict[str, WeakSet[object]] = defaultdict(WeakSet)
        self.commands: defaultdict[str, int] = defaultdict(int)
        self.refusals: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.faults: Counter[str] = Counter()
        self.commits = Timings()
        self.failed_commits = 0
        self.evictions = 0
        self.players = 0
        """Those with a connection to this node."""
        self.moves = Timings()
        self.deliveries: Counter[str] = Counter()
        self.failed_deliveries: Counter[str] = Counter()
        self.backlogs: dict[str, tuple[int, float]] = {}
        """For each channel of the outbox: its messages, and the age of the oldest."""

    def refused(self, game: str, code: str) -> None:
        codes = self.refusals[game]
        codes[code if code in codes or len(codes) < MOST_CODES else "other"] += 1
