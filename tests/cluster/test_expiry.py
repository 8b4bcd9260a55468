"""Rooms expire and are trimmed by whichever node owns them."""

from gameserv.community.moderation.order_queue import AdminRequest, QueuedRequest
from tests.cluster.nodes import ClusterTest, answers


class Expirer(ClusterTest):
    settings = (
        f"expiry.abandoned_hours={8 / 3600}",
        "expiry.standing_matches=1",
        "go.round_seconds=0.5",
    )

    def test_a_room_expires_unless_somebody_is_in_it_on_any_node(self):
        watched, abandoned = self.one.create("fingers"), self.one.create("fingers")
        orphan = self.three.create("fingers")
        self.two.hello(watched)
        self.two.state(abandoned)
        self.die(self.three)
        self.cluster.advance(16)
        self.assertEqual(self.cluster.db.rows("SELECT id FROM rooms"), [(watched,)])
        for room in abandoned, orphan:
            self.assertEqual(self.two.try_join(room).status, 404)

    def test_a_standing_room_is_trimmed_under_its_followers(self):
        token = self.one.join("go")
        watcher = self.two.hello("go")
        for _ in range(3):
            for command in {"type": "vote", "point": 0}, "pass", "pass":
                self.two.command("go", token, command)
                self.cluster.advance(0.5)
        self.cluster.advance(2)
        self.assertGreater(self.one.store.room("go").base, 0)
        self.die(self.one)
        seq = self.three.command("go", token, "pass")
        self.assertEqual(watcher.take()[-1]["seq"], seq)

    def test_any_node_obeys_the_operators_order(self):
        room, tokens = self.three.table("fingers")
        socket = self.two.hello(room, tokens[1])
        ticket = QueuedRequest(self.one.store, AdminRequest(room, 1))
        self.cluster.advance(1)
        self.assertTrue(ticket.is_done())
        self.assertEqual(answers(socket), [(None, "kicked")])
