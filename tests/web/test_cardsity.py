import re

from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    SIDEWAYS,
    BrowserTest,
    button,
    close_sheet,
    long_name,
)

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
        czar.get_by_label("Answers", exact=True).get_by_role("button").first.click()
        button(czar, "This one wins").click()

    def test_three_play_to_the_end_and_see_the_winning_answers(self):
        pages = self.table(0.3, max_rounds=5, max_points=25)
        button(pages[0], "Start the game").click()
        for number in range(1, 6):
            czar, others, blanks = self.round(pages, number)
            if number == 2:
                for page in pages[:2]:
                    self.review(page, "cardsity")
            if number == 3:
                others[0].set_viewport_size(SIDEWAYS)
                self.assert_fits(others[0])
                self.screenshot(others[0], "cardsity-sideways")
            for page in others:
                self.answer(page, blanks)
            self.judge(czar)
        expect(button(pages[0], "Play again")).to_be_visible()
        first, *tied = self.server.state(self.room)["result"]["winners"]
        headline = re.compile("tie|share" if tied else "You win!")
        expect(pages[first].get_by_role("heading", name=headline)).to_be_visible()
        expect(pages[1].locator(".cardsity-history li")).to_have_count(5)
        self.review(pages[0], "cardsity-over")

    def test_a_deck_is_previewed_kept_edited_downloaded_and_used_again(self):
        self.expected = "422"
        host, *_ = self.table(600)

        def choose(**files):
            host.get_by_label("Choose files").set_input_files(
                [
                    {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": data}
                    for name, data in files.items()
                ]
            )

        def decks():
            return self.server.state(self.room)["options"]["decks"]

        button(host, "Options").click()
        button(host, "Add your own cards").click()
        choose(page=b"<!doctype html><html><body>Cards</body></html>")
        expect(host.get_by_role("alert")).to_contain_text("This is a web page")
        button(host, "Back").click()
        choose(huge=b"x" * 6_000_000)
        expect(host.get_by_role("alert")).to_contain_text("more than 5 MB")
        button(host, "Back").click()
        choose(typed=b"type,text\ngreen,A frog.")
        expect(host.get_by_role("alert")).to_contain_text("beside it. Look at line 2.")
        button(host, "Back").click()
        answers = "Čađava žaba\nĆevapčići s lukom\nŠišmiš u džepu".encode("cp1250")
        choose(black=b"Why me?\nWho is there?", white=answers)
        expect(host.get_by_text("2 prompts, 3 answers")).to_be_visible()
        expect(host.get_by_text("Too few answers")).to_be_visible()
        sample = host.get_by_role("group", name="Answers")
        host.get_by_label("Letters look wrong?").select_option(label="Western European")
        expect(sample).to_contain_text("Èaðava")
        host.get_by_label("Letters look wrong?").select_option(label="Central European")
        expect(sample).to_contain_text("Čađava žaba")
        self.review(host, "cardsity-preview")
        self.assertEqual(decks(), [1, 2])
        button(host, "Add this deck").dblclick()
        remove = button(host, re.compile("^Delete the deck"))
        expect(remove).to_have_count(1)
        first = decks()
        self.assertEqual(len(first), 3)
        self.review(host, "cardsity-decks")

        button(host, re.compile("^Edit the deck")).click()
        host.get_by_label("The deck’s name").fill(MARKUP)
        button(host, "Why me?").click()
        button(host, "Change the cards").click()
        expect(host.get_by_role("textbox", name="Prompts")).to_have_value(
            "Who is there?"
        )
        host.get_by_role("textbox", name="Prompts").fill(
            "Name two. (pick 2)\n=1+1 is ____."
        )
        self.review(host, "cardsity-edit")
        host.mouse.click(5, 5)
        button(host, re.compile("^Edit the deck")).click()
        button(host, "Read these cards").click()
        expect(host.get_by_text("2 prompts, 4 answers")).to_have_count(1)
        host.get_by_label("The deck’s name").press("Enter")
        expect(host.get_by_role("checkbox", name=MARKUP)).to_be_checked()
        edited = decks()
        self.assertEqual((len(edited), edited == first), (3, False))

        host.goto(f"{host.url.partition('/r/')[0]}/?decks")
        expect(host.get_by_text("Decks: 1 of 50. Space: 0 of 10 MB.")).to_be_visible()
        with host.expect_download() as download:
            button(host, re.compile("^Download the deck")).click()
        file = download.value.path().read_bytes()
        self.assertIn(b'"Name two.",2\r\n"black","\'=1+1 is ____.",1', file)
        self.review(host, "my-decks")
        remove.click()
        button(host, "Keep it").click()
        remove.click()
        button(host, "Delete it").click()
        expect(remove).to_have_count(0)
        self.assertEqual(decks(), edited)
        button(host, "Add your own cards").click()
        choose(again=file)
        button(host, "Add this deck").click()
        expect(remove).to_have_count(1)

        host.get_by_label("All games").click()
        button(host, re.compile("Cardsity")).first.click()
        host.locator("dialog summary").click()
        host.get_by_role("checkbox", name="again 2 prompts, 4 answers").check()
        self.review(host, "cardsity-new-room")
        host.locator("dialog button.primary").click()
        host.wait_for_url("**/r/*")
        self.room = re.search(r"/r/(\w+)", host.url)[1]
        self.assertEqual(len(decks()), 3)

    def test_a_guest_adds_a_deck_to_the_room_alone(self):
        server = self.open_server()
        room = server.create("cardsity")
        host = self.join(room, "Ana")
        expect(button(host, "Options")).to_be_visible()
        host.evaluate("localStorage.setItem('/person', 'null')")
        button(host, "Options").click()
        button(host, "Add your own cards").click()
        host.get_by_label("Or paste the cards").fill("Why?\nA tuba.")
        button(host, "Read these cards").click()
        button(host, "Add this deck").click()
        expect(host.get_by_role("checkbox", name="Our cards")).to_be_checked()
        self.assertEqual(len(server.state(room)["options"]["decks"]), 3)
        button(host, "Delete the deck Our cards").click()
        button(host, "Delete it").click()
        expect(host.get_by_role("checkbox", name="Our cards")).to_have_count(0)
        self.assertEqual(server.state(room)["options"]["decks"], [1, 2])

    def test_pasted_long_cards_a_joker_two_blanks_and_a_late_friend(self):
        pages = host, *_ = self.table(600, decks=[1], wait_for_players=True)
        long = "very " * 190
        cards = [
            "First ____, then ____.",
            "Why not?",
            *(f"Card {n} {long}" for n in range(50)),
        ]
        button(host, "Options").click()
        button(host, "Add your own cards").click()
        host.get_by_label("Or paste the cards").fill("\n".join(cards))
        close_sheet(host)
        button(host, "Add your own cards").click()
        button(host, "Read these cards").click()
        button(host, "Why not?").click()
        expect(host.get_by_text("1 prompt, 51 answers")).to_be_visible()
        button(host, "Add this deck").click()
        expect(host.get_by_role("checkbox", name="Our cards")).to_be_checked()
        host.get_by_role("checkbox").first.uncheck()
        button(host, "Save").click()
        button(host, "Start the game").click()

        czar, (writer, other), blanks = self.round(pages, 1)
        text = self.hand(writer).first.inner_text()
        self.hand(writer).first.click()
        button(writer, "Joker (2)").click()
        writer.get_by_label("The card's text").fill(MARKUP)
        writer.keyboard.press("Enter")
        prompt = writer.get_by_label("Prompt").locator("p")
        expect(prompt).to_have_text(f"First {text}, then {MARKUP}.")
        expect(self.hand(writer).last).to_be_in_viewport(ratio=0.9)
        writer.reload()
        expect(prompt).to_have_text(f"First {text}, then {MARKUP}.")
        self.review(writer, "cardsity-long")
        button(writer, "Swap order").click()
        button(writer, "Play this").click()
        self.answer(other, blanks)

        late = self.join(self.room, "Di")
        answers = late.get_by_label("Answers", exact=True)
        expect(answers.locator(".white-card")).to_have_count(2)
        expect(answers.get_by_role("button")).to_have_count(0)
        expect(late.get_by_text("next round")).to_be_visible()
        answers = czar.get_by_label("Answers", exact=True)
        button(answers, re.compile("onerror")).click()
        self.assertNotRegex(answers.inner_text(), "Ana|Bo|Cy")
        button(czar, "This one wins").click()
        expect(other.get_by_label("Prompt").locator("p")).to_have_text(
            f"First {MARKUP}, then {text}."
        )
        expect(late.get_by_text("wins the round!")).to_be_in_viewport()
        self.review(late, "cardsity-won")
        self.review(self.television(self.room), "cardsity-won")

    def test_fifteen_vote_before_a_television(self):
        server = self.open_server("cardsity.pause_seconds=600")
        room = server.create(
            "cardsity", options={"max_players": 15, "judge": "everybody"}
        )
        tokens = [server.join(room, long_name(number)) for number in range(14)]
        phone, tv = self.join(room, long_name(14)), self.television(room)

        # The most blanks of any built-in prompt, and cards of more than usual length.
        cards = (f"An unusually patient walrus, no. {n}." for n in range(200))
        deck = "\n".join(["First ____, then ____, and at last ____.", *cards]).encode()
        added = server.request("POST", f"/cardsity/rooms/{room}/decks", deck, tokens[0])

        def move():
            for token in tokens:
                command = server.state(room, token)["legal"][0]
                server.command(room, token, command)

        server.command(
            room,
            tokens[0],
            {"type": "configure", "options": {"decks": [added.json["id"]]}},
        )
        server.command(room, tokens[0], "start")
        move()
        expect(phone.locator(".ui-scores .you")).to_be_in_viewport(ratio=1)
        self.assert_television(tv, "cardsity-tv-answering")
        self.answer(phone, 3)
        expect(tv.locator(".white-card")).to_have_count(15)
        expect(tv.locator(".white-card bdi").last).to_be_hidden()
        expect(tv.locator(".white-card").nth(1).locator("bdi").first).to_be_visible()
        self.assert_television(tv, "cardsity-tv-judging")

        answers = phone.get_by_label("Answers", exact=True)
        expect(answers.get_by_role("button")).to_have_count(14)
        answers.get_by_role("button").first.click()
        self.review(phone, "cardsity-voting")
        button(phone, "Vote for this").click()
        move()
        expect(tv.locator(".white-card.won")).to_contain_text("14 votes")
        expect(tv.locator(".ui-scores li")).to_have_count(15)
        self.assert_television(tv, "cardsity-tv-won")
