"""A club on PostgreSQL, with its members on different nodes."""

from tests.cluster.nodes import ClusterTest
from tests.support.people import RESIGN, Person, open_the_game

CODE = "a code for the club"


class Club(ClusterTest):
    settings = (f"site.invitation={CODE}",)

    def member(self, node, name):
        body = {"name": name, "invitation": CODE}
        return Person(node, name, node.request("POST", "/api/v1/people", body).json)

    def challenge(self, sender, other):
        body = {"game": "go", "options": {"duel": True}, "rated": True}
        return sender.call("POST", "rooms", body | {"seats": [sender.id, other.id]})

    def test_who_is_online_challenges_and_blocks_reach_every_node(self):
        ana, bo = self.member(self.one, "Ana"), self.member(self.two, "Bo")
        declined, played, blocked = (self.challenge(ana, bo).json["id"] for _ in "123")
        self.cluster.advance(10)
        members = bo.get("members")["members"]
        self.assertEqual([each["online"] for each in members], [True, True])
        self.assertEqual(
            bo.get("me")["invitations"][0]["challenge"]["by"]["id"], ana.id
        )

        bo.call("DELETE", f"me/invitations/{declined}?reason=later")
        white = open_the_game(self.one, played, ana.join(played), bo.join(played))
        self.two.command(played, white, RESIGN)
        bo.call("POST", "me/blocks", {"person": ana.id})
        self.assertEqual(
            [(e["id"], e["status"], e["reason"]) for e in ana.get("me")["challenges"]],
            [
                (blocked, "declined", None),
                (played, "accepted", None),
                (declined, "declined", "later"),
            ],
        )
        self.assertEqual(self.challenge(ana, bo).json["code"], "blocked")
        self.assertEqual(ana.get("me/opponents")["opponents"][0]["id"], bo.id)
        self.assertEqual(
            bo.get(f"people/{ana.id}/matches")["matches"][0]["room"], played
        )
        kept = self.cluster.db.rows("SELECT id FROM rooms WHERE kept = 1")
        self.assertEqual(kept, [(played,)])

        watcher = self.three.hello(played, key=bo.key)
        self.assertEqual(bo.get("me/export")["blocked"][0]["id"], ana.id)
        bo.call("DELETE", "me")
        self.cluster.advance(10)
        self.assertEqual(watcher.take()[-1]["code"], "invitation_required")
