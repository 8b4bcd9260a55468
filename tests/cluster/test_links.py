from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gameserv.cluster.links import Links
from tests.support.memory_cluster import Bus, BusRelay
from tests.support.seeded import seeded


class End:
    listening = True

    def __init__(self, clock, bus, epoch):
        self.heard, self.gone = [], []
        self.links = Links(clock, BusRelay(bus), "ours", self)
        self.links.begin(epoch)

    def may_receive(self):
        return self.listening

    def received(self, peer, message):
        self.heard.append((peer, message))

    def lost(self, peer):
        self.gone.append(peer)


class Linked(SynchronousTestCase):
    def setUp(self):
        self.clock, self.bus = Clock(), Bus()
        self.one, self.two = (End(self.clock, self.bus, epoch) for epoch in (1, 2))

    def run_for(self, seconds):
        for _ in range(int(seconds * 10) + 1):
            self.clock.advance(0.1)
            self.bus.deliver()

    @seeded(30)
    @given(st.integers(0, 2**32), st.floats(0, 0.7), st.integers(1, 400))
    def test_each_message_arrives_once_and_in_order(self, seed, loss, count):
        self.setUp()
        random = Random(seed)
        self.bus.loses = lambda *_: random.random() < loss
        for number in range(count):
            self.one.links.send(2, number)
            self.two.links.send(1, -number)
            if random.random() < 0.8:
                self.clock.advance(0)
            if random.random() < 0.3:
                self.bus.deliver()
        self.run_for(2)
        self.bus.loses = lambda *_: False
        self.run_for(2)
        self.assertEqual(self.two.heard, [(1, n) for n in range(count)])
        self.assertEqual(self.one.heard, [(2, -n) for n in range(count)])

    def test_a_turns_messages_share_a_packet_and_then_the_link_is_silent(self):
        for number in range(100):
            self.one.links.send(2, number)
        self.run_for(10)
        channels = [channel for channel, _ in self.bus.packets]
        self.assertEqual(channels, ["gameserv:ours:2", "gameserv:ours:1"])

    def test_what_a_node_would_not_hear_comes_again(self):
        self.two.listening = False
        self.one.links.send(2, "first")
        self.run_for(1)
        self.assertEqual(self.two.heard, [])
        self.two.listening = True
        self.run_for(1)
        self.assertEqual(self.two.heard, [(1, "first")])

    def test_a_nodes_new_lease_ends_its_old_one(self):
        self.one.links.send(2, "old")
        self.run_for(0)
        _, late = self.bus.packets[0]
        self.one.links.begin(3)
        self.one.links.send(2, "new")
        self.run_for(0)
        self.bus.post("gameserv:ours:2", late.replace(b",1]\n", b",2]\n"))
        self.run_for(1)
        self.assertEqual(self.two.heard, [(1, "old"), (3, "new")])
        self.assertEqual(self.two.gone, [1])
