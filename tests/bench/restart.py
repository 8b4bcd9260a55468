"""How soon everybody plays again after a restart, while systemd holds the port.

Figures are seconds since SIGTERM.
"""

import asyncio
import signal
import socket
import time
from functools import partial

from tests.bench.connections import each
from tests.bench.figures import Target, interleaved
from tests.bench.handover import Player
from tests.bench.seats import NativeAlone
from tests.bench.servers import Servers

BACKLOG = 4096
"""As in deploy/gameserv.socket."""


async def measure(small, runs):
    sockets, waits, tasks = 20 if small else 2000, [], []
    with Servers() as servers:
        held = socket.create_server(("127.0.0.1", 0), backlog=BACKLOG)
        servers.enter_context(held)
        start = partial(servers.gameserv, folder=servers.folder(), socket=held)
        server = await start()

        async def seat(_):
            player = Player(
                server.port, await NativeAlone.make_room(server.port), waits
            )
            tasks.append(asyncio.create_task(player.stay_connected()))
            await player.greeted.wait()
            return player

        async def sample():
            nonlocal server
            began = time.monotonic()
            server.process.send_signal(signal.SIGTERM)
            await asyncio.to_thread(server.process.wait)
            stopped = time.monotonic()
            waits.clear()
            for player in players:
                player.move()
            server = await start()
            serving = time.monotonic()
            while len(waits) < sockets:
                await asyncio.sleep(0.01)
            return {
                "stopped": stopped - began,
                "serving": serving - began,
                "playing": time.monotonic() - began,
            }

        try:
            players = await each(seat, range(sockets))
            samples = await interleaved(runs, {f"{sockets:,} sockets": sample})
        finally:
            for task in tasks:
                task.cancel()
    return {"samples": samples, "refused": sum(each.refused for each in players)}


def targets(figures):
    [(sockets, found)] = figures["samples"].items()
    return [
        Target(
            f"Seconds until {sockets} play after a restart",
            found["playing"],
            2,
            shown=True,
        ),
        Target("Connections refused in a restart", [figures["refused"]], 0),
    ]
