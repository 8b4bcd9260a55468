"""Whole evenings. A few phones and the television are real; the rest use the API."""

import re

from playwright.sync_api import expect

from tests.support.browser import TV_720, BrowserTest, button, long_name, result
from tests.support.people import RESIGN, Person
from tests.support.process import until
from tests.web import outside

PAIRS = [
    "Ana",
    "Bruno",
    "Dora",
    "Filip",
    "Goran",
    "Iva",
    "Josip",
    "Katja",
    "Luka",
    "Maja",
    "Nina",
    "Oto",
]


class Evenings(BrowserTest):
    # A page that leaves cuts off its waiting request, and a closed table is gone.
    expected = "404|ERR_ABORTED"

    def state(self):
        return self.server.request("GET", f"/api/v1/{self.path}").json

    def tables(self, round):
        def opened():
            rounds = self.state()["rounds"]
            tables = rounds[round - 1]["tables"] if len(rounds) >= round else []
            return all(each["room"] for each in tables) and tables

        until(opened, f"round {round}")
        return opened()

    def enter_by_api(self, name, **fields):
        person = Person(self.server, name)
        entered = person.call("POST", f"{self.path}/entrants", {"name": name, **fields})
        self.people[person.id] = person
        return entered.json["entrant"]

    def seat_the_rest(self, table):
        entrants = self.state()["entrants"]
        ids = (id for each in table["entrants"] for id in entrants[each]["people"])
        return [self.people[id].join(table["room"]) for id in ids if id in self.people]

    def play_a_deal(self, room, tokens):
        def scored():
            for token in tokens:
                if legal := self.server.state(room, token)["legal"]:
                    self.server.command(room, token, legal[-1])
            live = self.server.request("GET", f"/api/v1/{self.path}/live").json
            return sum(any(each["scores"].values()) for each in live["tables"])

        before = scored()
        until(lambda: scored() > before, "a deal")

    def test_a_bela_evening_for_six_pairs_with_one_late(self):
        self.open_server("bela.pause_seconds=0")
        organiser, self.people = self.page(), {}
        button(organiser, "New tournament").click()
        organiser.get_by_label("Name of the tournament").fill("Friday Bela")
        organiser.get_by_label("Your name").fill("Vesna")
        organiser.get_by_label("Rounds").first.fill("2")
        expect(organiser.locator("[name=shape]")).to_contain_text("2 pairs")
        self.review(organiser, "cup-new")
        button(organiser, "Create").click()
        expect(organiser.get_by_text("You are the organiser")).to_be_visible()
        link = organiser.url.removeprefix(self.base)
        self.path = f"tournaments/{link.split('/')[-1]}"
        tv = self.page(f"{link}?tv", TV_720)
        for first, second in zip(PAIRS[2:10:2], PAIRS[3:10:2], strict=True):
            self.enter_by_api(second, entrant=self.enter_by_api(first))
        self.enter_by_api("Ana")
        phone = self.page(link)
        phone.get_by_label("Your name").fill("Bruno")
        button(phone, "Join Ana").click()
        expect(phone.get_by_text("You are in.")).to_be_visible()
        expect(tv.get_by_text("Ana & Bruno")).to_be_visible()
        self.assert_television(tv, "cup-tv-entries")
        self.review(organiser, "cup-organiser")

        button(organiser, "Pair by hand").click()
        for pair in "Ana & Bruno", "Dora & Filip":
            organiser.get_by_label(pair).fill("1")
        button(organiser.get_by_role("dialog"), "Start round").click()
        expect(phone.get_by_text("Round 1: go to your table")).to_be_visible()
        self.review(phone, "cup-go")
        button(phone, "Go to your table").click()
        expect(phone.locator(".room-notice")).to_contain_text("The table waits")
        self.review(phone, "cup-waiting")

        self.enter_by_api("Oto", entrant=self.enter_by_api("Nina"))
        expect(organiser.get_by_role("row")).to_have_count(7)
        button(organiser, "Pair by hand").click()
        for box in organiser.get_by_role("dialog").get_by_role("spinbutton").all():
            box.fill("1")
        button(organiser, "Add tables").click()
        expect(organiser.get_by_text("3 tables have no result")).to_be_visible()
        for table in self.tables(1):
            self.server.command(table["room"], self.seat_the_rest(table)[0], RESIGN)
        expect(result(phone).get_by_role("link", name="Standings")).to_be_visible()
        result(phone).get_by_role("link", name="Standings").click()
        expect(phone.locator("tr[aria-current=true]")).to_contain_text("Ana & Bruno 1")

        organiser.locator(".cup-table", has_text="Nina & Oto").click()
        for number, place in enumerate(organiser.get_by_label("Place").all(), 1):
            place.select_option(str(number))
        self.review(organiser, "cup-correct")
        button(organiser, "Save result").click()
        expect(phone.get_by_text("corrected by the organiser")).to_be_visible()

        button(organiser, "Start round").click()
        tables = self.tables(2)
        seated = {each["room"]: self.seat_the_rest(each) for each in tables}
        button(phone, "Go to your table").click()
        expect(phone.locator("main[data-status=playing]")).to_be_visible()
        for room, tokens in seated.items():
            if len(tokens) == 4:
                self.play_a_deal(room, tokens)
        scores = tv.locator(".cup-table").filter(has_text=re.compile(r"\d{2,}"))
        expect(scores).to_have_count(2)
        self.assert_television(tv, "cup-tv-round")
        for room, tokens in seated.items():
            self.server.command(room, tokens[-1], RESIGN)
        winner = tv.locator(".ui-podium-steps [data-rank='1'] bdi")
        expect(winner).to_be_visible()
        state = self.state()
        expect(winner).to_have_text(
            state["entrants"][state["standings"][0]["entrant"]]["name"]
        )
        self.assert_television(tv, "cup-tv-podium")
        with organiser.expect_download() as saved:
            button(organiser, "Download standings").click()
        self.assertIn("Nina & Oto", saved.value.path().read_text())
        self.review(organiser, "cup-over")

    def test_a_night_of_three_games_for_eight_needs_no_tap_but_the_hosts(self):
        self.open_server(env=outside.installed(self.folder))
        room = self.server.create("party")
        host, guest = self.join(room, "Ana"), self.join(room, "Bo")
        friends = [Person(self.server, long_name(n)) for n in range(6)]
        self.people = {each.id: each for each in friends}
        tokens = [self.token(host), self.token(guest), *(e.join(room) for e in friends)]
        tv = self.television(room)
        self.server.command(room, tokens[0], "start")

        def play(title, round):
            button(result(host), "Play something else").click()
            host.get_by_role("radio", name=title).check()
            if round == 2:
                self.review(host, "night-choose")
            else:
                host.get_by_text("Options of the game").click()
                host.get_by_role("spinbutton", name="Pairs").fill("1")
            button(host, f"Play {title}").click()
            until(lambda: self.server.state(room)["moved_to"], "the night")
            self.path = self.server.state(room)["moved_to"].replace(
                "t/", "tournaments/"
            )
            tables = self.tables(round)
            seated = {each["room"]: self.seat_the_rest(each) for each in tables}
            for entrant, phone in enumerate([host, guest]):
                (own,) = (
                    each["room"] for each in tables if entrant in each["entrants"]
                )
                expect(phone).to_have_url(f"{self.base}/r/{own}")
                expect(phone.locator("main[data-status=playing]")).to_be_visible()
            return seated

        self.server.command(room, tokens[0], "go_home")
        expect(button(result(host), "Play something else")).to_be_visible()
        self.review(host, "night-result")
        for table, seats in play("Bela", 2).items():
            expect(tv.locator(".cup-table")).to_have_count(2)
            self.assert_television(tv, "night-tv-tables")
            self.server.command(table, seats[0], RESIGN)
        ((table, seats),) = play("Memory", 3).items()
        expect(tv).to_have_url(f"{self.base}/r/{table}?tv")
        expect(tv.locator("main[data-status=playing]")).to_be_visible()
        for token in [self.token(host), self.token(guest), *seats]:
            while legal := self.server.state(table, token)["legal"]:
                self.server.command(table, token, legal[0])
        result(host).get_by_role("link", name="Standings").click()
        button(host, "End").click()
        button(host.get_by_role("dialog"), "End").click()
        for screen in guest, tv:
            expect(screen.locator("main[data-status=over] .ui-podium")).to_be_visible()
            expect(screen).to_have_url(re.compile("/t/"))
        self.assert_television(tv, "night-tv-podium")
        standings = self.state()["standings"]
        self.assertEqual([each["played"] for each in standings], [3] * 8)
        self.assertAlmostEqual(sum(each["points"] for each in standings), 12)
