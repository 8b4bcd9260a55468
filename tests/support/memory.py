"""A whole server in memory, on a fake clock, with clients that speak real bytes."""

import json
from http.client import HTTPResponse
from io import BytesIO
from random import Random

from attrs import frozen
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.error import ConnectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from gameserv.bots.runner import BotScheduler
from gameserv.engine.catalog import Rulebook, installed_games
from gameserv.net.http import outgoing
from gameserv.ops.settings import read_settings
from gameserv.rooms.registry import Rooms
from gameserv.server.wiring import Server
from gameserv.store.base import StoreError
from gameserv.store.sqlite import SqliteStore
from gameserv.workers.pool import InlinePool
from tests.support.clients import Answer, NativeCalls
from tests.support.highcard import HighCard
from tests.support.toys import Fingers, Tally

GAMES = {
    **installed_games(),
    "highcard": Rulebook("highcard", HighCard),
    "tally": Rulebook("tally", Tally),
    "fingers": Rulebook("fingers", Fingers),
}


class FlakyStore(SqliteStore):
    """Real SQLite that fails on request, and outlives a restart in memory."""

    failing = False
    commits = 0

    def commit(self, writes, now):
        if self.failing:
            raise StoreError("database or disk is full")
        self.commits += bool(writes)
        super().commit(writes, now)

    def sql(self, statement, *values):
        return self._db.execute(statement, values).fetchall()

    def close(self):
        pass


class Worker:
    """Does a job at once, or while `held` only on `release`."""

    def __init__(self):
        self.held = False
        self._jobs = []

    def __call__(self, job):
        if not self.held:
            return maybeDeferred(job)
        self._jobs.append(waiting := Deferred())
        return waiting.addCallback(lambda _: job())

    def step(self):
        if self._jobs:
            self._jobs.pop(0).callback(None)

    def release(self):
        self.held = False
        while self._jobs:
            self.step()


class Poster:
    """Stands in for every other server, and answers each POST with `status`."""

    def __init__(self):
        self.status, self.retry_after = 200, 0
        self.posts = []

    async def post(self, url, headers, body, allowed):
        self.posts.append((url, headers, body))
        return outgoing.Answer(self.status, self.retry_after)


class Transport(StringTransport):
    protocol = None

    def setTcpNoDelay(self, enabled):
        pass

    def unregisterProducer(self):
        self.producer = None


class Connection:
    method = None

    def __init__(self, server, address="127.0.0.1"):
        self.server = server
        peer = IPv4Address("TCP", address, 50000)
        self.transport = Transport(peerAddress=peer)
        self.transport.protocol = server.site.buildProtocol(peer)
        self.transport.protocol.makeConnection(self.transport)
        server.connections.append(self)

    @property
    def connected(self):
        return self in self.server.connections

    def write(self, data, settle=True):
        self.transport.protocol.dataReceived(data)
        if settle:
            self.server.settle()

    def drop(self):
        if self.connected:
            self.server.connections.remove(self)
            self.transport.protocol.connectionLost(Failure(ConnectionDone()))
            self.server.settle()

    def pump(self):
        if self.transport.disconnecting:
            self.drop()

    def answer(self):
        """The HTTP answer so far, or None."""
        data = self.transport.value()
        if not data:
            return None
        response = HTTPResponse(Received(data), method=self.method)
        response.begin()
        return Answer(response.status, response.headers, response.read())


@frozen
class Received:
    data: bytes

    def makefile(self, mode):
        return BytesIO(self.data)


class WebSocket(Connection):
    """The `websockets` library's own protocol, with our bytes for its network."""

    reading = True

    def __init__(self, server, path, address="127.0.0.1"):
        self._client = ClientProtocol(
            parse_uri(f"ws://table.test{path}"), max_size=None
        )
        self._inbox = []
        self.status = None
        super().__init__(server, address)
        self._client.send_request(self._client.connect())
        self._flush()

    @property
    def close_code(self):
        return self._client.close_rcvd and self._client.close_rcvd.code

    def send(self, *messages, settle=True):
        """All in one packet. Bytes go as they are, and anything else as JSON."""
        for each in messages:
            text = each if isinstance(each, bytes) else json.dumps(each).encode()
            self._client.send_text(text)
        self._flush(settle)

    def take(self):
        """The messages since the last call."""
        self.pump()
        taken, self._inbox = self._inbox, []
        return taken

    def pump(self):
        if self.reading and (data := self.transport.value()):
            self.transport.clear()
            self._client.receive_data(data)
            for event in self._client.events_received():
                if not isinstance(event, Frame):
                    self.status = event.status_code
                elif event.opcode is Opcode.TEXT:
                    self._inbox.append(json.loads(event.data))
            self._flush()
        super().pump()

    def _flush(self, settle=True):
        if (data := b"".join(self._client.data_to_send())) and self.connected:
            self.write(data, settle)


