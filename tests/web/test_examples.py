"""The examples under docs/, as their readers would run them."""

import os
import re
import sys

from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    BrowserTest,
    button,
    close_sheet,
    menu,
    open_sheet,
    result,
)
from tests.support.effort import sized
from tests.support.paths import BIN, ROOT
from tests.support.process import ProcessTest, environment, install_game, until

EXAMPLES = ROOT / "docs/examples"
GRAPH = """async () => {
  const { h, render } = await import("preact");
  const { Board } = await import("gameserv/boards");
  const place = (label) => ({ label, onClick() { document.title = label; } });
  const points = [[0, 0], [3, 2], [0, 3]];
  const nodes = points.map(([x, y], n) => ({ x, y, ...place(`Town ${n}`) }));
  const links = [{ from: nodes[0], to: nodes[1], ...place("Road") }];
  const box = Object.assign(document.createElement("div"), { className: "table-box" });
  document.querySelector("main").append(box);
  render(h(Board, { label: "Map", nodes, links }), box);
}"""


class OwnTests(ProcessTest):
    def passes(self, name):
        example = EXAMPLES / name
        ran = self.run_to_end(
            *(sys.executable, "-B", "-m", "unittest", "discover", example / "tests"),
            env=environment(PYTHONPATH=example / "src"),
        )
        self.assertRegex(ran.stdout, r"Ran \d\d tests.*\n\nOK\n$")

    def test_beeline(self):
        self.passes("beeline")

    def test_check_reaches_all_of_beeline_and_search_plays_it(self):
        check = BIN / "gameserv", "check", EXAMPLES / "beeline", "--matches", "4"
        self.assertNotRegex(self.run_to_end(*check).stdout, "(?m)^--|FAILED|`search`")

    def test_search_beats_random_play_at_beeline(self):
        arena = BIN / "gameserv", "arena", EXAMPLES / "beeline", "--bot=search"
        sizes = f"--games={sized(8, 100)}", "--iterations=15", "--jobs=1"
        ran = self.run_to_end(*arena, *sizes, "--target=65")
        self.assertEqual(ran.returncode, 0, ran.stdout)
        self.assertNotIn("falls back", ran.stdout)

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

    def test_a_map_is_zoomed_and_a_trade_is_picked_and_logged(self):
        room = self.open_example("beeline", "Beeline")
        ana, bo = self.join(room, "Ana"), self.join(room, "Bo", DESKTOP)
        button(ana, "Start the game").click()
        for page in ana, bo, bo, ana:
            hives = page.locator(".ui-hex .hive").count()
            page.locator(".ui-hex.playable").nth(7).click()
            for each in ana, bo:
                expect(each.locator(".ui-hex .hive")).to_have_count(hives + 1)
        button(ana, "Roll").click()
        expect(bo.get_by_role("img", name="The dice show")).to_be_visible()
        expect(bo.locator(".announcements")).to_contain_text("Ana rolls")
        # A double can fill a hand, and wake the bear.
        for page in ana, bo:
            state = self.server.state(room, token := self.token(page))
            if state["view"]["step"] == "discard" and state["legal"]:
                self.server.command(room, token, state["legal"][0])
        self.review(ana, "beeline-turn")

        button(ana, "Trade …").click()
        expect(button(ana, "Trade")).to_be_disabled()
        for place in 0, 1:
            ana.locator(".plain-pick button").nth(place).click()
        ana.get_by_label("Want").select_option("linden")
        self.review(ana, "beeline-trade")
        button(ana, "Trade").click()
        offer = re.compile(r"Ana offers \w+ and \w+ for linden\.")
        expect(bo.get_by_role("list", name="Game log")).to_contain_text(offer)
        self.review(bo, "beeline-reply")
        button(bo, "Decline").click()

        ana.reload()
        menu(ana, "Game log")
        expect(ana.locator(".game-log li").first).to_have_text("Bo declines.")
        expect(ana.locator(".game-log li").last).to_have_text("Ana builds a hive.")
        self.review(ana, "beeline-log")

        cell = bo.locator(".ui-hex").nth(9)
        cell.hover()
        before = cell.bounding_box()
        bo.mouse.wheel(0, -400)
        expect(button(bo, "Zoom out")).to_be_visible()
        zoomed = cell.bounding_box()
        self.assertAlmostEqual(zoomed["width"], 2 * before["width"], delta=2)
        bo.mouse.down()
        bo.mouse.move(zoomed["x"] + before["width"], zoomed["y"], steps=4)
        bo.mouse.up()
        self.assertLess(cell.bounding_box()["y"], zoomed["y"] - 20)

    def test_a_returning_player_sees_what_their_stand_in_did(self):
        room = self.open_example("beeline", "Beeline")
        ana = self.server.join(room, "Ana")
        self.server.hello(room, ana)
        bo = self.join(room, "Bo")
        self.server.command(room, ana, "start")
        self.server.command(room, ana, {"type": "build", "meadow": 0})
        bo.goto("about:blank")
        until(lambda: self.server.try_bot(room, ana, player=1).status == 201, "a bot")
        until(lambda: self.server.state(room, ana)["legal"], "its two hives")
        bo.goto(f"{self.base}/r/{room}")
        button(bo, "What happened").click()
        expect(bo.locator(".game-log li")).to_have_count(3)
        expect(bo.locator(".game-log mark")).to_have_text(["Bo builds a hive."] * 2)

    def test_an_amount_and_some_cards_are_chosen_and_a_graph_is_tapped(self):
        env = install_game(self.folder, "auction", "tests.support.auction:Auction")
        room = self.open_server(env=env).create("auction")
        ana = self.join(room, "Ana")
        self.server.join(room, "Bo")
        ana.get_by_role("slider").press("End")
        expect(ana.get_by_role("spinbutton")).to_have_value("200")
        ana.get_by_role("spinbutton").fill("201")
        expect(button(ana, "Bid")).to_be_disabled()
        ana.get_by_role("spinbutton").fill("57")
        self.review(ana, "auction-bid")
        button(ana, "Bid").click()
        for card in "b", "a":
            button(ana.locator(".plain-pick"), card).first.click()
        button(ana, "Discard").click()
        expect(button(ana, "Roll")).to_be_visible()
        view = self.server.state(room, self.token(ana))["view"]
        self.assertEqual((view["bids"], view["hand"][0]), ({"0": 57}, "a"))

        ana.evaluate(GRAPH)
        for name in "Road", "Town 1":
            button(ana, name).click()
            self.assertEqual(ana.title(), name)
        self.screenshot(ana, "graph")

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
