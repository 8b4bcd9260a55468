"""What a table full of dragging does to a flip, and to loading the room.

Figures are in ms, but `cpu` is in % of a core. `fresh` is the load of a new room.
"""

import asyncio
import time
from itertools import count

from tests.bench.connections import JsonSocket
from tests.bench.figures import Target
from tests.bench.servers import Servers

DRAGGERS = 8
DRAGS_A_SECOND = 30
FLIP_PAUSE = 0.047
"""Out of step with the drags, so that flips meet them in every phase."""
MOST_DELAY_MS = 10
MOST_LOAD_MS = 50

_OPTIONS = {"pairs": 40, "card_set": "palette", "mode": "rush"}


class Dragger:
    """Drags one card to and fro, and counts the answers."""

    def __init__(self, card, token):
        self.card, self.token = card, token
        self.sent = self.answered = 0

    async def connect(self, port, room):
        path = f"/api/v1/rooms/{room}/ws" if self.token else f"/memory/ws?g={room}"
        self.client = await JsonSocket(self._received).connect(port, path)
        if self.token:
            self.client.send({"type": "hello", "token": self.token, "legal": True})

    async def drag(self, seconds):
        start = time.perf_counter() + self.card / DRAGGERS / DRAGS_A_SECOND
        for n in range(round(seconds * DRAGS_A_SECOND)):
            await asyncio.sleep(start + n / DRAGS_A_SECOND - time.perf_counter())
            self.sent += 1
            if self.token:
                command = {"type": "drag", "card": self.card, "x": n % 500, "y": 9}
                self.client.send({"type": "command", "command": command})
            else:
                move = {"id": self.card, "x": n % 500 / 500, "y": 0.5, "phi": 1}
                self.client.send({"moveCard": move})
        while self.answered < self.sent:
            await asyncio.sleep(0.01)

    def _received(self, message):
        assert message.get("type") != "error", message
        echo = message.get("id") == self.card and message.get("phi") == 1
        self.answered += echo or message.get("type") == "ack"


class Flipper:
    """Misses with the same two cards again and again, timing each flip."""

    async def connect(self, port, room):
        self._opened = asyncio.Queue()
        self.client = await JsonSocket(self._received).connect(
            port, f"/memory/ws?g={room}"
        )
        for first in count(0, 2):
            self._cards = first, first + 1
            if await self._flip(first) != await self._flip(first + 1):
                return

    async def latencies(self, seconds):
        found, end = [], time.perf_counter() + seconds
        while time.perf_counter() < end:
            for card in self._cards:
                await asyncio.sleep(FLIP_PAUSE)
                start = time.perf_counter()
                await self._flip(card)
                found.append((time.perf_counter() - start) * 1e3)
        found.sort()
        return [found[int(len(found) * q)] for q in (0.5, 0.99)]

    async def _flip(self, card):
        self.client.send({"wantFlip": card})
        message = await self._opened.get()
        assert message["id"] == card, message
        return message["type"]

    def _received(self, message):
        if message.get("scoredBy") == -1:
            self._opened.put_nowait(message)


async def drag_and_flip(server, room, native, seconds):
    draggers = [
        Dragger(card, server.join(room) if native else None) for card in range(DRAGGERS)
    ]
    flipper = Flipper()
    async with asyncio.timeout(2 * seconds + 30):
        for player in [*draggers, flipper]:
            await player.connect(server.port, room)
        quiet = await flipper.latencies(seconds / 3)
        before = server.cpu
        busy, *_ = await asyncio.gather(
            flipper.latencies(seconds), *(each.drag(seconds) for each in draggers)
        )
        cpu = (server.cpu - before) / seconds * 100
    for player in [*draggers, flipper]:
        player.client.close()
    return {
        "drags": sum(each.answered for each in draggers),
        "cpu": cpu,
        "quiet_p50": quiet[0],
        "quiet_p99": quiet[1],
        "p50": busy[0],
        "p99": busy[1],
    }


def load_ms(server, room):
    start = time.perf_counter()
    server.state(room)
    return (time.perf_counter() - start) * 1e3


async def measure(small, runs):
    """One run, whatever `runs` says: it takes a minute for each wire."""
    seconds = 0.5 if small else 60
    samples, rooms = {}, {}
    with Servers() as servers:
        folder = servers.folder()
        server = await servers.gameserv(folder=folder)
        warm_up = server.create("memory", options=_OPTIONS)
        for wire in "classic", "native":
            rooms[wire] = [server.create("memory", options=_OPTIONS) for _ in "12"]
            samples[wire] = await drag_and_flip(
                server, rooms[wire][1], wire == "native", seconds
            )
        server.stop()
        server = await servers.gameserv(folder=folder)
        load_ms(server, warm_up)
        for wire, (fresh, room) in rooms.items():
            samples[wire]["fresh"] = load_ms(server, fresh)
            samples[wire]["load"] = load_ms(server, room)
    return {
        "samples": {
            wire: {measure: [round(value, 4)] for measure, value in found.items()}
            for wire, found in samples.items()
        }
    }


def targets(figures):
    wires = figures["samples"].values()
    delay = max(found["p99"][0] - found["quiet_p99"][0] for found in wires)
    load = max(found["load"][0] for found in wires)
    return [
        Target("Dragging: ms added to a flip's p99", [delay], MOST_DELAY_MS),
        Target("Dragging: ms to load the room afterwards", [load], MOST_LOAD_MS),
    ]
