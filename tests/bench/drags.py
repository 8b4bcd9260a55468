"""What a table full of dragging does to a flip, and to loading the room."""

import asyncio
import time
from itertools import count

from tests.bench.load import Client
from tests.bench.moves import cpu_seconds, gameserv, scratch_folder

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
        self.client = await Client.connect(port, path, self._received)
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
        self.client = await Client.connect(port, f"/memory/ws?g={room}", self._received)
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


async def measure(server, room, native, seconds):
    draggers = [
        Dragger(card, server.join(room) if native else None) for card in range(DRAGGERS)
    ]
    flipper = Flipper()
    async with asyncio.timeout(2 * seconds + 30):
        for player in [*draggers, flipper]:
            await player.connect(server.port, room)
        quiet = await flipper.latencies(seconds / 3)
        before = cpu_seconds(server)
        busy, *_ = await asyncio.gather(
            flipper.latencies(seconds), *(each.drag(seconds) for each in draggers)
        )
        cpu = (cpu_seconds(server) - before) / seconds * 100
    for player in [*draggers, flipper]:
        player.client.transport.close()
    return sum(each.answered for each in draggers), cpu, quiet, busy


def load_ms(server, room):
    start = time.perf_counter()
    server.state(room)
    return (time.perf_counter() - start) * 1e3


def run(native, seconds):
    with scratch_folder() as folder:
        with gameserv(folder) as server:
            warm_up, fresh, room = (
                server.create("memory", options=_OPTIONS) for _ in "123"
            )
            figures = asyncio.run(measure(server, room, native, seconds))
        with gameserv(folder) as server:
            load_ms(server, warm_up)
            return *figures, load_ms(server, fresh), load_ms(server, room)


def report(small):
    seconds = 0.5 if small else 60
    print(
        f"Memory with 80 cards: {DRAGGERS} players drag {DRAGS_A_SECOND} times a "
        f"second for {seconds} s while another flips\n"
    )
    print(
        "| draggers | drags | CPU % | flip p50, p99 ms: quiet | while dragging "
        "| load ms: new room | this room |"
    )
    print("|---" * 7 + "|")
    delays, loads = [], []
    for wire in "classic", "native":
        drags, cpu, quiet, busy, fresh, loaded = run(wire == "native", seconds)
        print(
            f"| {wire} | {drags} | {cpu:.0f} | {quiet[0]:.1f}, {quiet[1]:.1f} "
            f"| {busy[0]:.1f}, {busy[1]:.1f} | {fresh:.1f} | {loaded:.1f} |"
        )
        delays.append(busy[1] - quiet[1])
        loads.append(loaded)
    print()
    for what, figure, most in [
        ("Dragging adds {:.1f} ms to a flip's p99", max(delays), MOST_DELAY_MS),
        ("After a restart the room loads in {:.1f} ms", max(loads), MOST_LOAD_MS),
    ]:
        verdict = "met" if figure <= most else "MISSED"
        print(f"{what.format(figure)}; at most {most}: {verdict}")
    print()
