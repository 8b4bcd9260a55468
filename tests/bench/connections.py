"""Just enough WebSocket and HTTP, since full clients would cost more than the servers.

All of it dials 127.0.0.1, and each connection comes from another 127.x address, as
people's would. So the limits per address can stay as they are.
"""

import asyncio
import gc
import re
import resource
import struct
import time
from collections import defaultdict
from itertools import cycle, product

import orjson
import uvloop

_UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_MASK = b"\x12\x34\x56\x78"
_TEXT, _BINARY, _PING, _PONG = 0x81, 0x82, 0x89, 0x8A
_LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d+)")
_REQUESTS_AN_ADDRESS = 100
_KEEP_ALIVE_SECONDS = 1
_AT_ONCE = 50

_sources = cycle(product(range(1, 251), repeat=2))
_open = defaultdict(set)
_spare = defaultdict(list)


def open_files():
    """Raise this process's limit, and so its servers', as far as it may go."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    return most


def run(work, seconds):
    """Run a load. It fails on the first wrong answer or lost socket, or when late."""
    failures = []

    async def guarded():
        def fail(loop, context):
            failures.append(context.get("exception") or OSError(context["message"]))
            if len(failures) == 1:
                task.cancel()

        task = asyncio.current_task()
        asyncio.get_running_loop().set_exception_handler(fail)
        try:
            async with asyncio.timeout(seconds):
                return await work
        finally:
            for port in list(_open):
                hang_up(port)

    open_files()
    gc.disable()  # or its pauses would count as a server's latency
    try:
        return uvloop.run(guarded())
    except asyncio.CancelledError:
        raise failures[0] from None
    finally:
        gc.enable()


async def each(make, items):
    """`await make(item)` for all items, a few at a time."""
    made, remaining = {}, enumerate(items)

    async def work():
        for place, item in remaining:
            made[place] = await make(item)

    await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    return [made[place] for place in range(len(made))]


def next_source():
    return "127.1.{}.{}".format(*next(_sources)), 0


def hang_up(port):
    _spare.pop(port, None)
    for connection in list(_open[port]):
        connection.close()


class Connection(asyncio.Protocol):
    closed = False
    source = None
    """The address to dial from, if it must be a certain one."""
    _buffer = b""

    async def dial(self, port):
        self.port = port
        source = (self.source, 0) if self.source else next_source()
        await asyncio.get_running_loop().create_connection(
            lambda: self, "127.0.0.1", port, local_addr=source
        )
        return self

    def connection_made(self, transport):
        self.transport = transport
        _open[self.port].add(self)

    def close(self):
        self.closed = True
        _open[self.port].discard(self)
        self.transport.abort()


class Socket(Connection):
    """A WebSocket that hands the bytes of each message to `received`."""

    _upgraded = False

    async def connect(self, port, path):
        self._upgrade = asyncio.get_running_loop().create_future()
        await self.dial(port)
        self.transport.write(_UPGRADE.format(path).encode())
        await self._upgrade
        return self

    def received(self, payload):
        raise NotImplementedError

    def send(self, message):
        self.send_bytes(orjson.dumps(message))

    def send_binary(self, payload):
        self.send_bytes(payload, _BINARY)

    def send_bytes(self, payload, opcode=_TEXT):
        self.transport.write(self.frame(payload, opcode))

    @staticmethod
    def frame(payload, opcode=_TEXT):
        size = len(payload)
        mask = int.from_bytes((_MASK * (size // 4 + 1))[:size])
        head = (
            struct.pack("!BB", opcode, 0x80 | size)
            if size < 126
            else struct.pack("!BBH", opcode, 0xFE, size)
        )
        return head + _MASK + (int.from_bytes(payload) ^ mask).to_bytes(size)

    def data_received(self, data):
        buffer = self._buffer + data
        if not self._upgraded and b"\r\n\r\n" in buffer:
            head, _, buffer = buffer.partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 101"), (head, buffer)
            self._upgraded = True
            self._upgrade.set_result(None)
        at = 0
        while self._upgraded and len(buffer) >= at + 2:
            opcode, start, size = buffer[at], at + 2, buffer[at + 1]
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(buffer[at + 2 : start])
            if len(buffer) < start + size:
                break
            at = start + size
            if opcode in (_TEXT, _BINARY):
                self.received(buffer[start:at])
            else:
                assert opcode == _PING, f"Frame {opcode:#x}: {buffer[start:at]}"
                self.send_bytes(buffer[start:at], _PONG)
        self._buffer = buffer[at:]

    def connection_lost(self, error):
        assert self.closed, f"The server dropped a {type(self).__name__}: {error}"


class JsonSocket(Socket):
    def __init__(self, heard):
        self._heard = heard

    def received(self, payload):
        self._heard(orjson.loads(payload))


class Http(Connection):
    """One request at a time, kept alive."""

    requests = 0
    _answer = None

    def ask(self, method, path, body=b"", headers=""):
        """A future of the answer's body, which must be a success."""
        self.requests += 1
        self._answer = asyncio.get_running_loop().create_future()
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}"
        if method != "GET":
            head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        self.transport.write(head.encode() + b"\r\n" + body)
        return self._answer

    def data_received(self, data):
        self._buffer += data
        head, whole, body = self._buffer.partition(b"\r\n\r\n")
        if not whole:
            return
        if length := _LENGTH.search(head):
            if len(body) < int(length[1]):
                return
        elif body.endswith(b"0\r\n\r\n"):
            body = b"".join(body.split(b"\r\n")[1::2])  # JSON holds no line break
        elif not head.startswith(b"HTTP/1.1 204"):
            return
        assert head.startswith(b"HTTP/1.1 2"), self._buffer
        self._buffer, self.answered_at = b"", time.monotonic()
        self._answer.set_result(body)

    def connection_lost(self, error):
        idle = self._answer is None or self._answer.done()
        assert self.closed or idle, f"The server dropped a request: {error}"


async def fetch(port, path, body=None, token=None, person=None):
    """The JSON that a GET answers, or with a body a POST."""
    spare = _spare[port]
    while spare and time.monotonic() - spare[-1].answered_at > _KEEP_ALIVE_SECONDS:
        spare.pop().close()
    http = spare.pop() if spare else await Http().dial(port)
    headers = f"Authorization: Bearer {token}\r\n" if token else ""
    headers += f"Person-Key: {person}\r\n" if person else ""
    if body is None:
        answer = await http.ask("GET", path, headers=headers)
    else:
        answer = await http.ask("POST", path, orjson.dumps(body), headers)
    if http.requests < _REQUESTS_AN_ADDRESS:
        spare.append(http)
    else:
        http.close()
    return orjson.loads(answer)
