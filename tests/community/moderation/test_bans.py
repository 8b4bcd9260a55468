"""A ban holds against somebody who tries to get round it, and spares the others."""

from tests.community.moderation.test_moderation import THEIRS, ModerationTest
from tests.support.people import Person

DAY = 86400


class BanTest(ModerationTest):
    def ban(self, person, **more):
        return self.admin("POST", "bans", {"target": person.id, **more})

    def newcomer(self, path="people", body=None, address=THEIRS, **more):
        body = body or {"name": "New"}
        return self.server.request(
            "POST", f"/api/v1/{path}", body, address=address, **more
        )

    def report(self, player):
        self.post("reports", {"player": player}, self.host)
        self.server.advance(1)


class Newcomers(BanTest):
    def test_erasure_and_a_restart_let_no_new_identity_or_guest_in_for_a_day(self):
        self.assertEqual(self.ban(self.troll).json["newcomers_from"], THEIRS)
        self.assertEqual(self.troll.call("DELETE", "me").status, 200)
        self.server.advance(61)
        self.server.restart()
        for path, body in (
            ("people", None),
            (f"rooms/{self.room}/players", None),
            ("quick-play", {"game": "tally", "name": "New"}),
            ("rooms", {"game": "tally"}),
        ):
            self.assertProblem(self.newcomer(path, body), 403, "banned", newcomers=True)
        forged = {"X-Forwarded-For": "10.9.9.9"}
        self.assertEqual(self.newcomer(headers=forged).status, 403)
        self.assertEqual(self.newcomer(address="10.1.2.4").status, 201)
        self.server.clock.advance(DAY + 3600)
        self.assertEqual(self.newcomer().status, 201)
        self.assertEqual(self.server.store.sql("SELECT * FROM bans"), [])

    def test_a_classic_wire_seats_no_guest_from_there(self):
        self.ban(self.troll)
        for address, count in (THEIRS, 0), ("10.1.2.4", 1):
            room = self.server.create("memory")
            self.server.socket(f"/memory/ws?g={room}", address)
            self.assertEqual(self.server.state(room)["player_count"], count)

    def test_those_who_already_play_there_go_on(self):
        sister = Person(self.server, "Sister", address=THEIRS)
        seats = f"rooms/{self.room}/players"
        guest = self.newcomer(seats).json["token"]
        self.ban(self.troll)
        self.assertEqual(self.newcomer(seats, token=guest).json["token"], guest)
        self.assertEqual(sister.call("POST", "rooms", {"game": "go"}).status, 201)
        sister.join(self.room)
        code = sister.call("POST", "me/links").json["code"]
        self.assertEqual(self.newcomer("people/link", {"code": code}).status, 201)
        self.assertEqual(self.from_there(f"/api/v1/rooms/{self.room}").status, 200)

    def test_the_operator_may_decline_and_it_ends_with_the_ban(self):
        self.ban(self.troll, stop_newcomers=False)
        self.assertEqual(self.newcomer().status, 201)
        self.ban(self.troll)
        self.admin("DELETE", f"bans/{self.troll.id}")
        self.assertEqual(self.newcomer().status, 201)
        self.ban(self.troll, hours=1)
        self.assertProblem(self.newcomer(), 403, "banned", seconds_left=3600)
        self.server.clock.advance(3600)
        self.assertEqual(self.newcomer().status, 201)

    def test_one_who_erased_first_is_banned_from_the_report(self):
        self.socket.send({"type": "chat", "text": "rude"})
        self.report(1)
        before = self.lists()["reports"]
        self.troll.call("DELETE", "me")
        self.server.advance(61)
        self.report(1)  # which must not replace the evidence
        self.assertEqual(self.lists()["reports"], before)
        self.assertEqual(self.ban(self.troll).status, 201)
        self.assertEqual(self.newcomer().status, 403)
        self.assertEqual(self.lists()["names"], {self.troll.id: "Troll"})
        self.server.clock.advance(91 * DAY)
        self.assertNotIn("Troll", str(self.lists()))


class Banned(BanTest):
    def test_cannot_rename_or_make_rooms_and_is_told_for_how_long(self):
        self.ban(self.troll, hours=24)
        self.assertEqual(self.socket.take()[-1]["seconds_left"], DAY)
        for path, body in ("me", {"name": "Rude"}), ("rooms", {"game": "go"}):
            answer = self.troll.call("POST", path, body)
            self.assertProblem(answer, 403, "banned", seconds_left=DAY)

    def test_a_second_ban_closes_the_socket_too(self):
        self.ban(self.troll, hours=0.01)
        self.server.advance(37)
        socket = self.server.hello(self.room, self.token)
        self.assertTrue(socket.connected)
        self.ban(self.troll, hours=0.01)
        self.assertFalse(socket.connected)


class BehindAProxy(BanTest):
    def through(self, proxy):
        headers = {"X-Forwarded-For": "198.51.100.7"}
        person = Person(self.server, "Far", headers=headers, address=proxy)
        person.join(self.room)
        self.report(2)
        return person

    def test_an_untrusted_proxy_is_in_no_report_and_no_ban(self):
        person = self.through("172.17.0.1")
        lists = self.lists()
        self.assertEqual(lists["proxies"], ["172.17.0.1"])
        self.assertIsNone(lists["reports"][0]["address"])
        self.assertIsNone(self.ban(person).json["newcomers_from"])
        for target in "172.17.0.1", "172.17.0.0/16":
            answer = self.admin("POST", "bans", {"target": target})
            self.assertProblem(answer, 422, "invalid", field="target")
            self.assertIn("web.trusted_proxies", answer.json["detail"])
        self.assertEqual(self.newcomer(address="172.17.0.1").status, 201)

    def test_a_trusted_proxy_names_the_client(self):
        self.server.restart("web.trusted_proxies=172.17.0.1")
        person = self.through("172.17.0.1")
        self.assertEqual(self.lists()["proxies"], [])
        self.assertEqual(self.ban(person).json["newcomers_from"], "198.51.100.7")

    def test_a_public_address_is_a_proxy_only_if_the_operator_comes_through_one(self):
        person = self.through("8.8.8.8")
        self.assertEqual(self.ban(person).json["newcomers_from"], "8.8.8.8")
        headers = {"X-Forwarded-For": "198.51.100.8"}
        self.admin("GET", "moderation", headers=headers, address="8.8.4.4")
        person.get("me")
        self.assertIsNone(self.ban(person).json["newcomers_from"])
        self.assertIsNone(self.lists()["reports"][0]["address"])
