"""What the files of a SQLite store give away."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from gameserv.store.sqlite import SqliteStore
from tests.support.memory import FlakyStore, ServerTest
from tests.support.people import Person


class Files(ServerTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        self.folder = Path(self.mktemp())
        self.folder.mkdir()
        self.path = str(self.folder / "gameserv.db")

    def open(self):
        store = FlakyStore(self.path, "normal")
        self.addCleanup(SqliteStore.close, store)
        return store

    def modes(self):
        return [each.stat().st_mode & 0o777 for each in self.folder.iterdir()]

    def test_new_and_older_files_are_private_but_a_group_may_be_let_in(self):
        self.open()
        self.assertEqual(self.modes(), [0o600] * 3)
        for before, after in (0o644, 0o600), (0o640, 0o640):
            for each in self.folder.iterdir():
                each.chmod(before)
            self.open()
            self.assertEqual(self.modes(), [after] * 3)

    def test_an_erased_name_leaves_the_log_as_soon_as_no_reader_needs_it(self):
        def is_stored():
            return any(b"Anastazija" in e.read_bytes() for e in self.folder.iterdir())

        self.server.store = self.open()
        self.server.restart()
        ana = Person(self.server, "Anastazija")
        ana.join(self.server.create("go"))
        with closing(sqlite3.connect(self.path)) as backup:
            backup.execute("BEGIN").execute("SELECT * FROM people").fetchall()
            ana.call("DELETE", "me")
            self.server.advance(1)
            self.assertTrue(is_stored())
        self.server.advance(1)
        self.assertFalse(is_stored())
