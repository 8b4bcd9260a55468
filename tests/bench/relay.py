"""Redis's µs of CPU for a relayed batch, by pub/sub as we use it and by Streams."""

import socket
from contextlib import closing
from functools import partial

from tests.bench.figures import interleaved
from tests.bench.servers import Servers, cpu_seconds
from tests.support import redis

BATCH = b"x" * 300


class Link:
    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), 30)
        self._reader = self._socket.makefile("rb")
        self.send(b"AUTH", redis.PASSWORD.encode())
        self.read()

    def send(self, *words):
        parts = (b"$%d\r\n%b\r\n" % (len(word), word) for word in words)
        self._socket.sendall(b"*%d\r\n%b" % (len(words), b"".join(parts)))

    def read(self):
        line = self._reader.readline().rstrip()
        assert line[:1] != b"-", line
        if line[:1] == b"*":
            return [self.read() for _ in range(int(line[1:]))]
        return self._reader.read(int(line[1:]) + 2)[:-2] if line[:1] == b"$" else line

    def close(self):
        self._reader.close()
        self._socket.close()


def by_pub_sub(sender, receiver, count):
    receiver.send(b"SUBSCRIBE", b"node")
    receiver.read()
    for _ in range(count):
        sender.send(b"PUBLISH", b"node", BATCH)
        sender.read()
        assert receiver.read()[2] == BATCH


def by_stream(sender, receiver, count):
    last = b"0"
    sender.send(b"DEL", b"node")
    sender.read()
    for _ in range(count):
        receiver.send(b"XREAD", b"BLOCK", b"0", b"STREAMS", b"node", last)
        sender.send(b"XADD", b"node", b"MAXLEN", b"~", b"10000", b"*", b"m", BATCH)
        sender.read()
        [[_, [[last, [_, batch]]]]] = receiver.read()
        assert batch == BATCH


async def measure(small, runs):
    count = 20 if small else 10_000
    with Servers() as servers:
        server = redis.Redis(servers.folder())
        servers.callback(server.stop)

        async def sample(relay):
            before = cpu_seconds(server.process.pid)
            with (
                closing(Link(server.port)) as sender,
                closing(Link(server.port)) as receiver,
            ):
                relay(sender, receiver, count)
            return {"cpu": (cpu_seconds(server.process.pid) - before) / count * 1e6}

        ways = {"pub/sub": by_pub_sub, "Streams": by_stream}
        return {
            "samples": await interleaved(
                runs, {k: partial(sample, v) for k, v in ways.items()}
            )
        }
