"""A limit on file size stands in for a full disk: writes fail in the kernel."""

import resource
import signal
import sqlite3
from contextlib import closing
from unittest import skipUnless

from tests.support.paths import BIN
from tests.support.process import PATIENCE, Process, ProcessTest, Remote, until

VOTE = {"type": "vote", "point": 40}


def allow(server, size):
    limits = size, resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


def health(server):
    return server.request("GET", "/healthz").status


class Failing(ProcessTest):
    def check_refusals(self, server, room, token, socket):
        before = server.state(room, token)
        answer = server.try_command(room, token, VOTE, 1)
        self.assertEqual((answer.status, answer.json["code"]), (503, "unavailable"))
        self.assertEqual(health(server), 503)
        socket.send({"type": "command", "id": 1, "command": VOTE})
        self.assertEqual(socket.receive(lambda m: "code" in m)["code"], "unavailable")
        self.assertEqual(server.state(room, token), before)

    def check_healing(self, server, room, token):
        seq = server.state(room)["seq"]
        until(lambda: health(server) == 200, "the store to heal")
        self.assertEqual(server.command(room, token, VOTE, 1), seq + 1)

    def seat(self, server):
        room, (token,) = server.table("go", players=1)
        socket = server.hello(room, token)
        socket.receive()
        return room, token, socket

    @skipUnless(hasattr(resource, "prlimit"), "needs Linux")
    def test_a_full_disk_that_also_holds_the_log(self):
        twistd = BIN / "twistd", "-n", "--logfile=my.log", "gameserv", "--listen=0"
        process = Process(twistd, self.folder)
        self.addCleanup(process.stop)
        server = Remote(self.folder / "my.log")
        server.await_address()
        room, token, socket = self.seat(server)
        self.addCleanup(socket.connection.close)

        allow(process, len(server.log) + 10)
        self.check_refusals(server, room, token, socket)
        self.assertEqual(server.try_join(room).status, 503)
        self.assertEqual(server.request("POST", "/booth/start").status, 503)
        self.assertNotIn("cannot commit", server.log)

        allow(process, resource.RLIM_INFINITY)
        self.check_healing(server, room, token)
        self.assertRegex(server.log, r"\n.*entries lost: \d+\n.*The store works again")
        self.assertNotIn("Traceback", server.log + process.log)
        process.stop()
        state = self.serve().state(room, token)
        self.assertEqual(state["you"]["last_id"], 1)
        self.assertEqual(state["player_count"], 1)

    @skipUnless(hasattr(resource, "prlimit"), "needs Linux")
    def test_a_timeout_waits_for_the_disk_and_a_full_one_does_not_stop_a_stop(self):
        server = self.serve("gameserv", "go.round_seconds=1")
        room, token, socket = self.seat(server)
        server.join(room, "Bo")  # or the one vote would end the round at once
        voted = server.command(room, token, VOTE, 1)
        allow(server, 0)
        until(lambda: health(server) == 503, "the store to fail")
        until(lambda: not server.state(room)["seconds_left"], "the round to end")
        allow(server, resource.RLIM_INFINITY)
        played = socket.receive(lambda state: state["view"]["moves"])
        self.assertEqual((played["seq"], played["view"]["board"][40]), (voted + 1, 1))

        allow(server, 0)
        self.assertEqual(server.stop(signal.SIGTERM), -signal.SIGTERM)
        self.assertEqual(self.serve().state(room)["view"]["moves"], 1)

    @skipUnless(hasattr(resource, "prlimit"), "needs Linux")
    def test_a_room_can_be_closed_on_a_full_disk(self):
        server = self.serve("gameserv", "admin.key=a-long-secret-key")
        room, token, _ = self.seat(server)
        for _ in range(50):
            server.create("go")
        allow(server, (self.folder / "gameserv.db-wal").stat().st_size)
        self.assertEqual(server.try_command(room, token, VOTE).status, 503)
        path = f"/api/v1/admin/rooms/{room}"
        self.assertEqual(
            server.request("DELETE", path, token="a-long-secret-key").status, 200
        )
        server.stop()
        self.assertEqual(
            self.serve().request("GET", f"/api/v1/rooms/{room}").status, 404
        )

    def test_a_store_that_another_program_has_locked(self):
        server = self.serve()
        room, token, socket = self.seat(server)
        with closing(sqlite3.connect(self.folder / "gameserv.db", PATIENCE)) as db:
            db.execute("BEGIN IMMEDIATE")
            self.check_refusals(server, room, token, socket)
        self.check_healing(server, room, token)
        self.assertIn("The store cannot commit: database is locked", server.log)
