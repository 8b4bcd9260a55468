from types import SimpleNamespace

from gameserv.net import lan
from tests.support.memory import ServerTest


def adapters(**addresses):
    return lambda: [
        SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in addresses.items()
    ]


class Invitations(ServerTest):
    def setUp(self):
        super().setUp()
        found = adapters(
            lo="127.0.0.1", docker0="172.17.0.1", ip6=("::1", 0, 0), wlan0="192.0.2.7"
        )
        self.patch(lan.ifaddr, "get_adapters", found)

    def invite(self, listening_on, host, query=""):
        self.server.gateway.listening_on = listening_on
        path = f"/api/v1/rooms/go/invitation{query}"
        found = self.server.request("GET", path, headers={"Host": host}).json
        return found["url"], found["local_only"]

    def test_a_page_on_localhost_invites_to_the_network_address(self):
        for host in [
            "localhost:8080",
            "127.0.0.1:8080",
            "[::1]:8080",
            "0.0.0.0:8080",
            "LocalHost:8080",
        ]:
            self.assertEqual(
                self.invite("0.0.0.0", host), ("http://192.0.2.7:8080/r/go", False)
            )

    def test_a_loopback_server_admits_that_no_phone_can_come(self):
        self.assertEqual(
            self.invite("127.0.0.1", "localhost"), ("http://localhost/r/go", True)
        )

    def test_behind_a_proxy_the_browser_knows_the_address_best(self):
        found = self.invite(
            "127.0.0.1", "127.0.0.1:8080", "?base=https://club.example/games/"
        )
        self.assertEqual(found, ("https://club.example/games/r/go", False))

    def test_a_base_must_be_a_web_address(self):
        answer = self.server.request(
            "GET", "/api/v1/rooms/go/invitation?base=javascript:1"
        )
        self.assertProblem(answer, 422, "invalid", field="base")


class QuickPlay(ServerTest):
    def ask(self):
        body = {"game": "highcard", "name": "Ana"}
        return self.server.begin("POST", "/api/v1/quick-play", body)

    def test_it_fills_one_room_after_another_even_when_all_ask_at_once(self):
        self.server.disk.held = True
        asking = [self.ask() for _ in range(3)]
        self.server.disk.release()
        self.server.advance(0)
        first, second, third = (each.answer().json for each in asking)
        self.assertEqual(
            (first["id"], second["player"], third["player"]), (second["id"], 1, 0)
        )
        self.assertEqual(
            self.server.state(first["id"], first["token"])["status"], "playing"
        )

    def test_it_passes_over_private_locked_and_abandoned_rooms(self):
        abandoned = self.ask().answer().json["id"]
        self.server.advance(31)
        private = self.server.create("highcard")
        locked = self.server.create("highcard", listed=True, password="pw")
        self.assertNotIn(self.ask().answer().json["id"], [abandoned, private, locked])

    def test_it_takes_a_listed_room_that_somebody_made(self):
        room = self.server.create("highcard", listed=True)
        self.assertEqual(self.ask().answer().json["id"], room)
