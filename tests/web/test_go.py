import re

from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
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

FIELDS = {
    "size": re.compile("^Board"),
    "clock": "Time for each",
    "periods": re.compile("^Byo-yomi"),
    "rules": re.compile("^Rules"),
    "days": "Slow game",
    "handicap": "Head start for",
}
WALLS = [f"{column}{row}" for row in range(9, 0, -1) for column in "FG"]


def point(page, name):
    return button(page.locator(".go-board"), re.compile(rf"^{name}\b"))


def prompt(page):
    return page.locator(".go .ui-prompt")


def play(page, name):
    """Tap a point, and tap it again to confirm."""
    expect(point(page, name)).to_have_attribute("aria-disabled", "false")
    point(page, name).click()
    point(page, name).click()
    expect(point(page, name)).to_have_accessible_name(
        re.compile("last move|zadnji potez")
    )


class GoTest(BrowserTest):
    def assert_fits_sideways(self, page, name):
        page.set_viewport_size(SIDEWAYS)
        self.screenshot(page, name)
        self.assert_fits(page, name)
        page.set_viewport_size(PHONE)


class Duel(GoTest):
    def create(self, *choices, **options):
        """Make a room from the lobby, as Ana."""
        page = self.page("/")
        button(page, re.compile("^Go Surround")).click()
        dialog = page.get_by_role("dialog")
        for choice in choices:
            dialog.get_by_text(choice, exact=True).click()
        if options:
            dialog.locator("summary").click()
        for name, label in options.items():
            dialog.get_by_label(FIELDS[name]).select_option(label=label)
        self.screenshot(page, "go-form")
        self.enter(page, "Ana")
        return page, page.url.rpartition("/")[2]

    def test_two_play_disagree_about_a_stone_and_play_again(self):
        self.open_server("limits.messages_per_second=0")
        black, room = self.create(clock="10 minutes", periods="5 periods")
        self.screenshot(black, "go-waiting")
        white, television = self.join(room, long_name(1)), self.television(room)
        expect(white.locator(".go-byoyomi").last).to_have_text(
            re.compile(r"10:00\s*\+5")
        )
        for turn, name in enumerate(WALLS):
            play((black, white)[turn % 2], name)
        button(black, "Pass").click()
        play(white, "C5")
        self.review(black, "go-duel")
        self.assert_fits_sideways(black, "go-duel")
        self.assert_television(television, "go-duel")
        button(black, "Pass").click()
        expect(prompt(white)).to_contain_text("Black passed.")
        button(white, "Pass").click()

        expect(button(black, "C5, White, dead, Black’s territory")).to_be_visible()
        self.review(black, "go-marking")
        self.assert_fits_sideways(black, "go-marking")
        button(black, "Accept the score").click()
        expect(prompt(white)).to_contain_text("Black accepts")
        point(white, "C5").click()
        expect(prompt(black)).to_contain_text("The dead stones were changed.")
        expect(television.get_by_text("35.5 points")).to_be_visible()
        self.assert_television(television, "go-marking")
        point(black, "C5").click()
        expect(white.get_by_text("54 points")).to_be_visible()
        for page in black, white:
            button(page, "Accept the score").click()
        expect(result(black)).to_contain_text("You win!")
        expect(result(white)).to_contain_text("Black 54, White 34.5")
        self.review(white, "go-over")
        self.assert_fits_sideways(white, "go-over")
        self.review(television, "go-over")
        self.review_together(black, white, television)

        with white.expect_download() as saved:
            menu(white, "Save as SGF")
        self.assertIn("RE[B+19.5]", saved.value.path().read_text())
        close_sheet(white)
        for page in black, white:
            button(page, "Play again").click()
        expect(prompt(white)).to_contain_text("Your move.")
        expect(white.locator(".go-board .stone")).to_have_count(0)

    def review_together(self, presenter, follower, television):
        button(presenter, "Review together").click()
        expect(presenter.get_by_role("slider")).to_be_focused()
        presenter.keyboard.press("ArrowRight")
        for _ in range(2):
            button(presenter, "One move on").click()
        for page in follower, television:
            expect(prompt(page)).to_contain_text("Ana is showing. Move 3 of 22.")
            expect(page.locator(".go-board .stone")).to_have_text(["1", "2", "3"])
        self.review(follower, "go-review")
        for name in "E5", "D4":
            point(presenter, name).click()
        expect(point(follower, "D4")).to_have_accessible_name(
            "D4, Black, trial move 2, last move"
        )
        self.review(presenter, "go-trial")
        self.assert_fits_sideways(presenter, "go-trial")
        self.assert_television(television, "go-trial")
        button(follower, "One move back").click()
        expect(point(presenter, "D4")).to_have_accessible_name("D4")
        button(follower, "Back to the game").click()
        expect(presenter.locator(".go-board .stone")).to_have_count(3)
        button(follower, "End the review").click()
        expect(presenter.get_by_text("54 points")).to_be_visible()

    def test_a_slow_game_with_an_undo_and_a_resignation_in_croatian(self):
        self.open_server()
        black, room = self.create(days="14 days a move", handicap="2 stones")
        white = self.join(room, "Bo", locale="hr")
        expect(black.locator(".go-side.on-turn .ui-clock")).to_have_text("14 days")
        play(white, "E5")
        self.review(white, "go-slow-hr")
        button(open_sheet(white, "Izbornik"), "Vrati moj potez").click()
        self.screenshot(black, "go-undo")
        button(black, "Allow").click()
        expect(black.locator(".go-board .stone")).to_have_count(2)
        menu(black, "Resign")
        button(black, "Yes, resign").click()
        expect(result(black)).to_contain_text("Bo wins")
        self.review(white, "go-resigned-hr")

    def test_aiming_on_a_large_board_against_a_bot(self):
        self.open_server()
        page, _ = self.create(
            "Against a bot",
            size="19 × 19 (full size)",
            periods="3 periods",
            rules="Japanese",
        )
        expect(page.locator(".go-byoyomi").last).to_have_text(re.compile(r"0:30\s*×3"))
        point(page, "P15").tap()
        button(page, "Aim right").tap()
        button(page, "Aim up").tap()
        self.review(page, "go-19")
        self.assert_fits_sideways(page, "go-19")
        button(page, "Play Q16").tap()
        expect(prompt(page)).to_contain_text("White played")
        expect(button(page, "Q16, Black")).to_be_visible()


