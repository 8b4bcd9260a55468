import re

from playwright.sync_api import expect

from tests.support.browser import (
    BrowserTest,
    button,
    close_sheet,
    menu,
    open_sheet,
    result,
)
from tests.support.process import until
from tests.web import outside

MARKUP = "<img src=x onerror=alert(1)>"


def say(page, text):
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")


class Room(BrowserTest):
    def setUp(self):
        super().setUp()
        self.open_server(env=outside.installed(self.folder))

    def test_a_tie_an_undo_and_the_review_of_an_earlier_match(self):
        room = self.server.create("scored", options={"sticks": 4})
        ana, bo = self.join(room, "Ana"), self.join(room, "Bo")
        expect(ana.locator(".announcements")).to_have_text("Your turn")
        expect(button(bo, "Get a hint")).to_have_count(0)
        button(ana, "Get a hint").click()
        expect(ana.locator(".toast")).to_have_text(re.compile("^Hint: Take [123]$"))
        self.screenshot(ana, "hint")
        button(ana, "Take 3").click()
        menu(ana, "Take back my move")
        expect(bo.get_by_text("Ana asks to take back a move.")).to_be_visible()
        self.review(bo, "undo")
        button(bo, "Decline").click()
        expect(ana.get_by_text("The move stands.")).to_be_visible()
        button(bo, "Take 1").click()
        expect(result(ana).get_by_role("heading")).to_have_text("You win!")
        expect(result(bo).get_by_role("listitem")).to_have_text(["1. Ana3", "2. Bo1"])

        button(bo, "Play again").click()
        expect(result(bo)).to_contain_text("Waiting for Ana to play again.")
        expect(result(ana)).to_contain_text("Bo wants to play again.")
        self.review(ana, "result")
        self.screenshot(bo, "result-waiting")
        button(ana, "Play again").click()
        button(ana, "Take 1").click()
        menu(ana, "Take back my move")
        button(bo, "Allow").click()
        button(ana, "Take 2").click()
        button(bo, "Take 2").click()
        expect(result(ana).get_by_role("heading")).to_have_text("A tie")
        expect(result(ana)).to_contain_text("Ana and Bo share first place.")
        television = self.television(room)
        self.review(television, "tv-result")
        self.assert_television(television, "tv-result")

        button(ana, "Details").click()
        self.review(ana, "result-details")
        button(ana, "Review the game").click()
        ana.get_by_label("Which game").select_option(label="Game 1")
        shown = ana.locator(".past .prompt")
        expect(shown).to_have_text(re.compile("^4 sticks"))
        # The undo that was asked for and declined between these is skipped.
        for sticks in "1 stick", "0 sticks":
            button(ana, "Forward").click()
            expect(shown).to_have_text(re.compile(f"^{sticks}"))
        expect(button(ana, "Forward")).to_be_disabled()
        self.review(ana, "replay")
        self.server.command(room, self.token(ana), "rematch")
        button(bo, "Play again").click()
        expect(button(ana, "Take 1")).to_be_enabled()
        expect(shown).to_have_count(0)

    def test_chat_is_text_that_is_kept_and_marked_until_it_is_read(self):
        room = self.server.create("nim")
        ana, bo = self.join(room, "Ana"), self.join(room, MARKUP)
        open_sheet(bo, "Chat")
        say(bo, "<b>hi</b>")
        expect(button(ana, "Chat, 1 new message")).to_be_visible()
        self.screenshot(ana, "unread")
        ana.reload()
        button(ana, "Chat, 1 new message").click()
        expect(ana.get_by_role("log")).to_have_text(f"{MARKUP} <b>hi</b>")
        self.review(ana, "chat")
        close_sheet(ana)
        expect(button(ana, "Chat")).to_be_visible()

    def test_the_host_removes_a_player_closes_the_room_and_changes_the_password(self):
        self.expected = "403"
        room = self.server.create("huddle", password="sesame")
        ana, bo, watcher = (self.page(f"/r/{room}") for _ in range(3))
        ana.get_by_label("Password").fill("wrong")
        ana.get_by_label("Your name").fill("Ana")
        ana.keyboard.press("Enter")
        expect(ana.get_by_role("alert")).to_contain_text("not this room's password")
        for page in ana, bo, watcher:
            page.get_by_label("Password").fill("sesame")
        self.enter(ana, "Ana")
        self.enter(bo, "Bo")
        button(watcher, "Just watch").click()
        expect(watcher.get_by_text("Waiting for Ana to start")).to_be_visible()
        watcher.reload()
        expect(watcher.get_by_text("Waiting for Ana to start")).to_be_visible()
        button(ana, "Start the game").click()

        menu(ana, "Options")
        ana.get_by_label("New password").fill("open")
        self.review(ana, "options")
        button(ana, "Save").click()
        expect(watcher.get_by_role("alert")).to_contain_text("a new password")
        watcher.get_by_label("Password").fill("open")
        button(watcher, "Just watch").click()

        expect(button(open_sheet(bo, "Players"), "Remove Ana")).to_have_count(0)
        sheet = open_sheet(ana, "Players")
        self.review(ana, "players")
        button(sheet, "Remove Bo").click()
        ana.get_by_label("Stop others from joining").check()
        self.screenshot(ana, "remove")
        button(ana, "Yes, remove").click()
        expect(bo.get_by_role("alert")).to_contain_text("Ana, the host, removed you")
        expect(bo.get_by_text("closed this room to new players")).to_be_visible()
        self.screenshot(bo, "removed")
        expect(result(watcher).get_by_role("heading")).to_have_text("No result")
        expect(result(watcher)).to_contain_text("Bo was removed.")
        self.screenshot(ana, "aborted")
        sheet = open_sheet(ana, "Menu")
        self.review(ana, "menu")
        button(sheet, "Let others join").click()
        expect(ana.get_by_role("dialog")).to_have_count(0)
        bo.reload()
        bo.get_by_label("Password").fill("open")
        button(bo, "Join").click()
        expect(bo.get_by_role("alert")).to_contain_text("cannot come back")
        cy = self.page(f"/r/{room}")
        cy.get_by_label("Password").fill("open")
        self.enter(cy, "Cy")
        menu(ana, "Leave the room")
        button(ana, "Yes, leave").click()
        expect(cy.get_by_text("You are now the host.")).to_be_visible()


