import shutil

from playwright.sync_api import expect

from tests.cli.test_dev import DevTest
from tests.support.browser import BrowserTest, button
from tests.support.paths import ROOT

SCREEN = {"width": 1540, "height": 860}


class DevPage(DevTest, BrowserTest):
    def open_page(self, *arguments, path=None):
        self.open_dev(*arguments, path=path)
        self.base = self.server.url
        return self.page(viewport=SCREEN)

    def test_an_author_plays_steps_back_breaks_the_rules_and_saves_a_test(self):
        page = self.open_page()
        ana, bo = (page.frame_locator(f"[title={name}]") for name in ("Ana", "Bo"))
        button(ana, "Guess 7").click()
        button(bo, "Guess 8").click()
        expect(page.get_by_label("Full state")).to_contain_text('{"0":7,"1":8}')

        button(page, "1. Ana: guess total=7").click()
        button(page, "Run out the clock (30 s)").click()
        expect(page.get_by_label("Branch")).to_have_value("1")
        expect(page.get_by_label("Full state")).to_contain_text('{"0":7,"1":2}')
        button(page, "Save as test").click()
        expect(page.get_by_text("test_played_1.py")).to_be_visible()

        button(page, "Edit").click()
        editor = page.get_by_label("State", exact=True)
        editor.fill(editor.input_value().replace('"0":7', '"0":9'))
        self.screenshot(page, "dev-edit")
        button(page, "Apply").click()
        expect(page.get_by_label("Full state")).to_contain_text('{"0":9,"1":2}')
        page.get_by_label("Next chance").fill("6, 6")
        button(page, "Force").click()
        expect(button(page, "4. Chance will give [6,6]")).to_be_visible()

        self.rewrite("sum(state.dice.values())", "1 / 0")
        expect(page.get_by_role("alert")).to_contain_text("ZeroDivisionError")
        expect(button(bo, "Guess 8")).to_be_visible()
        self.screenshot(page, "dev-fault")

    def test_a_table_reloads_when_it_is_saved_and_signals_reach_the_other_seats(self):
        self.expected = "Unexpected token"
        shutil.copytree(ROOT / "docs/examples/sketch", self.folder / "sketch")
        self.rules = self.folder / "sketch/src/sketch/web/table.js"
        page = self.open_page(path="sketch")
        ana, bo = (page.frame_locator(f"[title={name}]") for name in ("Ana", "Bo"))
        ana.locator(".sketch svg").hover()
        page.mouse.down()
        page.mouse.move(100, 250, steps=4)
        page.mouse.up()
        expect(
            page.frame_locator("[title=Spectator]").locator("polyline")
        ).not_to_have_count(0)
        bo.get_by_label("Your guess").fill("a line")
        button(bo, "Guess").click()
        expect(ana.get_by_text("a line")).to_be_visible()
        self.screenshot(page, "dev")

        self.rewrite('${t("clear")}', "Start again")
        expect(button(ana, "Start again")).to_be_visible()
        self.rewrite(
            "export function Table(props) {", "export function Table(props) {)"
        )
        expect(bo.get_by_role("alert")).to_contain_text("SyntaxError")
        expect(button(bo, "Give up")).to_be_visible()
