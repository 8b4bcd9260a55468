import re

from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    HOST,
    MODULES,
    BrowserTest,
    button,
    close_sheet,
    menu,
    open_sheet,
)
from tests.support.relay import Relay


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


def choose_go(page):
    button(page, re.compile("^Go Surround")).click()


def room_of(page):
    expect(page.locator("main[data-seq]")).to_be_visible()
    return page.url.rpartition("/")[2]


class Lobby(BrowserTest):
    def test_beside_an_original_client_the_front_page_has_a_second_address(self):
        (client := self.folder / "client").mkdir()
        (client / "index.html").write_text("<link rel=icon href=data:,>The original")
        self.open_server(f"web.client_dir={client}")
        self.assertIn(b"The original", self.server.request("GET", "/").body)
        page = self.page(f"/r/{self.server.create('go')}")
        page.get_by_role("link", name="All games").last.click()
        expect(button(page, re.compile("^Go Surround"))).to_be_visible()
        self.assertEqual(page.url, f"{self.base}/web/")

    def test_from_the_front_page_to_a_duel_with_a_friend_under_a_path_prefix(self):
        relay = Relay(self.open_server().port, "/games")
        self.addCleanup(relay.stop)
        self.base = f"http://{HOST}:{relay.port}/games"
        ana = self.page()
        self.assertFalse(ana.evaluate("isSecureContext"))
        choose_go(ana)
        expect(ana.get_by_role("radio", name="With a friend")).to_be_checked()
        ana.get_by_label(re.compile("^Board")).select_option(label="13 × 13")
        self.screenshot(ana, "new-room")
        ana.get_by_text("More", exact=True).click()
        ana.get_by_label("Public").check()
        ana.get_by_label("Your name").fill(" \u200b")
        ana.keyboard.press("Enter")
        expect(ana.get_by_role("alert")).to_have_text(
            "Type a name that others can see."
        )
        self.review(ana, "new-room-more")
        self.enter(ana, "Ana")
        rooms = self.server.request("GET", "/api/v1/rooms").json["rooms"]
        self.assertEqual([each["player_count"] for each in rooms if each["host"]], [1])
        options = self.server.state(room_of(ana))["options"]
        self.assertEqual((options["duel"], options["size"]), (True, 13))

        expect(ana.get_by_text("Black · you · host")).to_be_visible()
        link = ana.get_by_label("Invitation link").input_value()
        self.assertEqual([link, scan(ana)], [ana.url] * 2)
        button(ana, "Copy").click()
        expect(button(ana, "Copied")).to_be_visible()
        self.review(ana, "waiting")

        bo = self.page(viewport=DESKTOP)
        listed = bo.get_by_role("link", name="Ana · 1 player")
        expect(listed).to_be_visible()
        self.screenshot(bo, "lobby")
        listed.click()
        expect(bo.get_by_text("At the table: Ana")).to_be_visible()
        self.review(bo, "join")
        self.enter(bo, "Bo")
        expect(button(open_sheet(ana, "Players"), "Add a bot")).to_have_count(0)
        close_sheet(ana)

        late = self.page(f"/r/{room_of(ana)}")
        expect(late.get_by_text("This room is full.")).to_be_visible()
        expect(late.get_by_label("Your name")).to_have_count(0)
        self.screenshot(late, "full")
        button(late, "Just watch").click()
        sheet = open_sheet(late, "Players")
        expect(sheet.get_by_role("listitem")).to_have_count(2)
        expect(sheet.get_by_role("link", name="Take a seat")).to_have_count(0)

        ana.goto(self.base + "/")
        mine = ana.get_by_role("link", name="Your turn · Bo")
        expect(mine).to_be_visible()
        self.review(ana, "lobby")
        mine.click()
        expect(ana).to_have_title("● Your turn · Go")
        menu(ana, "Resign")
        button(ana, "Yes, resign").click()
        expect(ana.get_by_role("heading", name="Bo wins")).to_be_visible()
        ana.get_by_role("link", name="All games").click()
        expect(ana.get_by_role("link", name="Finished · Bo")).to_be_visible()

    def test_quick_play_honours_the_choice_and_a_bot_plays_at_once(self):
        self.open_server()

        def quick_play(page, board):
            page.goto(self.base + "/")
            choose_go(page)
            page.get_by_label("Your name").fill("Ana")
            page.get_by_label(re.compile("^Board")).select_option(label=board)
            button(page, "Quick play").dblclick()
            return room_of(page)

        ana, bo = self.page(None), self.page(None)
        room = quick_play(ana, "13 × 13")
        self.assertEqual(quick_play(ana, "13 × 13"), room)
        self.assertEqual(self.server.state(room)["player_count"], 1)
        self.assertNotEqual(quick_play(bo, "9 × 9 (quick)"), room)
        self.assertEqual(quick_play(bo, "13 × 13"), room)
        labels = [each["label"] for each in self.server.state(room)["players"]]
        names = open_sheet(bo, "Players").locator("li bdi")
        expect(names).to_have_text(labels)
        self.assertEqual(len(set(labels)), 2)

        ana.goto(self.base + "/")
        button(ana, re.compile("^Memory")).click()
        ana.get_by_role("radio", name=re.compile("bot")).check()
        ana.get_by_label("Bot's strength").select_option(label="Hard")
        self.screenshot(ana, "new-room-bot")
        button(ana, "Play").click()
        state = self.server.state(room_of(ana))
        self.assertEqual(state["status"], "playing")
        self.assertEqual([each["bot"] for each in state["players"]], [False, True])

    def test_a_wrong_link_leads_to_its_room_or_offers_a_way_on(self):
        self.expected = "404"
        room = self.open_server().create("go", options={"duel": True})
        page = self.page(None)
        for path in f"/{room}", f"/room/{room}", f"/r/{room}/x", f"/r/{room.upper()}.":
            page.goto(self.base + path)
            expect(page.get_by_label("Your name")).to_be_visible()
        for path in "/r/", "/nosuchroom", "/a/b/c", "/r/nosuchroom/":
            page.goto(self.base + path)
            expect(page.get_by_text("This room is not here")).to_be_visible()
        page.get_by_label("Room code").fill("nosuchroom")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("no such room")
        self.review(page, "wrong-link")
        page.get_by_label("Room code").fill(f" {room.upper()} ")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Your name")).to_be_visible()

        page.close()
        self.base = self.server.url
        page = self.join(room, "Ana")
        expect(page.get_by_text("Phones cannot join")).to_be_visible()
        self.assert_fits(page)