class MemoryServer(NativeCalls):
    def __init__(self, *assignments, featured=None, games=GAMES):
        self.games = games
        self.store = FlakyStore(":memory:")
        self.store.wall_clock = lambda: 1.8e9 + self.clock.seconds()
        self.poster = Poster()
        self._featured = featured
        self._assignments = assignments
        self._seed = 0
        self.restart()

    def restart(self, *assignments):
        """As after `kill -9`: only the store is left, and the clock is another."""
        self._assignments += assignments
        settings = read_settings(self.games, assignments=self._assignments)
        self._seed += 1
        self.clock = Clock()
        self.clock.advance(1000 * self._seed)
        self.connections = []
        self.disk, self.hasher = Worker(), Worker()
        random = Random(self._seed)
        self.rooms = Rooms(
            self.games,
            settings,
            self.store,
            self.clock,
            self.disk,
            self.hasher,
            random,
            bots=BotScheduler(self.clock, settings.bots.think_seconds, random).for_room,
        )
        self._serve(self.poster, self._featured)
        self._settling = False

    def _serve(self, poster, featured):
        self.server = Server(self.rooms, InlinePool(), poster, featured)
        self.gateway, self.site = self.server.gateway, self.server.site

    def settle(self):
        if self._settling:
            return
        self._settling = True
        for _ in range(3):
            self.clock.advance(0)
            for connection in list(self.connections):
                connection.pump()
        self._settling = False

    def advance(self, seconds):
        """Let time pass timer by timer, as it does on a real reactor."""
        until = self.clock.seconds() + seconds + 1e-5
        while (now := self.clock.seconds()) < until:
            times = [call.getTime() for call in self.clock.getDelayedCalls()]
            self.clock.advance(max(min([*times, until]) - now, 1e-9))
            self.settle()

    def begin(
        self, method, path, body=None, token=None, headers=(), address="127.0.0.1"
    ):
        """Send a request, and return its connection without waiting for an answer."""
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body).encode()
        fields = {"Host": "table.test", "Content-Length": len(body), **dict(headers)}
        if token is not None:
            fields["Authorization"] = f"Bearer {token}"
        lines = [f"{method} {path} HTTP/1.1", *(f"{k}: {v}" for k, v in fields.items())]
        connection = Connection(self, address)
        connection.method = method
        connection.write("\r\n".join([*lines, "", ""]).encode() + body)
        return connection

    def request(self, *arguments, **named):
        connection = self.begin(*arguments, **named)
        answer = connection.answer()
        connection.drop()
        return answer

    def socket(self, path, address="127.0.0.1"):
        return WebSocket(self, path, address)

    def hello(self, room, token=None, **fields):
        socket = self.socket(f"/api/v1/rooms/{room}/ws")
        socket.send({"type": "hello", "token": token, **fields})
        return socket

    def run(self, coroutine):
        """The result of a coroutine that needs no time to pass."""
        outcome = []
        Deferred.fromCoroutine(coroutine).addBoth(outcome.append)
        self.settle()
        if isinstance(outcome[0], Failure):
            outcome[0].raiseException()
        return outcome[0]


def one_server(test):
    """Marks a test that restarts its server or looks inside it, so needs no cluster."""
    test.one_server = True
    return test


class ServerTest(SynchronousTestCase):
    """Has a `server`. Trial fails any test that leaves a traceback in the log."""

    settings = ()
    featured = None

    def setUp(self):
        self.server = MemoryServer(*self.settings, featured=self.featured)

    def assertProblem(self, answer, status, code, **fields):
        expected = {"status": status, "code": code, **fields}
        self.assertEqual({key: answer.json.get(key) for key in expected}, expected)
        self.assertEqual(answer.status, status)
        self.assertEqual(answer.headers["Content-Type"], "application/problem+json")
        self.assertEqual(answer.headers["Access-Control-Allow-Origin"], "*")
        self.assertTrue(answer.json["detail"])
