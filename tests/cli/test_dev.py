"""`gameserv dev`, in a process of its own and through its routes."""

import json
import shutil
import socket
import sys
from pathlib import Path

from tests.support.paths import BIN, ROOT
from tests.support.process import ProcessTest, until


class DevTest:
    """Serves a fresh project from `gameserv new`."""

    def open_dev(self, *arguments, path=None):
        if path is None:
            self.run_to_end(BIN / "gameserv", "new", "dice")
            self.rules = self.folder / "dice/src/dice/rules.py"
        self.server = self.start(
            BIN / "gameserv", "dev", path or "dice", "--port", "0", *arguments
        )

    def session(self):
        return self.server.request("GET", "/dev/session").json

    def post(self, path, body=None, status=200):
        answer = self.server.request("POST", f"/dev/{path}", body or {})
        self.assertEqual(answer.status, status, answer.body)
        return answer.json

    def rewrite(self, old, new):
        text, before = self.rules.read_text(), self.session()["revision"]
        self.assertIn(old, text)
        draft = self.rules.with_suffix(".tmp")
        draft.write_text(text.replace(old, new))
        draft.replace(self.rules)
        return self.await_session(lambda session: session["revision"] > before)

    def await_session(self, wanted):
        return until(lambda: wanted(seen := self.session()) and seen, "the session")


def views(session):
    return [seat["state"]["view"] for seat in session["seats"]]


