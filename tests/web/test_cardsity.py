import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, BrowserTest, button

MARKUP = "<img src=x onerror=alert(1)>"


class Cardsity(BrowserTest):
    def table(self, pause, **options):
        self.open_server(f"cardsity.pause_seconds={pause}")
        self.room = self.server.create("cardsity", options=options)
        return [
            self.join(self.room, "Ana"),
            self.join(self.room, "Bo", DESKTOP),
            self.join(self.room, "Cy"),
        ]

    def round(self, pages, number):
        """Once it has opened: the czar's page, the others', and the blanks to fill."""
        for page in pages:
            expect(page.get_by_text(f"Round {number} of")).to_be_visible()
        view = self.server.state(self.room)["view"]
        czar = pages[view["czar"]]
        return (
            czar,
            [page for page in pages if page is not czar],
            view["prompt"]["blanks"],
        )

    def hand(self, page):
        return page.get_by_label("Your hand").get_by_role("button")

    def answer(self, page, blanks):
        for card in range(blanks):
            self.hand(page).nth(card).click()
        button(page, "Play this").click()

    def judge(self, czar):
        czar.get_by_label("Answers").get_by_role("button").first.click()
        button(czar, "This one wins").click()

    def test_three_play_to_the_end_and_see_the_winning_answers(self):
        pages = self.table(0.3, max_rounds=5, max_points=25)
        button(pages[0], "Start the game").click()
        for number in range(1, 6):
            czar, others, blanks = self.round(pages, number)
            if number == 2:
                for page in pages[:2]:
                    if page is not czar:
                        self.hand(page).last.click()
                    self.review(page, "cardsity")
                    if page is not czar:
                        self.hand(page).last.click()
            for page in others:
                self.answer(page, blanks)
            self.judge(czar)
        expect(button(pages[0], "Rematch")).to_be_visible()
        (winner,) = self.server.state(self.room)["result"]["winners"]
        expect(pages[winner].get_by_role("heading", name="You win!")).to_be_visible()
        expect(pages[1].locator(".cardsity-history li")).to_have_count(5)
        self.review(pages[0], "cardsity-over")

    def test_an_uploaded_deck_a_joker_and_two_blanks_in_order(self):
        self.expected = "422"
        pages = host, *_ = self.table(600, decks=[1])
        cards = ["First ____, then ____.", *(f"<i>Card {n}</i>" for n in range(50))]

        def upload(text):
            file = {
                "name": "Ours.txt",
                "mimeType": "text/plain",
                "buffer": text.encode(),
            }
            host.get_by_label("Upload a deck").set_input_files(file)

        button(host, "Options").click()
        upload("")
        expect(host.get_by_role("alert")).to_be_visible()
        upload("\r\n".join(cards))
        expect(host.get_by_label("Ours")).to_be_checked()
        host.get_by_role("checkbox").first.uncheck()
        self.review(host, "cardsity-decks")
        button(host, "Save").click()
        button(host, "Start the game").click()

        czar, (writer, other), blanks = self.round(pages, 1)
        writer.get_by_label("Write your own card").fill(MARKUP)
        writer.keyboard.press("Enter")
        button(writer, MARKUP).click()
        second = self.hand(writer).filter(has_text="Card").first
        text = second.inner_text()
        second.click()
        prompt = writer.get_by_label("Prompt").locator("p")
        expect(prompt).to_have_text(f"First {MARKUP}, then {text}.")
        button(writer, "Swap order").click()
        button(writer, "Play this").click()
        self.answer(other, blanks)

        answers = czar.get_by_label("Answers")
        button(answers, re.compile("onerror")).click()
        self.assertNotRegex(answers.inner_text(), "Ana|Bo|Cy")
        button(czar, "This one wins").click()
        expect(other.get_by_label("Prompt").locator("p")).to_have_text(
            f"First {text}, then {MARKUP}."
        )
        self.review(other, "cardsity-won")
