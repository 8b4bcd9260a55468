"""Alerts on PostgreSQL, where every node reads the same outbox."""

from gameserv.community.notifications.sending import Alert, alert
from tests.cluster.nodes import ClusterTest
from tests.community.people.test_identity import VOTE
from tests.support.people import RESIGN, Person, duel
from tests.support.receivers import Subscriber


class Alerts(ClusterTest):
    def test_each_is_sent_once_by_some_node_and_the_backlog_is_counted(self):
        ana, bo = Person(self.one), Person(self.one)
        subscriber = Subscriber("https://push.example/")
        bo.call("POST", "me/push", subscriber.json)
        room, black, _ = duel(self.one, ana, bo, rated=False, days_per_move=3)
        self.cluster.advance(31)
        for command in VOTE, "undo", RESIGN:
            self.one.command(room, black, command)
            self.cluster.advance(3)
        more = alert(bo.id, Alert("table.ready", "Cup", path="t/abc"))
        self.one.store.execute(*(alert(bo.id, Alert("many", "")) for _ in range(9)))
        self.cluster.advance(3)
        posts = [post for node in self.cluster.nodes for post in node.poster.posts]
        self.assertEqual(
            sorted(subscriber.read(body)["type"] for *_, body in posts),
            [*["many"] * 9, "match.ended", "turn.began", "undo.asked"],
        )
        for node in self.cluster.nodes:
            node.poster.status = 503
        self.one.store.execute(more)
        self.cluster.advance(16)
        self.assertEqual(self.two.rooms.journal.meter.backlogs["push"][0], 1)
