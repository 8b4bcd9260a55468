"""One room of Go with thousands of voters, and a small room beside it.

`vote` is in µs of CPU. `result` is the ms from the deadline until all have the result,
and `beside` the longest move of the small room meanwhile.
"""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import partial
from math import inf

from tests.bench import load, seats
from tests.bench.connections import fetch, open_files
from tests.bench.earlier import EARLIER, OURS, compared, labelled
from tests.bench.figures import Target, each_of, interleaved, ratios, table_of
from tests.bench.generator import Generator
from tests.bench.servers import WS, Servers
from tests.bench.voters import ROOM, ClassicVoter, NativeVoter, Voters, WsListener
from tests.support.paths import ROOT

WIRES = {"classic": ClassicVoter, "native": NativeVoter}
PADDED = f"{WS}, a message as long as native's"
VOTERS_A_SECOND = 1500
"""Sets the length of a round: the default 10 s for 15,000."""
PATIENCE = 30
PASS = -1
_PAUSE_BESIDE = 0.005
"""Keeps the small room's two players within the limit on messages."""


class Crowd:
    """Voters in equal shares, each with a generator and a port of its own."""

    def __init__(self, stack, ports, voters):
        self.ports, self.voters = ports, voters
        self._shares = [stack.enter_context(Generator(Voters)) for _ in ports]
        self._share, left_over = divmod(voters, len(ports))
        assert not left_over and not self._share % 2, "Shares must be equal and even"

    async def gather(self, wire):
        """`wire` is one of `WIRES`, or None for the bare server."""
        kind = WIRES.get(wire, WsListener)
        await asyncio.gather(
            *(
                share.call("join", kind, port, self._share)
                for share, port in zip(self._shares, self.ports, strict=True)
            )
        )
        await self._all("enter")
        if wire == "classic":
            # These voters join with their first vote, in a round that is not timed.
            await self._all("vote", 0, [PASS] * self._share)
            await self._settled()

    async def round(self, cpu, beside=None, relayed=None):
        """All vote, and hear the result. `cpu()` gives `{server: seconds so far}`.

        While the result goes out the table `beside` plays, and `relayed()` counts. If
        the votes do not fit in the round, all count as lost and its times as endless.
        """
        before, (winner, *_, loser) = await self._settled()
        await self._all("lull")
        spent = cpu()
        deadline = await self._vote(winner, loser) + round_seconds(self.voters)
        await self._all("listen")
        after = await fetch(self.ports[0], ROOM)
        await asyncio.sleep(deadline - 0.1 - time.monotonic())
        found = each_of(self.voters, spent, cpu(), 1e6)
        found |= {"lost": self.voters, "bytes": 0}
        found |= {"result": inf} | ({"beside": inf} if beside else {})
        if after["view"]["moves"] != before["view"]["moves"]:
            return found
        counted = relayed and relayed()
        async with _playing(beside) as moves:
            await asyncio.sleep(deadline - time.monotonic())
            last, found["bytes"], untold = await self._told(winner)
        if relayed:
            found["relayed"] = relayed() - counted
        stored = after["seq"] - before["seq"]
        found["lost"] = max(abs(self.voters - stored), untold)
        if not untold:
            found["result"] = (last - deadline) * 1e3
        if beside and not untold:
            waits = [end - at for at, end in moves if at <= last and end >= deadline]
            found["beside"] = max(waits, default=0) * 1e3
        return found

    async def bare_round(self, server):
        """The bare server counts a vote of each in memory, and sends the result."""
        spent = server.cpu
        await self._all("vote", 0, [40] * self._share)
        return {"vote": (server.cpu - spent) / self.voters * 1e6} | await self.relay(0)

    async def relay(self, size):
        """A bare broadcast of the classic result, padded to `size` bytes."""
        message = {"type": "round ended", "move": 40, "team": 1}
        if size:
            message["pad"] = "x" * (size - 50)
        await self._all("listen")
        asked_at = await self._shares[0].call("relay", message)
        last, size, untold = await self._told(40)
        assert not untold, f"{untold} missed a bare broadcast"
        return {"result": (last - asked_at) * 1e3, "bytes": size}

    async def _vote(self, winner, loser):
        """The winner leads by two votes, the least that an even crowd allows.

        The time of the first vote's sending is returned. The server's round runs from
        its arrival, so our deadline is never later than the server's.
        """
        points = [winner, loser] * (self._share // 2)
        first, *others = self._shares
        opened_at = await first.call("open_round", winner)
        await asyncio.gather(
            first.call("vote", 1, [winner, *points[2:]]),
            *(share.call("vote", 0, points) for share in others),
        )
        return opened_at

    async def _told(self, point):
        times, sizes, untold = zip(
            *await self._all("told", point, PATIENCE), strict=True
        )
        return max(times), max(sizes), sum(untold)

    async def _settled(self):
        """The room's state and open points, once no round is running."""
        while (state := await fetch(self.ports[0], ROOM))["view"]["clock"] == "round":
            await asyncio.sleep(0.1)
        return state, state["view"]["open_points"]

    def _all(self, method, *arguments):
        return asyncio.gather(*(s.call(method, *arguments) for s in self._shares))


@asynccontextmanager
async def _playing(table):
    """Keep a table moving, and list when each move began and ended."""
    moves, going = [], table is not None

    async def play():
        while going:
            start = time.monotonic()
            await load.moved(table)
            moves.append((start, time.monotonic()))
            await asyncio.sleep(_PAUSE_BESIDE)

    playing = asyncio.create_task(play())
    try:
        yield moves
    finally:
        going = False
    await playing


def round_seconds(voters):
    return max(voters / VOTERS_A_SECOND, 2 if voters > 100 else 0.5)


def settings(voters):
    # A silence would pass while the other crowds have their turns.
    return f"go.round_seconds={round_seconds(voters)}", "go.idle_seconds=0"


async def _go(servers, wire, voters, source):
    server = await servers.gameserv(*settings(voters), source=source)
    crowd = Crowd(servers, [server.port], voters)
    await crowd.gather(wire)
    beside = await load.Table.open(seats.Native, server.port)
    return partial(crowd.round, lambda: {"vote": server.cpu}, beside)


async def bare(servers, voters):
    server = await servers.start(WS)
    crowd = Crowd(servers, [server.port], voters)
    await crowd.gather(None)
    await crowd.bare_round(server)  # for Node's compiler
    return crowd, server


async def measure(small, runs, earlier):
    voters = 60 if small else 25_000 if open_files() > 26_000 else 15_000
    crowds = {}
    for wire in WIRES:
        crowds[wire] = wire, voters, ROOT
        if earlier:
            crowds[f"{wire}, {EARLIER}"] = wire, voters, earlier.folder
        crowds[f"{wire}, a tenth"] = wire, voters if small else voters // 10, ROOT
    distinct = list(dict.fromkeys(crowds.values()))
    with Servers() as servers:
        (ws, node), *rounds = await asyncio.gather(
            bare(servers, voters), *(_go(servers, *each) for each in distinct)
        )
        contenders = {who: rounds[distinct.index(each)] for who, each in crowds.items()}
        native_round, size = contenders["native"], 0

        async def native():
            nonlocal size
            found = await native_round()
            size = found["bytes"]
            return found

        contenders["native"] = native
        contenders |= {WS: partial(ws.bare_round, node), PADDED: lambda: ws.relay(size)}
        return {"voters": voters, "samples": await interleaved(runs, contenders)}


def describe(figures):
    columns = {"vote": "µs of CPU a vote", "result": "ms until all have the result"}
    samples = {
        who: found
        for who, found in labelled(figures, figures["samples"]).items()
        if who != PADDED and not who.endswith("a tenth")
    }
    return table_of(samples, f"{figures['voters']:,} voters", columns)


def targets(figures):
    samples, voters = figures["samples"], figures["voters"]
    found = []
    for wire in WIRES:
        all_, tenth = samples[wire], samples[f"{wire}, a tenth"]
        pair = {OURS: all_, EARLIER: samples.get(f"{wire}, {EARLIER}")}
        found += [
            Target(f"Go, {wire}: votes not counted", all_["lost"], 0, max),
            *compared(figures, f"Go, {wire}: CPU a vote", pair, "vote", 0.8),
            Target(
                f"Go, {wire}: CPU a vote, {voters:,} ÷ {voters // 10:,} voters",
                ratios(all_["vote"], tenth["vote"]),
                1.25,
            ),
        ]
    return found
