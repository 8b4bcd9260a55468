from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from gameserv.net.websocket.intake import SLICE_BYTES, Intake
from gameserv.ops.settings import Limits
from gameserv.ops.shares import Shares

FLOOD = bytes(range(250)) * 40


class Turns(SynchronousTestCase):
    def setUp(self):
        self.clock, self.transport, self.read = Clock(), StringTransport(), b""
        share = Shares(self.clock, Limits()).of("10.0.0.1")
        self.intake = Intake(share, self.transport, self.read_slowly, lambda: None)
        self.intake.add(FLOOD)

    def read_slowly(self, data):
        self.read += data
        self.clock.rightNow += 0.002

    def test_a_flood_is_read_in_turns_and_in_order(self):
        self.assertEqual(len(self.read), SLICE_BYTES)
        self.assertEqual(self.transport.producerState, "paused")
        self.intake.add(b"what TLS had decrypted already")
        self.clock.pump([0.03] * 20)
        self.assertEqual(self.read, FLOOD + b"what TLS had decrypted already")
        self.assertEqual(self.transport.producerState, "producing")

    def test_the_flood_of_a_lost_connection_is_dropped(self):
        self.intake.finish()
        self.clock.advance(1)
        self.assertEqual(
            (len(self.read), self.clock.getDelayedCalls()), (SLICE_BYTES, [])
        )