class Dev(DevTest, ProcessTest):
    def guess(self, player, total, status=200):
        sent = {"player": player, "message": {"type": "guess", "total": total}}
        return self.post("command", sent, status)

    def test_new_rules_replay_the_same_dice_up_to_the_first_move_that_fails(self):
        self.open_dev("--seed", "5")
        self.guess(0, 3)
        before = self.guess(1, 12)
        self.assertEqual(before["seats"][2]["state"]["status"], "over")
        self.assertEqual(views(before)[2]["your_die"], None)

        stopped = self.rewrite("range(2, 13)", "range(2, 12)")
        self.assertEqual((stopped["worked"], stopped["position"]), (1, 1))
        self.assertIn("illegal_move", stopped["failure"])
        self.assertEqual(stopped["full_state"]["dice"], before["full_state"]["dice"])

        restored = self.rewrite("range(2, 12)", "range(2, 13)")
        self.assertEqual(views(restored), views(before))
        self.assertEqual(restored["failure"], None)

    def test_the_state_is_edited_and_chance_is_forced_and_both_are_saved(self):
        self.open_dev()
        self.rewrite("move.command.total", "move.random.randint(2, 12)")
        state = self.session()["full_state"]
        refused = self.post("state", {"state": state | {"dice": {"0": "six"}}}, 422)
        self.assertEqual(refused["field"], "state.dice.0")
        self.post("state", {"state": state | {"dice": {"0": 6, "1": 5}}})
        self.assertEqual(self.post("chance", {"results": [11]})["forced"], [11])
        played = self.guess(0, 3)
        self.assertEqual(played["full_state"]["guesses"], {"0": 11})
        self.assertEqual((views(played)[1]["your_die"], played["forced"]), (5, []))
        saved = Path(self.post("test", status=201)["file"])
        ran = self.run_to_end(
            sys.executable, "-m", "unittest", saved.stem, cwd=saved.parent
        )
        self.assertEqual(ran.returncode, 0, ran.stdout)

    def test_a_move_from_an_earlier_step_begins_a_branch_and_keeps_the_old_one(self):
        self.open_dev()
        self.guess(0, 3)
        self.guess(1, 4)
        self.post("place", {"branch": 0, "position": 1})
        self.assertEqual(self.guess(0, 5, 409)["code"], "not_your_turn")
        self.assertEqual(self.session()["branches"], [2])
        branched = self.guess(1, 9)
        self.assertEqual(
            branched["actions"], ["Ana: guess total=3", "Bo: guess total=9"]
        )
        first = self.post("place", {"branch": 0, "position": 2})
        self.assertEqual(views(first)[0]["guesses"], {"0": 3, "1": 4})

    def test_the_clock_and_a_bot_finish_a_match(self):
        self.open_dev()
        self.assertEqual(self.session()["seconds_left"], 30)
        self.assertEqual(views(self.post("timeout"))[0]["guesses"], {"0": 2})
        self.post("bot", {"player": 1, "level": "nope"}, 422)
        self.post("bot", {"player": 1, "level": "search"})
        ended = self.await_session(lambda session: session["worked"] == 2)
        self.assertEqual(ended["seats"][0]["state"]["status"], "over")
        self.assertEqual(self.post("timeout", status=409)["code"], "no_clock")

    def test_each_kind_of_fault_is_shown_and_a_fix_goes_on_from_there(self):
        self.open_dev()
        broken = self.rewrite("class Guess:", "class Guess")
        self.assertIn("SyntaxError", broken["problem"])
        self.assertEqual(
            self.rewrite("class Guess\n", "class Guess:\n")["problem"], None
        )

        self.rewrite("move.command.total", "move.command.totl")
        crashed = self.guess(0, 7)
        self.assertRegex(crashed["failure"], r"(?s)rules.py.*in evolve.*AttributeError")
        self.assertNotIn("gameserv/engine", crashed["failure"])
        fixed = self.rewrite("command.totl", "command.total")
        self.assertEqual(views(fixed)[1]["guesses"], {"0": 7})

        blind = self.rewrite("dice.get(player)", "dice[player]")
        self.assertEqual(["fault" in seat for seat in blind["seats"]], [0, 0, 1])

        header = "move: Move) -> State:\n"
        looping = self.rewrite(header, header + "        while True: pass\n")
        self.assertIn("did not return in time", looping["failure"])

    def test_a_game_that_does_not_load_at_first_is_served_once_it_does(self):
        self.rules = self.folder / "dice.py"
        rules = (ROOT / "gameserv/cli/starter/rules.py").read_text()
        self.rules.write_text("import missing\n" + rules)
        self.open_dev(path="dice.py")
        self.assertIn("No module named 'missing'", self.session()["problem"])
        self.post("timeout", status=409)
        self.assertEqual(len(self.rewrite("import missing", "")["seats"]), 3)

    def test_a_saved_test_passes_without_installing_and_fails_when_the_rules_change(
        self,
    ):
        shutil.copytree(ROOT / "docs/examples/sketch", self.folder / "sketch")
        self.rules = self.folder / "sketch/src/sketch/rules.py"
        self.open_dev("--players", "3", "--options", '{"rounds": 1}', path="sketch")
        self.post(
            "command", {"player": 1, "message": {"type": "guess", "text": "it's"}}
        )
        self.post("timeout")
        self.post("test", status=201)
        file = self.post("test", status=201)["file"]
        self.assertTrue(file.endswith("sketch/tests/test_played_2.py"))

        def run():
            return self.run_to_end(
                sys.executable,
                "-B",
                "-m",
                "unittest",
                "test_played_2",
                cwd=self.folder / "sketch/tests",
            )

        self.assertIn("\nOK", run().stdout)
        self.rewrite("Tried(player, text)", "Tried(player, text.upper())")
        self.assertIn("FAILED (failures=1)", run().stdout)

    def test_only_its_own_page_on_this_machine_is_answered(self):
        self.open_dev()
        own = f"localhost:{self.server.port}"
        for headers, status in [
            ({"Host": own, "Origin": f"http://{own}"}, 200),
            ({"Host": f"localhost.example:{self.server.port}"}, 403),
            ({"Origin": "http://example.test"}, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403),
            ({"Origin": "null"}, 403),
        ]:
            for method, path in ("GET", "/dev/session"), ("POST", "/dev/table"):
                body = {} if method == "POST" else None
                answer = self.server.request(method, path, body, headers=headers)
                self.assertEqual(answer.status, status, headers)
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", self.server.port))

    def test_a_wrong_table_is_refused_and_the_game_stays(self):
        self.open_dev()
        self.guess(0, 3)
        for table in {"players": 3}, {"options": {"size": 9}}:
            self.post("table", table, 422)
        self.assertEqual(self.session()["worked"], 1)
        self.assertEqual(self.post("table", {"seed": 2})["worked"], 0)

    def test_the_shipped_games_open_and_their_bots_move(self):
        for name in "bela", "go", "cardsity":
            self.open_dev(path=ROOT / "gameserv/games" / name)
            opened = self.session()
            self.assertEqual(opened["problem"], None, name)
            for seat in opened["seats"][:-1]:
                self.post(
                    "bot", {"player": seat["player"], "level": opened["levels"][0]}
                )
            played = self.await_session(lambda s: s["worked"] > 2 or s["problem"])
            self.assertEqual(played["problem"], None, json.dumps(played["actions"]))
