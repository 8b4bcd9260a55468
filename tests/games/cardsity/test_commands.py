from importlib.metadata import EntryPoint
from pathlib import Path

from gameserv import cli
from gameserv.store.sqlite import SqliteStore
from tests.support.command import CommandTest


class Commands(CommandTest):
    def setUp(self):
        super().setUp()
        SqliteStore("gameserv.db").close()
        Path("café.txt").write_text("Why ____?\n=1+1\nA crêpe.\n", "utf-8")

    def test_import_list_export_and_remove(self):
        self.assertEqual(
            self.command("deck import café.txt"),
            "Imported deck 3, caf?: 1 black, 2 white\n",
        )
        self.assertRegex(self.command("deck list"), r"\n3 +1 +2 +all +caf\?\n$")
        exported = self.command("deck export 3")
        self.assertIn('"white","\'=1+1",""\r\n"white","A crêpe."', exported)
        for id, file in (4, "copy.csv"), (5, "copy.json"):
            self.command(f"deck export 3 {file}")
            self.command(f"deck import {file}")
            self.assertEqual(self.command(f"deck export {id}"), exported)
        self.assertIn('"name": "café"', self.command("deck export 5 --format json"))
        self.command("deck remove 5")
        self.assertIn("deck 6, New:", self.command("deck import copy.csv --name New"))

    def test_a_dry_run_of_two_files_needs_no_store_and_imports_nothing(self):
        Path("black.txt").write_text("Tell us more.\n" + "x" * 1001)
        Path("white.csv").write_bytes("pack,text\nA,Why not?\nB,Čaj.".encode("cp1250"))
        line = "deck import black.txt white.csv --encoding cp1250"
        said = self.command(f"{line} --dry-run --store absent.db")
        for expected in [
            "black + white: 1 black, 2 white",
            "black, pick 1: Tell us more.",
            "white: Why not?",
            "Pack 2, B: 0 black, 1 white",
            "black.txt, line 2: xxx",
            "Too few answers",
        ]:
            self.assertIn(expected, said)
        self.assertIn("deck 3, B: 0 black, 1 white", self.command(f"{line} --pack 2"))

    def test_a_mistake_is_one_line_and_changes_nothing(self):
        Path("bad.csv").write_text("type,text\nwhite,Fine.\ngreen,A frog.\n")
        before = self.command("deck list")
        for line, message in [
            ("import bad.csv", "bad.csv: line 3: the type 'green'"),
            ("import absent.csv", "absent.csv: No such file"),
            ("import .", "Is a directory"),
            ("export 9", "no deck 9"),
            ("export 1 bad.csv", "bad.csv: File exists"),
            ("remove 1", "built in"),
            ("remove 9", "no deck 9"),
            ("list --store bad.csv", "left untouched"),
            ("list --store :memory:", "in memory"),
        ]:
            (said,) = self.command(f"deck {line}", status=1).splitlines()
            self.assertIn(message, said)
        self.assertEqual(self.command("deck list"), before)

    def test_a_store_is_made_only_on_request(self):
        said = self.command("deck import café.txt --store typo.db", status=1)
        self.assertIn("that folder has gameserv.db", said)
        self.assertFalse(Path("typo.db").exists())
        self.command("--store new.db deck --create-store import café.txt")
        self.assertIn("caf?", self.command("deck --store new.db list"))
        self.assertNotIn("caf?", self.command("deck list"))

    def test_a_broken_command_harms_no_other(self):
        broken = EntryPoint("broken", "no_such_module:add_to", "gameserv.commands")
        found = [broken, *cli.entry_points(group=broken.group)]
        self.patch(cli, "entry_points", lambda group: found)
        self.assertRegex(self.command("deck list"), "(?s)Base.*broken does not load")
