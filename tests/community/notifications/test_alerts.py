"""When pushes and webhooks are sent. The real exchanges are in e2e/test_alerts.py."""

import json
from ipaddress import ip_address

from gameserv.net.http.outgoing import is_public
from tests.community.people.test_identity import VOTE, PeopleTest
from tests.support.people import RESIGN, duel
from tests.support.receivers import Subscriber

ENDPOINT = "https://push.example/abc"


class Pushes(PeopleTest):
    def setUp(self):
        super().setUp()
        self.assertEqual(self.subscribe(ENDPOINT).status, 201)
        self.room, self.black, self.white = duel(
            self.server, self.ana, self.bo, days_per_move=3
        )
        self.posts = self.server.poster.posts

    def subscribe(self, endpoint):
        return self.bo.call("POST", "me/push", Subscriber(endpoint).json)

    def test_an_absent_player_gets_one_that_lasts_until_the_deadline(self):
        self.server.advance(60)
        self.server.command(self.room, self.black, VOTE)
        self.server.advance(200)
        ((url, headers, _),) = self.posts
        self.assertEqual(url, ENDPOINT)
        self.assertNotIn(self.room, str(headers))

    def test_a_present_player_gets_one_only_after_going_away(self):
        socket = self.server.hello(self.room, self.white)
        self.server.command(self.room, self.black, VOTE)
        self.server.advance(20)
        socket.drop()
        self.server.advance(100)
        self.assertEqual(self.posts, [])
        self.server.advance(25)
        self.assertEqual(len(self.posts), 1)

    def test_retries_outlast_a_restart_and_end_with_the_turn(self):
        self.server.poster.status = 503
        self.server.advance(60)
        self.server.command(self.room, self.black, VOTE)
        self.server.advance(1)
        self.server.restart()
        self.server.advance(2.5)
        self.assertEqual(len(self.posts), 2)
        self.server.command(self.room, self.white, "pass")
        self.server.advance(30)
        self.assertEqual(len(self.posts), 2)
        self.assertEqual(self.server.store.sql("SELECT * FROM outbox"), [])

    def test_a_subscription_that_is_gone_is_forgotten(self):
        self.server.poster.status = 410
        self.server.advance(60)
        self.server.command(self.room, self.black, VOTE)
        self.server.advance(1)
        self.assertFalse(self.bo.get("me/devices")["devices"][0]["push"])

    def test_only_a_public_https_endpoint_is_taken(self):
        for endpoint in [
            *("http://push.example/", "https:///x", "https://a:b@push.example/"),
            *("https://127.0.0.1/", "https://[::1]/", "https://10.0.0.1:8443/"),
            *("https://push.example:x/", "https://push.example/\n"),
        ]:
            self.assertProblem(
                self.subscribe(endpoint), 422, "invalid", field="endpoint"
            )
        bad = {"endpoint": ENDPOINT, "keys": {"p256dh": "AAAA", "auth": "AAAA"}}
        self.assertProblem(self.bo.call("POST", "me/push", bad), 422, "invalid")

    def test_no_form_of_a_private_address_counts_as_public(self):
        private = (
            "0.0.0.0 169.254.0.1 100.64.0.1 224.0.0.1 192.168.0.1 :: fe80::1 fd00::1"
        )
        private += " ::ffff:127.0.0.1 2002:7f00:1:: 64:ff9b::7f00:1 ff02::1"
        self.assertEqual([a for a in private.split() if is_public(ip_address(a))], [])
        self.assertTrue(all(is_public(ip_address(a)) for a in ("1.2.3.4", "2a00::1")))


class Webhooks(PeopleTest):
    settings = "webhooks.url=http://127.0.0.1/", "webhooks.secret=whsec_c2VjcmV0"

    def test_guests_turns_and_results_are_sent_without_any_card(self):
        room, (ana, bo) = self.server.table("highcard")
        self.server.command(room, ana, self.server.state(room, ana)["legal"][0])
        self.server.command(room, bo, RESIGN)
        self.server.advance(1)
        sent = [json.loads(body) for _, _, body in self.server.poster.posts]
        first, second, last = sorted(sent, key=lambda each: each["data"]["seq"])
        players = [{"player": 1, "name": "Player 1", "person": None}]
        self.assertEqual(
            second["data"],
            {"room": room, "game": "highcard", "seq": 3, "players": players},
        )
        self.assertEqual((first["type"], last["type"]), ("turn.began", "match.ended"))
        self.assertEqual(last["data"]["result"]["winners"], [0])
