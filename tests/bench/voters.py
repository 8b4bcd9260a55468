"""A share of a Go crowd, for a `Generator` to hold."""

import asyncio
import time

import orjson

from tests.bench.connections import Socket, each, fetch

ROOM = "/api/v1/rooms/go"
_UNANSWERED = 500
_LULL_SECONDS = 0.1


class Voter(Socket):
    """Notes when each message came, and reads the large ones later.

    To parse them as they come would make the generator slower than the server.
    A vote that comes after its round is refused, and the round counts it as lost.
    """

    _answer = None

    def __init__(self, voters):
        self.voters = voters
        self.inbox = []

    async def vote(self, point):
        self._answer = asyncio.get_running_loop().create_future()
        self.send(self.ballot(point))
        await self._answer

    def received(self, payload):
        if self.is_answer(payload):
            self._answer.set_result(None)
        else:
            self.voters.heard_at = now = time.monotonic()
            if self.voters.listening:
                self.inbox.append((now, payload))

    def is_answer(self, payload):
        return False

    def told(self, point):
        """When the round's result came, and its size; None if it has not."""
        inbox, self.inbox = self.inbox, []
        for at, payload in inbox:
            if self.played(orjson.loads(payload)) == point:
                return at, len(payload)
        return None


class ClassicVoter(Voter):
    async def join(self, port):
        pass

    async def enter(self, port):
        await self.connect(port, "/go/ws")

    def ballot(self, point):
        self._point = point
        return {"type": "submit move", "move": point}

    def is_answer(self, payload):
        if b'"move confirmed"' not in payload:
            return False
        message = orjson.loads(payload)
        assert message["move"] == self._point or not message["accepted"], message
        return True

    def played(self, message):
        return message["move"] if message.get("type") == "round ended" else None


class NativeVoter(Voter):
    _id = 0

    async def join(self, port):
        self._token = (await fetch(port, f"{ROOM}/players", {"name": "Voter"}))["token"]

    async def enter(self, port):
        await self.connect(port, f"{ROOM}/ws")
        self._answer = asyncio.get_running_loop().create_future()
        self.send({"type": "hello", "token": self._token})
        await self._answer

    def ballot(self, point):
        self._id += 1
        command = {"type": "vote", "point": point}
        return {"type": "command", "id": self._id, "command": command}

    def is_answer(self, payload):
        if self._answer.done():
            return False
        if self._id and b'"ack"' not in payload and b'"error"' not in payload:
            return False
        message = orjson.loads(payload)
        assert message["type"] != "error" or message["code"] == "occupied", message
        assert message.get("ack", message.get("id", 0)) == self._id, message
        return True

    def played(self, message):
        return (message["view"]["last"] or {}).get("move")


class WsListener(ClassicVoter):
    async def enter(self, port):
        await self.connect(port, "/crowd/None")


class Voters:
    listening = False
    heard_at = 0

    async def join(self, kind, port, count):
        self._port = port
        self._all = [kind(self) for _ in range(count)]
        await each(lambda voter: voter.join(port), self._all)

    async def enter(self):
        await each(lambda voter: voter.enter(self._port), self._all)

    async def open_round(self, point):
        """The first voter votes alone; the time of sending."""
        sent_at = time.monotonic()
        await self._all[0].vote(point)
        return sent_at

    async def vote(self, first, points):
        """The voters from `first` on vote for these points, one each."""
        ballots = zip(self._all[first:], points, strict=False)

        async def work():
            for voter, point in ballots:
                await voter.vote(point)

        await asyncio.gather(*(work() for _ in range(_UNANSWERED)))

    async def lull(self):
        while time.monotonic() - self.heard_at < _LULL_SECONDS:
            await asyncio.sleep(_LULL_SECONDS / 2)

    async def listen(self):
        self.listening = True
        for voter in self._all:
            voter.inbox.clear()

    async def relay(self, message):
        """Have the bare server broadcast this; the time of asking."""
        asked_at = time.monotonic()
        self._all[0].send({"relay": message})
        return asked_at

    async def told(self, point, patience):
        """When the last heard that `point` was played, its size, and who never did."""
        waiting, last = self._all, (0, 0)
        give_up = time.monotonic() + patience
        while waiting and time.monotonic() < give_up:
            await asyncio.sleep(_LULL_SECONDS)
            await self.lull()
            found = {voter: voter.told(point) for voter in waiting}
            last = max([last, *filter(None, found.values())])
            waiting = [voter for voter in waiting if not found[voter]]
        self.listening = False
        return *last, len(waiting)
