import json
import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, BrowserTest, button, menu, result
from tests.support.people import RESIGN, Person, open_the_game
from tests.support.process import until
from tests.support.receivers import Subscriber

MARKUP = "<img src=x>"


def link(page, name):
    return page.get_by_role("link", name=name)


WHO = "import('/web/lib/person.js').then((it) => it.person())"
# No push service is at hand. Each subscription has the next number as its endpoint.
PUSH_SERVICE = """
Object.defineProperty(Notification, "permission", { value: "granted" });
Notification.requestPermission = async () => "granted";
const held = {
  toJSON: () => ({ endpoint: `https://push.example/${localStorage.made}`, keys: KEYS }),
  unsubscribe: async () => { localStorage.made = Number(localStorage.made ?? 0) + 1; },
};
PushManager.prototype.getSubscription = async () => held;
PushManager.prototype.subscribe = async () => localStorage.refuses ? null() : held;
"""


class People(BrowserTest):
    def test_a_guest_sees_the_terms_and_agrees_to_a_change(self):
        server = self.open_server()
        options = {"duel": True, "size": 13, "clock_seconds": 75}
        room = server.create("go", options=options, rated=True, listed=True)
        host = Person(server, "Bo").join(room)
        phone, sent = self.page(), []
        phone.on("websocket", lambda it: it.on("framesent", lambda f: sent.append(f)))
        expect(link(phone, re.compile("Rated.*13.*75 seconds"))).to_be_visible()
        phone.goto(f"{self.base}/r/{room}")
        expect(phone.locator(".gate-terms")).to_contain_text(re.compile("Rated.*13"))
        self.review(phone, "terms-join")
        server.command(room, host, {"type": "configure", "options": {"size": 19}})
        self.enter(phone, "Ana")
        expect(phone.get_by_text(re.compile("changed this.*19"))).to_be_visible()
        self.review(phone, "terms-agree")
        seen = server.state(room)["turn"]
        button(phone, "I agree").click()
        expect(phone.locator(".go-board")).to_be_visible()
        taps = [each for each in map(json.loads, sent) if "command" in each]
        self.assertEqual([each.get("turn") for each in taps], [seen])

    def test_a_rated_game_goes_on_from_a_second_device_and_into_history(self):
        self.expected = "401|403"
        server, phone = self.open_server(), self.page()
        button(phone, re.compile("^Go Surround")).click()
        phone.get_by_text("More", exact=True).click()
        phone.get_by_label("Rated").check()
        self.enter(phone, "Ana")
        room = phone.url.rpartition("/")[2]
        rival = Person(server, MARKUP).join(room)

        def both_move():
            """Or the match would not count."""
            seat = laptop.evaluate("JSON.stringify(localStorage)")
            own = re.search(r"0\.[\w-]{32}", seat)[0]
            until(lambda: server.state(room)["status"] == "playing", "the match")
            first = server.state(room, own)["legal"]
            open_the_game(server, room, *([own, rival] if first else [rival, own]))

        laptop = self.page(f"/r/{room}", DESKTOP)
        link(laptop, "from another device").click()
        phone.goto(self.base)
        link(phone, "Profile").click()
        button(phone, "Add a device").click()
        code = phone.locator(".link-code code").inner_text()
        self.review(phone, "people-link")
        laptop.get_by_label("Code").fill(code)
        button(laptop, "Use this code").click()
        expect(laptop).to_have_title("● Your turn · Go")

        both_move()
        server.command(room, rival, RESIGN)
        expect(result(laptop)).to_contain_text("Your rating: 1605? (+105)")
        server.command(room, rival, "rematch")
        button(laptop, "Play again").click()
        both_move()
        phone.goto(f"{self.base}/r/{room}")
        menu(phone, "Resign")
        button(phone, "Yes, resign").click()
        expect(result(phone)).to_contain_text(f"Games won: Ana 1, {MARKUP} 1")
        expect(result(phone)).to_contain_text("(−")
        self.review(phone, "people-result")
        server.command(room, rival, "rematch")
        button(phone, "Play again").click()
        expect(phone).to_have_title("● Your turn · Go")

        phone.goto(self.base)
        expect(link(phone, f"Your turn · {MARKUP}")).to_be_visible()
        expect(phone.get_by_text("Go · Lost")).to_be_visible()
        expect(button(phone, re.compile(f"^Challenge {MARKUP} #"))).to_be_visible()
        expect(phone.get_by_text("You resigned.")).to_be_visible()
        link(phone, "Review").last.scroll_into_view_if_needed()
        self.review(phone, "people-lobby")
        link(phone, "Review").last.click()
        expect(phone.get_by_label("Which game")).to_have_value("1")
        expect(phone.locator(".past .go-board")).to_be_visible()

        phone.goto(f"{self.base}/?leaderboard=go")
        expect(phone.get_by_role("listitem")).to_have_count(2)
        self.review(phone, "people-leaderboard")
        link(phone, "Ana").click()
        expect(phone.get_by_role("img", name="went from 1500")).to_be_visible()
        self.review(phone, "people-profile")

        phone.goto(f"{self.base}/?me")
        button(phone, re.compile("^Remove")).click()
        expect(laptop.get_by_role("alert")).to_have_text("Your seat here is gone.")
        with phone.expect_download() as saved:
            button(phone, "Download my data").click()
        self.assertEqual(len(json.loads(saved.value.path().read_text())["matches"]), 2)
        button(phone, "Erase my profile").click()
        button(phone, "Yes, erase everything").click()
        expect(phone.get_by_role("heading", name="What shall we play?")).to_be_visible()
        self.assertNotIn("Ana", str(server.state(room)))

    def test_a_device_keeps_its_profiles_apart_and_outlives_its_storage(self):
        server, page = self.open_server(), self.page(None)
        room, bo = server.create("go"), Person(server, "Bo")
        page.goto(f"{self.base}/r/{room}")
        self.enter(page, "Ana")
        bo.join(room)

        def enter_by(label):
            with page.expect_navigation():
                button(page, label).click()
            expect(page.locator("main[data-seq]")).to_be_visible()
            return server.state(room, self.token(page))["you"]["player"]

        page.goto(f"{self.base}/?me={room}#{bo.call('POST', 'me/links').json['code']}")
        self.assertEqual(enter_by("Use this code"), 1)
        page.evaluate("localStorage.clear()")
        page.goto(f"{self.base}/?me")
        expect(page.get_by_role("heading", name="Bo")).to_be_visible()
        page.goto(f"{self.base}/?me={room}")
        expect(button(page, "Switch to Ana")).to_be_visible()
        self.review(page, "people-switch")
        self.assertEqual(enter_by("Switch to Ana"), 0)
        (cookie,) = page.context.cookies()
        self.assertEqual(
            (cookie["path"], cookie["httpOnly"]), ("/api/v1/recovery", True)
        )


