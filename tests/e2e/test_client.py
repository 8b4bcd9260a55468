import re
import sys
from concurrent.futures import ThreadPoolExecutor

from gameserv.client import Client, Refusal, seat
from tests.support.paths import ROOT
from tests.support.process import PATIENCE, Process, ProcessTest, install_game, until
from tests.support.relay import Relay

PASS = {"type": "pass"}


def rename(name):
    return {"type": "rename", "name": name}


def first(state):
    return state["legal"][0]


class Clients(ProcessTest):
    def seated(self, client, room, name="Ana", **named):
        taken = client.join(room, name, **named)
        self.addCleanup(taken.close)
        return taken

    def refusal(self, action, *arguments):
        return self.assertRaises(Refusal, action, *arguments).code

    def test_the_log_has_no_gap_and_no_repeat_after_a_lost_connection(self):
        env = install_game(self.folder, "whispers", "tests.api.test_log:Whispers")
        client = Client(self.serve(env=env).url)
        room = client.create("whispers")
        ana, bo = (self.seated(client, room, name) for name in ("Ana", "Bo"))
        ana.send({"type": "whisper", "number": 1})
        ana._hang_up()
        bo.send({"type": "whisper", "number": 2})
        ana.send({"type": "whisper", "number": 3})
        entries = [line["entry"] for line in ana.log]
        self.assertEqual([each.get("number") for each in entries], [1, None, 3])

    def test_the_bot_in_the_guide_plays_across_a_restart_and_under_the_limit(self):
        page = (ROOT / "docs/clients/python.md").read_text()
        code = re.search(r"```python\n(.*?)```", page, re.S)[1]
        self.assertLessEqual(len([line for line in code.splitlines() if line]), 15)
        (self.folder / "mybot.py").write_text(code)
        env = install_game(self.folder, "highcard", "tests.support.highcard:HighCard")
        settings = ("gameserv", "limits.messages_per_second=1")
        server = self.serve(*settings, env=env)
        room = Client(server.url).create("highcard")
        arguments = [sys.executable, "mybot.py", server.url, room]
        bots = [Process(arguments, self.folder) for _ in range(2)]
        for bot in bots:
            self.addCleanup(bot.stop)
        until(lambda: server.state(room)["view"].get("played"), "a move")
        server.stop()
        self.assertEqual([bot.process.poll() for bot in bots], [None, None])
        server = self.serve(*settings, listen=str(server.port), env=env)
        for bot in bots:
            self.assertEqual(bot.process.wait(PATIENCE), 0, bot.log)
        self.assertEqual({bot.log for bot in bots}, {"I won.\n", "I did not win.\n"})
        self.assertEqual(server.state(room)["seq"], 8)

    def test_one_function_plays_different_games(self):
        pauses = ("cardsity.pause_seconds=0", "bela.pause_seconds=0")
        server = self.serve("gameserv", "limits.messages_per_second=0", *pauses)
        client = Client(server.url, patience=2)
        for game, players, options in [
            ("go", 2, {"teams": True}),
            ("cardsity", 3, {"max_rounds": 5}),
            ("bela", 4, {"target": 501}),
        ]:
            room = client.create(game, options)
            seats = [self.seated(client, room, f"P{n}") for n in range(players)]
            pool = ThreadPoolExecutor(players)
            self.addCleanup(pool.shutdown, wait=False)
            ends = pool.map(lambda each: each.play(first), seats, timeout=PATIENCE)
            result = [end["result"] for end in ends]
            self.assertEqual(result, [server.state(room)["result"]] * players)
            self.assertTrue(result[0]["winners"])

    def test_a_command_whose_answer_is_lost_is_done_once(self):
        server = self.serve()
        relay = Relay(server.port)
        self.addCleanup(relay.stop)
        client = Client(f"http://127.0.0.1:{relay.port}")
        room = client.create("go")
        ana = self.seated(client, room)
        self.patch(seat, "ANSWER_SECONDS", 1)
        before, relay.losing = ana.state["seq"], "down"
        with ThreadPoolExecutor(1) as pool:
            sent = pool.submit(ana.send, rename("Bo"))
            until(lambda: relay.lost, "the answer")
            relay.losing = None
        self.assertEqual([sent.result(), server.state(room)["seq"]], [before + 1] * 2)

    def test_states_refusals_and_seats(self):
        server = self.serve()
        client = Client(server.url + "/", patience=0.3)
        self.assertEqual(self.refusal(client.create, "chess"), "unknown_game")
        self.assertEqual(self.refusal(client.watch, "absent"), "no_such_room")
        room = client.create("go", {"teams": True}, password="sesame")
        self.assertEqual(self.refusal(client.watch, room), "wrong_password")
        ana, bo = (self.seated(client, room, n, password="sesame") for n in "AB")
        self.assertEqual(self.refusal(bo.send, PASS), "not_your_turn")
        self.assertEqual(self.refusal(bo.send, rename("x" * 10**5)), "too_large")
        bo.send(rename("Bo"))

        seqs = [ana.send(rename(name)) for name in "XYZ"]
        self.assertEqual(next(iter(ana))["seq"], seqs[-1])
        with client.resume(room, ana.token) as again:
            self.assertEqual(again.send(rename("Ana")), seqs[-1] + 1)
        off_board = {"type": "vote", "point": 99}
        with client.resume(room, ana.token) as again:
            self.assertEqual(self.refusal(again.play, lambda _: off_board), "off_board")

        server.remove(room, ana.token, 1)
        self.assertEqual(self.refusal(list, bo), "kicked")
        ana.leave()
        with client.watch(room, "sesame") as watcher:
            self.assertEqual(watcher.state["players"], [])
            server.stop()
            self.assertRaises(ConnectionError, list, watcher)
        self.assertRaises(ConnectionError, client.create, "go")

    def test_a_bot_that_is_overtaken_is_asked_again(self):
        client = Client(self.serve().url)
        room = client.create("go", {"teams": True})
        ana, bo = self.seated(client, room), self.seated(client, room, "Bo")
        asked = []

        def slow(state):
            asked.append(state["view"]["moves"])
            if len(asked) == 1:
                ana.send({"type": "vote", "point": 0})
                bo.send(PASS)
                return {"type": "vote", "point": 0}
            return PASS

        self.assertEqual((ana.play(slow)["status"], asked), ("over", [0, 2]))

    def test_it_imports_no_twisted(self):
        code = "import sys, gameserv.client; sys.exit('twisted' in sys.modules)"
        self.assertEqual(self.run_to_end(sys.executable, "-c", code).returncode, 0)
