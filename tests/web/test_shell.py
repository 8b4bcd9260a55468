import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, HOST, MODULES, PHONE, BrowserTest, button
from tests.support.process import install_game, until
from tests.support.relay import Relay

MARKUP = "<img src=x onerror=alert(1)>"


def scan(page):
    """What a phone's camera would read from the QR code, by an independent decoder."""
    page.evaluate((MODULES / "jsqr/dist/jsQR.js").read_text() + ";0")
    return page.locator(".qr").evaluate("""(svg) => {
        const side = svg.viewBox.baseVal.width * 4;
        const pen = new OffscreenCanvas(side, side).getContext("2d");
        pen.fillStyle = "white";
        pen.fillRect(0, 0, side, side);
        pen.setTransform(4, 0, 0, 4, 16, 16);
        pen.fillStyle = "black";
        pen.fill(new Path2D(svg.querySelector("path").getAttribute("d")));
        return jsQR(pen.getImageData(0, 0, side, side).data, side, side).data;
    }""")


class Lobby(BrowserTest):
    def test_from_the_front_page_to_a_game_with_a_friend_under_a_path_prefix(self):
        relay = Relay(self.open_server().port, "/games")
        self.addCleanup(relay.stop)
        self.base = f"http://{HOST}:{relay.port}/games"
        ana = self.page()
        self.assertFalse(ana.evaluate("isSecureContext"))
        button(ana, re.compile("^Go Surround")).click()
        ana.get_by_label("Size").select_option("13")
        ana.get_by_label(re.compile("^Teams")).check()
        ana.get_by_label("Public").check()
        self.review(ana, "new-room")
        self.enter(ana, "Ana")
        expect(ana.locator(".points button")).to_have_count(169)

        button(ana, "Invite").click()
        self.assertEqual(
            [ana.get_by_label("Invitation link").input_value(), scan(ana)],
            [ana.url] * 2,
        )
        button(ana, "Copy").click()
        expect(button(ana, "Copied")).to_be_visible()
        self.review(ana, "invite")

        bo = self.page(viewport=DESKTOP)
        listed = bo.get_by_role("link", name="Ana · 1 player")
        expect(listed).to_be_visible()
        self.review(bo, "lobby")
        listed.click()
        expect(bo.get_by_text("At the table: Ana")).to_be_visible()
        self.review(bo, "door")
        self.enter(bo, "Bo")

        ana.goto(self.base + "/")
        mine = ana.get_by_role("link", name="Your turn · Ana and Bo")
        expect(mine).to_be_visible()
        self.review(ana, "lobby")
        mine.click()
        expect(ana).to_have_title("● Your turn · Go")

    def test_quick_play_and_a_code_lead_to_the_same_room(self):
        self.open_server()
        pages = [self.page() for _ in range(3)]
        for page in pages[:2]:
            button(page, re.compile("^Go Surround")).click()
            page.get_by_label("Your name").fill("Ana")
            button(page, "Quick play").click()
            expect(page.locator("main[data-seq]")).to_be_visible()
        pages[2].get_by_label("Room code").fill(
            f" {pages[0].url.rpartition('/')[2].upper()} "
        )
        pages[2].keyboard.press("Enter")
        self.enter(pages[2], "Cy")
        expect(pages[0].locator(".players li")).to_have_count(3)

    def test_a_wrong_link_says_so_and_offers_a_way_on(self):
        self.expected = "404"
        self.open_server()
        page = self.page("/r/nosuchroom/")
        expect(
            page.get_by_role("heading", name="This room is not here")
        ).to_be_visible()
        page.get_by_role("link", name="See all games").click()
        page.get_by_label("Room code").fill("nosuchroom")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("no such room")

    def test_a_loopback_server_says_why_phones_cannot_join(self):
        self.base = self.open_server().url
        page = self.join(self.server.create("go"), "Ana")
        button(page, "Invite").click()
        expect(page.get_by_text("Phones cannot join")).to_contain_text("make party")


