"""What a move costs, and how long it takes, in many rooms of two."""

import time
from functools import partial

from tests.bench import load
from tests.bench.figures import Target, interleaved, ratios, table_of
from tests.bench.servers import (
    BOARDGAME,
    OURS,
    SCHEMA,
    SEATS,
    WORKERD,
    WS,
    Servers,
)

RATE = 1000


async def sample(server, tables, seconds):
    cpu, own, start = server.cpu, time.process_time(), time.monotonic()
    moves = await load.flat_out(tables, seconds)
    found = {
        "cpu": (server.cpu - cpu) / moves * 1e6,
        "generator": (time.process_time() - own) / moves * 1e6,
        "rate": moves / (time.monotonic() - start),
    }
    cpu = server.cpu
    latencies = await load.paced(tables, seconds, RATE)
    found["paced_cpu"] = (server.cpu - cpu) / len(latencies) * 1e6
    return found | load.percentiles(latencies)


async def measure(small, runs):
    rooms, seconds = (10, 0.05) if small else (200, 1.5)
    contenders = {}
    with Servers() as servers:
        for name, server in (await servers.start_all([*SEATS, WORKERD])).items():
            tables = await load.tables(SEATS.get(name, SEATS[WS]), server.port, rooms)
            await load.flat_out(tables, 2 * seconds)  # for Node's compiler
            contenders[name] = partial(sample, server, tables, seconds)
        return {"rooms": rooms, "samples": await interleaved(runs, contenders)}


def describe(figures):
    samples = figures["samples"]
    flat_out = {
        "cpu": "µs of CPU a move",
        "rate": "moves a second",
        "generator": "the generator's µs a move",
    }
    paced = {"p50": "p50 ms", "p99": "p99 ms", "paced_cpu": "µs of CPU a move"}
    return "\n\n".join(
        [
            table_of(samples, f"{figures['rooms']} rooms, flat out", flat_out),
            table_of(samples, f"at {RATE:,} moves a second", paced),
        ]
    )


def targets(figures):
    samples = figures["samples"]
    return [
        Target(f"{what} ÷ {peer}", ratios(samples[OURS][key], samples[peer][key]), most)
        for what, key, peer, most in [
            ("CPU a move, flat out", "cpu", WORKERD, 0.3),
            ("CPU a move, flat out", "cpu", SCHEMA, 1),
            (f"CPU a move at {RATE:,} a second", "paced_cpu", WORKERD, 0.6),
            (f"CPU a move at {RATE:,} a second", "paced_cpu", BOARDGAME, 0.6),
            (f"p50 at {RATE:,} a second", "p50", BOARDGAME, 1),
        ]
    ]
