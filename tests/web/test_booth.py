from playwright.sync_api import expect

from tests.support.browser import DESKTOP, SIDEWAYS, BrowserTest, button, long_name
from tests.support.process import until


class Booth(BrowserTest):
    def build(self, tray, *tiles):
        for tile in tiles:
            button(tray, tile).click()
        expect(tray.locator("[aria-pressed=true]")).to_have_count(3)

    def test_on_two_phones(self):
        room = self.open_server("booth.speed=5").create("booth")
        ana, bo = self.join(room, long_name(1)), self.join(room, long_name(2))
        tv = self.television(room)
        self.review(ana, "booth-waiting")
        button(ana, "Take side 1").click()
        button(bo, "Take side 2").click()
        # These suit no habitat equally well, so somebody wins.
        self.build(ana, "Walrus head", "Penguin body", "Polar bear legs")
        self.build(bo, "Vulture head", "Camel body", "Lizard legs")
        rivals = bo.get_by_role("img", name="Walrus, Penguin, Polar bear")
        expect(tv.get_by_text("Total")).to_have_count(2)
        self.assert_television(tv, "booth-tv")
        expect(button(ana, "Play again")).to_be_visible()
        expect(rivals).to_be_visible()
        (winner,) = self.server.state(room)["result"]["winners"]
        expect(
            (ana, bo)[winner].get_by_role("heading", name="You win!")
        ).to_be_visible()
        self.review(ana, "booth-over")
        ana.set_viewport_size(SIDEWAYS)
        self.review(ana, "booth-over")

    def test_on_one_screen_the_better_side_wins(self):
        room = self.open_server("booth.speed=10").create("booth")
        page = self.join(room, "Ana")
        token = self.token(page)
        self.server.command(room, token, "quick_start")
        place = {"type": "place", "side": 2, "slot": 0, "part": "Bison"}
        self.server.command(room, token, place)
        expect(page.get_by_role("heading", name="Side 2 wins!")).to_be_visible()

    def test_on_one_screen(self):
        room = self.open_server("booth.speed=0.1").create("booth")
        page = self.join(room, "Ana")
        token = self.token(page)
        button(page, "Take side 1").click()
        button(page, "Two on this screen").press("Enter")
        expect(button(page, "Two on this screen")).to_have_count(0)
        self.server.command(room, token, "quick_start")  # to save waiting
        trays = [page.get_by_label(f"Tiles for side {side}") for side in (1, 2)]
        self.build(trays[0], "Bison head", "Toucan head", "Zebra body", "Lemur legs")
        self.build(trays[1], "Bison head", "Tree frog body", "Emu legs")
        self.review(page, "booth")

        tiles = [button(tray, "Walrus head") for tray in trays]
        boxes = [tile.bounding_box() for tile in tiles]
        fingers = [
            {"x": box["x"] + 5, "y": box["y"] + 5, "id": id}
            for id, box in enumerate(boxes)
        ]
        touch = page.context.new_cdp_session(page)
        for kind, points in ("touchStart", fingers), ("touchEnd", []):
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
            )
        for tile in tiles:
            expect(tile).to_have_attribute("aria-pressed", "true")

        # Both taps come before any answer, as on a slow link.
        seq = self.server.state(room)["seq"]
        trays[0].evaluate("""async (tray) => {
            for (const name of ["Bison head", "Walrus head"]) {
                tray.querySelector(`[aria-label="${name}"]`).click();
                await null;
            }
        }""")
        until(lambda: self.server.state(room)["seq"] == seq + 2, "both taps")
        expect(tiles[0]).to_have_attribute("aria-pressed", "true")
        for viewport in DESKTOP, SIDEWAYS:
            page.set_viewport_size(viewport)
            self.review(page, "booth")