class Room(BrowserTest):
    def test_names_and_chat_stay_text_and_the_host_can_kick(self):
        room = self.open_server().create("go")
        ana, bo = self.join(room, "Ana"), self.join(room, MARKUP)
        watcher = self.page(f"/r/{room}")
        button(watcher, "Just watch").click()
        expect(watcher.get_by_role("link", name="Take a seat")).to_be_visible()
        bo.get_by_label("Message").fill("<b>hi</b>")
        bo.keyboard.press("Enter")
        for page in ana, watcher:
            expect(page.get_by_role("log")).to_have_text(f"{MARKUP} <b>hi</b>")
        expect(button(bo, "Remove Ana")).to_have_count(0)
        button(ana, f"Remove {MARKUP}").click()
        button(ana, "Yes, remove").click()
        expect(bo.get_by_role("alert")).to_contain_text("The host removed you")
        self.enter(bo, "Bo")
        button(ana, "Leave").click()
        button(ana, "Yes, leave").click()
        expect(bo.locator(".players li")).to_have_text([re.compile("Bo.*you · host")])

    def test_the_host_adds_a_bot_and_hands_it_an_absent_players_seat(self):
        self.open_server("bots.think_seconds=0.01")
        room = self.server.create("bela")
        ana, bo = self.join(room, "Ana"), self.join(room, "Bo")
        button(ana, "Add a bot").click()
        expect(bo.locator(".players li")).to_have_count(3)
        bo.close()
        button(ana, "Let a bot play for Bo").click()
        expect(ana.locator(".players small", has_text="bot")).to_have_count(2)
        button(ana, "Start the game").click()
        expect(ana).to_have_title("● Your turn · Bela")

    def test_a_password_is_asked_for(self):
        self.expected = "403"
        room = self.open_server().create("go", password="sesame")
        page = self.page(f"/r/{room}")
        page.get_by_label("Your name").fill("Ana")
        page.get_by_label("Password").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not this room's password")
        page.get_by_label("Password").fill("sesame")
        self.enter(page, "Ana")

    def test_a_game_with_no_table_is_hosted_and_played_through_a_plain_one(self):
        self.open_server(
            env=install_game(self.folder, "fingers", "tests.support.toys:Fingers")
        )
        room = self.server.create("fingers")
        ana, bo = self.join(room, "Ana"), self.join(room, "Bo")
        button(ana, "Options").click()
        ana.get_by_label("Goal").fill("7")
        button(ana, "Save").click()
        button(ana, "Move Bo up").click()
        expect(bo.locator(".players li").first).to_contain_text("Bo")
        self.assertEqual(self.server.state(room)["options"]["goal"], 7)
        self.review(ana, "waiting")
        button(ana, "Start the game").click()
        button(ana, "Show 1").click()
        button(bo, "Show 5").click()
        expect(ana.get_by_role("heading", name="Bo wins!")).to_be_visible()

    def test_the_countdown_ignores_a_wrong_clock(self):
        room = self.open_server("go.round_seconds=600").create("go")
        page = self.page(None)
        page.add_init_script("const now = Date.now; Date.now = () => now() + 7e9")
        page.goto(f"{self.base}/r/{room}")
        self.enter(page, "Ana")
        button(page, "Pass").click()
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"9:[345]\d"))

    def test_a_touch_screen_over_plain_http_is_kept_awake_by_a_video(self):
        page = self.join(self.open_server().create("go"), "Ana", PHONE)
        button(page, "Sound on your turn").click()
        expect(page.locator("video")).to_have_js_property("paused", False)


class BadLinks(BrowserTest):
    expected = "WebSocket connection|ERR_CONNECTION_REFUSED"

    def setUp(self):
        super().setUp()
        self.room = self.open_server().create("go", options={"teams": True})

    def play(self, page, point):
        button(page, point).click()
        button(page, f"Play {point}").click()

    def through_a_relay(self):
        relay = Relay(self.server.port)
        self.addCleanup(relay.stop)
        self.base = f"http://{HOST}:{relay.port}"
        return relay, self.join(self.room, "Ana")

    def wake(self, page):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def test_a_reload_and_a_restart_keep_the_seat_and_a_tap_made_meanwhile(self):
        ana, bo = self.join(self.room, "Ana"), self.join(self.room, "Bo")
        self.play(ana, "E5")
        bo.reload()
        expect(bo).to_have_title("● Your turn · Go")
        self.server.stop()
        expect(bo.get_by_text("Reconnecting…")).to_be_visible()
        self.play(bo, "C3")
        self.open_server(listen=str(self.server.port))
        expect(button(ana, "C3, White, last move")).to_be_visible()
        expect(bo.get_by_text("Reconnecting…")).to_have_count(0)

    def test_a_tap_whose_answer_was_lost_counts_once_with_no_complaint(self):
        relay, ana = self.through_a_relay()
        relay.losing = "down"
        self.play(ana, "E5")
        expect(ana.get_by_text("Reconnecting…")).to_be_visible()
        seq = self.server.state(self.room)["seq"]
        relay.losing = None
        self.wake(ana)
        expect(button(ana, "E5, Black, last move")).to_be_visible()
        expect(ana.get_by_role("alert")).to_have_count(0)
        self.assertEqual(self.server.state(self.room)["seq"], seq)

    def test_a_tap_that_was_lost_long_ago_is_visibly_refused(self):
        relay, ana = self.through_a_relay()
        relay.losing = "up"
        self.play(ana, "E5")
        until(lambda: relay.lost, "the tap to be lost")
        ana.evaluate("() => { const now = Date.now; Date.now = () => now() + 60000 }")
        relay.losing = None
        self.wake(ana)
        expect(ana.get_by_role("alert")).to_contain_text("That tap was lost")
        self.assertEqual(self.server.state(self.room)["view"]["moves"], 0)
