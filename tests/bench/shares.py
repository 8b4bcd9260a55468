"""An honest table's latency beside each load that one other address can make.

`cpu` is in % of a core, and `disk` in MB stored a minute.
"""

import asyncio
import sqlite3
import time
from contextlib import closing, suppress
from functools import partial
from itertools import count
from random import Random

import orjson

from tests.bench import load
from tests.bench.connections import Connection, Socket, each, fetch
from tests.bench.figures import Target, interleaved
from tests.bench.generator import Generator
from tests.bench.seats import Native
from tests.bench.servers import Servers

HEAVY = "127.2.0.1"
RATE = 50


class Flooder(Socket):
    source = HEAVY

    def data_received(self, data):
        if not self._upgraded:
            super().data_received(data)

    def received(self, payload):
        pass

    def connection_lost(self, error):
        pass


class Asker(Connection):
    """Sends one request, and hangs up at the first byte of any answer."""

    source = HEAVY

    def data_received(self, data):
        self.close()


async def room_of(port, game, players, **options):
    made = await fetch(port, "/api/v1/rooms", {"game": game, "options": options})
    path = f"/api/v1/rooms/{made['id']}"
    joins = [
        await fetch(port, f"{path}/players", {"name": "P"}) for _ in range(players)
    ]
    return path, [join["token"] for join in joins]


async def enter(port, path, token):
    socket = await Flooder().connect(port, f"{path}/ws")
    socket.send({"type": "hello", "token": token})
    return socket


async def every(seconds, action):
    start = time.monotonic()
    for step in count():
        await action(step)
        await asyncio.sleep(start + (step + 1) * seconds - time.monotonic())


COMMANDS = {
    "drag": lambda n: {"type": "drag", "card": 0, "x": 100 + n % 99, "y": 100},
    # Another card each time, so that none replaces the last.
    "shuffle": lambda n: {"type": "drag", "card": n % 9, "x": 100 + n % 99, "y": 100},
    "rename": lambda n: {"type": "rename", "name": f"Name {n}"},
}


class Heavy:
    """The loads, for a `Generator` to run in a process of their own."""

    async def rest(self, port):
        pass

    async def sockets(self, port, kind, sockets):
        rooms = await each(lambda _: room_of(port, "memory", 10), range(sockets // 10))
        seats = [(path, token) for path, tokens in rooms for token in tokens]
        opened = await each(lambda seat: enter(port, *seat), seats)

        async def send(step):
            burst = [
                {"type": "command", "command": COMMANDS[kind](9 * step + n)}
                for n in range(9)
            ]
            frames = b"".join(Socket.frame(orjson.dumps(each)) for each in burst)
            for socket in opened:
                if (
                    not socket.transport.is_closing()
                    and not socket.transport.get_write_buffer_size()
                ):
                    socket.transport.write(frames)

        self._task = asyncio.create_task(every(9 / 180, send))

    async def requests(self, port, path, rate):
        async def ask(step):
            with suppress(OSError):
                asker = await Asker().dial(port)
                asker.transport.write(
                    f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode()
                )

        self._task = asyncio.create_task(every(1 / rate, ask))

    async def bots(self, port, bots):
        async def fill(_):
            path, (token,) = await room_of(
                port,
                "memory",
                1,
                mode="rush",
                pairs=40,
                card_set="palette",
                max_players=21,
            )
            await enter(port, path, None)
            return path, token

        async def seat_bots(room):
            for _ in range(20):
                await fetch(port, f"{room[0]}/bots", {}, room[1])
            # The address that came last pays for a room's bots.
            head = f"GET {room[0]} HTTP/1.1\r\nAuthorization: Bearer {room[1]}"
            (await Asker().dial(port)).transport.write(f"{head}\r\n\r\n".encode())

        await each(seat_bots, await each(fill, range(bots // 20)))


async def long_game(port, moves):
    """The path of a crowd's Go room with so many moves, and its last `seq`."""
    path, (token,) = await room_of(port, "go", 1, size=19)
    random, seq = Random(1), 0
    for played in range(moves):
        if played % 150 == 0:
            await asyncio.sleep(0.8)  # one token may make 200 requests a second
        legal = (await fetch(port, path, token=token))["legal"]
        votes = [each for each in legal if each["type"] == "vote"] or legal
        seq = (
            await fetch(
                port, f"{path}/commands", {"command": random.choice(votes)}, token
            )
        )["seq"]
    return path, seq


def add_listed_rooms(file, rooms):
    with closing(sqlite3.connect(file)) as db, db:
        db.executemany(
            "INSERT INTO rooms (id, game, status, listing, seen) "
            "VALUES (?, 'bela', 'waiting', x'7b7d', 0)",
            ([f"filler{number}"] for number in range(rooms)),
        )


def stored(file):
    with closing(sqlite3.connect(file)) as db:
        return 4096 * db.execute("PRAGMA page_count").fetchone()[0]


async def measure(small, runs):
    seconds, scale = (0.2, 0.1) if small else (6, 1)
    with Servers() as servers:
        folder = servers.folder()
        server = await servers.gameserv("limits.messages_per_second=0", folder=folder)
        path, seq = await long_game(server.port, 10 if small else 3000)
        server.stop()
        add_listed_rooms(file := folder / "gameserv.db", round(100_000 * scale))
        id = path.rpartition("/")[2]
        few, many = round(100 * scale), round(900 * scale**2) + 1
        loads = {
            "none": ("rest",),
            "100 sockets dragging": ("sockets", "drag", few),
            "100 sockets renaming": ("sockets", "rename", few),
            "100 sockets whose drags cannot be merged": ("sockets", "shuffle", few),
            "900 such sockets": ("sockets", "shuffle", many),
            "100 history reads a second": (
                "requests",
                f"{path}/history/{seq - 1}",
                100,
            ),
            "100 SGF downloads a second": ("requests", f"/go/rooms/{id}/game.sgf", 100),
            "150 lists a second": ("requests", "/api/v1/rooms?game=go", 150),
            "2,300 bots": ("bots", round(2300 * scale**2)),
        }

        async def sample(heavy):
            server = await servers.gameserv(folder=folder)
            tables = await load.tables(Native, server.port, 1)
            with Generator(Heavy) as generator:
                await generator.call(heavy[0], server.port, *heavy[1:])
                cpu, size, start = server.cpu, stored(file), time.monotonic()
                latencies = await load.paced(tables, seconds, RATE)
                taken = time.monotonic() - start
                found = load.percentiles(latencies) | {
                    "cpu": 100 * (server.cpu - cpu) / taken,
                    "disk": (stored(file) - size) / 1e6 * 60 / taken,
                }
            server.stop()
            return found

        contenders = {name: partial(sample, heavy) for name, heavy in loads.items()}
        return {"samples": await interleaved(min(runs, 3), contenders)}


def targets(figures):
    worst = [
        max(run)
        for run in zip(*(s["p99"] for s in figures["samples"].values()), strict=True)
    ]
    return [
        Target(
            "An honest table's p99 beside the worst load, in ms", worst, 50, shown=True
        )
    ]
