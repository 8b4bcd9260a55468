"""A move and a crowd on two nodes that share PostgreSQL and Redis."""

import asyncio
import re
import socket
import sys
import time
from collections import deque
from contextlib import ExitStack, suppress
from functools import partial

import psutil

from gameserv.cluster.ring import Ring
from tests.bench import crowd, load, seats
from tests.bench.connections import each, fetch
from tests.bench.figures import Target, each_of, interleaved, table_of
from tests.bench.moves import RATE
from tests.bench.servers import Servers, cpu_seconds
from tests.bench.voters import ROOM
from tests.support import redis
from tests.support.postgres import Postgres, sql

PATIENT = "cluster.lease_seconds=600"
"""For a small run, whose nodes may have to wait for a busy machine."""
_NAMES = "one", "two"
_RING = Ring(_NAMES)
_LEADER = _RING.owner_of("go")
_METERS = {
    "leader": "leader",
    "other": "other node",
    "postgres": "PostgreSQL",
    "redis": "Redis",
}


class Nodes:
    """`leader` is the one to which the ring gives the standing room of Go."""

    _asked = 0

    async def start(self, servers, voters, *settings):
        # Not in /tmp, which may be memory; and PostgreSQL's user may not enter ours.
        self._postgres = Postgres(durable=True, within="/var/tmp")
        servers.callback(self._postgres.remove)
        self._redis = redis.Redis(servers.folder())
        servers.callback(self._redis.stop)
        self._store = self._postgres.url()
        start = partial(
            servers.gameserv,
            f"cluster.relay={self._redis.url()}",
            *crowd.settings(voters),
            *settings,
            options=[f"--store={self._store}"],
        )
        (other,) = set(_NAMES) - {_LEADER}
        self.leader = await start(f"cluster.name={_LEADER}")
        await fetch(self.leader.port, ROOM)
        self.other = await start(f"cluster.name={other}")
        servers.callback(lambda: sys.stderr.writelines(self.ended_leases()))
        return self

    def cpu(self):
        return {
            "leader": self.leader.cpu,
            "other": self.other.cpu,
            "postgres": _family_cpu(self._postgres.process.pid),
            "redis": cpu_seconds(self._redis.process.pid),
        }

    def stored(self):
        [row] = sql(
            self._store,
            "SELECT coalesce(sum(octet_length(body)), 0), "
            "pg_current_wal_lsn() - '0/0' FROM entries",
        )
        return {"journal": int(row[0]), "wal": int(row[1])}

    def relayed(self):
        """The bytes that Redis has been sent, less those of these questions."""
        question = f"AUTH {redis.PASSWORD}\r\nINFO stats\r\nQUIT\r\n".encode()
        with socket.create_connection(("127.0.0.1", self._redis.port), 30) as link:
            link.sendall(question)
            answer = link.makefile("rb").read()
        self._asked += len(question)
        return int(re.search(rb"total_net_input_bytes:(\d+)", answer)[1]) - self._asked

    def ended_leases(self):
        return re.findall(
            r".*Lease \d+ has ended.*\n", self.leader.log + self.other.log
        )


def _family_cpu(pid):
    parent = psutil.Process(pid)
    ended = parent.cpu_times()
    seconds = cpu_seconds(pid) + ended.children_user + ended.children_system
    for child in parent.children():
        with suppress(OSError):
            seconds += cpu_seconds(child.pid)
    return seconds


async def _sample(tables, seconds, cpu, stored=dict):
    found, size, spent, start = {}, stored(), cpu(), time.monotonic()
    moves = await load.flat_out(tables, seconds)
    found["rate"] = moves / (time.monotonic() - start)
    found |= each_of(moves, spent, cpu(), 1e6) | each_of(moves, size, stored())
    spent = cpu()
    latencies = await load.paced(tables, seconds, RATE)
    paced = each_of(len(latencies), spent, cpu(), 1e6)
    found |= {f"paced_{key}": cost for key, cost in paced.items()}
    return found | load.percentiles(latencies)


async def _tables(leader, node, rooms):
    async def open_(_):
        room = await seats.Native.make_room(leader.port)
        while _RING.owner_of(room[0].rpartition("/")[2]) != _LEADER:
            room = await seats.Native.make_room(leader.port)
        table = load.Table(seats.Native, room)
        for _ in range(2):
            await table.seat(node.port)
        return table

    tables = deque(await each(open_, range(rooms)))
    await load.flat_out(tables, 0)
    return tables


async def _moves(nodes, small, runs):
    rooms, seconds = (10, 0.05) if small else (200, 1.5)
    with Servers() as servers:
        alone = await servers.gameserv()
        shared = nodes.cpu, nodes.stored
        ways = {
            "one node on SQLite": (alone, alone, lambda: {"leader": alone.cpu}),
            "players on the leader": (nodes.leader, nodes.leader, *shared),
            "players on the other node": (nodes.leader, nodes.other, *shared),
        }
        contenders = {
            way: partial(_sample, await _tables(leader, node, rooms), seconds, *meters)
            for way, (leader, node, *meters) in ways.items()
        }
        return await interleaved(runs, contenders)


async def _crowd(nodes, wire, voters, runs):
    # The wires have the one room in turn, so the last crowd must have left it.
    while (await fetch(nodes.leader.port, ROOM))["player_count"]:
        await asyncio.sleep(0.2)
    with ExitStack() as stack:
        voting = crowd.Crowd(stack, [nodes.leader.port, nodes.other.port], voters)
        await voting.gather(wire)
        round_ = partial(voting.round, nodes.cpu, relayed=nodes.relayed)
        return await interleaved(runs, {wire: round_})


async def measure(small, runs):
    voters = 20 if small else 25_000
    with Servers() as servers:
        nodes = await Nodes().start(servers, voters, *[PATIENT] * small)
        moves, crowds = await _moves(nodes, small, runs), {}
        for wire in crowd.WIRES:  # classic first, since its voters leave as they drop
            crowds |= await _crowd(nodes, wire, voters, runs)
        ended = len(nodes.ended_leases())
    return {"moves": moves, "voters": voters, "crowds": crowds, "leases": ended}


def describe(figures):
    columns = {f"paced_{key}": heading for key, heading in _METERS.items()}
    first = f"µs of CPU a move, at {RATE:,} a second"
    return table_of(figures["moves"], first, columns | {"p99": "p99 ms"})


def targets(figures):
    return [
        *(
            Target(f"Two nodes, {wire}: votes not counted", found["lost"], 0, max)
            for wire, found in figures["crowds"].items()
        ),
        Target("Two nodes: leases that ended under load", [figures["leases"]], 0),
    ]
