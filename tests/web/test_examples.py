"""The examples under docs/, as their readers would run them."""

import os
import re
import sys

from playwright.sync_api import expect

from tests.support.browser import BrowserTest, button, close_sheet, open_sheet, result
from tests.support.paths import ROOT
from tests.support.process import ProcessTest, environment, install_game

EXAMPLES = ROOT / "docs/examples"


class OwnTests(ProcessTest):
    def passes(self, name):
        example = EXAMPLES / name
        ran = self.run_to_end(
            *(sys.executable, "-B", "-m", "unittest", "discover", example / "tests"),
            env=environment(PYTHONPATH=example / "src"),
        )
        self.assertRegex(ran.stdout, r"Ran \d\d tests.*\n\nOK\n$")

    def test_sketch(self):
        self.passes("sketch")

    def test_wordhunt(self):
        self.passes("wordhunt")


class InTheBrowser(BrowserTest):
    def open_example(self, name, target, **options):
        env = install_game(self.folder, name, f"{name}.rules:{target}")
        env["PYTHONPATH"] += f"{os.pathsep}{EXAMPLES / name / 'src'}"
        self.open_server(env=env)
        return self.server.create(name, **options)

    def test_a_drawing_reaches_a_late_guesser_and_is_not_stored(self):
        room = self.open_example("sketch", "Sketch")
        ana, bo = self.join(room, "Ana"), self.join(room, "Bo")
        button(ana, "Start the game").click()
        expect(button(ana, "Clear")).to_be_visible()
        seq = ana.locator("main").get_attribute("data-seq")
        ana.locator(".sketch svg").hover()
        ana.mouse.down()
        ana.mouse.move(100, 250, steps=5)
        ana.mouse.up()
        expect(bo.locator("polyline")).not_to_have_count(0)
        self.assertEqual(bo.locator("main").get_attribute("data-seq"), seq)
        cy = self.join(room, "Cy")
        expect(cy.locator("polyline")).not_to_have_count(0)

        word = self.server.state(room, self.token(ana))["view"]["word"]
        bo.get_by_label("Your guess").fill(word)
        bo.keyboard.press("Enter")
        expect(bo.locator(".sketch")).to_contain_text(word)
        expect(cy.locator(".tries")).to_contain_text("Bo")
        expect(cy.locator(".sketch")).not_to_contain_text(word)
        self.review(ana, "sketch-artist")
        self.review(cy, "sketch-guesser")

    def test_teams_pick_their_seats_and_play_on_the_default_table(self):
        room = self.open_example("wordhunt", "WordHunt")
        pages = [self.join(room, name) for name in ("Ana", "Bo", "Cy", "Dee")]
        ana, bo, cy, dee = pages
        for page, team, role in [(bo, "Red", "Captain"), (ana, "Red", "Guesser")]:
            for choice in team, role:
                button(page, choice).click()
                expect(button(page, choice)).to_have_attribute("aria-pressed", "true")
        self.review(ana, "wordhunt-waiting")
        button(ana, "Start the game").click()

        bo.locator("input[name=word]").fill("zebra")
        self.review(bo, "wordhunt-captain")
        bo.keyboard.press("Enter")
        expect(ana.get_by_text("The clue is “zebra”")).to_be_visible()
        self.review(ana, "wordhunt-guesser")

        chat = open_sheet(ana, "Chat")
        chat.get_by_role("combobox").select_option("team")
        chat.get_by_role("textbox").fill("Only for red")
        ana.keyboard.press("Enter")
        close_sheet(ana)
        expect(open_sheet(bo, "Chat")).to_contain_text("Only for red")
        for rival in cy, dee:
            lines = self.server.request(
                "GET", f"/api/v1/rooms/{room}/chat", token=self.token(rival)
            )
            self.assertNotIn(b"Only for red", lines.body)

        board = self.server.state(room, self.token(bo))["view"]["board"]
        (black,) = [c["word"] for row in board for c in row if c["colour"] == "black"]
        button(ana, re.compile(rf"^{black}\b", re.IGNORECASE)).click()
        expect(result(cy)).to_contain_text("You win!")
        self.review(cy, "wordhunt-over")
