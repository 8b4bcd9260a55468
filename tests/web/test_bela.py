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
)
from tests.support.effort import SOAK
from tests.support.players import play_by_rest
from tests.support.process import until

BROKEN_NUMBERS = """(cells) => cells.filter((cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return range.getClientRects().length > 1 || cell.scrollWidth > cell.clientWidth;
}).map((cell) => cell.textContent)"""


class Bela(BrowserTest):
    def table(self, *names, **options):
        self.room = self.open_server(
            "bela.pause_seconds=0.02", "limits.messages_per_second=0"
        ).create("bela", options={"target": 501, **options})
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

    def sideways(self, page, name):
        upright = page.viewport_size
        page.set_viewport_size(SIDEWAYS)
        self.screenshot(page, name)
        self.assert_fits(page, name)
        page.set_viewport_size(upright)

    def ask_for_a_hint(self, page, phase):
        button(page, "Get a hint").click()
        marked = {
            "discarding": ".bela-hand .advised",
            "playing": ".bela-hand .advised.playable",
        }.get(phase, ".bela-choices .advised")
        expect(page.locator(marked)).to_have_count(2 if phase == "discarding" else 1)
        self.screenshot(page, f"bela-hint-{phase}")

    def replay_the_deal(self, page):
        button(open_sheet(page, "Score sheet"), "Replay this deal").click()
        replay = page.locator(".bela-review")
        expect(replay.locator(".bela-card")).to_have_count(24)
        expect(replay.locator(".bela-steps .differs").first).to_be_visible()
        for trick in range(8):
            page.keyboard.press("ArrowRight")
            expect(replay.locator(".bela-card")).to_have_count(32 - 4 * trick)
            expect(replay.locator(".selected")).to_have_count(4)
            if replay.locator(".advised").count():
                break
        expect(replay.get_by_role("status")).to_contain_text("the expert would play")
        self.review(page, "bela-replay")
        self.sideways(page, "bela-replay")
        close_sheet(page)
        expect(replay).to_have_count(0)
        close_sheet(page)

    def play_by_api(self, tokens, done):
        """The first legal move declares everything. `done` also sees the pauses."""
        while not done((state := self.server.state(self.room))["view"]):
            if (turn := state["view"]["turn"]) is None:
                self.server.state(self.room, query=f"?after={state['seq']}")
                continue
            own = self.server.state(self.room, tokens[turn])
            command, id = own["legal"][0], own["you"]["last_id"] + 1
            self.server.try_command(self.room, tokens[turn], command, id)
        return state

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
        self.sideways(page, "bela-bidding")
        menu(page, "How to play")
        expect(page.locator(".bela-picture .takes")).to_have_count(2)
        self.review(page, "bela-help")
        close_sheet(page)
        reviewed = False
        while not state["result"]:
            view = state["view"]
            if view["sheet"] and len(view["trick"]["cards"]) == 3 and not reviewed:
                reviewed = True
                self.explain_a_barred_card(page)
                for each in {page, *self.pages[:2]}:
                    self.review(each, "bela")
                self.sideways(self.pages[0], "bela")
                self.replay_the_deal(self.pages[0])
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
        button(page.locator(".over"), "Replay this deal").click()
        expect(page.locator(".bela-steps .differs").first).to_be_visible()

    def test_three_play_a_deal_against_the_clock(self):
        self.table("Katarina", "Bo", "Miroslav", turn_seconds=120)
        state, page = self.awaited(3)
        hinted = set()
        while not state["view"]["last_trick"]:
            if state["view"]["phase"] in ("discarding", "declaring"):
                self.review(page, f"bela-{state['view']['phase']}")
                self.sideways(page, f"bela-{state['view']['phase']}")
            if state["view"]["phase"] not in hinted:
                hinted.add(state["view"]["phase"])
                self.ask_for_a_hint(page, state["view"]["phase"])
            self.move(page, state["view"]["phase"])
            state, page = self.awaited(state["seq"])
        expect(page.get_by_text("Last: ")).to_be_visible()
        expect(page.get_by_label("Your hand").get_by_role("button")).to_have_count(9)

        # Bo is the first to bid in the second deal.
        tokens, bo = [self.token(each) for each in self.pages], self.pages[1]
        bo.clock.install()
        bo.reload()
        self.play_by_api(tokens, lambda view: view["sheet"])
        expect(button(bo, "Continue: it’s your turn")).to_be_visible()
        for each in self.pages[:2]:
            cells = each.locator(".bela-sheet td:visible")
            expect(cells.first).to_be_visible()
            self.assertEqual(cells.evaluate_all(BROKEN_NUMBERS), [])
            self.screenshot(each, "bela-three")
        bo.clock.fast_forward(111_000)
        expect(bo.get_by_role("dialog")).to_have_count(0)
        expect(button(bo, "Pass")).to_be_visible()

        # The summary also goes when a move is made for you, or on another device.
        expect(self.pages[2].get_by_role("dialog")).to_be_visible()
        self.play_by_api(tokens, lambda view: view["turn"] == 0)
        expect(self.pages[2].get_by_role("dialog")).to_have_count(0)
        button(self.pages[0].get_by_role("dialog"), "Replay this deal").click()
        button(self.pages[0], "Forward").click()
        expect(self.pages[0].locator(".bela-review .selected")).to_have_count(2)
        self.screenshot(self.pages[0], "bela-replay-discards")

    def long_names(self, players, **options):
        self.room = self.server.create("bela", options=options)
        tokens = [self.server.join(self.room, long_name(n)) for n in range(players)]
        self.server.command(self.room, tokens[0], "start")
        return tokens

    def test_the_television_shows_long_names_whole(self):
        unlimited = "limits.messages_per_second=0", "limits.rooms_per_minute=0"
        self.open_server("bela.pause_seconds=0", *unlimited)
        for players in 3, 4:
            tokens = self.long_names(players, deals=8)
            state = self.play_by_api(
                tokens,
                lambda view: (
                    len(view["sheet"]) == 3
                    and any(view["tricks"])
                    and len(view["trick"]["cards"]) == 2
                ),
            )
            page = self.television(self.room)
            expect(page.locator("main")).to_have_attribute(
                "data-seq", str(state["seq"])
            )
            self.assert_television(page, f"bela-tv-{players}")
            page.close()

        # Here the pause that shows the declarations is the first, and lasts.
        self.server.stop()
        self.open_server("bela.pause_seconds=600", *unlimited)

        def lost():
            tokens = self.long_names(3, dialect="rooms")
            ends = "showing", "playing"
            view = self.play_by_api(tokens, lambda view: view["phase"] in ends)["view"]
            return view["beaten"] and len(view["shown"]) > 1

        until(lost, "a declaration that loses")
        page = self.television(self.room)
        expect(page.locator(".bela-centre")).to_contain_text("lost to a better")
        self.assert_television(page, "bela-tv-declarations")
