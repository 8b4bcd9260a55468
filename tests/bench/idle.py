"""The memory that a connection holds while it only watches."""

import asyncio
from functools import partial

from tests.bench import load
from tests.bench.figures import Target, interleaved, ratios, table_of
from tests.bench.servers import OURS, PLAIN, SCHEMA, SEATS, Servers

ROOMS = 10


async def resident(name, server, pause):
    """The server's memory as it stands, and then without its garbage."""
    await asyncio.sleep(pause)
    as_it_stands = server.memory
    if name != OURS:
        await server.collect_garbage()
        await asyncio.sleep(pause)  # the pages go back on another thread
    return as_it_stands, server.memory


async def sample(name, sockets, pause):
    """A server never gives back all that it took, so each run needs a new one."""
    with Servers() as servers:
        server = await servers.start(name)
        tables = await load.tables(SEATS[name], server.port, ROOMS)
        _, before = await resident(name, server, pause)
        for table in tables:
            await table.watch(server.port, sockets // ROOMS)
        after = await resident(name, server, pause)
        await asyncio.gather(*map(load.moved, tables))  # they are all still there
    untidy, kib = ((each - before) / sockets / 1024 for each in after)
    return {"kib": kib, "untidy": untidy}


async def measure(small, runs):
    sockets, pause = (200, 0) if small else (10_000, 0.3)
    # An idle socket of Colyseus is the same in either kind of room.
    names = [name for name in SEATS if name != SCHEMA]
    contenders = {name: partial(sample, name, sockets, pause) for name in names}
    compared = {name: contenders.pop(name) for name in (OURS, PLAIN)}
    samples = await interleaved(runs, compared)
    if not small:
        samples |= await interleaved(1, contenders)
    return {"sockets": sockets, "samples": samples}


def describe(figures):
    first = f"{figures['sockets']:,} idle connections"
    columns = {"kib": "KiB each", "untidy": "before a peer collects its garbage"}
    return table_of(figures["samples"], first, columns)


def targets(figures):
    ours, theirs = (figures["samples"][name]["kib"] for name in (OURS, PLAIN))
    return [Target("Memory an idle connection ÷ Colyseus", ratios(ours, theirs), 0.5)]
