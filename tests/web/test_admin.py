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
        button(page.get_by_role("dialog"), "Ban").click()
        expect(troll.get_by_text("operator has banned you")).to_be_visible()
        (ban,) = map(json.loads, self.moderate("bans").splitlines())
        self.assertIn("Unbanned", self.moderate("unban", ban["target"]))
        self.assertIn("Wrote <img", self.moderate("reports"))
        self.moderate("announce", "")
        expect(ana.get_by_text(f"Soon {MARKUP}")).to_have_count(0)

        server.create("bela")
        page.get_by_label("Search").fill("ana")
        expect(page.get_by_label("Rooms").locator("tbody tr")).to_have_count(1)
        page.once("dialog", lambda dialog: dialog.accept())
        button(page, f"Close {room}").click()
        expect(ana.get_by_text("This room is not here")).to_be_visible()
        actions = page.get_by_label("Log", exact=True).locator("td:nth-child(2)")
        expect(actions).to_have_text(["close", "announce", "unban", "ban", "announce"])

    def test_without_a_key_there_is_no_page(self):
        self.assertEqual(self.open_server().request("GET", "/admin").status, 404)
