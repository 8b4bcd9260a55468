"""What a small screen, a phone's keyboard and a clipboard do to the shell."""

from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    SIDEWAYS,
    BrowserTest,
    button,
    close_sheet,
    long_name,
    menu,
    open_sheet,
    result,
)
from tests.web import outside

DAY = 24 * 3600
CALL = """async ([file, name, inputs]) =>
    inputs.map(((module) => (each) => module[name](each))(await import(file)))"""
COUNT_SOUNDS = """window.tones = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) { tones++; start.call(this, at) }"""
CHOICES = """async (scopes) => {
    const [{ h, render }, { useChoice }] = await Promise.all(
        [import("preact"), import("gameserv")]);
    const box = document.createElement("div");
    let choose;
    function Chooser({ scope }) {
        let value;
        [value, choose] = useChoice("none", scope);
        return value;
    }
    render(h(Chooser, { scope: scopes[0] }), box);
    choose("chosen");
    return scopes.map((scope) => (render(h(Chooser, { scope }), box), box.textContent));
}"""


class Phone(BrowserTest):
    def setUp(self):
        super().setUp()
        self.open_server(env=outside.installed(self.folder))

    def assert_fits_both_ways(self, page, name):
        for viewport in SIDEWAYS, PHONE:
            page.set_viewport_size(viewport)
            self.screenshot(page, name)
            self.assert_fits(page, f"{name}, {viewport}")

    def test_pasted_codes_lengths_of_time_and_choices(self):
        page = self.page()

        def check(file, name, expected):
            found = page.evaluate(CALL, [f"/web/lib/{file}", name, list(expected)])
            self.assertEqual(dict(zip(expected, found, strict=True)), expected)

        pasted = [
            "Want to play? https://a.example/games/r/k3tq8wz2hd see you there",
            "The code is K3TQ8WZ2HD, call 234567 if it fails!",
            "Kôd: „k3tq8wz2hd”. Dođi",
            "k3tq8w z2hd",
        ]
        check("codes.js", "roomIdIn", dict.fromkeys(pasted, "k3tq8wz2hd"))
        check("codes.js", "roomIdIn", {"/Our-Table?tv": "our-table"})
        pasted = ["Type b2c3-d4f5 there", "https://a.example/?me#b2c3d4f5", "B2C3 D4F5"]
        check("codes.js", "codeIn", dict.fromkeys(pasted, "b2c3d4f5"))
        faces = {
            3 * DAY - 1: "3 days",
            2 * DAY - 1: "2 days",
            1.5 * DAY: "36 hours",
            DAY - 1: "1 day",
            DAY / 2 - 1: "12 hours",
            3599: "59:59",
        }
        check("time.js", "clockFace", faces)
        self.assertEqual(
            page.evaluate(CHOICES, [1, 1, 2, 1]), ["chosen", "chosen", "none", "none"]
        )

    def test_a_password_with_a_stray_space_on_pages_that_fit(self):
        self.expected = "403"
        ana = self.page()
        ana.get_by_role("button", name="Huddle").click()
        ana.get_by_text("More", exact=True).click()
        ana.get_by_label("Password").fill("sesame ")
        self.enter(ana, "Ana")
        room = ana.url.rpartition("/")[2]
        self.server.join(room, "Bo", password="sesame")
        self.assert_fits_both_ways(ana, "phone-waiting")
        button(ana, "Options").click()
        ana.get_by_label("New password").fill(" open ")
        button(ana, "Save").click()
        expect(ana.get_by_role("dialog")).to_have_count(0)
        self.server.join(room, "Cy", password="open")

        page = self.page(None)
        for stored in "open", "open ":
            room = self.server.create("bela", password=stored, rated=True)
            page.goto(f"{self.base}/r/{room}")
            page.get_by_label("Your name").fill("Dee")
            page.get_by_label("Password").fill("wrong")
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text("password")
            self.assert_fits_both_ways(page, "phone-password")
            page.get_by_label("Password").fill("open ")
            self.enter(page, "Dee")

        room = self.server.create("party")
        for number in range(8):
            self.server.join(room, long_name(number))
        page.goto(f"{self.base}/r/{room}")
        expect(page.get_by_text("At the table")).to_be_visible()
        self.assert_fits_both_ways(page, "phone-join")

    def test_chat_keeps_its_draft_and_its_place_and_toasts_spare_the_header(self):
        room, [host, _] = self.server.table("huddle")
        ana = self.join(room, "Ana")
        self.server.command(room, host, "start")

        def hear(text):
            path = f"/api/v1/rooms/{room}/chat"
            self.server.request("POST", path, {"text": text}, host)
            return ana.get_by_role("log").get_by_text(text)

        expect(ana.get_by_role("timer")).to_have_text("13 days")
        open_sheet(ana, "Chat").get_by_label("Send to").select_option(label="Team")
        ana.get_by_label("Message").fill("half a secr")
        close_sheet(ana)
        first = hear("first")
        hear("long " * 99 + "story")
        open_sheet(ana, "Chat")
        expect(ana.get_by_label("Message")).to_have_value("half a secr")
        expect(ana.get_by_label("Send to")).to_have_value("team")
        expect(hear("second")).to_be_in_viewport()
        expect(first).not_to_be_in_viewport()
        first.scroll_into_view_if_needed()
        expect(first).to_be_in_viewport()
        expect(third := hear("third")).to_be_attached()
        expect(third).not_to_be_in_viewport()
        ana.get_by_label("Message").press("Enter")
        expect(ana.get_by_role("log").get_by_text("half a secr")).to_be_in_viewport()
        expect(ana.get_by_label("Message")).to_have_value("")

        self.server.remove(room, host, 1)
        expect(ana.locator(".toast")).to_be_visible()
        self.assert_fits_both_ways(ana, "phone-toast-in-sheet")
        close_sheet(ana)
        self.server.remove(room, host, 0)
        expect(ana.locator(".toast")).to_contain_text("left the room")
        self.assert_fits_both_ways(ana, "phone-toast")

    def test_sounds_and_arrow_keys_in_a_review(self):
        room = self.server.create("nim", options={"sticks": 4})
        bo = self.server.join(room, "Bo")
        ana = self.join(room, "Ana")
        ana.evaluate(COUNT_SOUNDS + ";0")
        menu(ana, "Sound")
        close_sheet(ana)
        ana.wait_for_function("() => tones === 2")
        self.server.command(room, bo, {"type": "take", "count": 3})
        ana.wait_for_function("() => tones === 4")
        button(ana, "Take 1").click()
        expect(result(ana)).to_contain_text("You win!")
        ana.wait_for_function("() => tones === 8")
        self.assert_fits_both_ways(ana, "phone-result")

        menu(ana, "Review the game")
        shown = ana.locator(".past .prompt")
        expect(shown).to_contain_text("4 sticks")
        for key, sticks in ("ArrowRight", 1), ("End", 0), ("ArrowLeft", 1), ("Home", 4):
            ana.keyboard.press(key)
            expect(shown).to_contain_text(f"{sticks} stick")
        self.assert_fits_both_ways(ana, "phone-review")

    def test_a_game_that_starts_at_once_invites_once_and_takes_arrow_keys(self):
        ana = self.page()
        ana.get_by_role("button", name="Go Surround").click()
        ana.get_by_role("radio", name="As a crowd").check()
        self.enter(ana, "Ana")
        expect(ana.get_by_label("Invitation link")).to_have_value(ana.url)
        self.assert_fits_both_ways(ana, "phone-invitation")
        ana.reload()
        expect(ana.locator(".ui-grid")).to_be_visible()
        expect(ana.get_by_role("dialog")).to_have_count(0)
        ana.keyboard.press("ArrowDown")
        expect(ana.locator(".ui-grid > :focus")).to_have_count(1)
