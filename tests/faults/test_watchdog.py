"""A game that loops stops neither the other rooms nor the server."""

import signal

from tests.support.process import ProcessTest, install_game, until


class Watchdog(ProcessTest):
    expects_tracebacks = True

    def setUp(self):
        super().setUp()
        self.env = install_game(self.folder, "loop", "tests.support.looping:Looping")
        self.server = self.serve_loop()
        self.room, (self.token,) = self.server.table("loop", players=1)

    def serve_loop(self):
        return self.serve("gameserv", "limits.game_seconds=0.3", env=self.env)

    def check_survival(self, server):
        room, (token,) = server.table("loop", players=1)
        server.command(room, token, "add")
        self.assertEqual(server.request("GET", "/healthz").status, 200)
        self.assertEqual(server.stop(signal.SIGTERM), -signal.SIGTERM)

    def test_a_looping_command_is_refused_and_logged(self):
        command = {"type": "explode", "place": "decide"}
        answer = self.server.try_command(self.room, self.token, command)
        self.assertEqual((answer.status, answer.json["code"]), (409, "game_error"))
        self.server.command(self.room, self.token, "add")
        for word in "loop", self.room, "in spin":
            until(lambda word=word: word in self.server.log, word)
        self.check_survival(self.server)

    def test_a_looping_view_leaves_the_room_readable(self):
        self.server.command(self.room, self.token, {"type": "explode", "place": "view"})
        state = self.server.state(self.room, self.token)
        self.assertEqual((state["view"], bool(state["error"])), ({}, True))
        self.check_survival(self.server)

    def test_a_looping_timeout_is_not_run_again_after_a_restart(self):
        self.server.command(self.room, self.token, {"type": "alarm", "seconds": 0.05})
        until(lambda: "in spin" in self.server.log, "the interruption")
        self.check_survival(self.server)
        again = self.serve_loop()
        again.request("GET", f"/api/v1/rooms/{self.room}", token=self.token)
        self.check_survival(again)
        self.assertNotIn("in spin", again.log)
