"""What rooms promise to a feature, whichever it is."""

from gameserv.community.feature import Feature
from gameserv.store.sql import sql
from tests.support.memory import ServerTest

MOVE = {"type": "vote", "point": 0}


class Saboteur(Feature):
    def __init__(self, room, statement):
        self.room, self.statement = room, statement

    def project(self, room, change):
        return [self.statement] if room.id == self.room else []


class Projections(ServerTest):
    def test_a_statement_that_fails_costs_only_its_own_room(self):
        for text in "INSERT INTO chat VALUES ('gone',1,1,'')", "SELECT nonsense":
            self.setUp()
            server = self.server
            tables = [server.table("go", duel=True) for _ in range(5)]
            saboteur = server.server.community.add(Saboteur(tables[2][0], sql(text)))
            server.disk.held = True
            server.rooms.journal.commit_soon()
            server.settle()
            asked = [
                server.begin(
                    "POST", f"/api/v1/rooms/{id}/commands", {"command": MOVE}, t[0]
                )
                for id, t in tables
            ]
            server.disk.release()
            server.settle()
            self.assertEqual(
                [e.answer().status for e in asked], [200, 200, 503, 200, 200]
            )
            self.assertEqual(server.request("GET", "/healthz").status, 200)
            saboteur.room = None
            server.command(tables[2][0], tables[2][1][0], MOVE)
            server.restart()
            self.assertEqual({server.state(id)["seq"] for id, _ in tables}, {3})


class Chat(ServerTest):
    def test_a_line_is_lost_with_its_commit_and_numbers_outlast_a_restart(self):
        server = self.server
        room, (token, _) = server.table("go", duel=True)
        path = f"/api/v1/rooms/{room}/chat"
        server.request("POST", path, {"text": "kept"}, token)
        server.store.failing = True
        self.assertEqual(
            server.request("POST", path, {"text": "lost"}, token).status, 503
        )
        server.store.failing = False
        server.restart()
        server.request("POST", path, {"text": "later"}, token)
        lines = server.request("GET", path).json["messages"]
        self.assertEqual(
            [(e["id"], e["text"]) for e in lines], [(1, "kept"), (2, "later")]
        )
