import re

from playwright.sync_api import expect

from tests.support.browser import BrowserTest, button, close_sheet, menu, result
from tests.web import outside

STYLE = """(each) => ['display', 'minHeight', 'flexGrow']
    .map((key) => getComputedStyle(each)[key])"""


def press(page, name):
    """Reaches a button with the Tab key alone, and presses it."""
    target = button(page, name)
    expect(target).to_be_visible()
    for _ in range(30):
        if target.evaluate("(each) => each === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard does not reach {name}")


class ReleasedTable(BrowserTest):
    def test_a_table_written_for_the_first_release_is_played_by_keyboard(self):
        self.open_server(env=outside.installed(self.folder))
        ana = self.page()
        press(ana, re.compile("^Nim"))
        ana.get_by_text("More", exact=True).press("Enter")
        press(ana, "Pile of 7")
        self.enter(ana, "Ana")
        room = ana.url.rpartition("/")[2]
        bo = self.server.join(room, "Bo")
        expect(ana.get_by_text("8 sticks for Ana and Bo")).to_be_visible()
        menu(ana, "How to play")
        expect(ana.get_by_text("Take one, two or three sticks.")).to_be_visible()
        close_sheet(ana)

        press(ana, "Hint")
        expect(ana.get_by_role("dialog")).to_have_css("padding-left", "16px")
        ana.keyboard.press("Escape")
        press(ana, "Take 3")
        note = ana.get_by_text("Nim: you took 3")
        expect(note).to_have_class("notice waiting")
        self.assertEqual(note.evaluate(STYLE), ["block", "auto", "0"])
        self.server.command(room, bo, {"type": "take", "count": 3})
        press(ana, "Take 2")
        expect(result(ana)).to_contain_text("You win!")
        expect(result(ana)).to_contain_text("It took 3 moves.")
        self.assert_fits(ana)
        press(ana, "Details")
        with ana.expect_download():
            press(ana, "Save the room")
        ana.keyboard.press("Escape")
        expect(button(ana, "Details")).to_be_focused()
