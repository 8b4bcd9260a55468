"""Each classic wire, by real clients through a round-robin nginx."""

import json
import subprocess
from functools import partial

from tests.e2e import test_bela, test_cardsity, test_memory
from tests.support.cluster import Cluster
from tests.support.players import play_by_rest
from tests.support.postgres import new_database, sql
from tests.support.process import PATIENCE, ProcessTest, environment, until
from tests.support.programs import require, require_packages

SETTINGS = (
    *test_bela.QUICK,
    *test_cardsity.QUICK,
    "go.round_seconds=0.05",
    "cluster.lease_seconds=30",
)


class ThroughNginx(ProcessTest):
    def test_all_five(self):
        require("node", "nodejs npm")
        require_packages(test_bela.CLIENTS)
        cluster = Cluster(self.folder, new_database(), *SETTINGS)
        self.addCleanup(cluster.close)
        self.nodes, self.front = cluster.start(2), cluster.front(round_robin=True)
        for play in self.bela, self.booth, self.cardsity, self.go, self.memory:
            play()
        forwarded = (
            "SELECT DISTINCT game FROM rooms JOIN entries ON room = id "
            "WHERE origin IS NOT NULL ORDER BY game"
        )
        self.assertEqual(
            [game for (game,) in sql(cluster.store, forwarded)],
            ["bela", "booth", "cardsity", "go", "memory"],
        )
        for node in self.nodes:
            self.assertNotIn("Traceback", node.log)

    def bela(self):
        """Polling sticks to one node, so each node is made the owner in turn."""
        for owner in self.nodes:
            room, tokens = owner.table("bela", 1)
            plan = {
                "url": f"{self.front.url}?room={room}",
                "until": "matchPoints",
                "players": [
                    each | {"name": f"{each['name']} in {room}"}
                    for each in test_bela.each_version(test_bela.POLLING)
                ],
            }
            with subprocess.Popen(
                ["node", test_bela.CLIENTS / "bela.js", json.dumps(plan)],
                stdout=subprocess.PIPE,
                env=environment(),
            ) as node:
                try:
                    view = until(partial(self.bela_move, room, tokens), "a deal's end")
                    reports = json.loads(node.communicate(timeout=PATIENCE)[0])
                finally:
                    node.kill()
            for report in reports:
                [points] = test_bela.all_of(report, "matchPoints")
                self.assertEqual(list(points["total"].values()), view["totals"])

    def bela_move(self, room, tokens):
        view = play_by_rest(self.front, room, tokens, 1)["view"]
        return view.get("sheet") and view

    def booth(self):
        for path in "join/1", "start", "place/1/0/head1", "place/1/2/leg2":
            self.assertEqual(self.front.request("POST", f"/booth/{path}").status, 200)
        for _ in self.nodes:
            state = self.front.request("GET", "/booth/gamestate").json
            self.assertEqual(state["player1"]["slot0"], "Walrus")

    def cardsity(self):
        clients = test_cardsity.open_lobby(self.front, "/cardsity/")
        wins = [test_cardsity.play_round(clients) for _ in range(5)]
        for client in clients:
            history = client.next("winner")["cardHistory"]
            self.assertEqual([(w["id"], cards) for w, _, cards in history], wins)

    def go(self):
        voters = [self.front.socket("/go/ws") for _ in self.nodes]
        for turn, move in enumerate((1, 0, 9, -1, -1)):
            voters[turn % 2].send({"type": "submit move", "move": move})
            ends = [v.receive(lambda m: m["type"] == "round ended") for v in voters]
        result = {"black": 81, "white": 7.5, "winner": 1}
        self.assertEqual([end["result"] for end in ends], [result] * 2)

    def memory(self):
        game = test_memory.new_game(self.front, "n=6&t=1", "/memory")
        idler = self.front.socket(f"/memory/ws?g={game}")
        test_memory.expect(idler, "initBoard")
        flip = test_memory.classic_flip(self.front.socket(f"/memory/ws?g={game}"))
        memory = test_memory.Remembers(12)
        while memory.left:
            memory.attempt(flip)
        self.assertEqual(test_memory.expect(idler, "end")["winner"], "1")
