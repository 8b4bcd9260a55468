from playwright.sync_api import expect

from tests.support.browser import HOST, BrowserTest, long_name, result
from tests.web import outside


class Television(BrowserTest):
    def test_thirty_long_names_fit_from_the_waiting_room_to_the_podium(self):
        server = self.open_server(env=outside.installed(self.folder))
        room = server.create("party")
        host = server.join(room, long_name(0))
        server.hello(room, host)
        page = self.television(room)
        expect(page.get_by_text(f"{HOST}:{server.port}/r/{room}")).to_be_visible()
        self.assert_television(page, "tv-alone")
        for number in range(1, 30):
            server.join(room, long_name(number))
        expect(page.get_by_role("listitem")).to_have_count(30)
        self.assert_television(page, "tv-waiting")

        server.command(room, host, "start")
        for _ in range(2):
            server.request(
                "POST", f"/api/v1/rooms/{room}/chat", {"text": "ha " * 160}, host
            )
        expect(page.get_by_role("log").locator("p")).to_have_count(2)
        self.assert_television(page, "tv-default-table")

        server.command(room, host, "go_home")
        expect(page.locator("aside h2")).to_have_text("A tie")
        steps = result(page).locator(".ui-podium-steps > li")
        expect(steps.locator(".ui-podium-step")).to_have_text(["1", "3"])
        expect(steps.first.locator("bdi")).to_have_text([long_name(28), long_name(29)])
        expect(result(page).locator("bdi")).to_have_count(30)
        self.assert_television(page, "tv-podium")
        self.review(page, "tv-podium")

        for fault, markup in {
            "is a control": "<button>Press</button>",
            "is cut off": f"<pre>{' long' * 200}</pre>",
            "too small": "<small>" * 6 + "tiny",
        }.items():
            page.locator(".result > p").first.evaluate(
                "(p, html) => p.innerHTML = html",
                markup,
            )
            with self.assertRaisesRegex(self.failureException, fault):
                self.assert_television(page, "tv-fault")
