"""What a move of each game costs, as the page makes it."""

import time
from functools import partial

from tests.bench import load, page_tables
from tests.bench.earlier import compared, versions
from tests.bench.figures import interleaved, spread, table
from tests.bench.servers import Servers


async def sample(server, tables, seconds):
    seats = [seat for each in tables for seat in each.seats]
    cpu, heard, start = server.cpu, sum(s.bytes for s in seats), time.monotonic()
    moves = await load.flat_out(tables, seconds)
    return {
        "cpu": (server.cpu - cpu) / moves * 1e6,
        "rate": moves / (time.monotonic() - start),
        "bytes": (sum(s.bytes for s in seats) - heard) / moves,
    }


async def measure(small, runs, earlier):
    count, stagger, seconds = (2, 2, 0.1) if small else (40, 40, 1.5)
    limit = ["limits.messages_per_second=100000"]
    games = {}
    with Servers() as servers:
        running = {
            who: await servers.gameserv(*page_tables.SETTINGS, *limit, source=source)
            for who, source in versions(earlier).items()
        }
        for name, kind in page_tables.KINDS.items():
            contenders = {}
            for who, server in running.items():
                tables = await page_tables.tables([kind] * count, server.port, stagger)
                contenders[who] = partial(sample, server, tables, seconds)
            games[name] = await interleaved(runs, contenders)
    return {"tables": count, "games": games}


def describe(figures):
    rows = []
    for name, samples in figures["games"].items():
        ours, *others = samples.values()
        cells = [ours["rate"], ours["bytes"], ours["cpu"], *(o["cpu"] for o in others)]
        rows.append([name, *map(spread, cells)])
    earlier = [f"µs at `{figures['against']}`"] if others else []
    headings = ["moves a second", "bytes sent a move", "µs of CPU a move", *earlier]
    return table([f"{figures['tables']} tables, flat out", *headings], rows)


def targets(figures):
    return [
        target
        for name, samples in figures["games"].items()
        for target in compared(
            figures,
            f"CPU a move of {name}",
            samples,
            "cpu",
            0.4 if name.startswith("Bela") else 0.6,
        )
    ]
