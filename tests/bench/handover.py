"""Occupied rooms behind nginx, while a node joins and then all restart in turn."""

import asyncio
import signal
import time
from contextlib import closing
from random import Random

import orjson

from tests.bench.cluster import PATIENT
from tests.bench.connections import Socket, each, next_source
from tests.bench.figures import Target
from tests.bench.load import CELLS
from tests.bench.seats import NativeAlone
from tests.bench.servers import Servers
from tests.support.cluster import Cluster, epochs_of
from tests.support.postgres import Postgres, sql
from tests.support.process import install_game

MOVE_SECONDS = 5
"""Each room moves once in so long, so every batch of a handover has some that wait."""
PATIENCE = 60


class Link(Socket):
    def __init__(self, player):
        self._player = player
        self.lost = asyncio.get_running_loop().create_future()

    def data_received(self, data):
        try:
            super().data_received(data)
        except AssertionError:  # a close frame, or a refused upgrade
            self.close()

    def received(self, payload):
        self._player.heard(orjson.loads(payload))

    def connection_lost(self, error):
        if not self.lost.cancelled():
            self.lost.set_result(None)
        if not self._upgrade.done():
            self._upgrade.set_exception(ConnectionError())


class Player:
    """Reconnects and resends as our page does, and notes each wait for an answer."""

    refused = 0

    def __init__(self, port, room, waits):
        self._port, (self._path, (self._token,)), self._waits = port, room, waits
        self._id, self._link, self._due = 0, None, None
        self.greeted = asyncio.Event()

    async def stay_connected(self):
        while True:
            try:
                if self.greeted.is_set():
                    await self._ask_first()
                link = await Link(self).connect(self._port, f"{self._path}/ws")
                link.send({"type": "hello", "token": self._token})
                self._link, self._fresh = link, True
                await link.lost
            except OSError as error:
                self.refused += isinstance(error, ConnectionRefusedError)
            self._link = None
            await asyncio.sleep(0.2)

    async def _ask_first(self):
        """The page opens a new socket only once it has had some answer by HTTP."""
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", self._port, local_addr=next_source()
        )
        with closing(writer):
            head = f"GET {self._path}/chat HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            writer.write(f"{head}Authorization: Bearer {self._token}\r\n\r\n".encode())
            await reader.readline()

    def move(self):
        if self._due is None:
            self._id, self._due = self._id + 1, time.monotonic()
            self._send()

    def heard(self, message):
        if self._due and message.get("ack", message.get("id")) == self._id:
            if message["type"] == "error":
                assert message["code"] == "unavailable", message
                asyncio.get_running_loop().call_later(0.2, self._send)
                return
            self._waits.append(time.monotonic() - self._due)
            self._due = None
        if message["type"] == "state" and self._fresh:
            self._fresh = False
            self.greeted.set()
            self._send()

    def _send(self):
        if (
            self._due
            and self._link
            and not (self._fresh or self._link.transport.is_closing())
        ):
            command = {"type": "mark", "cell": CELLS[(self._id - 1) % 9]}
            self._link.send({"type": "command", "id": self._id, "command": command})


async def keep_moving(players):
    Random(1).shuffle(players)
    while True:
        for step in range(100):
            for player in players[step::100]:
                player.move()
            await asyncio.sleep(MOVE_SECONDS / 100)


def worst_share(cluster):
    """How far the least fair of the nodes is from an equal share of the rooms."""
    owned = dict(sql(cluster.store, "SELECT epoch, count(*) FROM rooms GROUP BY epoch"))
    equal = sum(owned.values()) / len(cluster.nodes)
    return max(
        abs(owned.get(epochs_of(node)[-1], 0) / equal - 1) for node in cluster.nodes
    )


async def measure(small, runs):
    rooms, waits, steps, tasks = 100 if small else 3000, [], {}, []
    with Servers() as servers:
        postgres = Postgres(durable=True, within="/var/tmp")
        servers.callback(postgres.remove)
        folder = servers.folder()
        env = install_game(folder, "solitaire", "tests.bench.tictactoe:Solitaire")
        cluster = servers.enter_context(
            Cluster(folder, postgres.url(), *[PATIENT] * small, env=env)
        )
        *_, joiner = await asyncio.to_thread(cluster.start, 3)
        port = cluster.front().port
        joiner.stop(signal.SIGTERM)
        made = await each(lambda _: NativeAlone.make_room(port), range(rooms))

        async def seat(room):
            player = Player(port, room, waits)
            tasks.append(asyncio.create_task(player.stay_connected()))
            await player.greeted.wait()
            return player

        async def step(name, change):
            await asyncio.sleep(0 if small else MOVE_SECONDS)
            waits.clear()
            await asyncio.to_thread(change)
            start = time.monotonic()
            while await asyncio.to_thread(worst_share, cluster) > (
                0.6 if small else 0.25
            ):
                assert time.monotonic() < start + PATIENCE, "The rooms are not shared"
                await asyncio.sleep(0.25)
            shared = time.monotonic() - start
            await asyncio.sleep(0.2 if small else 2 * MOVE_SECONDS)
            while not waits:
                await asyncio.sleep(0.1)
            steps[name] = {
                "seconds until shared": shared,
                "% from equal": 100 * worst_share(cluster),
                "longest wait": max(waits),
                "moves": len(waits),
            }

        def restart_all():
            for node in list(cluster.nodes)[: 1 if small else None]:
                node.stop(signal.SIGTERM)
                cluster.restart(node)

        tasks.append(asyncio.create_task(keep_moving(await each(seat, made))))
        try:
            await step("a third node joins", lambda: cluster.restart(joiner))
            await step("a rolling restart", restart_all)
        finally:
            for task in tasks:
                task.cancel()
        assert not any("Traceback" in node.log for node in cluster.all_ever)
    return {"rooms": rooms, "steps": steps}


def targets(figures):
    steps = figures["steps"].values()
    shared = [step["seconds until shared"] for step in steps]
    waits = [step["longest wait"] for step in steps]
    return [
        Target("Seconds until rooms are shared evenly", shared, 30, max),
        Target("Longest pause in a handover, in s", waits, 2, max, shown=True),
    ]
