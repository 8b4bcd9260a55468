from playwright.sync_api import expect

from tests.support.browser import DESKTOP, BrowserTest, button


class Go(BrowserTest):
    def test_two_play_to_the_end_and_again(self):
        room = self.open_server().create("go", options={"teams": True})
        black, white = self.join(room, "Ana"), self.join(room, "Bo", DESKTOP)
        television = self.page(f"/r/{room}?tv", DESKTOP)
        moves = "D9 A9 D8 F9 D7 F8 D6 F7 C5 F6 B5 G5 A5 H5 B9 J5 A8"
        for turn, point in enumerate(moves.split()):
            page = (black, white)[turn % 2]
            expect(page).to_have_title("● Your turn · Go")
            button(page, point).click()
            button(page, f"Play {point}").click()
            expect(page).to_have_title("Go")
        expect(television.get_by_text("1 captured")).to_be_visible()
        button(white, "E3").click()
        for page, name in (black, "go"), (white, "go"), (television, "go-tv"):
            self.review(page, name)

        button(white, "Pass").click()
        button(black, "Pass").click()
        expect(white.get_by_role("heading", name="You win!")).to_be_visible()
        expect(black.get_by_text("White wins, 26.5 to 19.")).to_be_visible()
        expect(button(black, "A9, Black’s territory")).to_be_visible()
        self.review(black, "go-over")

        with white.expect_download() as saved:
            button(white, "Save as SGF").click()
        self.assertIn("RE[W+7.5]", saved.value.path().read_text())
        button(white, "Replay").click()
        white.get_by_label("Step").fill("3")
        expect(white.locator(".go-board .stone")).to_have_count(1)
        button(white, "Forward").click()
        expect(button(white, "A9, White, last move")).to_be_disabled()
        self.review(white, "replay")
        button(black, "Rematch").click()
        expect(white.locator(".go-board .stone")).to_have_count(0)

    def test_a_crowd_votes_on_a_large_board_by_keyboard(self):
        room = self.open_server("go.round_seconds=600").create(
            "go", options={"size": 19}
        )
        page = self.join(room, "Ana")
        button(page, "A19").focus()
        for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"]:
            page.keyboard.press(key)
        expect(button(page, "Vote for C18")).to_be_enabled()
        page.keyboard.press("Enter")
        expect(button(page, "C18, your vote")).to_be_visible()
        # Far past the hundred commands that `legal` holds.
        button(page, "T1").click()
        button(page, "Vote for T1").click()
        expect(page.get_by_text("You voted for T1.")).to_be_visible()
        self.review(page, "go-19")