class Crowd(GoTest):
    def test_a_vote_by_keyboard_and_its_tally_on_the_television(self):
        server = self.open_server("go.round_seconds=600")
        room = server.create("go", options={"size": 19})
        page, television = self.join(room, "Ana", DESKTOP), self.television(room)
        others = [server.join(room, name) for name in ("Bo", "Cy")]
        point(page, "A19").focus()
        for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"]:
            page.keyboard.press(key)
        expect(button(page, "Vote C18")).to_be_enabled()
        page.keyboard.press("Enter")
        expect(button(page, "C18, your vote")).to_be_visible()
        # Far past the hundred commands that `legal` holds.
        point(page, "T1").click()
        button(page, "Vote T1").click()
        expect(prompt(page)).to_have_text("You voted for T1.")
        expect(television.get_by_text("1 of 3 has voted")).to_be_visible()
        for token, choice in zip(others, (60, 360), strict=True):
            server.command(room, token, {"type": "vote", "point": choice})
        expect(television.locator(".go-tally li")).to_have_text(["T1 2", "D16 1"])
        self.review(television, "go-tally")

        page.set_viewport_size(PHONE)
        others += [server.join(room, long_name(number)) for number in range(5)]
        for choice, token in enumerate([*others, self.token(page)]):
            server.command(room, token, {"type": "vote", "point": 100 + choice})
        expect(prompt(television)).to_contain_text("tied, so a lot was drawn")
        self.assert_television(television, "go-tie")
        point(page, "A1").click()
        self.assert_fits(page)
        self.assert_fits_sideways(page, "go-tie")

    def test_a_warning_comes_before_silence_passes_and_ends_the_game(self):
        self.open_server("go.idle_seconds=19")
        page = self.page("/")
        button(page, re.compile("^Go Surround")).click()
        page.get_by_role("dialog").get_by_text("As a crowd", exact=True).click()
        self.enter(page, "Ana")
        expect(page.get_by_label("Invitation link")).to_have_value(page.url)
        close_sheet(page)
        play(page, "E5")
        expect(prompt(page)).to_contain_text("White passes when the time runs out.")
        self.review(page, "go-silence")
        button(page, "Pass").click()
        expect(prompt(page)).to_contain_text("The game ends when the time runs out.")
        button(page, "Pass").click()
        expect(result(page).locator("h2")).to_have_text("Black wins")
        television = self.television(page.url.rpartition("/")[2])
        expect(result(television).locator("h2")).to_have_text("Black wins")
        self.assert_television(television, "go-crowd-over")
        self.screenshot(page, "go-crowd-over")
