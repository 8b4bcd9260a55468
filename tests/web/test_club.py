import re

from playwright.sync_api import expect

from gameserv.client import Client
from tests.support.browser import TV_720, BrowserTest, button, long_name
from tests.support.people import RESIGN

CODE = "žuti limun & 42"
ADMIN = "the key of the operator"
SETTINGS = (
    "site.name=Klub <Zagreb> za društvene igre",
    "site.welcome=Thursdays at seven.\nBring a friend.",
    "site.games=go,cardsity",
    f"site.invitation={CODE}",
    f"admin.key={ADMIN}",
)


def link(page, name):
    return page.get_by_role("link", name=name)


class Club(BrowserTest):
    expected = "403|404"

    def setUp(self):
        super().setUp()
        self.client = Client(self.open_server(*SETTINGS).url)

    def invited(self, name):
        page = self.page("/admin")
        page.get_by_label("admin.key").fill(ADMIN)
        page.keyboard.press("Enter")
        page.get_by_text("Invite members").click()
        link(page, "#invitation=").click()
        page.get_by_label("Your name").fill(name)
        self.assertEqual(page.url, f"{self.base}/")
        button(page, "Become a member").click()
        expect(link(page, "All members")).to_be_visible()
        return page

    def send(self, page, game):
        button(page.get_by_role("dialog"), game).click()
        self.review(page, f"club-challenge-{game}")
        button(page, "Send the challenge").click()
        expect(page.get_by_text("The seats here are reserved")).to_be_visible()

    def assert_on_first_screen(self, *locators):
        for each in locators:
            expect(each).to_be_in_viewport(ratio=1)

    def test_members_come_in_challenge_each_other_and_block(self):
        ana, bo = self.invited("Ana"), self.page("/")
        expect(bo).to_have_title("Klub <Zagreb> za društvene igre")
        expect(bo.get_by_text("Bring a friend.")).to_be_visible()
        bo.get_by_label("Your name").fill("Bo")
        bo.get_by_label("Invitation code").fill("a guess")
        button(bo, "Become a member").click()
        expect(bo.get_by_role("alert")).to_contain_text("not the invitation code")
        self.review(bo, "club-door")
        bo.get_by_label("Invitation code").fill(f"{CODE.title()} ")
        button(bo, "Become a member").click()
        expect(bo.locator(".games > li")).to_have_count(2)

        button(bo, re.compile("^Challenge Ana #")).click()
        self.review(bo, "club-games")
        self.send(bo, "Cardsity")
        self.review(bo, "club-waiting")
        button(ana, "Decline").click()
        expect(bo.get_by_text("Ana declined your challenge")).to_be_visible()

        namesake = self.client.new_person("Ana", CODE)
        link(bo, "See all games").click()
        link(bo, "All members").click()
        expect(bo.get_by_role("listitem")).to_have_count(2)
        self.review(bo, "club-members")
        tag = namesake.me()["id"][:4]
        button(bo, re.compile(f"^Challenge Ana #(?!{tag})")).click()
        self.send(bo, "Go")
        ana.goto(bo.url)
        expect(ana.get_by_text(re.compile(r"Bo #\w+ challenges you"))).to_be_visible()
        self.review(ana, "club-gate")
        button(ana, "Accept").click()
        expect(bo).to_have_title("● Your turn · Go")

        bo.goto(self.base)
        (own,) = [e["id"] for e in self.members(namesake) if e["name"] == "Bo"]
        seat = self.client.challenge(namesake, own, "go", {"duel": True}, rated=True)
        self.addCleanup(seat.close)
        self.assert_on_first_screen(
            link(bo, "Your turn · Ana"),
            button(bo, "Accept"),
            button(bo, f"Challenge Ana #{tag}"),
        )
        self.review(bo, "club-front")
        link(bo, f"Ana #{tag}").click()
        button(bo, "Block").click()
        expect(button(bo, "Unblock")).to_be_visible()
        self.review(bo, "club-profile")
        self.assertEqual(namesake.me()["challenges"][0]["status"], "declined")

    def members(self, person):
        return Client(self.server.url, key=person.key).members()

    def rated_match(self, winner, loser):
        with self.client.challenge(
            winner, loser.me()["id"], "go", {"duel": True}, rated=True
        ) as black:
            (invitation,) = loser.invitations()
            self.assertTrue(self.client.terms(invitation["id"], loser)["rated"])
            with self.client.accept(loser, invitation["id"]) as white:
                black.send({"type": "vote", "point": 0})
                white.send({"type": "vote", "point": 1})
                white.send(RESIGN)
        return black.room

    def test_a_television_watches_with_eight_digits(self):
        phone, tv = self.invited("Ana"), self.page("/tv", TV_720)
        link(phone, "Profile").click()
        for name in "Add a device", "Add a television":
            phone.keyboard.press("Escape")
            button(phone, name).click()
            self.assert_on_first_screen(code := phone.locator(".link-code code"))
            self.review(phone, f"club-{name.split()[-1]}")
        tv.get_by_label("Eight digits").fill(code.inner_text())
        tv.keyboard.press("Enter")
        expect(link(tv, "Go")).to_be_visible()
        self.review(tv, "club-screen")
        link(tv, "Go").click()
        expect(tv.get_by_text("Nobody has played")).to_be_visible()

        people = [self.client.new_person(long_name(n), CODE) for n in range(10)]
        for pair in zip(people[::2], people[1::2], strict=True):
            room = self.rated_match(*pair)
        expect(tv.get_by_role("listitem")).to_have_count(10)
        self.assert_television(tv, "club-leaders")
        tv.goto(f"{self.base}/r/{room}?tv")
        expect(tv.locator("main[data-seq]")).to_be_visible()
        with Client(self.server.url, key=people[0].key).watch(room) as spectator:
            self.assertEqual(spectator.state["status"], "over")

        phone.goto(self.base)
        link(phone, "Leaderboard").click()
        self.review(phone, "club-leaderboard")
        link(phone, long_name(8)).click()
        expect(phone.get_by_text(f"{long_name(9)} resigned.")).to_be_visible()
        self.review(phone, "club-matches")
        link(phone, "Review").click()
        expect(phone.locator(".past .go-board")).to_be_visible()
