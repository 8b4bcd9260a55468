from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.encoding import codec
from tests.support.memory_cluster import MemoryCluster, MemoryNode

ADD = {"type": "add"}


class ClusterTest(SynchronousTestCase):
    """Three nodes. A room belongs to the one that made it: by custom, `one`."""

    settings = ()
    featured = None

    def setUp(self):
        self.cluster = MemoryCluster()
        self.addCleanup(self.cluster.close)
        self.one, self.two, self.three = (self.node() for _ in range(3))

    def node(self):
        return MemoryNode(self.cluster, *self.settings, featured=self.featured)

    def die(self, node):
        node.kill()
        self.cluster.expire(node)
        self.cluster.advance(1)

    def cut_off(self, node):
        """Nothing reaches it by the relay."""
        self.cluster.bus.loses = lambda channel, _: channel == node.relay.channel

    def mend(self):
        self.cluster.bus.loses = lambda *_: False

    def events(self, room):
        query = "SELECT body FROM entries WHERE room = %s ORDER BY seq"
        bodies = self.cluster.db.rows(query, room)
        return [event for (body,) in bodies for event in codec.parse(body)["events"]]

    def noted(self, room):
        """What a game of tally has heard."""
        return [event["what"] for event in self.events(room) if "what" in event]


def command(id, command=ADD):
    return {"type": "command", "id": id, "command": command}


def answers(socket):
    """The id of each command that was answered, with any refusal's code."""
    return [
        (m["id"], m["code"]) if m["type"] == "error" else m.get("ack", m.get("id"))
        for m in socket.take()
        if m["type"] != "state" or "ack" in m
    ]
