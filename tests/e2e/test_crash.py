from tests.support.effort import sized
from tests.support.process import ProcessTest, install_game


class Kill(ProcessTest):
    def test_every_acknowledged_move_survives(self):
        env = install_game(self.folder, "tally", "tests.support.toys:Tally")
        server = self.serve("gameserv", "limits.messages_per_second=0", env=env)
        room, (token, _) = server.table("tally", goal=10**6)
        stored = 0
        for acknowledged in sized([450], [150, 450, 777]):
            player = server.hello(room, token)
            for id in range(stored + 1, acknowledged + 100):
                player.send({"type": "command", "id": id, "command": {"type": "add"}})
            player.receive(lambda m, id=acknowledged: id in (m.get("ack"), m.get("id")))
            server.stop()

            server = self.serve("gameserv", "limits.messages_per_second=0", env=env)
            state = server.state(room, token)
            stored = state["you"]["last_id"]
            self.assertGreaterEqual(stored, acknowledged)
            server.command(room, token, "add", stored)  # a resend
            self.assertEqual(server.state(room)["view"], {"total": stored})

    def test_the_clocks_go_on(self):
        server = self.serve("gameserv", "go.round_seconds=2")
        room, (token, _) = server.table("go")  # one vote must not end the round
        server.request("POST", "/booth/start")
        server.command(room, token, {"type": "vote", "point": 40}, 1)
        server.stop()

        server = self.serve()
        state = server.hello(room, token).receive(lambda state: state["view"]["moves"])
        self.assertEqual(state["view"]["board"][40], 1)
        booth = server.request("GET", "/booth/gamestate").json
        self.assertEqual(booth["currentPhase"], "GameInProgress")
        self.assertGreaterEqual(booth["timeSincePhaseStart"], 1)
