"""The memory that a connection holds while it only watches, in KiB.

`untidy` is the same before a peer has collected its garbage.
"""

import asyncio
from functools import partial

from tests.bench import load
from tests.bench.earlier import EARLIER, OURS, compared, versions
from tests.bench.figures import interleaved
from tests.bench.servers import ALL_SEATS, PLAIN, SCHEMA, SEATS, Servers

ROOMS = 10


async def resident(name, server, pause):
    """The server's memory as it stands, and then without its garbage."""
    await asyncio.sleep(pause)
    as_it_stands = server.memory
    if name not in (OURS, EARLIER):
        await server.collect_garbage()
        await asyncio.sleep(pause)  # the pages go back on another thread
    return as_it_stands, server.memory


async def sample(name, earlier, sockets, pause):
    """A server never gives back all that it took, so each run needs a new one."""
    with Servers() as servers:
        server = await servers.start(name, earlier)
        tables = await load.tables(ALL_SEATS[name], server.port, ROOMS)
        _, before = await resident(name, server, pause)
        for table in tables:
            await table.watch(server.port, sockets // ROOMS)
        after = await resident(name, server, pause)
        await asyncio.gather(*map(load.moved, tables))  # they are all still there
    untidy, kib = ((each - before) / sockets / 1024 for each in after)
    return {"kib": kib, "untidy": untidy}


async def measure(small, runs, earlier):
    sizes = (200, 0) if small else (10_000, 0.3)

    def contenders(names):
        return {name: partial(sample, name, earlier, *sizes) for name in names}

    # An idle socket of Colyseus is the same in either kind of room.
    peers = [PLAIN] if small else [name for name in SEATS if name not in (OURS, SCHEMA)]
    samples = await interleaved(runs, contenders(versions(earlier)))
    samples |= await interleaved(1, contenders(peers))
    return {"sockets": sizes[0], "samples": samples}


def targets(figures):
    what = "Memory of an idle socket"
    return compared(figures, what, figures["samples"], "kib", 0.85)