class Party(BrowserTest):
    expects_tracebacks = True

    def test_teams_roles_channels_signals_and_a_view_that_fails(self):
        self.open_server(env=outside.installed(self.folder))
        room = self.server.create("huddle")
        ana = self.join(room, "Ana")
        bo = self.join(room, "Bo", locale="de-AT")
        cy = self.join(room, "Cy", locale="hr")
        button(ana, "Foxes").click()
        expect(button(ana, "Foxes")).to_have_attribute("aria-pressed", "true")
        button(ana, "Captain").click()
        expect(bo.get_by_text("Foxes · Captain · host")).to_be_visible()
        button(bo, "Foxes").click()
        expect(bo.get_by_text("Foxes · you")).to_be_visible()
        expect(button(bo, "Captain")).to_be_disabled()
        expect(button(cy, "Foxes")).to_be_disabled()
        expect(cy.get_by_text("Čeka se da Ana započne igru")).to_be_visible()
        self.review(bo, "teams")
        self.screenshot(ana, "teams-host")
        self.screenshot(cy, "teams-hr")
        self.assert_television(self.television(room), "tv-teams")
        button(ana, "Start the game").click()

        expect(ana.get_by_role("timer")).to_have_text("13 days")
        expect(cy.get_by_role("timer")).to_have_text("13 dana")
        button(bo, "Jubeln").click()
        expect(bo.get_by_text("1 Ruf", exact=True)).to_be_visible()
        expect(cy.get_by_text("1 cheer", exact=True)).to_be_visible()
        seq = self.server.state(room)["seq"]
        button(bo, "Wave").click()
        expect(ana.get_by_text("Bo waves.")).to_be_visible()
        self.assertEqual(self.server.state(room)["seq"], seq)

        open_sheet(ana, "Chat")
        for channel, text in ("Team", "plan"), ("Only Cy", "psst"), ("Everybody", "hi"):
            ana.get_by_label("Send to").select_option(label=channel)
            say(ana, text)
        lines = open_sheet(bo, "Chat").get_by_role("log").locator("p")
        expect(lines).to_have_text(["Team Ana plan", "Ana hi"])
        lines = open_sheet(cy, "Razgovor").get_by_role("log").locator("p")
        expect(lines).to_have_text(["Privatno Ana psst", "Ana hi"])
        self.review(ana, "channels")

        close_sheet(ana)
        self.server.command(room, self.token(ana), "break_view")
        expect(ana.get_by_role("alert")).to_contain_text("cannot be shown just now")
        self.server.command(room, self.token(bo), "cheer")
        expect(ana.get_by_text("2 cheers")).to_be_visible()


class Bots(BrowserTest):
    expects_tracebacks = True

    def test_the_table_says_that_a_broken_bot_moves_at_random(self):
        server = self.open_server("go.engine=false", "bots.think_seconds=0.01")
        room = server.create("go", options={"duel": True})
        token = self.token(page := self.join(room, "Ana"))
        server.bot(room, token, level="engine")
        server.command(room, token, {"type": "vote", "point": 40})
        expect(page.locator(".toast")).to_contain_text("so a random one was played")
        self.screenshot(page, "random-bot")
        sheet = open_sheet(page, "Players")
        expect(sheet).to_contain_text("moves at random")
        self.assertIn("makes a random move in place of its own", server.log)


class Absence(BrowserTest):
    def test_a_countdown_leads_to_a_claim_or_a_stand_in(self):
        self.open_server(
            "absence.seconds=6",
            "bots.think_seconds=0.01",
            env=outside.installed(self.folder),
        )
        pages = []
        for _ in range(2):
            room = self.server.create("nim")
            host = self.server.join(room, "Bo")
            socket = self.server.hello(room, host)
            pages.append(self.join(room, "Ana"))
            if len(pages) == 1:  # where both move once
                self.server.command(
                    room, host, self.server.state(room, host)["legal"][0]
                )
                button(pages[0], re.compile("^Take")).first.click()
                until(lambda: self.server.state(room, host)["legal"], "a move")  # noqa: B023
            socket.connection.close()
        claimer, asker = pages
        notice = asker.locator(".room-notice")
        expect(notice).to_have_text(
            re.compile(
                r"Bo is away. In 0:0\d you can call the game off or let a bot play."
            )
        )
        self.screenshot(asker, "away")
        expect(button(claimer, "Claim the win")).to_be_visible()
        self.review(claimer, "claim")
        button(claimer, "Claim the win").click()
        button(claimer, "Yes, do it").click()
        expect(result(claimer)).to_contain_text("You win!")
        expect(result(claimer)).to_contain_text("Bo was away for too long.")

        button(notice, "Let a bot play").click()
        expect(asker.get_by_text("A bot now plays for Bo.")).to_be_visible()
        expect(asker).to_have_title("● Your turn · Nim")
        self.server.hello(room, host)
        expect(asker.get_by_text("Bo is back.")).to_be_visible()
