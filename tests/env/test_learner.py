import re
import shutil
import signal
import sys
from contextlib import redirect_stdout
from io import StringIO

from playwright.sync_api import expect

from tests.support.browser import BrowserTest, button
from tests.support.effort import sized
from tests.support.paths import BIN, ROOT
from tests.support.people import Person, beat
from tests.support.process import Process, ProcessTest, until

PAGE = (ROOT / "docs/authors/training.md").read_text("utf-8")


class FirstExample(ProcessTest):
    def test_the_first_example_plays_a_match(self):
        with redirect_stdout(StringIO()) as out:
            exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
        rewards = sorted(line.split()[1] for line in out.getvalue().splitlines())
        self.assertEqual(rewards, ["-1.0", "-1.0", "1.0", "1.0"])


class WalkThrough(BrowserTest):
    def test_the_trained_agent_beats_random_play_and_is_played_from_a_phone(self):
        shutil.copy(ROOT / "docs/examples/learner/learner.py", self.folder)
        deals, games, target = sized((200, 20, 70), (3000, 200, 88))
        arena = f"arena bela --bot learner:choose --games {games} --target {target}"
        for command in (
            [sys.executable, "learner.py", str(deals)],
            [BIN / "gameserv", *arena.split()],
        ):
            result = self.run_to_end(*command)
            self.assertEqual(result.returncode, 0, result.stdout)

        server = self.open_server("bela.pause_seconds=0.02", "bots.think_seconds=0")
        line = re.search("^gameserv (bot .*) http.*", PAGE, re.M)[1]
        bot = Process([BIN / "gameserv", *line.split(), server.url], self.folder)
        self.addCleanup(bot.stop)
        until(lambda: "learner is online" in bot.log, "the bot")
        self.play_a_trick(self.page())
        self.assertEqual(bot.stop(signal.SIGTERM), 0, bot.log)
        self.assertNotIn("Traceback", bot.log)
        online = server.request("GET", "/api/v1/games/bela/bots").json
        self.assertEqual(online, {"bots": []})

    def play_a_trick(self, phone):
        button(phone, re.compile("^Bela")).click()
        phone.get_by_text("With bots").click()
        phone.locator("select[name=level]").select_option(index=3)
        self.review(phone, "outside-bot-choice")
        self.enter(phone, "Ana")
        expect(phone.get_by_text("Bot learner").first).to_be_visible()
        room, token = phone.url.rpartition("/")[2], self.token(phone)

        def my_turn():
            state = self.server.state(room, token)
            return state["legal"] and state

        while not (state := until(my_turn, "my turn"))["view"]["last_trick"]:
            main = phone.locator("main")
            expect(main).to_have_attribute("data-seq", str(state["seq"]))
            choices = phone.get_by_label("Your choices").get_by_role("button")
            if state["view"]["phase"] == "playing":
                phone.locator(".bela-hand .playable").first.press("Enter")
            if state["view"]["phase"] != "playing" or choices.count():
                choices.first.press("Enter")
            self.server.state(room, query=f"?after={state['seq']}")
        self.review(phone, "outside-bot-table")
        marks = [each.get("outside_bot") for each in state["players"]]
        self.assertEqual(marks, [None, True, None, None])
        beat(*(Person(self.server, name, bot=True) for name in ("Robo", "Tin")))
        phone.goto(f"{self.base}/?leaderboard=go")
        expect(phone.get_by_text("Built in").first).to_be_visible()
        self.screenshot(phone, "outside-bot-leaderboard")
