import re
import shlex
import sys

from tests.support.paths import ROOT
from tests.support.players import play_by_rest
from tests.support.process import ProcessTest

SLOW_ENGINE = """
import sys, time
time.sleep(5)
for line in sys.stdin:
    print("= J1" if "genmove" in line else "=", end="\\n\\n", flush=True)
"""


class Go(ProcessTest):
    def test_by_rest_alone(self):
        server = self.serve(
            "gameserv", "go.round_seconds=0.002", "limits.messages_per_second=0"
        )
        for teams in True, False:
            state = play_by_rest(server, *server.table("go", teams=teams))
            view = state["view"]
            self.assertEqual(
                (state["status"], view["score"]["black"]),
                ("over", view["owners"].count(1)),
            )
            self.assertEqual(len(state["result"]["winners"]), teams)

    def test_as_its_description_says_under_default_settings(self):
        server = self.serve("gameserv-go")
        voter, other = (
            server.socket("/ws", origin="http://elsewhere.test"),
            server.socket("/"),
        )
        voter.send({"type": "submit move", "move": 40})
        voter.send({"type": "submit move", "move": 81})
        answers = [voter.receive(), voter.receive()]
        self.assertEqual(
            [(m["type"], m["move"]) for m in answers],
            [("move confirmed", 40), ("move confirmed", -1)],
        )
        for socket in voter, other:
            self.assertEqual(
                socket.receive(), {"type": "round ended", "move": 40, "team": 1}
            )
        other.send({"type": "request initial state"})
        self.assertEqual(other.receive()["board"], [0] * 40 + [1] + [0] * 40)

    def test_an_engine_that_starts_slower_than_a_move_may_take_gets_to_play(self):
        (self.folder / "engine.py").write_text(SLOW_ENGINE)
        engine = shlex.join([sys.executable, str(self.folder / "engine.py")])
        server = self.serve("gameserv", f"go.engine={engine}", "bots.think_seconds=0")
        room, (token,) = server.table("go", players=1, teams=True)
        server.bot(room, token, level="engine")
        server.command(room, token, {"type": "vote", "point": 40})
        state = server.hello(room, token).receive(lambda s: s["view"]["moves"] == 2)
        self.assertEqual(state["view"]["last"]["move"], 80)

    def test_the_recipe_for_moving_from_the_original_server(self):
        manual = (ROOT / "docs/clients/games/go.md").read_text()
        recipe = re.search(r"## Moving from.*?```sh\n(.*?)\n```", manual, re.S)[1]
        _, _, plugin, _, _, _, setting = shlex.split(recipe)
        (self.folder / "disk/static").mkdir(parents=True)
        files = {"/": "index.html", "/static/go.js": "static/go.js"}
        for name in files.values():
            (self.folder / "disk" / name).write_text(name)
        server = self.serve(plugin, setting)
        for path, name in files.items():
            self.assertEqual(server.request("GET", path).body.decode(), name)
        page = server.socket("/ws")
        page.send({"type": "request initial state"})
        self.assertEqual(page.receive()["board"], [0] * 81)

    def test_a_whole_classic_game(self):
        voter = self.serve("gameserv", "go.round_seconds=0.05").socket("/go/ws")
        for move in 1, 0, 9, -1, -1:
            voter.send({"type": "submit move", "move": move})
            last = voter.receive(lambda message: message["type"] == "round ended")
        self.assertEqual(last["result"], {"black": 81, "white": 7.5, "winner": 1})
        self.assertEqual(voter.receive()["board"], [0] * 81)
