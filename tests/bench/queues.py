"""Fair shares of the queues: of pushes, of the workers, and of quick play's search."""

import asyncio
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from statistics import median

import orjson

from tests.bench.connections import Socket, each, fetch
from tests.bench.figures import Target, note, ratios
from tests.bench.servers import Servers
from tests.bench.shares import HEAVY, Asker, room_of
from tests.support.receivers import Subscriber

USUAL, UPLOADS, BOTS = "a bot alone", "beside slow uploads", "beside 100 strong bots"
FEW, MANY = "among 100 rooms", "among 5,000 rooms"
PUSHES = "beside 20 silent endpoints"
SETTINGS = "absence.seconds=0.2", "webpush.networks=127.0.0.1", "bots.think_seconds=0"


class PushService:
    """It takes connections, and never answers."""

    async def listen(self):
        self.dialled, self._held = asyncio.Event(), []
        self._server = await asyncio.start_server(self._hold, "127.0.0.1")
        self.url = f"https://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def _hold(self, reader, writer):
        self._held.append(writer)
        self.dialled.set()

    def close(self):
        for held in self._server, *self._held:
            held.close()


async def subscriber(port, url, devices):
    first = (await fetch(port, "/api/v1/people", {"name": "P"}))["key"]
    keys = [first]
    for _ in range(devices - 1):
        code = (await fetch(port, "/api/v1/me/links", {}, person=first))["code"]
        keys.append((await fetch(port, "/api/v1/people/link", {"code": code}))["key"])
    for number, key in enumerate(keys):
        body = Subscriber(f"{url}/{number}").json
        await fetch(port, "/api/v1/me/push", body, person=key)
    return first


async def slow_game(port, black=None, white=None):
    """Its path, and Black's token."""
    path, _ = await room_of(port, "go", 0, duel=True, days_per_move=3)
    join = partial(fetch, port, f"{path}/players", {"name": "P"})
    token = (await join(person=black))["token"]
    await join(person=white)
    return path, token


async def pushes(port, rooms):
    """`seconds` from a move until its alert is tried."""
    with (
        closing(await PushService().listen()) as silent,
        closing(await PushService().listen()) as honest,
    ):
        path, black = await slow_game(port, white=await subscriber(port, honest.url, 1))
        heavy = await subscriber(port, silent.url, 20)
        for _ in range(rooms):
            await slow_game(port, black=heavy)
        await silent.dialled.wait()
        await asyncio.sleep(0.5)  # until the last room has found its player away
        assert not honest.dialled.is_set()
        began = time.monotonic()
        await fetch(port, f"{path}/commands", {"command": {"type": "pass"}}, black)
        await honest.dialled.wait()
        return {"seconds": time.monotonic() - began}


class Opponent(Socket):
    """Plays Go against a strong bot."""

    at_random = False

    async def sit(self, port):
        path, (token,) = await room_of(port, "go", 1, duel=True)
        await fetch(port, f"{path}/bots", {"level": "strong"}, token)
        self._turns, self._seen = asyncio.Queue(), None
        await self.connect(port, f"{path}/ws")
        self.send({"type": "hello", "token": token, "legal": True})
        self._legal = await self._turns.get()
        return self

    async def move(self):
        """The seconds until the bot has answered."""
        began = time.monotonic()
        self.send({"type": "command", "command": self._legal[len(self._legal) // 2]})
        self._legal = await self._turns.get()
        return time.monotonic() - began

    def received(self, payload):
        state = orjson.loads(payload)
        self.at_random |= b"moves_at_random" in payload
        if state.get("legal") and state["seq"] != self._seen:
            self._seen = state["seq"]
            self._turns.put_nowait(state["legal"])


class HeavyOpponent(Opponent):
    source = HEAVY


async def upload_slowly(port):
    """JSON5 is slow to read, so each of these takes all its time."""
    path, (token,) = await room_of(port, "cardsity", 1)
    cards = ",".join(f"'card {number}'" for number in range(40_000))
    body = f"{{name: 'Slow', white: [{cards},]}}".encode()
    target = f"/cardsity/rooms/{path.rpartition('/')[2]}/decks?filename=slow.json5"
    head = (
        f"POST {target} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    uploads = [await Asker().dial(port) for _ in range(4)]
    for upload in uploads:
        upload.transport.write(head.encode() + body)
    return uploads


async def bot_moves(port, moves, uploads=False, bots=0):
    """`seconds` for an honest table's bot, and how many of the others were `random`."""
    honest = await each(lambda _: Opponent().sit(port), range(2))
    await asyncio.gather(*(table.move() for table in honest))  # workers start
    heavy = await each(lambda _: HeavyOpponent().sit(port), range(bots))
    others = asyncio.gather(*(table.move() for table in heavy))
    reading = await upload_slowly(port) if uploads else []
    await asyncio.sleep(0.3)
    assert not any(upload.closed for upload in reading), "an upload was not slow"
    seconds = median([await honest[0].move() for _ in range(moves)])
    await others
    return {"seconds": seconds, "random": sum(table.at_random for table in heavy)}


async def quick_play(server, rooms, requests):
    """`cpu` in microseconds a request, after listing more rooms with other options."""
    listed = {"game": "go", "listed": True, "options": {"duel": True, "size": 13}}
    await each(lambda _: fetch(server.port, "/api/v1/rooms", listed), range(rooms))

    async def ask():
        body = {"game": "go", "name": "P", "options": {"duel": True, "size": 9}}
        for _ in range(requests):
            await fetch(server.port, "/api/v1/quick-play", body)
        return requests

    return {"cpu": await server.cost(ask())}


async def measure(small, runs):
    rooms, few, many, requests = (1, 2, 4, 2) if small else (50, 100, 5000, 40)
    budget, moves, bots = (0.02, 1, 2) if small else (0.5, 7, 100)
    samples = defaultdict(dict)
    for _ in range(min(runs, 3)):
        with Servers() as servers:
            server = await servers.gameserv(*SETTINGS, f"bots.budget_seconds={budget}")
            port = server.port
            note(samples[FEW], await quick_play(server, few, requests))
            note(samples[MANY], await quick_play(server, many - few, requests))
            note(samples[PUSHES], await pushes(port, rooms))
            note(samples[USUAL], await bot_moves(port, moves))
            note(samples[BOTS], await bot_moves(port, moves, bots=bots))
            note(samples[UPLOADS], await bot_moves(port, moves, uploads=True))
    return {"samples": samples}


def targets(figures):
    found = figures["samples"]
    uploads = ratios(found[UPLOADS]["seconds"], found[USUAL]["seconds"])
    search = ratios(found[MANY]["cpu"], found[FEW]["cpu"])
    return [
        Target(f"An alert {PUSHES}, in seconds", found[PUSHES]["seconds"], 5),
        Target(f"A bot's move {UPLOADS} ÷ alone", uploads, 2),
        Target("Random movers of one address's 100 bots", found[BOTS]["random"], 0),
        Target(f"Quick play's CPU {MANY} ÷ {FEW}", search, 1.5),
    ]
