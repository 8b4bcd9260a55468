import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, BrowserTest, button
from tests.support.effort import SOAK
from tests.support.players import play_by_rest
from tests.support.process import until


class Bela(BrowserTest):
    def table(self, *names):
        self.room = self.open_server(
            "bela.pause_seconds=0.02", "limits.messages_per_second=0"
        ).create("bela", options={"target": 501})
        self.pages = [
            self.join(self.room, name, DESKTOP if name == "Bo" else PHONE)
            for name in names
        ]
        button(self.pages[0], "Start the game").click()

    def awaited(self, past):
        """The first state after `past` in which somebody is on turn, or it is over."""

        def look():
            state = self.server.state(self.room, query=f"?after={past}")
            return (state["view"].get("turn") is not None or state["result"]) and state

        state = until(look, "a turn")
        page = self.pages[state["view"]["turn"] or 0]
        expect(page.locator("main")).to_have_attribute("data-seq", str(state["seq"]))
        return state, page

    def move(self, page, phase):
        """Take the first thing on offer; a second tap is needed for some."""
        cards = page.get_by_label("Your hand").get_by_role("button")
        choices = page.get_by_label("Your choices").get_by_role("button")
        if button(page, re.compile("^Continue")).count():
            self.review(page, "bela-deal")
            button(page, re.compile("^Continue")).click()
        if phase == "discarding":
            cards.nth(0).press("Enter")
            cards.nth(1).press("Enter")
        if phase == "playing":
            cards.and_(page.locator(".playable")).first.press("Enter")
        if phase != "playing" or choices.count():
            choices.first.press("Enter")

    def explain_a_barred_card(self, page):
        barred = page.get_by_label("Your hand").locator(".barred")
        if barred.count():
            barred.first.press("Enter")
            expect(page.locator(".toast")).to_contain_text("must")

    def finish_unseen(self):
        tokens = [self.token(page) for page in self.pages]
        for page in self.pages:
            page.goto(self.base)
        state = play_by_rest(self.server, self.room, tokens)
        for page in self.pages:
            page.goto(f"{self.base}/r/{self.room}")
        return state

    def test_four_play_a_match(self):
        self.table("Ana", "Bo", "Cy", "Di")
        state, page = self.awaited(4)
        expect(page.get_by_role("img", name="covered card")).to_have_count(2)
        self.review(page, "bela-bidding")
        reviewed = False
        while not state["result"]:
            view = state["view"]
            if view["sheet"] and len(view["trick"]["cards"]) == 3 and not reviewed:
                reviewed = True
                self.explain_a_barred_card(page)
                for each in {page, *self.pages[:2]}:
                    self.review(each, "bela")
            if reviewed and not SOAK:
                # After a whole deal by hand, the others only repeat it.
                state = self.finish_unseen()
                break
            self.move(page, view["phase"])
            state, page = self.awaited(state["seq"])
        for winner in state["result"]["winners"]:
            expect(
                self.pages[winner].get_by_role("heading", name="You win!")
            ).to_be_visible()
        totals = [str(total) for total in state["view"]["totals"]]
        expect(page.locator("tfoot").first.locator("td")).to_have_text(totals)
        self.review(page, "bela-over")

    def test_three_discard_and_play_a_trick(self):
        self.table("Ana", "Bo", "Cy")
        state, page = self.awaited(3)
        while not state["view"]["last_trick"]:
            if state["view"]["phase"] in ("discarding", "declaring"):
                self.review(page, f"bela-{state['view']['phase']}")
            self.move(page, state["view"]["phase"])
            state, page = self.awaited(state["seq"])
        expect(page.get_by_text("Last: ")).to_be_visible()
        expect(page.get_by_label("Your hand").get_by_role("button")).to_have_count(9)
