"""Pairs of players on loopback. Every answer is checked, and every run is bounded."""

import asyncio
import struct
import time
from collections import deque

import orjson

_UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_MASK = b"\x12\x34\x56\x78"


class Client(asyncio.Protocol):
    """Just enough WebSocket, since a full library would be slower than the server."""

    def __init__(self, path, received):
        self.received = received
        self.upgraded = asyncio.get_running_loop().create_future()
        self._path = path
        self._buffer = b""

    @classmethod
    async def connect(cls, port, path, received):
        _, client = await asyncio.get_running_loop().create_connection(
            lambda: cls(path, received), "127.0.0.1", port
        )
        await client.upgraded
        return client

    def send(self, message):
        self._send_frame(0x81, orjson.dumps(message))

    def connection_made(self, transport):
        self.transport = transport
        transport.write(_UPGRADE.format(self._path).encode())

    def data_received(self, data):
        buffer = self._buffer + data
        if not self.upgraded.done() and b"\r\n\r\n" in buffer:
            head, _, buffer = buffer.partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 101"), head
            self.upgraded.set_result(None)
        while self.upgraded.done() and len(buffer) >= 2:
            start, size = 2, buffer[1]
            if size >= 126:
                start = 4 if size == 126 else 10
                size = int.from_bytes(buffer[2:start])
            if len(buffer) < start + size:
                break
            opcode, payload = buffer[0], buffer[start : start + size]
            buffer = buffer[start + size :]
            if opcode == 0x89:
                self._send_frame(0x8A, payload)
            elif opcode == 0x81:
                self.received(orjson.loads(payload))
        self._buffer = buffer

    def _send_frame(self, opcode, payload):
        size = len(payload)
        mask = int.from_bytes((_MASK * (size // 4 + 1))[:size])
        head = (
            struct.pack("!BB", opcode, 0x80 | size)
            if size < 126
            else struct.pack("!BBH", opcode, 0xFE, size)
        )
        self.transport.write(
            head + _MASK + (int.from_bytes(payload) ^ mask).to_bytes(size)
        )


class Pair:
    """A room of two. A move is done when both have its result."""

    # A draw, so that the game's end and its rematch are part of the cost.
    CELLS = (0, 1, 2, 4, 3, 5, 7, 6, 8)

    def __init__(self, path, tokens):
        self.path, self.tokens = path, tokens
        self.moves = 0
        self._awaited = 0

    async def connect(self, port):
        self.clients = [
            await Client.connect(port, self.path, self._received) for _ in "12"
        ]
        for client, token in zip(self.clients, self.tokens, strict=False):
            client.send({"type": "hello", "token": token})

    def move(self, done):
        step = self.moves % 9
        self.moves += 1
        self._done, self._awaited, self._sent_at = done, 2, time.perf_counter()
        command = {"type": "mark", "cell": self.CELLS[step]}
        self.clients[step % 2].send(
            {"type": "command", "id": self.moves, "command": command}
        )

    def _received(self, message):
        if not self.tokens:
            assert message["id"] == self.moves, message
        elif message["seq"] == 2:
            return  # the greeting
        else:
            empty = 9 - self.moves % 9
            found = message["seq"], message["view"]["cells"].count(".")
            assert found == (2 + self.moves, empty), message
        self._awaited -= 1
        if not self._awaited:
            self._done(self, time.perf_counter() - self._sent_at)


async def play(pairs, moves, rate=None):
    """The latencies of so many moves: at `rate` a second, or else flat out."""
    latencies, idle, begun = [], deque(pairs), 0
    finished = asyncio.get_running_loop().create_future()

    def begin(most):
        nonlocal begun
        while idle and begun < min(most, moves):
            begun += 1
            idle.popleft().move(done)

    def done(pair, latency):
        latencies.append(latency)
        idle.append(pair)
        if len(latencies) == moves:
            finished.set_result(None)
        elif rate is None:
            begin(moves)

    async with asyncio.timeout(120):
        start = time.perf_counter()
        while rate and begun < moves:
            begin((time.perf_counter() - start) * rate)
            await asyncio.sleep(0.5 / rate)
        begin(moves)
        await finished
    return sorted(latencies)
