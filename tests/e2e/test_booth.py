from tests.support.players import play_by_rest
from tests.support.process import ProcessTest


class Booth(ProcessTest):
    def test_by_rest_alone(self):
        server = self.serve(
            "gameserv", "booth.speed=20", "limits.messages_per_second=0"
        )
        state = play_by_rest(server, *server.table("booth"))
        totals = [
            sum(slot["score"] for slot in side["slots"])
            for side in state["view"]["sides"]
        ]
        best = [
            side["player"]
            for side, total in zip(state["view"]["sides"], totals, strict=True)
            if total == max(totals)
        ]
        self.assertGreater(max(totals), 0)
        self.assertEqual(
            (state["status"], state["result"]["winners"]), ("over", sorted(best))
        )

    def test_as_its_description_says_under_default_settings(self):
        server = self.serve("gameserv-booth")

        def post(path):
            return server.request("POST", path).json["status"]

        def state():
            return server.request("GET", "/gamestate").json

        self.assertEqual(
            (post("/join/1"), state()["currentPhase"]), ("success", "GameJoining")
        )
        self.assertEqual(post("/place/1/0/head1"), "error")
        for path in ["/start", "/place/1/0/head1", "/place/1/2/leg2", "/remove/1/2"]:
            self.assertEqual(post(path), "success")
        self.assertEqual(
            [post("/place/1/1/leg1"), post("/settings/volume/101")], ["error"] * 2
        )
        slots = [state()["player1"][f"slot{n}"] for n in range(3)]
        self.assertEqual(
            (slots, state()["winner"]), (["Walrus", "BodyErr", "NoLeg"], "Player1")
        )
        self.assertEqual(
            (post("/reset"), state()["player1"]["slot0"]), ("success", "NoHead")
        )
