"""The limit on connections in all, and what the defaults let through."""

import resource
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.limits.visitors import (
    SharedServerTest,
    Visitor,
    answer_on,
    head,
    read_to_end,
)
from tests.support.paths import BIN
from tests.support.process import ProcessTest, until


class FewFiles(ProcessTest):
    def crowded(self, *settings):
        """A server with 160 files, a game in play, and then 300 newcomers."""
        script = 'ulimit -Sn 64; ulimit -Hn 160; exec "$@"'
        command = BIN / "twistd", "-n", "gameserv", "--listen", "0", *settings
        self.server = self.start("sh", "-c", script, "sh", *command)
        visitor = Visitor(self, self.server)
        room, (token,) = visitor.table("go", 1)
        self.player = visitor.hello(room, token)
        self.player.receive()
        self.crowd = [visitor.dial(head("GET", "/healthz")) for _ in range(300)]
        return visitor

    def assertPlayGoesOnAndNewcomersReturn(self):
        self.player.send({"type": "command", "id": 1, "command": {"type": "pass"}})
        reply = self.player.receive(lambda m: "ack" in m or m["type"] != "state")
        self.assertNotEqual(reply["type"], "error", reply)
        for link in self.crowd:
            link.close()

        def healthy():
            try:
                return self.server.request("GET", "/healthz").status == 200
            except ConnectionError:
                return False

        until(healthy, "room for a newcomer")

    def test_newcomers_are_told_and_files_are_left_for_the_store(self):
        visitor = self.crowded()
        process = psutil.Process(self.server.process.pid)
        self.assertEqual(process.rlimit(resource.RLIMIT_NOFILE), (160, 160))
        welcome = [answer_on(link).status for link in self.crowd[:90]].count(200)
        self.assertTrue(75 <= welcome <= 79, welcome)
        until(lambda: process.num_fds() < 130, "files to spare")
        refused = visitor.request("GET", "/healthz")
        self.assertEqual((refused.status, refused.json["code"]), (503, "server_full"))
        self.assertPlayGoesOnAndNewcomersReturn()

    def test_with_the_limit_lifted_they_are_dropped_once_no_file_is_left(self):
        self.crowded("--set", "limits.connections=0")
        self.assertEqual(answer_on(self.crowd[100]).status, 200)
        self.assertEqual(read_to_end(self.crowd[-1]), 0)
        self.assertPlayGoesOnAndNewcomersReturn()


class HonestPlay(SharedServerTest):
    def test_a_party_behind_one_address_meets_no_default_limit(self):
        visitor = self.visitor
        room = visitor.create("go", password="right")
        typo = visitor.try_join(room, password="rihgt")
        self.assertRefused(typo, 403, "wrong_password")
        with ThreadPoolExecutor(30) as phones:
            joins = [
                phones.submit(visitor.join, room, f"Guest {n}", password="right")
                for n in range(30)
            ]
        sockets = [visitor.hello(room, join.result()) for join in joins]
        sockets += [visitor.hello(room, password="right") for _ in range(70)]
        self.assertEqual({each.receive()["type"] for each in sockets}, {"state"})

        # Two seconds' worth with no pause at all is harder than an even pace.
        display = visitor.dial()
        for n in range(120):
            display.sendall(head("GET", "/booth/gamestate"))
            self.assertEqual(answer_on(display).status, 200)
            if n % 2:
                sockets[0].send({"type": "ping"})
                reply = sockets[0].receive(lambda m: m["type"] != "state")
                self.assertEqual(reply, {"type": "pong"})
        self.assertNotIn("gamestate", self.server.log)
