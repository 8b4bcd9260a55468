import socket
import time
from itertools import pairwise
from random import Random
from select import select
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet import tcp
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactor, StringTransport
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Frame, Opcode

from gameserv.net.shortcuts import can_write_directly, write_directly
from tests.support.memory import ServerTest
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


def frames(opcodes, payloads, fin=st.just(True), mask=st.just(True)):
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
    st.binary(max_size=8),
)


class DirectReads(ServerTest):
    settings = ("limits.frame_bytes=150",)

    def outcome(self, packets, directly):
        client, received = self.server.socket("/go/ws"), []
        protocol = client.transport.protocol
        self.assertTrue(protocol._reads_directly)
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
