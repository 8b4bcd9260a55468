import gc
import socket
import sys
import time
import weakref
from itertools import pairwise
from random import Random
from select import select
from types import SimpleNamespace
from unittest import skipUnless
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet import tcp
from twisted.internet.abstract import FileDescriptor
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactor, StringTransport
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Frame, Opcode

from gameserv.engine.errors import CannotStart
from gameserv.net import shortcuts
from gameserv.net.shortcuts import can_write_directly, write_directly
from tests.support.memory import MemoryServer, ServerTest
from tests.support.seeded import seeded


class DirectWrites(SynchronousTestCase):
    def setUp(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.client = socket.create_connection(listener.getsockname(), timeout=30)
            ours, address = listener.accept()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        self.addCleanup(ours.close)
        self.addCleanup(self.client.close)
        port = SimpleNamespace(_realPortNumber=0, logPrefix=lambda: "")
        self.transport = tcp.Server(ours, Protocol(), address, port, 0, MemoryReactor())

    def test_this_twisted_has_the_parts_and_other_transports_take_the_stock_way(self):
        self.assertTrue(can_write_directly(self.transport))
        self.assertFalse(can_write_directly(StringTransport()))

    def test_bytes_arrive_whole_and_in_order_when_the_kernel_takes_only_some(self):
        random, sent, received = Random(1), b"", b""

        def pass_some_on():
            readable, writable, _ = select([self.client], [self.transport], [], 30)
            if writable:
                self.transport.doWrite()
            return self.client.recv(2**20) if readable else b""

        for _ in range(60):
            data = random.randbytes(random.choice([10, 30_000]))
            write_directly(self.transport, data)
            sent += data
            while random.random() < 0.8:
                received += pass_some_on()
        give_up = time.monotonic() + 30
        while len(received) < len(sent) and time.monotonic() < give_up:
            received += pass_some_on()
        self.assertEqual(received, sent)


@skipUnless(sys.platform == "linux", "Only Linux has epoll")
class Dispatch(SynchronousTestCase):
    def setUp(self):
        from twisted.internet.epollreactor import EPollReactor

        self.reactor, self.read = EPollReactor(), []
        self.addCleanup(self.reactor._poller.close)
        self.addCleanup(self.reactor.waker.connectionLost, None)
        self.assertTrue(shortcuts.dispatch_directly(self.reactor))

    def reader(self, action):
        """One that always has something to read."""
        ours, theirs = socket.socketpair()
        self.addCleanup(ours.close)
        self.addCleanup(theirs.close)
        theirs.send(b"x")
        reader = FileDescriptor(self.reactor)
        reader.fileno, reader.doRead = ours.fileno, lambda: action(reader)
        self.reactor.addReader(reader)
        return reader

    def test_another_reactor_takes_the_stock_way(self):
        self.assertFalse(shortcuts.dispatch_directly(MemoryReactor()))

    def test_a_turn_is_bounded_and_nobody_starves(self):
        self.patch(shortcuts, "_EVENTS_PER_TURN", 2)
        readers = [self.reader(self.read.append) for _ in range(6)]
        for _ in range(3):
            self.reactor.doIteration(0)
        self.assertCountEqual(self.read, readers)

    def test_a_connection_that_fails_even_as_it_closes_harms_no_other(self):
        self.reader(lambda _: 1 / 0).connectionLost = lambda _: {}["closed"]
        other = self.reader(self.read.append)
        self.reactor.doIteration(0)
        self.assertEqual(self.read, [other])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError, KeyError)), 2)


class StartUpCheck(SynchronousTestCase):
    def test_a_renamed_hook_stops_the_start(self):
        shortcuts.check_libraries()
        self.patch(shortcuts, "_HOOKS", {Frame: ("serialize", "renamed")})
        error = self.assertRaises(CannotStart, shortcuts.check_libraries)
        self.assertIn("Frame has no renamed", str(error))


