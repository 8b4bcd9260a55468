import json
import subprocess

from tests.support.paths import ROOT
from tests.support.players import play_by_rest
from tests.support.process import PATIENCE, ProcessTest, environment, until
from tests.support.programs import require, require_packages

CLIENTS = ROOT / "tests" / "socketio_clients"
QUICK = "bela.pause_seconds=0", "store.sync=normal", "limits.messages_per_second=0"
POLLING, UPGRADE, WEBSOCKET = ["polling"], ["polling", "websocket"], ["websocket"]


def each_version(transports):
    return [
        {"name": f"Đuro 😀 {client}", "client": client, "transports": transports}
        for client in (2, 3, 4)
    ]


def all_of(report, wanted):
    return [data for event, data in report["heard"] if event == wanted]


class Natively(ProcessTest):
    def test_by_rest_alone(self):
        server = self.serve("gameserv", *QUICK)
        for players, winners in (4, 2), (3, 1):
            room = server.create("bela", options={"players": players, "target": 501})
            tokens = [server.join(room, f"Player {n}") for n in range(players)]
            state = play_by_rest(server, room, tokens)
            self.assertEqual(len(state["result"]["winners"]), winners)
            self.assertGreaterEqual(max(state["view"]["totals"]), 501)


class RealClients(ProcessTest):
    def setUp(self):
        super().setUp()
        require("node", "nodejs npm")
        require_packages(CLIENTS)

    def launch(self, url, players, **plan):
        plan = json.dumps({"url": url, "until": "endMatch", "players": players, **plan})
        node = subprocess.Popen(
            ["node", CLIENTS / "bela.js", plan],
            stdout=subprocess.PIPE,
            env=environment(),
        )
        self.addCleanup(node.stdout.close)
        self.addCleanup(node.wait)
        self.addCleanup(node.kill)
        return node

    def reports(self, node):
        return json.loads(node.communicate(timeout=2 * PATIENCE)[0])

    def assertAllSawTheSameMatch(self, reports, state):
        view = state["view"]
        totals = dict(zip("AB", view["totals"], strict=True))
        self.assertGreaterEqual(max(totals.values()), 1001)
        for report in reports:
            self.assertEqual(all_of(report, "matchPoints")[-1]["total"], totals)
            self.assertEqual(all_of(report, "endMatch"), [max(totals, key=totals.get)])
            owners = {hand["username"] for hand in all_of(report, "hand")}
            self.assertEqual(owners, {report["name"]})

    def play_with_a_native_player(self, transports):
        server = self.serve("gameserv-bela", *QUICK)
        node = self.launch(server.url, each_version(transports))
        listed = until(
            lambda: server.request("GET", "/api/v1/rooms").json["rooms"], "a table"
        )
        room = listed[0]["id"]
        state = play_by_rest(server, room, [server.join(room)])
        reports = self.reports(node)
        self.assertAllSawTheSameMatch(reports, state)
        for report in reports:
            self.assertEqual(report["transport"], transports[-1])
            self.assertEqual(
                len(all_of(report, "acceptCard")), 32 * len(state["view"]["sheet"])
            )

    def test_a_match_on_polling_alone(self):
        self.play_with_a_native_player(POLLING)

    def test_a_match_with_the_upgrade(self):
        self.play_with_a_native_player(UPGRADE)

    def test_a_match_across_a_restart(self):
        server = self.serve("gameserv", *QUICK)
        room, tokens = server.table("bela", players=1)
        node = self.launch(f"{server.url}?room={room}", each_version(UPGRADE))
        while not (state := play_by_rest(server, room, tokens, 5))["view"].get("sheet"):
            pass
        self.assertEqual(state["status"], "playing")
        server.stop()
        server = self.serve("gameserv", *QUICK, listen=str(server.port))
        last = play_by_rest(server, room, tokens)
        self.assertEqual(last["view"]["sheet"][0], state["view"]["sheet"][0])
        self.assertAllSawTheSameMatch(self.reports(node), last)

    def test_three_in_a_named_room_on_websockets_alone(self):
        server = self.serve("gameserv-bela", *QUICK)
        node = self.launch(server.url, each_version(WEBSOCKET), room="Naša soba")
        for report in self.reports(node):
            seats = all_of(report, "UPDATE_USERS")[0]["users"]
            totals = all_of(report, "MATCH_POINTS")[-1]["total"]
            self.assertGreaterEqual(max(totals), 701)
            self.assertEqual(
                all_of(report, "INFO")[-1]["message"],
                f"Igrač {seats[totals.index(max(totals))]} je pobijedio!",
            )

    def test_a_deal_as_its_description_says_under_default_settings(self):
        server = self.serve("gameserv-bela")
        players = [
            {"name": name, "client": 4, "transports": UPGRADE}
            for name in ("Ana", "Bo", "Cy", "Do")
        ]
        for report in self.reports(
            self.launch(server.url, players, until="matchPoints")
        ):
            (points,) = all_of(report, "matchPoints")
            self.assertEqual(points["games"], [points["total"]])
            self.assertGreaterEqual(sum(points["total"].values()), 162)
            self.assertEqual(len(all_of(report, "updateUsernames")[-1]["usernames"]), 4)
            self.assertEqual(len(all_of(report, "hand")[1]["hand"]), 8)
            self.assertEqual(len({c["card"] for c in all_of(report, "acceptCard")}), 32)
