import os
import tomllib
from importlib.metadata import version
from pathlib import Path

from tests.support.command import CommandTest


class New(CommandTest):
    def test_a_bad_or_taken_name_gets_one_line_and_writes_nothing(self):
        os.mkdir("mine")
        for name, cause in {
            "Dice": "small letters",
            "../dice": "small letters",
            "2dice": "a letter first",
            "dice-": "between words",
            "mine": "exists in this folder",
            "go": "an installed game",
            "class": "Python itself",
            "random": "Python itself",
            "gameserv": "an installed package",
            "rpds-py": "an installed package",
            "api": "the server itself",
        }.items():
            (line,) = self.command(f"new {name}", 1).splitlines()
            self.assertIn(cause, line)
        self.assertEqual(list(Path().rglob("*")), [Path("mine")])

    def test_a_hyphen_stays_out_of_the_module_and_it_depends_on_this_version(self):
        self.command("new two-dice")
        project = tomllib.loads(Path("two-dice/pyproject.toml").read_text())["project"]
        self.assertEqual(
            project["entry-points"]["gameserv.games"],
            {"two-dice": "two_dice.rules:Rules"},
        )
        self.assertTrue(Path("two-dice/src/two_dice/rules.py").is_file())
        self.assertEqual(
            project["dependencies"], ["attrs", f"gameserv>={version('gameserv')}"]
        )
