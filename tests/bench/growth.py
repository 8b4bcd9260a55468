"""Whether a move or a load costs more with many rooms, or in a room that is old.

The rooms play solitaire: 10,000 of them need only 10,000 sockets, and one player can
send moves in bursts, which makes a room old in seconds. Figures are µs of CPU.
"""

from functools import partial

from tests.bench import load
from tests.bench.connections import fetch
from tests.bench.figures import Target, interleaved, ratios
from tests.bench.seats import NativeAlone
from tests.bench.servers import Servers

YOUNG = 100
SPAN = 2 * YOUNG
"""The moves around a young room's 100th. It is also the way between two snapshots."""
BURST = 50


async def among_rooms(small, runs):
    counts, seconds = ((3, 30), 0.05) if small else ((1000, 10_000), 2)

    async def sample(server, tables):
        return {"move": await server.cost(load.flat_out(tables, seconds))}

    contenders = {}
    with Servers() as servers:
        for rooms in counts:
            server = await servers.gameserv()
            tables = await load.tables(NativeAlone, server.port, rooms, players=1)
            while tables[0].moves < 1:
                await load.flat_out(tables, seconds / 4)
            contenders[f"{rooms:,} rooms"] = partial(sample, server, tables)
        return await interleaved(runs, contenders)


async def bursts(tables, moves):
    for table in tables:
        for _ in range(moves // BURST):
            await load.moved(table, BURST)
    return moves * len(tables)


async def with_age(small, runs):
    age, spans = (400, 1) if small else (100_000, 15)
    names = f"a room's {YOUNG}th move", f"its {age:,}th"
    with Servers() as servers:
        folder = servers.folder()
        server = await servers.gameserv(
            "limits.messages_per_second=100000", folder=folder
        )
        rooms = partial(load.tables, NativeAlone, server.port, players=1)
        *warm_ups, young, old = await rooms(7)
        await bursts([*warm_ups, young, old], YOUNG)
        await bursts(warm_ups, SPAN)  # a server's first snapshot is slow to read
        await bursts([old], age)

        async def in_new_rooms():
            return {"move": await server.cost(bursts(await rooms(spans), SPAN))}

        async def in_the_old_room():
            return {"move": await server.cost(bursts([old], spans * SPAN))}

        samples = await interleaved(
            runs, dict(zip(names, (in_new_rooms, in_the_old_room), strict=True))
        )
        to_load = list(zip(names, (young, old), strict=True))
        for _ in range(runs):
            server.stop()
            server = await servers.gameserv(folder=folder)
            for table in warm_ups:
                await loaded(server, table)
            to_load.reverse()  # so that neither gains by always coming second
            for name, table in to_load:
                cost = await server.cost(loaded(server, table))
                samples[name].setdefault("load", []).append(round(cost))
        return samples


async def loaded(server, table):
    state = await fetch(server.port, table.room[0])
    assert state["view"]["cells"] == load.BOARDS[table.moves % 9], state
    assert state["seq"] == 1 + table.moves, state
    return 1


async def measure(small, runs):
    return {"rooms": await among_rooms(small, runs), "age": await with_age(small, runs)}


def targets(figures):
    found = []
    for kind, key in ("rooms", "move"), ("age", "move"), ("age", "load"):
        (few, before), (many, after) = figures[kind].items()
        rise = ratios(after[key], before[key])
        found.append(Target(f"CPU a {key}, from {few} to {many}", rise, 1.25))
    return found
