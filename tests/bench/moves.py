"""What a move costs, and how long it takes, in many rooms of two."""

import time
from functools import partial

from tests.bench import load
from tests.bench.earlier import OURS, compared, labelled, versions
from tests.bench.figures import Target, interleaved, ratios, table_of
from tests.bench.servers import ALL_SEATS, SEATS, WORKERD, Servers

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


async def measure(small, runs, earlier):
    rooms, seconds = (10, 0.05) if small else (200, 1.5)
    contenders = {}
    with Servers() as servers:
        names = dict.fromkeys([*versions(earlier), WORKERD, *SEATS])
        for name, server in (await servers.start_all(names, earlier)).items():
            tables = await load.tables(ALL_SEATS[name], server.port, rooms)
            await load.flat_out(tables, 2 * seconds)  # for Node's compiler
            contenders[name] = partial(sample, server, tables, seconds)
        return {"rooms": rooms, "samples": await interleaved(runs, contenders)}


def describe(figures):
    columns = {
        "cpu": "µs of CPU a move, flat out",
        "paced_cpu": f"at {RATE:,} a second",
        "p99": "p99 ms at that rate",
    }
    samples = labelled(figures, figures["samples"])
    return table_of(samples, f"{figures['rooms']} rooms", columns)


def targets(figures):
    samples, found = figures["samples"], []
    ours, paced = samples[OURS], f"at {RATE:,} a second"
    for what, key, most in [
        ("CPU a plain move flat out", "cpu", 0.45),
        (f"CPU a plain move {paced}", "paced_cpu", 0.9),
    ]:
        beside = ratios(ours[key], samples[WORKERD][key])
        found.append(Target(f"{what} ÷ {WORKERD}", beside, most))
        found += compared(figures, what, samples, key, 1)
    return [*found, Target(f"p99 of a plain move {paced}, in ms", ours["p99"], 5)]
