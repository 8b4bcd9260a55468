"""When pushes and webhooks are sent. The real exchanges are in e2e/test_alerts.py."""

import json
from base64 import urlsafe_b64decode
from ipaddress import ip_address

from twisted.internet.defer import Deferred
from twisted.logger import capturedLogs

from gameserv.community.notifications.sending import Alert, alert
from gameserv.net.http.outgoing import is_public
from tests.community.people.test_identity import VOTE, PeopleTest
from tests.support.people import RESIGN, Person, duel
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
        self.subscriber = Subscriber(endpoint)
        return self.bo.call("POST", "me/push", self.subscriber.json)

    def shown(self):
        return [self.subscriber.read(body)["type"] for *_, body in self.posts]

    def begin_turn(self):
        self.server.advance(60)
        self.server.command(self.room, self.black, VOTE)
        self.server.advance(1)

    def test_a_feature_sends_any_alert_to_each_subscribed_device(self):
        what = Alert("table.ready", "Spring cup", path="t/abc")
        self.server.store.execute(alert(self.bo.id, what), alert(self.ana.id, what))
        self.server.advance(3)
        ((*_, body),) = self.posts
        self.assertEqual(self.subscriber.read(body)["path"], "t/abc")

    def test_the_contact_is_the_subscribers_site_and_a_signature_is_reused(self):
        origin = {"Origin": "https://Club.example:443"}
        bo = Person(self.server, made=vars(self.bo), headers=origin)
        bo.call("POST", "me/push", self.subscriber.json)
        self.server.poster.status = 503
        self.begin_turn()
        self.server.advance(4)
        first, second = (headers for _, headers, _ in self.posts)
        self.assertEqual(first["Authorization"], second["Authorization"])
        claims = urlsafe_b64decode(first["Authorization"].split(".")[1] + "==")
        self.assertEqual(json.loads(claims)["sub"], "https://club.example")
        self.assertEqual(first["Urgency"], "high")

    def test_a_failure_is_logged_once_and_counted_and_retry_after_is_heeded(self):
        self.server.poster.status, self.server.poster.retry_after = 429, 100
        with capturedLogs() as logs:
            self.begin_turn()
            self.server.advance(95)
            self.assertEqual(len(self.posts), 1)
            self.server.advance(10)
        self.assertEqual(
            [each["why"] for each in logs if "why" in each],
            ["push.example answered 429"],
        )
        metrics = self.server.request(
            "GET", "/metrics", headers={"Host": "localhost"}
        ).body.decode()
        self.assertIn('gameserv_failed_deliveries_total{channel="push"} 2', metrics)
        self.assertIn('gameserv_outbox_messages{channel="push"} 1', metrics)

    def test_a_forgotten_page_of_a_slow_game_only_delays_the_alert(self):
        self.server.hello(self.room, self.white)
        self.begin_turn()
        self.server.advance(200)
        self.server.command(self.room, self.white, "pass")
        self.server.command(self.room, self.black, {**VOTE, "point": 7})
        self.server.advance(290)
        self.assertEqual(self.posts, [])
        self.server.advance(15)
        self.assertEqual(self.shown(), ["turn.began"])

    def test_a_request_to_undo_and_the_end_of_the_game_are_told(self):
        self.room, self.black, _ = duel(
            self.server, self.ana, self.bo, rated=False, days_per_move=3
        )
        self.begin_turn()
        for command in "undo", RESIGN:
            self.server.command(self.room, self.black, command)
            self.server.advance(1)
        self.assertEqual(self.shown(), ["turn.began", "undo.asked", "match.ended"])

    def test_endpoints_that_never_answer_hold_up_only_their_own_person(self):
        slow, silent, hanging = Person(self.server), "https://silent.example/", []
        post = self.server.poster.post

        async def hang(url, *rest):
            answer = await post(url, *rest)
            if url == silent:
                hanging.append(Deferred())
                await hanging[-1]
            return answer

        self.server.poster.post = hang
        slow.call("POST", "me/push", Subscriber(silent).json)
        what = Alert("table.ready", "Spring cup", path="t/abc")
        self.server.advance(60)
        self.server.store.execute(*(alert(slow.id, what) for _ in range(40)))
        self.server.advance(3)
        self.server.command(self.room, self.black, VOTE)
        self.server.advance(1)
        self.assertEqual([url for url, *_ in self.posts], [silent] * 4 + [ENDPOINT])
        while hanging:
            hanging.pop().callback(None)
        self.assertEqual(len(self.posts), 41)

    def test_a_worker_that_knows_the_old_secret_replaces_a_subscription(self):
        old, new = self.subscriber.json, Subscriber(f"{ENDPOINT}/new").json
        guessed = old | {"keys": old["keys"] | {"auth": "AAAA"}}
        for known, status in (guessed, 404), (old, 201), (old, 404):
            body = {"old": known, "new": new}
            answer = self.server.request("POST", "/api/v1/push/replacements", body)
            self.assertEqual(answer.status, status)
        self.begin_turn()
        self.assertEqual([url for url, *_ in self.posts], [new["endpoint"]])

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
        self.assertFalse(self.bo.get("me/push")["subscribed"])

    def test_an_endpoint_with_an_impossible_name_is_no_fault_of_the_servers(self):
        self.subscribe("https://push..example/")
        self.begin_turn()
        self.assertEqual(self.shown(), ["turn.began"])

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

    def test_one_that_is_answered_with_410_is_not_sent_again(self):
        self.server.poster.status = 410
        self.server.table("highcard")
        self.server.advance(30)
        self.assertEqual(len(self.server.poster.posts), 1)
