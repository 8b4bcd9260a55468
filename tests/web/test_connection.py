import re

from playwright.sync_api import expect

from tests.support.browser import HOST, BrowserTest, button, close_sheet, open_sheet
from tests.support.process import until
from tests.support.relay import Relay
from tests.web import outside


def wake(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


class BadLinks(BrowserTest):
    expected = "WebSocket connection|net::ERR_"

    def setUp(self):
        super().setUp()
        self.env = outside.installed(self.folder)
        self.open_server(env=self.env, listen=self.reserve_port())
        self.room = self.server.create("nim", options={"sticks": 30})

    def taken(self):
        return self.server.state(self.room)["view"]["taken"]

    def take(self, token, count):
        self.server.command(self.room, token, {"type": "take", "count": count})

    def test_a_restart_keeps_the_seat_and_what_was_tapped_and_typed_meanwhile(self):
        ana, bo = self.join(self.room, "Ana"), self.join(self.room, "Bo")
        button(ana, "Take 1").click()
        bo.reload()
        expect(bo).to_have_title("● Your turn · Nim")
        expect(bo.locator("video")).to_have_count(1)
        self.server.stop()
        expect(bo.get_by_text("Reconnecting…")).to_be_visible()
        open_sheet(bo, "Chat").get_by_label("Message").fill("still there?")
        bo.keyboard.press("Enter")
        expect(bo.get_by_role("log")).to_contain_text("Not sent yet")
        self.screenshot(bo, "unsent")
        close_sheet(bo)
        # Over plain http there is no wake lock, so a video keeps the screen on.
        expect(bo.locator("video")).to_have_js_property("paused", False)
        button(bo, "Take 2").click()
        expect(button(bo, "Take 2")).to_have_attribute("aria-busy", "true")
        self.open_server(env=self.env, listen=str(self.server.port))
        expect(ana.get_by_text("27 sticks")).to_be_visible()
        expect(open_sheet(ana, "Chat").get_by_role("log")).to_have_text(
            "Bo still there?"
        )
        expect(bo.get_by_text("Reconnecting…")).to_have_count(0)

    def test_a_join_and_a_message_whose_answers_were_lost_count_once(self):
        def lose_the_answer(route):
            if route.request.method != "POST" or route.request.url in lost:
                return route.continue_()
            path = route.request.url.removeprefix(self.base)
            headers = route.request.headers
            token = headers.get("authorization", "").removeprefix("Bearer ")
            person = {k: v for k, v in headers.items() if k == "person-key"}
            body = route.request.post_data_json
            self.server.request("POST", path, body, token, headers=person)
            lost.append(route.request.url)
            return route.abort()

        lost = []
        self.server.join(self.room, "Bo")
        ana = self.page(f"/r/{self.room}")
        ana.route(re.compile("/(players|chat)$"), lose_the_answer)
        ana.get_by_label("Your name").fill("Ana")
        ana.keyboard.press("Enter")
        expect(ana.get_by_role("alert")).to_contain_text("cannot be reached")
        ana.reload()  # the room is now full, but she is led to her own seat
        open_sheet(ana, "Chat")
        for text in "one", "two":
            ana.get_by_label("Message").fill(text)
            ana.keyboard.press("Enter")
        expect(ana.get_by_role("log").locator("p")).to_have_text(["Ana one", "Ana two"])
        self.assertEqual(len(lost), 2)

    def test_taps_that_are_doubled_lost_or_late(self):
        relay = Relay(self.server.port)
        self.addCleanup(relay.stop)
        self.base = f"http://{HOST}:{relay.port}"
        ana = self.join(self.room, "Ana")
        bo = self.server.join(self.room, "Bo")
        self.server.hello(self.room, bo)
        refusal = ana.get_by_role("alert")

        def lose(direction, name, taps=1):
            expect(button(ana, name)).to_be_visible()
            relay.losing, relay.lost = direction, 0
            for _ in range(taps):
                button(ana, name).click()
            until(lambda: relay.lost, "a message to be lost")

        def recover():
            relay.losing = None
            wake(ana)

        # Tapped twice with no answer: it must not be her next move too.
        lose("down", "Take 1", taps=2)
        until(self.taken, "her move")
        self.take(bo, 2)
        recover()
        expect(ana.get_by_text("27 sticks")).to_be_visible()
        expect(ana.locator("[aria-busy]")).to_have_count(0)
        expect(refusal).to_have_count(0)
        self.assertEqual(self.taken(), [1, 2])

        # Meanwhile she moves on another device, and the turn comes round again.
        lose("up", "Take 3")
        self.take(self.token(ana), 1)
        self.take(bo, 1)
        recover()
        expect(refusal).to_contain_text("Too late")

        lose("up", "Take 2")
        ana.evaluate("() => { const now = Date.now; Date.now = () => now() + 60000 }")
        recover()
        expect(refusal).to_contain_text("That tap was lost")
        self.assertEqual(self.taken(), [1, 2, 1, 1])

        # Her move arrives, but not its answer. She taps again on the old table.
        lose("down", "Take 1")
        until(lambda: len(self.taken()) == 5, "her move")
        self.take(bo, 1)
        button(ana, "Take 3").click()
        recover()
        expect(refusal).to_contain_text("Too late")
        self.assertEqual(self.taken(), [1, 2, 1, 1, 1, 1])

        # After the move, "Hint" slides under the finger.
        box = button(ana, "Take 2").bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        ana.mouse.click(*spot)
        expect(button(ana, "Take 2")).to_have_count(0)
        ana.mouse.down(click_count=2)
        ana.mouse.up(click_count=2)
        expect(ana.get_by_role("dialog")).to_have_count(0)
        ana.mouse.click(*spot)
        expect(ana.get_by_role("dialog", name="Hint")).to_be_visible()

    def test_the_countdown_ignores_a_wrong_clock(self):
        room, [host, _] = self.server.table("huddle")
        self.server.command(room, host, "start")
        page = self.page(None)
        page.add_init_script("const now = Date.now; Date.now = () => now() + 7e9")
        page.goto(f"{self.base}/r/{room}?watch")
        expect(page.get_by_role("timer")).to_have_text("13 days")