class SecureContext(BrowserTest):
    def setUp(self):
        super().setUp()
        self.base = self.open_server().url.replace("127.0.0.1", "localhost")
        self.room = self.server.create("go", options={"duel": True})
        self.ana = self.join(self.room, "Ana")
        self.devtools = self.ana.context.new_cdp_session(self.ana)

    def test_a_passkey_brings_back_a_browser_that_forgot_everything(self):
        page = self.ana
        authenticator = {
            "protocol": "ctap2",
            "transport": "internal",
            "hasResidentKey": True,
            "hasUserVerification": True,
            "isUserVerified": True,
        }
        self.devtools.send("WebAuthn.enable")
        self.devtools.send(
            "WebAuthn.addVirtualAuthenticator", {"options": authenticator}
        )
        # As with the credentials that password managers make.
        page.add_init_script("PublicKeyCredential.prototype.toJSON = () => null()")
        page.goto(f"{self.base}/?me")
        button(page, "Add a passkey").click()
        expect(page.get_by_text("Passkey (Chrome, Linux)")).to_be_visible()
        page.evaluate("localStorage.clear()")
        page.context.clear_cookies()
        page.reload()
        with page.expect_request("**/people/passkey") as signing_in:
            button(page, "Use a passkey").click()
        expect(link(page, "Waiting to start")).to_be_visible()
        body = signing_in.value.post_data_json
        replayed = self.server.request("POST", "/api/v1/people/passkey", body)
        self.assertEqual(replayed.json["code"], "wrong_passkey")

    def test_a_visit_renews_a_subscription_that_the_server_has_dropped(self):
        page, keys = self.ana, json.dumps(Subscriber("").keys)
        page.add_init_script(PUSH_SERVICE.replace("KEYS", keys))
        page.goto(f"{self.base}/?me")
        button(page, "Turn alerts on").click()
        expect(button(page, "Turn alerts off")).to_be_visible()
        ana = Person(self.server, made=page.evaluate(WHO))
        ana.call("DELETE", "me/push")
        with page.expect_response(
            lambda it: it.request.method == "POST" and it.url.endswith("me/push")
        ):
            page.goto(f"{self.base}/r/{self.room}")
        self.assertEqual(
            ana.get("me/export")["push_endpoints"], ["https://push.example/2"]
        )

        ana.call("DELETE", "me/push")
        page.evaluate("localStorage.refuses = 1")
        page.reload()
        menu(page, "Turn alerts")
        expect(button(page, "Turn alerts on")).to_be_visible()

    def test_the_manifest_is_valid_and_the_worker_serves_alerts(self):
        page = self.ana
        manifest = self.devtools.send("Page.getAppManifest")
        self.assertEqual(
            (manifest["errors"], manifest["manifest"]["scope"]), ([], f"{self.base}/")
        )
        with page.context.expect_event("serviceworker") as started:
            page.evaluate("void navigator.serviceWorker.register('/web/worker.js?hr')")
        worker = started.value
        until(lambda: worker.evaluate("Boolean(self.onpush)"), "the worker")
        # No push service is at hand, and a headless browser shows no notifications.
        shown = worker.evaluate("""() => new Promise((shown) => {
            registration.showNotification = (title, options) => shown([title, options]);
            const data = '{"type": "turn.began", "room": "abc", "title": "Go"}';
            onpush({ data: new PushEvent("push", { data }).data, waitUntil() {} });
        })""")
        self.assertEqual(
            (shown[0], shown[1]["data"]), ("Ti si na redu", f"{self.base}/r/abc")
        )
        ana = Person(self.server, made=page.evaluate(WHO))
        old, new = (Subscriber(f"https://push.example/{n}").json for n in (1, 2))
        ana.call("POST", "me/push", old)
        worker.evaluate(
            "(change) => new Promise((waitUntil) => "
            "onpushsubscriptionchange({ ...change, waitUntil }))",
            {"oldSubscription": old, "newSubscription": new},
        )
        self.assertEqual(ana.get("me/export")["push_endpoints"], [new["endpoint"]])