class Connections(ServerTest):
    def test_a_turns_frames_are_one_write_of_the_same_bytes(self):
        writes = []
        self.patch(shortcuts, "write_directly", lambda _, data: writes.append(data))
        stock, direct = (self.server.socket("/go/ws") for _ in range(2))
        direct.transport.protocol._writes_directly = True
        for client in stock, direct:
            for size in 0, 125, 126, 300:
                client.transport.protocol.send(b"x" * size)
        self.server.clock.advance(0)
        self.assertEqual(writes, [stock.transport.value()])

    def test_an_autobahn_with_other_parts_is_left_as_it_is(self):
        self.patch(shortcuts, "_SPARE", shortcuts._SPARE | {"renamed"})
        client = self.server.socket("/go/ws")
        client.send({"type": "request initial state"})
        self.assertEqual(len(client.take()), 1)
        self.assertIn("host", client.transport.protocol.http_headers)

    def test_two_servers_share_their_options_but_not_their_limit(self):
        servers = self.server, MemoryServer("limits.frame_bytes=200")
        made = [server.socket("/go/ws").transport.protocol for server in servers]
        self.assertEqual([each.maxMessagePayloadSize for each in made], [65536, 200])
        self.assertEqual(
            (made[0].versions, vars(made[0]).get("versions")), ([13], None)
        )

    def test_a_closed_one_is_freed_without_the_collector(self):
        gc.disable()
        self.addCleanup(gc.enable)
        client = self.server.socket("/go/ws")
        gc.collect(1)  # its HTTP request
        protocol = weakref.ref(client.transport.protocol)
        client.drop()
        client.transport.protocol = client.transport.producer = None
        self.assertIsNone(protocol())


ALWAYS = st.just(True)


def frames(opcodes, payloads, fin=ALWAYS, mask=ALWAYS):
    def serialize(opcode, payload, fin, mask):
        return Frame(opcode, payload, fin).serialize(mask=mask)

    return st.builds(serialize, st.sampled_from(opcodes), payloads, fin, mask)


TEXT = st.one_of(
    st.text(max_size=20).map(str.encode), st.integers(0, 160).map(lambda n: b"x" * n)
)
FRAMES = st.one_of(
    frames([Opcode.TEXT], TEXT),
    frames([Opcode.TEXT], st.just(b"{}")),
    frames([Opcode.TEXT, Opcode.CONT, Opcode.BINARY], TEXT, fin=st.booleans()),
    frames([Opcode.TEXT, Opcode.PING], st.binary(max_size=5), mask=st.booleans()),
    frames([Opcode.PONG], st.binary(max_size=1), ALWAYS, st.booleans()),
    frames([Opcode.CLOSE], st.just(b"")),
    st.binary(max_size=8),
)


class DirectReads(ServerTest):
    settings = ("limits.frame_bytes=150",)

    def outcome(self, packets, directly):
        """The stock way also keeps all that Autobahn put on the connection."""
        with patch.object(shortcuts, "slim", shortcuts.slim if directly else id):
            client, received = self.server.socket("/go/ws"), []
        protocol = client.transport.protocol
        self.assertTrue(protocol._reads_directly)
        self.assertEqual(hasattr(protocol, "http_headers"), not directly)
        protocol._reads_directly, protocol.received = directly, received.append
        for packet in packets:
            protocol.dataReceived(packet)
        sent = client.transport.value()
        client.drop()
        return received, sent

    @seeded(300)
    @given(st.lists(FRAMES, max_size=6), st.sets(st.integers(1, 200), max_size=4))
    def test_it_agrees_with_autobahn_however_the_bytes_are_cut(self, frames, cuts):
        data, edges = b"".join(frames), [0, *sorted(cuts), None]
        for packets in frames, [data[a:b] for a, b in pairwise(edges)]:
            self.assertEqual(self.outcome(packets, True), self.outcome(packets, False))
