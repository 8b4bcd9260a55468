"""From `gameserv new` to a served game, in an environment of its own."""

import re
import sys
import sysconfig

from tests.support.paths import ROOT
from tests.support.players import play_by_rest
from tests.support.process import ProcessTest, until

OFFLINE = "--no-index", "--no-build-isolation", "--disable-pip-version-check"


class InItsOwnEnvironment(ProcessTest):
    def setUp(self):
        super().setUp()
        self.python = sys.executable
        self.succeed("-m", "venv", "--without-pip", "elsewhere")
        self.python = self.folder / "elsewhere/bin/python"
        # It borrows gameserv and pip from us, and installs only into itself.
        (packages,) = self.folder.glob("elsewhere/lib/*/site-packages")
        ours = sysconfig.get_path("purelib")
        borrow = f"import site; site.addsitedir({ours!r})"
        (packages / "borrowed.pth").write_text(borrow)
        self.gameserv = f"{sysconfig.get_path('scripts')}/gameserv"
        self.twistd = f"{sysconfig.get_path('scripts')}/twistd"

    def succeed(self, *arguments):
        result = self.run_to_end(self.python, *arguments)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout


class TheGuide(InItsOwnEnvironment):
    def test_its_files_and_commands_work_in_their_order(self):
        page = (ROOT / "docs/authors/writing-a-game.md").read_text()
        blocks = r"(?:Replace `(\S+)`[^\n]*\n.*?)?```(\w+)\n(.*?)```"
        for file, language, text in re.findall(blocks, page, re.S):
            if language == "python":
                (self.folder / file).write_text(text)
            else:
                for line in text.splitlines():
                    self.type_in(line)
        server = self.servers["twistd"]
        last = play_by_rest(server, *server.table("highcard"))
        self.assertEqual(len(last["view"]["played"]), 6)

        def shown():
            session = self.servers["dev"].request("GET", "/dev/session").json
            return "hands" in session["full_state"]

        until(shown, "gameserv dev to show the new rules")
        self.succeed("-m", "pip", "wheel", *OFFLINE, "--no-deps", "./highcard")
        self.assertTrue((self.folder / "highcard-0.1.0-py3-none-any.whl").is_file())

    def setUp(self):
        super().setUp()
        self.servers = {}

    def type_in(self, line):
        """Only ports, the index and the number of matches differ from a reader's."""
        match line.split():
            case ["gameserv", "dev", *rest]:
                dev = self.gameserv, "dev", *rest, "--port=0"
                self.servers["dev"] = self.start(self.python, *dev)
            case ["gameserv", "check", *rest]:
                self.succeed(self.gameserv, "check", *rest, "--matches=4")
            case ["gameserv", *rest]:
                self.succeed(self.gameserv, *rest)
            case ["pip", *rest]:
                self.succeed("-m", "pip", *rest, *OFFLINE)
            case ["python", *rest]:
                self.assertRegex(self.succeed(*rest), r"Ran [1-9]")
            case ["twistd", *rest]:
                twistd = self.twistd, *rest, "--listen=0"
                self.servers["twistd"] = self.start(self.python, *twistd)
            case _:
                self.fail(f"The test does not know the command: {line}")


class NewGame(InItsOwnEnvironment):
    def setUp(self):
        super().setUp()
        self.succeed(self.gameserv, "new", "dice")

    def install(self, *how):
        self.succeed("-m", "pip", "install", *OFFLINE, *how, "./dice")

    def serve_dice(self, command):
        return self.start(self.python, self.twistd, "-n", command, "--listen=0")

    def test_installed_it_is_served_and_replayed_and_removed_it_is_gone(self):
        self.install()
        self.assertIn("gameserv-dice", self.succeed(self.twistd, "--help"))
        server = self.serve_dice("gameserv")
        games = server.request("GET", "/api/v1/games").json["games"]
        self.assertIn("hidden die", {g["name"]: g["summary"] for g in games}["dice"])
        self.assertIn(b'"guess"', server.request("GET", "/api/v1/openapi.json").body)
        room, tokens = server.table("dice")
        last = play_by_rest(server, room, tokens)
        exported = self.succeed(self.gameserv, "export", room)
        (self.folder / "room.jsonl").write_text(exported)
        self.assertIn(
            f"Player 1 (1): guess total={last['view']['guesses']['1']}",
            self.succeed(self.gameserv, "replay", "room.jsonl"),
        )
        self.succeed("-m", "pip", "uninstall", "--yes", "dice")
        self.assertNotIn("gameserv-dice", self.succeed(self.twistd, "--help"))

    def test_editable_it_passes_its_tests_and_check_sees_an_edit(self):
        self.install("--editable")
        self.assertIn(
            "Ran 11", self.succeed("-m", "unittest", "discover", "dice/tests")
        )
        self.assertIn(
            "ok  no secret leaks",
            self.succeed(self.gameserv, "check", "dice", "--matches=5"),
        )
        server = self.serve_dice("gameserv-dice")
        self.assertEqual(play_by_rest(server, *server.table("dice"))["status"], "over")
        rules = self.folder / "dice/src/dice/rules.py"
        rules.write_text(rules.read_text().replace("dice.get(player)", "dice"))
        checked = self.run_to_end(
            self.python, self.gameserv, "check", "dice", "--matches=5"
        )
        self.assertEqual(checked.returncode, 1)
        self.assertIn("is shown a secret", checked.stdout)
