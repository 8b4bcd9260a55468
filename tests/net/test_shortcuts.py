import socket
import time
from random import Random
from select import select
from types import SimpleNamespace

from twisted.internet import tcp
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactor, StringTransport
from twisted.trial.unittest import SynchronousTestCase

from gameserv.net.shortcuts import can_write_directly, write_directly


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
