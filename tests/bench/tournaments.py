"""Rounds of a Swiss for 1,000, beside another table that plays on."""

import asyncio
import time
from random import Random

from gameserv.community.tournaments.rules import MOST_ENTRANTS
from tests.bench import load
from tests.bench.connections import each, fetch
from tests.bench.figures import Target, interleaved
from tests.bench.seats import Native
from tests.bench.servers import Servers
from tests.bench.shares import RATE

ROUNDS = 5
SLICE_SECONDS = 0.2


async def swiss(port, entrants, rounds):
    """The slowest round's seconds, and the latencies of the moves beside all rounds."""

    async def person(number):
        return (await fetch(port, "/api/v1/people", {"name": f"P{number}"}))["key"]

    async def enter(key):
        await fetch(port, f"{path}/entrants", {"name": "P"}, person=key)

    async def rule(table):
        ranks = {str(entrant): random.randint(1, 3) for entrant in table["entrants"]}
        result = f"{path}/tables/{table['table']}/result"
        await fetch(port, result, {"ranks": ranks}, person=organiser)

    async def begin_round():
        began = time.monotonic()
        round = await fetch(port, f"{path}/rounds", {}, person=organiser)
        return time.monotonic() - began, round["tables"]

    random, organiser = Random(1), await person(0)
    plan = {"name": "Open", "format": "swiss", "game": "go", "rounds": rounds}
    made = await fetch(port, "/api/v1/tournaments", plan, person=organiser)
    path = f"/api/v1/tournaments/{made['id']}"
    await each(enter, await each(person, range(entrants)))
    other, seconds, latencies = await load.tables(Native, port, 1), [], []
    for _ in range(rounds):
        opening = asyncio.create_task(begin_round())
        while not opening.done():
            latencies += await load.paced(other, SLICE_SECONDS, RATE)
        took, tables = opening.result()
        assert len({table["room"] for table in tables} - {None}) == entrants // 2
        seconds.append(took)
        await each(rule, tables)
    return {"seconds": max(seconds)} | load.percentiles(sorted(latencies))


async def measure(small, runs):
    async def sample():
        with Servers() as servers:
            # The organiser does in a minute what takes an evening.
            limits = "limits.rooms_per_minute=10000", "limits.messages_per_second=0"
            server = await servers.gameserv(*limits)
            return await swiss(
                server.port, *((8, 2) if small else (MOST_ENTRANTS, ROUNDS))
            )

    return {"samples": await interleaved(min(runs, 3), {"swiss": sample})}


def targets(figures):
    found = figures["samples"]["swiss"]
    return [
        Target(
            "Pairing a Swiss round for 1,000 and opening it, s", found["seconds"], 5
        ),
        Target("Another table's p99 meanwhile, ms", found["p99"], 50),
    ]
