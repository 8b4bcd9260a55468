import json
import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, BrowserTest, button, close_sheet, open_sheet
from tests.support.paths import BIN

KEY, MARKUP = "k" * 32, "<img src=x onerror=alert(1)>"


class Operator(BrowserTest):
    expected = "40[134]"

    def moderate(self, *arguments):
        return self.run_to_end(BIN / "gameserv", "moderate", *arguments).stdout

    def test_from_a_players_report_to_a_ban_and_a_closed_room(self):
        server = self.open_server(f"admin.key={KEY}")
        room = server.create("go")
        ana, troll = self.join(room, "Ana"), self.join(room, MARKUP)
        server.command(room, self.token(ana), {"type": "configure", "password": "pw"})
        server.request(
            "POST", f"/api/v1/rooms/{room}/chat", {"text": MARKUP}, self.token(troll)
        )
        expect(button(ana, "Chat, 1 new message")).to_be_visible()
        button(open_sheet(ana, "Players"), re.compile("^Mute or report")).click()
        ana.get_by_label("Mute for me").check()
        button(ana, "Mute for everybody").click()
        expect(button(ana, "Let them write again")).to_be_visible()
        ana.get_by_label("What happened?").fill(f"Wrote {MARKUP}")
        self.review(ana, "moderate")
        button(ana, "Send the report").click()
        expect(ana.get_by_text("The report was sent.")).to_be_visible()
        ana.reload()
        expect(open_sheet(ana, "Chat")).to_contain_text("Nobody has said anything yet.")
        close_sheet(ana)

        page = self.page("/admin", DESKTOP)
        for key in "wrong", KEY:
            page.get_by_label("admin.key").fill(key)
            button(page, "Sign in").click()
            if key != KEY:
                expect(page.get_by_role("alert")).to_have_text("That is not the key.")
        expect(page.get_by_role("figure", name="Players")).to_contain_text("Players 2")
        page.get_by_text("Chat (1)").click()
        expect(page.locator(".reported")).to_have_text(f"{MARKUP} {MARKUP}")
        expect(page.locator("main img")).to_have_count(0)
        page.get_by_label("Text for all players").fill(f"Soon {MARKUP}")
        button(page, "Announce").click()
        expect(ana.get_by_text(f"Soon {MARKUP}")).to_be_visible()
        self.review(ana, "announcement")
        page.set_viewport_size({"width": 1280, "height": 1500})
        self.review(page, "admin")

        with page.expect_popup() as watching:
            button(page.get_by_label("Rooms"), f"Watch {room}").click()
        expect(watching.value.locator(".go-board")).to_be_visible()
        button(page, "Ban the person").click()
        self.review(page, "admin-ban")
        button(page.get_by_role("dialog"), "Ban").click()
        expect(troll.get_by_text("operator has banned you until")).to_be_visible()
        expect(page.get_by_label("Bans")).to_contain_text(MARKUP)
        self.get_round_the_ban(troll, ana)
        (ban,) = map(json.loads, self.moderate("bans").splitlines())
        self.assertIn("Unbanned", self.moderate("unban", ban["target"]))
        self.assertIn("Wrote <img", self.moderate("reports"))
        self.moderate("announce", "")
        expect(ana.get_by_text(f"Soon {MARKUP}")).to_have_count(0)

        server.create("bela")
        page.get_by_label("Search").fill("ana")
        expect(page.get_by_label("Rooms").locator("tbody tr")).to_have_count(1)
        page.on("dialog", lambda dialog: dialog.accept())
        server.join(room, "Guest", password="pw")
        button(page, f"Players of {room}").click()
        expect(button(page, "Remove Guest")).to_be_visible()
        self.review(page, "admin-players")
        button(page, "Remove Guest").click()
        expect(button(page, "Remove Guest")).to_have_count(0)
        close_sheet(page)
        button(page, f"Close {room}").click()
        for _ in "at once", "and later":
            expect(ana.get_by_text("operator closed this room")).to_be_visible()
            ana.reload()
        actions = page.get_by_label("Log", exact=True).locator("td:nth-child(2)")
        done = ["close", "remove", "announce", "unban", "ban", "announce"]
        expect(actions).to_have_text(done)
        self.help_a_member(page, troll)

        with watching.value.expect_event("load"):
            button(page, "Sign out").click()
        for tab in page, watching.value:
            self.assertNotIn(KEY, tab.evaluate("JSON.stringify(sessionStorage)"))

    def get_round_the_ban(self, troll, ana):
        def make_a_room():
            button(troll, re.compile("^Go Surround")).click()
            troll.locator("input[name=name]").fill("Again")
            troll.keyboard.press("Enter")
            return troll.get_by_role("alert")

        self.review(troll, "banned")
        troll.goto(self.base)
        with troll.expect_response("**/api/v1/rooms") as made:
            expect(make_a_room()).to_contain_text("banned you until")
        self.assertEqual(made.value.status, 403)
        troll.goto(ana.url)
        troll.get_by_role("link", name="Download or erase your data").click()
        with troll.expect_download() as saved:
            button(troll, "Download my data").click()
        self.assertEqual(len(json.loads(saved.value.path().read_text())["bans"]), 1)

        button(open_sheet(ana, "Players"), re.compile("^Mute or report")).click()
        ana.get_by_label("Mute for me").uncheck()
        close_sheet(ana)
        chat = open_sheet(ana, "Chat")
        expect(chat).to_contain_text(MARKUP)
        button(troll, "Erase my profile").click()
        button(troll, "Yes, erase everything").click()
        expect(make_a_room()).to_contain_text("new players cannot join")
        expect(chat.get_by_role("log")).to_have_text("(erased) …")
        self.review(ana, "chat-of-a-leaver")
        button(chat, re.compile("^Mute or report")).click()
        button(ana, "Send the report").click()
        expect(ana.get_by_text("The report was sent.")).to_be_visible()
        players = open_sheet(ana, "Players")
        expect(button(players, re.compile("^Mute or report"))).to_be_visible()
        self.review(ana, "players-with-a-leaver")
        close_sheet(ana)

    def help_a_member(self, page, new_phone):
        button(page, "Rename: Ana").click()
        page.get_by_label("New name").fill("Anamarija")
        page.keyboard.press("Enter")
        button(page, "Sign-in code: Anamarija").click()
        code = page.locator(".link-code code").inner_text()
        self.review(page, "admin-code")
        close_sheet(page)
        new_phone.goto(f"{self.base}/?me#{code}")
        with new_phone.expect_navigation():
            button(new_phone, "Use this code").click()
        new_phone.goto(f"{self.base}/?me")
        expect(new_phone.get_by_role("heading", name="Anamarija")).to_be_visible()
        button(page, "Remove: Anamarija").click()
        expect(page.get_by_label("People")).to_contain_text("Nobody was found.")

    def test_without_a_key_there_is_no_page(self):
        self.assertEqual(self.open_server().request("GET", "/admin").status, 404)
