"""Tic-tac-toe as each server's own client would speak it.

A kind of seat can `make_room`, and `enter` one as player 0 or 1, or as None to watch.
It passes each board that it is shown to `seen`, starting with the present one.
"""

import asyncio
from itertools import count

import orjson

from tests.bench.connections import Socket, fetch

_room_numbers = count()


class Seat(Socket):
    def __init__(self, seen):
        self.seen = seen

    @classmethod
    async def make_room(cls, port):
        return f"room{next(_room_numbers)}"

    async def enter(self, port, room, place):
        raise NotImplementedError

    def mark(self, cell):
        raise NotImplementedError


class Native(Seat):
    GAME, PLAYERS = "tictactoe", 2
    _sent = _acked = 0
    _seq = -1

    @classmethod
    async def make_room(cls, port):
        made = await fetch(port, "/api/v1/rooms", {"game": cls.GAME})
        path = f"/api/v1/rooms/{made['id']}"
        joins = [{"name": f"Player {n}"} for n in range(cls.PLAYERS)]
        return path, [(await fetch(port, f"{path}/players", j))["token"] for j in joins]

    async def enter(self, port, room, place):
        path, tokens = room
        await self.connect(port, f"{path}/ws")
        self.send({"type": "hello", "token": None if place is None else tokens[place]})

    def mark(self, cell):
        self._sent += 1
        command = {"type": "mark", "cell": cell}
        self.send({"type": "command", "id": self._sent, "command": command})

    def received(self, payload):
        message = orjson.loads(payload)
        if acked := message.get("id" if message["type"] == "ack" else "ack"):
            self._acked += 1
            assert acked == self._acked, message
        if message["type"] != "ack" and message["seq"] != self._seq:
            if self._seq < 0 and message["you"]:
                self._sent = self._acked = message["you"]["last_id"]
            self._seq = message["seq"]
            self.seen(message["view"]["cells"])


class NativeAlone(Native):
    GAME, PLAYERS = "solitaire", 1


class Ws(Seat):
    async def enter(self, port, room, place):
        await self.connect(port, f"/{room}/{place}")

    def mark(self, cell):
        self.send({"cell": cell})

    def received(self, payload):
        self.seen(orjson.loads(payload)["cells"])


class ColyseusSchema(Seat):
    ROOM = "schema"
    _JOIN, _DATA, _STATE, _PATCH = 10, 13, 14, 15
    _cells = None

    @classmethod
    async def make_room(cls, port):
        """Making a room reserves its first seat."""
        return await fetch(port, f"/matchmake/create/{cls.ROOM}", {"plays": True})

    async def enter(self, port, room, place):
        if place != 0:
            path = f"/matchmake/joinById/{room['roomId']}"
            room = await fetch(port, path, {"plays": place is not None})
        path = "/{processId}/{roomId}?sessionId={sessionId}".format_map(room)
        await self.connect(port, path)

    def mark(self, cell):
        self.send_binary(b"%c\xa4mark%c" % (self._DATA, cell))

    def received(self, payload):
        if payload[0] == self._JOIN:
            self.send_binary(payload[:1])
        else:
            assert payload[0] in (self._DATA, self._STATE, self._PATCH), payload
            start = payload.index(0xA9) + 1  # both encodings' string of nine bytes
            cells = payload[start : start + 9].decode()
            if cells != self._cells:  # a room's first patch repeats its state
                self._cells = cells
                self.seen(cells)


class ColyseusPlain(ColyseusSchema):
    ROOM = "plain"


class SocketIo(Socket):
    """Socket.IO, straight on the WebSocket to which its clients upgrade."""

    _namespace = b""

    async def open(self, port, query="", namespace=b""):
        self._namespace = namespace and namespace + b","
        self._opened = asyncio.get_running_loop().create_future()
        await self.connect(port, f"/socket.io/?EIO=4&transport=websocket{query}")
        await self._opened

    def emit(self, *event):
        self.send_bytes(b"42" + self._namespace + orjson.dumps(event))

    def heard(self, event, *arguments):
        raise NotImplementedError

    def received(self, payload):
        if payload.startswith(b"42"):
            self.heard(*orjson.loads(payload[2 + len(self._namespace) :]))
        elif payload == b"2":
            self.send_bytes(b"3")
        elif payload.startswith(b"0"):
            self.send_bytes(b"40" + self._namespace)
        else:
            assert payload.startswith(b"40"), payload
            self._opened.set_result(None)


class PythonSocketIo(SocketIo, Seat):
    async def enter(self, port, room, place):
        await self.open(port)
        self.emit("join", room, place)

    def mark(self, cell):
        self.emit("mark", cell)

    def heard(self, event, grid):
        self.seen(grid["cells"])


class BoardgameIo(SocketIo, Seat):
    _player = _credentials = None

    @classmethod
    async def make_room(cls, port):
        made = await fetch(port, "/games/tictactoe/create", {"numPlayers": 2})
        return made["matchID"]

    async def enter(self, port, room, place):
        self._room = room
        if place is not None:
            self._player = str(place)
            join = {"playerID": self._player, "playerName": f"Player {place}"}
            joined = await fetch(port, f"/games/tictactoe/{room}/join", join)
            self._credentials = joined["playerCredentials"]
        await self.open(port, namespace=b"/tictactoe")
        self.emit("sync", room, self._player, self._credentials, 2)

    def mark(self, cell):
        move = {
            "type": "mark",
            "args": [cell],
            "playerID": self._player,
            "credentials": self._credentials,
        }
        action = {"type": "MAKE_MOVE", "payload": move}
        self.emit("update", action, self._state_id, self._room, self._player)

    def heard(self, event, room, state, *log):
        if event != "matchData":
            state = state["state"] if event == "sync" else state
            self._state_id = state["_stateID"]
            self.seen(state["G"]["cells"])
