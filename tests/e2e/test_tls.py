"""TLS with no proxy. Browsers and curl offer ALPN, and Python's clients do not."""

from playwright.sync_api import expect

from tests.support.browser import BrowserTest, button
from tests.support.process import ProcessTest
from tests.support.programs import require
from tests.support.tls import tls_on_loopback


class Curl(ProcessTest):
    def test_with_and_without_alpn(self):
        require("curl", "curl")
        server = self.serve("gameserv-go", listen=tls_on_loopback(self.folder)[0])
        for offer in "--http2", "--http1.1", "--no-alpn":
            done = self.run_to_end(
                *("curl", "-sS", offer, "--cacert", "server.pem"),
                *('-d{"game": "go"}', f"{server.url}/api/v1/rooms"),
            )
            self.assertIn(f'"url":"{server.url}/r/', done.stdout)
        self.assertTrue(server.url.startswith("https://"))


class Chromium(BrowserTest):
    def test_two_play_a_game_over_https_and_wss(self):
        listen, context = tls_on_loopback(self.folder)
        server = self.open_server(listen=listen)
        server.tls = context
        room = server.create("go", options={"teams": True})
        pages, sockets = [], []
        for name in "Ana", "Bo":
            pages.append(page := self.page(None, ignore_https_errors=True))
            page.on("websocket", lambda socket: sockets.append(socket.url))
            page.goto(f"{self.base}/r/{room}")
            self.enter(page, name)
        black, white = pages
        button(black, "E5").click()
        button(black, "Play E5").click()
        expect(white.locator(".go-board .stone")).to_have_count(1)
        button(white, "Pass").click()
        expect(black).to_have_title("● Your turn · Go")
        button(black, "Pass").click()
        expect(black.get_by_role("heading", name="You win!")).to_be_visible()
        self.assertEqual({url.partition(":")[0] for url in sockets}, {"wss"})
