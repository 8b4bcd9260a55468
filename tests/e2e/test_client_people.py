from gameserv.client import Client, Refusal
from tests.support.process import ProcessTest
from tests.support.receivers import Subscriber


class People(ProcessTest):
    def test_from_a_rated_quick_play_to_erasure(self):
        client, duel = Client(self.serve().url), {"duel": True}
        ana, bo = client.new_person("A"), client.new_person("Bo")
        ana.rename("Ana")
        laptop = client.link(ana.link_code())
        with (
            client.quick_play("go", "Ana", duel, True, ana) as black,
            client.quick_play("go", "Bo", duel, True, bo) as white,
            client.join(black.room, "Ana", person=laptop) as again,
        ):
            self.assertEqual(self.assertRaises(Refusal, black.hint).code, "rated")
            turn = again.state["turn"]
            again.send({"type": "vote", "point": 0}, turn)
            late = self.assertRaises(Refusal, white.send, {"type": "pass"}, turn)
            self.assertEqual(late.code, "too_late")
            self.assertEqual([white.say("oops")], black.chat())
            white.send({"type": "vote", "point": 1})  # or the match would not count
            white.send({"type": "resign"})
        self.assertEqual([each["result"]["winners"] for each in bo.matches()], [[0]])
        self.assertEqual(
            [each["name"] for each in client.leaderboard("go")], ["Ana", "Bo"]
        )
        self.assertEqual(client.profile(ana.me()["id"])["ratings"][0]["games"], 1)

        laptop.subscribe(Subscriber("https://push.invalid/").json)
        (pushed,) = (each for each in ana.devices() if each["push"])
        ana.revoke(pushed["id"])
        self.assertEqual(self.assertRaises(Refusal, laptop.me).code, "unknown_person")
        self.assertEqual(client.person(ana.key).export()["push_endpoints"], [])
        ana.erase()
        self.assertEqual([each["name"] for each in client.leaderboard("go")], ["Bo"])
