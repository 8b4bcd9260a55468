"""A human table's latency while many tables of searching bots keep the workers busy."""

import asyncio
import time
from functools import partial

import orjson

from tests.bench import load
from tests.bench.connections import Socket, each, fetch
from tests.bench.figures import Target, interleaved
from tests.bench.seats import Native
from tests.bench.servers import Servers
from tests.bench.shares import room_of

RATE = 50
QUIET, BUSY = "no bots", "searching bots"
OPTIONS = {"go": {"duel": True}, "tictactoe": {}}


class Host(Socket):
    """Answers at once, so that its table is nearly always waiting for a bot."""

    moves = 0
    _answered = None

    def received(self, payload):
        state = orjson.loads(payload)
        if state.get("legal") and state["seq"] != self._answered:
            self._answered = state["seq"]
            self.moves += 1
            self.send({"type": "command", "command": state["legal"][0]})


async def against_a_bot(port, game, _):
    path, (token,) = await room_of(port, game, 1, **OPTIONS[game])
    await fetch(port, f"{path}/bots", {"level": "search"}, token)
    host = await Host().connect(port, f"{path}/ws")
    host.send({"type": "hello", "token": token, "legal": True})
    return host


async def measure(small, runs):
    # Beside other tests, a worker of low priority is too slow for a first move of Go.
    seconds, tables, game = (0.2, 2, "tictactoe") if small else (10, 50, "go")

    async def sample(count):
        with Servers() as servers:
            server = await servers.gameserv("bots.think_seconds=0")
            human = await load.tables(Native, server.port, 1)
            hosts = await each(partial(against_a_bot, server.port, game), range(count))
            while any(host.moves < 2 for host in hosts):  # until each bot has answered
                await asyncio.sleep(0.1)
            before, start = sum(host.moves for host in hosts), time.monotonic()
            latencies = await load.paced(human, seconds, RATE)
            moves = sum(host.moves for host in hosts) - before
            rate = moves / (time.monotonic() - start)
            return load.percentiles(latencies) | {"bot_moves": rate}

    contenders = {QUIET: partial(sample, 0), BUSY: partial(sample, tables)}
    return {"tables": tables, "samples": await interleaved(min(runs, 3), contenders)}


def targets(figures):
    quiet, busy = (figures["samples"][who]["p99"] for who in (QUIET, BUSY))
    over = [beside - 2 * alone for alone, beside in zip(quiet, busy, strict=True)]
    return [
        Target("Beside bots: ms of p99 over twice the quiet p99", over, 10, shown=True)
    ]
