"""The most people whom one process serves in time, on a mix of the real games."""

import time
from collections import deque
from math import inf
from random import Random

from tests.bench import load, page_tables
from tests.bench.connections import open_files
from tests.bench.earlier import labelled, versions
from tests.bench.figures import note, table_of
from tests.bench.generator import Generator
from tests.bench.servers import Servers

MIX = [kind for kind in page_tables.KINDS.values() if kind.game != "tictactoe"]
MOVE_SECONDS = 2
"""Each table moves once in so long, on average."""
MOST_MS = 50
_SPARE_FILES = 500
_MEASURES = "people", "rate", "p50", "p99", "cpu", "memory"


class Hall:
    """As many tables of each game, for a `Generator` to hold."""

    def __init__(self):
        self._tables, self._random = deque(), Random(1)

    async def fill(self, port, people):
        """Open tables for up to so many people in all; how many there are then."""
        in_a_mix = sum(kind.players for kind in MIX)
        mixes = people // in_a_mix
        missing = MIX * (mixes - len(self._tables) // len(MIX))
        self._tables += await page_tables.tables(missing, port, stagger=12)
        return mixes * in_a_mix

    async def play(self, seconds):
        self._random.shuffle(self._tables)
        rate = len(self._tables) / MOVE_SECONDS
        latencies = await load.paced(self._tables, seconds, rate, self._random)
        return {"rate": rate} | load.percentiles(latencies)


async def climb(server, hall, people, most, seconds):
    """Add people until the server is too slow. Yields each step that it passed."""
    while True:
        seated = await hall.call("fill", server.port, min(people, most))
        # Twice, since seating so many at once starts a full garbage collection.
        for _ in range(2):
            cpu, start = server.cpu, time.monotonic()
            found = await hall.call("play", seconds)
            busy = (server.cpu - cpu) / (time.monotonic() - start)
            if found["p99"] < MOST_MS:
                break
        else:
            return
        memory = server.memory / 1e6
        yield found | {"people": seated, "cpu": 100 * busy, "memory": memory}
        if people >= most:
            return
        people = round(people * min(max(0.7 / busy, 1.1), 1.5))  # smaller when busy


async def sample(earlier, *sizes):
    """Each version's last step. They take turns, so both meet the same machine."""
    with Servers() as servers:
        climbs, reached = {}, {}
        for who, source in versions(earlier).items():
            server = await servers.gameserv(*page_tables.SETTINGS, source=source)
            climbs[who] = climb(server, servers.enter_context(Generator(Hall)), *sizes)
            reached[who] = dict.fromkeys(_MEASURES, 0)
        while climbs:
            for who, steps in list(climbs.items()):
                if step := await anext(steps, None):
                    reached[who] = step
                else:
                    del climbs[who]
        return reached


async def measure(small, runs, earlier):
    sizes = (28, 42, 0.4) if small else (700, open_files() - _SPARE_FILES, 6)
    samples = {}
    for _ in range(min(runs, 3)):
        for who, found in (await sample(earlier, *sizes)).items():
            note(samples.setdefault(who, {}), found)
    return {"most": sizes[1], "samples": samples}


def describe(figures):
    columns = {
        "people": "people",
        "rate": "moves a second",
        "p99": "p99 ms",
        "cpu": "% of a core",
        "memory": "MB",
        "nodes": "nodes for a million, at half load",
    }
    samples = {
        who: found | {"nodes": [2_000_000 // n if n else inf for n in found["people"]]}
        for who, found in labelled(figures, figures["samples"]).items()
    }
    first = f"one process, tried up to {figures['most']:,} people"
    return table_of(samples, first, columns)
