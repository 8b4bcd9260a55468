"""The shell and a whole game of Go, in the browsers that are not Chromium."""

import os
from pathlib import Path

from tests.support.browser import MISFITS
from tests.support.browser_engines import Firefox, WebKit
from tests.support.process import ProcessTest, until

ENTER = "\ue007"
AT_REST = "!document.getAnimations().some((each) => each.animationName === 'rise')"


class Engines(ProcessTest):
    def test_firefox(self):
        self.play_a_duel(Firefox(self))

    def test_webkit(self):
        self.play_a_duel(WebKit(self))

    def check(self, page, name):
        page.wait_for(AT_REST)
        if folder := os.environ.get("SCREENSHOTS"):
            page.save_picture(Path(folder, f"{type(page).__name__}-{name}.png"))
        self.assertEqual(page.evaluate(f"({MISFITS.rstrip().rstrip(';')})()"), [], name)

    def play_a_duel(self, page):
        port = self.reserve_port()
        server = self.serve(listen=port)
        page.goto(server.url + "/")
        page.tap("^Go")
        page.tap("^name$")
        self.check(page, "new-room")
        page.press("Ana" + ENTER)
        page.wait_for_text("Waiting for 1 more player")
        self.check(page, "waiting")
        room = page.evaluate("location.pathname").rpartition("/")[2]
        bo = server.join(room, "Bo")

        def answer(command):
            until(lambda: server.state(room, bo)["legal"], "Bo's turn")
            server.command(room, bo, command)

        def play(point):
            page.wait_for("document.title.includes('Your turn')")
            page.tap(f"^{point}")
            page.tap(f"^Play {point}")

        play("E5")
        answer({"type": "vote", "point": 0})
        page.tap("^Chat")
        page.tap("^Message$")
        server.stop()
        page.wait_for_text("Reconnecting…")
        page.press("hello" + ENTER)
        page.wait_for_text("Not sent yet")
        server = self.serve(listen=port)
        page.wait_for_text("Not sent yet", present=False)
        page.wait_for_text("Reconnecting…", present=False)
        self.check(page, "chat")
        messages = server.request("GET", f"/api/v1/rooms/{room}/chat").json["messages"]
        self.assertEqual([each["text"] for each in messages], ["hello"])
        page.tap("^Close$")

        play("B9")
        answer("pass")
        self.check(page, "playing")
        play("A8")
        answer("pass")
        page.wait_for("document.title.includes('Your turn')")
        page.tap("^Pass")
        answer("accept")
        page.tap("^Accept")
        page.wait_for_text("You win!")
        self.check(page, "result")
        standings = server.state(room)["result"]["standings"]
        self.assertEqual([each["score"] for each in standings], [81, 7.5])
