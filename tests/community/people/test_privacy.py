"""Who can find a person, and what erasure and the recovery cookie give away."""

from tests.community.people.test_identity import PeopleTest
from tests.support.people import Person, duel


class Profiles(PeopleTest):
    def shown(self, room, seq=None):
        path = f"/api/v1/rooms/{room}" + (f"/history/{seq}" if seq else "")
        state = self.server.request("GET", path).json
        return [each["person"] for each in state["players"]]

    def test_a_nickname_leads_to_the_profile_only_in_a_rated_room(self):
        self.ana.name = "Nick"
        casual, *_ = duel(self.server, self.ana, self.bo, rated=False)
        rated, *_ = duel(self.server, self.ana, self.bo)
        self.server.restart()
        self.assertEqual(self.shown(casual), [None, self.bo.id])
        self.assertEqual(self.shown(rated), [self.ana.id, self.bo.id])

    def test_renaming_the_seat_or_the_profile_hides_it_in_the_history_too(self):
        room, token, _ = duel(self.server, self.ana, self.bo, rated=False)
        seq = self.server.state(room)["seq"]
        self.assertEqual(self.shown(room, seq), [self.ana.id, self.bo.id])
        self.server.command(room, token, {"type": "rename", "name": "Nick"})
        self.bo.call("POST", "me", {"name": "Boris Real"})
        self.assertEqual(self.shown(room) + self.shown(room, seq), [None] * 4)


class Erasure(PeopleTest):
    def test_open_pages_are_told_once_the_chat_is_gone(self):
        room = self.server.create("tally")
        watcher = self.server.hello(room, self.bo.join(room))
        chat, token = f"/api/v1/rooms/{room}/chat", self.ana.join(room)
        self.server.request("POST", chat, {"text": "my address"}, token)
        self.server.remove(room, token, 1)
        for number in range(2, 102):  # until the room no longer lists her
            self.server.advance(0.02)
            self.server.remove(room, self.server.join(room), number)
        self.ana.call("DELETE", "me")
        self.assertIn({"type": "erased", "player": 1}, watcher.take())
        self.server.advance(61)
        self.assertEqual(watcher.take(), [])

    def test_the_queue_drains(self):
        for number in range(100):
            Person(self.server, address=f"10.0.0.{number}").call("DELETE", "me")
        self.server.advance(61)
        self.assertEqual(self.server.store.sql("SELECT count(*) FROM people"), [(2,)])


class Recovery(PeopleTest):
    ORIGIN = "https://table.test"

    def call(self, verb, cookie="", headers=(), root=f"{ORIGIN}/", **body):
        headers = {"Origin": self.ORIGIN, "Cookie": cookie, **dict(headers)}
        path, body = f"/api/v1/recovery/{verb}", {"root": root, **body}
        return self.server.request("POST", path, body, headers=headers)

    def keep(self, *people):
        answer = self.call("keep", keys=[each.key for each in people])
        return answer.headers["Set-Cookie"].split("; ")

    def test_the_cookie_gives_back_the_keys_that_still_work(self):
        cookie, *attributes = self.keep(self.ana, self.bo)
        expected = {"HttpOnly", "Secure", "SameSite=Strict", "Max-Age=34560000"}
        self.assertLessEqual(expected, set(attributes))
        self.ana.call("DELETE", "me")
        answer = self.call("restore", f"other=1; {cookie}")
        bo = {"id": self.bo.id, "key": self.bo.key, "name": "Bo"}
        self.assertEqual(answer.json, {"people": [bo]})
        self.assertNotIn("Access-Control-Allow-Origin", answer.headers)
        self.assertEqual(self.call("restore").json, {"people": []})

    def test_no_other_origin_reads_or_sets_it_and_no_other_route_takes_it(self):
        cookie, evil = self.keep(self.ana)[0], "https://evil.test"
        for headers in (
            {"Origin": evil},
            {"Origin": "null"},
            {"Origin": "https://table.tes"},
            {"Sec-Fetch-Site": "same-site"},
        ):
            self.assertEqual(self.call("restore", cookie, headers).status, 403)
            self.assertEqual(self.call("keep", "", headers, keys=[]).status, 403)
        own_root = self.call("restore", cookie, {"Origin": evil}, root=f"{evil}/")
        self.assertEqual(own_root.json, {"people": []})
        planted = f"{self.keep(self.bo)[0]}; {cookie}"
        self.assertEqual(self.call("restore", planted).json, {"people": []})
        me = self.server.request("GET", "/api/v1/me", headers={"Cookie": cookie})
        self.assertEqual(me.status, 401)
        self.assertEqual(self.call("keep", keys=["a; Domain=test"]).status, 422)
