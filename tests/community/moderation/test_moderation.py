"""Muting, reports, bans and announcements."""

from gameserv.community.moderation.tables import actions
from tests.support.memory import ServerTest
from tests.support.people import Person

ADMIN, KEY, THEIRS = "/api/v1/admin", "a-long-secret-key", "10.1.2.3"


class ModerationTest(ServerTest):
    settings = (f"admin.key={KEY}",)

    def setUp(self):
        super().setUp()
        self.room = self.server.create("tally")
        self.troll = Person(self.server, "Troll", address=THEIRS)
        self.host, self.token = self.server.join(self.room), self.troll.join(self.room)
        self.socket = self.server.socket(f"/api/v1/rooms/{self.room}/ws", THEIRS)
        self.socket.send({"type": "hello", "token": self.token})

    def admin(self, method, path, body=None, **more):
        return self.server.request(method, f"{ADMIN}/{path}", body, KEY, **more)

    def post(self, path, body, token):
        address = THEIRS if token == self.token else "127.0.0.1"
        return self.server.request(
            "POST", f"/api/v1/rooms/{self.room}/{path}", body, token, address=address
        )

    def lists(self, query=""):
        return self.admin("GET", f"moderation{query}").json

    def from_there(self, path):
        return self.server.request("GET", path, address=THEIRS)


class Players(ModerationTest):
    def test_only_the_host_mutes_and_it_outlasts_a_restart(self):
        mute = {"type": "mute", "player": 1}
        self.assertEqual(
            self.server.try_command(self.room, self.token, mute).status, 403
        )
        self.server.command(self.room, self.host, mute)
        self.server.restart()
        self.assertProblem(self.post("chat", {"text": "x"}, self.token), 403, "muted")
        self.server.command(self.room, self.host, mute | {"muted": False})
        self.assertEqual(self.post("chat", {"text": "x"}, self.token).status, 200)

    def test_a_report_keeps_the_chat_and_the_address_after_the_room_is_gone(self):
        self.socket.send({"type": "chat", "text": "<b>rude</b>"})
        self.server.remove(self.room, self.host, 1)
        for reason in "first", "again":
            answer = self.post("reports", {"player": 1, "reason": reason}, self.host)
        self.assertEqual(answer.status, 201)
        self.assertEqual(self.post("reports", {"player": 7}, self.host).status, 404)
        self.server.advance(1)
        self.admin("DELETE", f"rooms/{self.room}")
        (report,) = self.admin("GET", "moderation").json["reports"]
        self.assertEqual(
            (report["address"], report["details"]["reason"]), (THEIRS, "again")
        )
        self.assertEqual(report["details"]["chat"][0]["text"], "<b>rude</b>")

        self.assertEqual(self.admin("DELETE", f"reports/{report['id']}").status, 200)
        log = self.admin("GET", "moderation").json["log"]
        self.assertEqual([each["action"] for each in log], ["dismiss", "close"])


class Bans(ModerationTest):
    def test_a_network_is_shut_out_for_a_time_even_after_a_restart(self):
        self.admin("POST", "bans", {"target": "10.1.2.9/24", "hours": 1})
        self.assertEqual(self.socket.take()[-1]["code"], "banned")
        self.assertFalse(self.socket.connected)
        self.server.restart()
        for path in f"/api/v1/rooms/{self.room}", "/booth/gamestate":
            self.assertEqual(self.from_there(path).status, 403)
        self.assertEqual(self.admin("GET", "stats", address=THEIRS).status, 200)
        self.server.state(self.room)
        self.server.clock.advance(3600)
        self.assertEqual(self.from_there("/api/v1/games").status, 200)

    def test_a_person_is_shut_out_from_every_address_until_unbanned(self):
        self.admin("POST", "bans", {"target": self.troll.id})
        self.assertFalse(self.socket.connected)
        self.assertProblem(
            self.server.try_command(self.room, self.token, "add"), 403, "banned"
        )
        self.assertProblem(self.troll.try_join(self.server.create("go")), 403, "banned")
        self.assertEqual(self.troll.get("me/export")["name"], "Troll")
        self.admin("DELETE", f"bans/{self.troll.id}")
        self.server.command(self.room, self.token, "add")

    def test_an_ipv6_address_stands_for_its_subscriber_and_nonsense_is_refused(self):
        banned = self.admin("POST", "bans", {"target": "2001:db8::1"}).json["banned"]
        self.assertEqual(banned, "2001:db8::/64")
        for text in banned, "2001:db8::1", "2001:DB8::2":
            self.admin("POST", "bans", {"target": "2001:db8::1"})
            self.assertEqual(self.admin("DELETE", f"bans/{text}").status, 200)
        self.assertProblem(self.admin("POST", "bans", {"target": "bo"}), 422, "invalid")

    def test_every_route_needs_the_key(self):
        routes = (
            "GET stats",
            "GET search",
            "GET moderation",
            "POST bans",
            "DELETE bans/x",
            "GET people",
            "POST people/x",
            "DELETE people/x",
            "POST people/x/links",
        )
        for route in *routes, "POST announcement", "DELETE reports/x":
            method, path = route.split()
            self.assertEqual(self.server.request(method, f"{ADMIN}/{path}").status, 401)


class Overview(ModerationTest):
    def test_an_announcement_of_another_process_reaches_present_and_later_players(self):
        actions.announce(self.server.store, "Restart at noon", 60)
        self.server.advance(1)
        later = self.server.hello(self.room)
        for socket in self.socket, later:
            self.assertEqual(socket.take()[-1]["text"], "Restart at noon")
        self.server.advance(60)
        self.assertEqual(self.from_there("/api/v1/announcement").json["text"], "")

    def test_search_and_figures(self):
        self.server.create("go")

        def found(text):
            return [
                r["id"] for r in self.admin("GET", f"search?q={text}").json["rooms"]
            ]

        for text in self.room[:6].upper(), "tally", "roll", f"http://x/r/{self.room}":
            self.assertEqual(found(text), [self.room])
        self.assertEqual((len(found("")), found("%25")), (2, []))
        self.server.try_command(
            self.room, self.host, {"type": "explode", "place": "decide"}
        )
        self.flushLoggedErrors()
        (node,) = self.admin("GET", "stats").json["nodes"]
        self.assertEqual((node["players"], node["faults"]), (1, {"tally": 1}))
        self.assertIn(THEIRS, [each["address"] for each in node["addresses"]])
