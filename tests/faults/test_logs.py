import json
import os
import re
import signal
import sqlite3
from contextlib import closing

from tests.support.children import adopt
from tests.support.paths import BIN
from tests.support.process import ProcessTest, Remote, install_game, until
from tests.support.telltale import HAND

FORGERY = "2030-01-01T00:00:00.000Z [gameserv#info] forged"
PASSWORD = "open sesame"
TEXT_LINE = r"\d{4}-\d\d-\d\dT[\d:.]{12}Z \[[^#]+#\w+\] .+|\t.*"


class Logs(ProcessTest):
    expects_tracebacks = True

    def entries(self, server):
        return [json.loads(line) for line in server.log.splitlines()]

    def provoke(self, *settings):
        """A stopped server that met a failing game and a damaged room; its secrets."""
        env = install_game(self.folder, "telltale", "tests.support.telltale:Telltale")
        first = self.serve(env=env)
        damaged = first.create("telltale")
        first.stop()
        with closing(sqlite3.connect(self.folder / "gameserv.db")) as db, db:
            entry = {
                "version": 1,
                "at": 0,
                "events": [{"type": "room.opened", "options": {HAND: 1}}],
            }
            body = json.dumps(entry).encode()
            db.execute("UPDATE entries SET body = ? WHERE room = ?", (body, damaged))

        server = self.serve("gameserv", "log.access=true", *settings, env=env)
        self.assertEqual(server.request("GET", f"/api/v1/rooms/{damaged}").status, 500)
        room = server.create("telltale", password=PASSWORD)
        self.assertEqual(server.try_join(room, password=PASSWORD + "!").status, 403)
        token = server.join(room, password=PASSWORD)
        server.hello(room, token, password=PASSWORD).receive()
        fail = {"type": "fail", "text": f"\n{FORGERY}\r{FORGERY}\u2028{FORGERY}"}
        self.assertEqual(server.try_command(room, token, fail).status, 409)
        server.try_join("go", f"\n{FORGERY}"[:40])
        server.request("GET", f"/%0A{FORGERY}?token={token}".replace(" ", "%20"))
        server.stop(signal.SIGTERM)
        self.assertIn(f"Room {damaged} cannot be read", server.log)
        return server, (HAND, PASSWORD, token.partition(".")[2])

    def test_text_tells_where_a_game_failed_and_no_secret(self):
        server, secrets = self.provoke()
        for secret in secrets:
            self.assertNotIn(secret, server.log)
        self.assertRegex(server.log, r"A fault in telltale(.|\n)*telltale.py.*decide")
        self.assertRegex(server.log, r"\tValueError\n\tCaused by:(.|\n)*\tKeyError\n")
        for line in server.log.splitlines():
            self.assertTrue(re.fullmatch(TEXT_LINE, line), line)
            self.assertFalse(line.startswith(FORGERY[:30]))

    def test_an_author_may_ask_for_the_text_which_still_forges_nothing(self):
        server, _ = self.provoke("log.exception_text=true")
        self.assertIn(rf"ValueError: \n{FORGERY}\r{FORGERY}\u2028", server.log)
        self.assertRegex(server.log, f"KeyError: '{HAND}'")
        self.assertRegex(server.log, f"cannot be read: .*{HAND}")
        self.assertNotIn(FORGERY, [line.strip() for line in server.log.splitlines()])

    def test_json_as_a_daemon_whose_log_is_rotated(self):
        daemon = BIN / "twistd", "gameserv-go", "--listen=0", "--set=log.format=json"
        self.assertEqual(self.run_to_end(*daemon).returncode, 0)
        pid_file, server = (
            self.folder / "twistd.pid",
            Remote(self.folder / "twistd.log"),
        )
        adopt(pid := int(pid_file.read_text()))
        try:
            server.await_address()
            serving = next(each for each in self.entries(server) if "url" in each)
            self.assertEqual((serving["level"], serving["games"]), ("info", "go"))
            os.kill(pid, signal.SIGUSR1)
            until((self.folder / "twistd.log.1").exists, "the old log")
        finally:
            os.kill(pid, signal.SIGTERM)
        until(lambda: not pid_file.exists(), "the daemon to stop")
        self.assertIn("Received SIGTERM", self.entries(server)[0]["message"])

    def test_json_in_the_foreground_and_under_twist(self):
        ours = "gameserv-go", "--listen=0", "--store=:memory:"
        for command in (
            (BIN / "twistd", "-n", *ours, "--set=log.format=json"),
            (BIN / "twist", *ours, "--set=log.format=json"),
            (BIN / "twist", "--log-format=json", *ours),
        ):
            server = self.start(*command)
            server.stop(signal.SIGTERM)
            self.assertIn("in memory", [e.get("store") for e in self.entries(server)])

    def test_a_log_that_cannot_be_opened(self):
        twistd = BIN / "twistd", "--logfile=absent/my.log", "gameserv-go", "--listen=0"
        result = self.run_to_end(*twistd)
        self.assertRegex(result.stdout, r"\Agameserv: cannot log to .*my.log: No such")
        self.assertEqual(result.returncode, 1)
