from tests.support.process import ProcessTest


class Restart(ProcessTest):
    def test_a_bot_makes_the_move_that_a_killed_server_owed(self):
        server = self.serve("gameserv", "bots.think_seconds=600")
        room, (token,) = server.table("go", players=1, teams=True)
        server.bot(room, token)
        server.command(room, token, {"type": "vote", "point": 40})
        server.stop()

        server = self.serve("gameserv", "bots.think_seconds=0")
        socket = server.hello(room, token)
        state = socket.receive(lambda state: state["view"]["moves"] == 2)
        self.assertEqual(state["view"]["board"].count(-1), 1)
        self.assertEqual([each["bot"] for each in state["players"]], [False, True])
