import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, SIDEWAYS, BrowserTest, button, long_name
from tests.support.effort import sized
from tests.support.process import until

BURIED = """() => [...document.querySelectorAll(".memory-card")].filter((card) => {
    const { x, y, width, height } = card.getBoundingClientRect();
    return !card.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((card) => card.ariaLabel)"""


def card(page, number):
    return button(page, re.compile(rf"^Card {number}(,|$)"))


def face(page, number):
    shown = expect(card(page, number))
    shown.to_have_attribute("aria-label", re.compile(", "))
    return card(page, number).get_attribute("aria-label").split(", ")[1]


class Memory(BrowserTest):
    def table(self, **options):
        self.room = self.open_server().create("memory", options=options)
        return self.join(self.room, "Ana"), self.join(self.room, "Bo", DESKTOP)

    def attempt(self, pages, seen, first, choose_second):
        """Whoever is on turn flips two cards, and remembers their faces."""
        view = self.server.state(self.room)["view"]
        page = pages[view["turn"]]
        expect(page).to_have_title("● Your turn · Memory")
        card(page, first).click()
        expect(page.get_by_text("Find the other")).to_be_visible()
        seen[first] = face(page, first)
        card(page, second := choose_second()).click()
        expect(page.get_by_text("Find the other")).to_have_count(0)
        seen[second] = face(page, second)
        return {first, second} if seen[first] == seen[second] else set()

    def test_two_take_turns_to_the_end(self):
        pairs = sized(5, 10)
        pages, seen, left = self.table(pairs=pairs), {}, set(range(1, 2 * pairs + 1))
        reviewed = False
        while left:
            first = min(left, key=lambda n: n in seen)

            def second(first=first, left=left):
                others = left - {first}
                return min(
                    others, key=lambda n: (seen.get(n) != seen[first], n in seen)
                )

            left -= self.attempt(pages, seen, first, second)
            if len(left) < 1.4 * pairs and not reviewed:
                reviewed = True
                for page in pages:
                    self.review(page, "memory")
        (winner,) = self.server.state(self.room)["result"]["winners"]
        expect(pages[winner].get_by_role("heading", name="You win!")).to_be_visible()
        self.assertEqual(len(set(seen.values())), pairs)

    def test_a_drag_is_seen_by_all_and_flips_nothing(self):
        ana, bo = self.table(mode="rush", card_set="upright", rotation="slight")
        before = card(ana, 1).bounding_box()
        card(bo, 1).hover()
        bo.mouse.down()
        expect(bo.locator(".carried")).to_be_visible()
        start = card(bo, 1).bounding_box()
        bo.mouse.move(start["x"] - 20, start["y"] - 20, steps=5)
        bo.mouse.up()
        until(lambda: card(ana, 1).bounding_box()["x"] < before["x"] - 5, "the drag")
        card(bo, 3).hover()
        bo.mouse.down()
        expect(card(bo, 3)).to_have_class(re.compile("carried"))
        bo.mouse.up()
        card(bo, 2).press("Enter")
        face(bo, 2)
        expect(bo.get_by_text("Find the other")).to_be_visible()
        expect(bo.locator(".memory-card.open")).to_have_count(1)
        expect(ana.locator(".memory-card.open")).to_have_count(0)

    def test_no_card_is_buried_and_a_crowd_fits_a_television(self):
        server = self.open_server()
        options = {"pairs": 20, "card_set": "upright", "rotation": "any"}
        room = server.create("memory", options=options | {"layout": "stack"})
        tokens = [server.join(room, long_name(number)) for number in range(30)]
        page = self.join(room, "Ana")
        expect(card(page, 40)).to_be_visible()
        self.assertEqual(page.evaluate(BURIED), [])
        places = [card(page, number).bounding_box() for number in (2, 40)]
        drag = {"type": "drag", "card": 0, "x": 0, "y": 0}
        seq = server.command(room, tokens[0], drag)
        expect(page.locator("main")).to_have_attribute("data-seq", str(seq))
        self.assertEqual([card(page, n).bounding_box() for n in (2, 40)], places)
        until(lambda: page.evaluate(BURIED) == [], "the card to come to rest")
        page.set_viewport_size(SIDEWAYS)
        self.review(page, "memory-pile")
        self.assert_television(self.television(room), "memory-tv")

    def test_the_forty_faces_of_the_largest_set_differ_in_shape(self):
        ana, _ = self.table(pairs=40, card_set="palette")
        drawn = ana.evaluate("""async () => {
            const { Face } = await import("../web/games/memory/faces.js");
            const { h, render } = await import("preact");
            return Array.from({ length: 40 }, (_, face) => {
                const holder = document.createElement("div");
                render(h(Face, { face, colour: "#000000", shield: false }), holder);
                return holder.innerHTML;
            });
        }""")
        self.assertEqual(len(set(drawn)), 40)
        button(ana, "Get a hint").click()
        expect(ana.locator(".toast")).to_contain_text("Flip the marked card")
        expect(ana.locator(".hinted")).to_have_count(1)
        self.review(ana, "memory-40")
