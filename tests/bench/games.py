"""The µs of CPU for a move of each game through its classic wire."""

from collections import deque
from functools import partial

from tests.bench import classics, load, seats
from tests.bench.connections import each, fetch
from tests.bench.figures import Target, interleaved, ratios
from tests.bench.page_tables import SETTINGS
from tests.bench.servers import Servers

YARDSTICK = "tic-tac-toe, native"
GAMES = {
    "memory: a flip": classics.Memory,
    "Cardsity: an answer or a pick": classics.Cardsity,
    "Bela: a bid, a declaration or a card": classics.Bela,
    "booth: a tile": classics.BoothStation,
    "booth: a poll": classics.BoothDisplay,
}


async def tables_of(kind, port, count):
    async def open_(number):
        table = kind()
        await table.open(port, number)
        # Or all would be at the same point of their games, run after run.
        for _ in range(1 + number % kind.CYCLE):
            await table.step()
        return table

    return deque(await each(open_, range(count)))


async def sample(server, tables, seconds):
    return {"cpu": await server.cost(load.flat_out(tables, seconds))}


async def measure(small, runs):
    count, seconds = (2, 0.2) if small else (200, 1.5)
    with Servers() as servers:
        limit = ["limits.messages_per_second=100000"] if small else []
        server = await servers.gameserv(*SETTINGS, *limit)
        await fetch(server.port, "/booth/start", {})
        tables = {YARDSTICK: await load.tables(seats.Native, server.port, count)}
        for name, kind in GAMES.items():
            tables[name] = await tables_of(kind, server.port, count)
        contenders = {n: partial(sample, server, t, seconds) for n, t in tables.items()}
        return {"tables": count, "samples": await interleaved(runs, contenders)}


def targets(figures):
    cpu = {name: found["cpu"] for name, found in figures["samples"].items()}
    yardstick = cpu.pop(YARDSTICK)
    return [
        Target(f"{name} ÷ tic-tac-toe", ratios(costs, yardstick), 3)
        for name, costs in cpu.items()
    ]
