import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.errors import CannotStart
from gameserv.store import schema, sqlite
from gameserv.store.base import RoomRow, Write
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.lock import StoreLock
from gameserv.store.sqlite import SqliteStore

FIRST = Write("room", 0, b"first", RoomRow("game", None, 5.0))


class StoreTest(SynchronousTestCase):
    def setUp(self):
        self.path = Path(self.mktemp()).absolute().with_name("our store?.db")

    def open(self):
        store = SqliteStore(str(self.path))
        self.addCleanup(store.close)
        return store

    def sql(self, statement):
        with closing(sqlite3.connect(self.path)) as db:
            return db.execute(statement).fetchall()


class Migrations(StoreTest):
    def reopen_with(self, script):
        store = self.open()
        store.commit([FIRST], 0)
        store.close()
        scripts = [*schema.migrations(), script]
        self.patch(schema, "migrations", lambda: scripts)
        schema.inspect(self.path)
        return self.open()

    def test_a_new_one_runs_once_and_keeps_what_is_stored(self):
        self.reopen_with("CREATE TABLE more (x);")
        self.assertEqual(self.open().load("room", None, True).entries, [(0, b"first")])
        self.assertEqual(self.sql("PRAGMA user_version"), [(len(schema.migrations()),)])

    def test_one_that_fails_leaves_the_version_before_it(self):
        self.assertRaises(
            CannotStart, self.reopen_with, "DROP TABLE entries; NONSENSE;"
        )
        self.assertEqual(self.sql("SELECT body FROM entries"), [(b"first",)])


class Refusals(StoreTest):
    def fill(self):
        store = self.open()
        store.commit([FIRST, *(Write("room", n, b"x" * 500) for n in range(1, 99))], 0)
        store.close()

    def refused(self, reason):
        def files():
            found = self.path.parent.iterdir()
            return {
                p.name: p.read_bytes() for p in found if not p.name.endswith("-shm")
            }

        before = files()
        error = self.assertRaises(CannotStart, schema.inspect, self.path)
        self.assertRegex(str(error), f"^the store .*{reason}.*untouched$")
        self.assertEqual(files(), before)

    def test_what_is_no_database(self):
        for data in [b"x", b"Dear diary" * 512]:
            self.path.write_bytes(data)
            self.refused("is damaged")

    def test_a_file_cut_short(self):
        self.fill()
        self.path.write_bytes(self.path.read_bytes()[:-8192])
        self.refused("is damaged")

    def test_a_spoiled_page(self):
        self.fill()
        self.path.write_bytes(self.path.read_bytes()[:-4096] + b"\xff" * 4096)
        self.refused("is damaged")

    def test_a_missing_table(self):
        self.fill()
        self.sql("DROP TABLE entries")
        self.refused("no table entries")

    def test_another_programs_database(self):
        self.sql("CREATE TABLE recipes (name)")
        self.refused("another program")

    def test_a_newer_version_even_if_only_the_log_of_a_killed_server_says_so(self):
        live = self.path.with_name("live.db")
        self.fill()
        self.path.rename(live)
        with closing(sqlite3.connect(live)) as db:
            db.execute("PRAGMA user_version = 99")
            for suffix in "", "-wal":
                shutil.copy(f"{live}{suffix}", f"{self.path}{suffix}")
        self.refused("version 99, newer")

    def test_a_store_has_one_holder_at_a_time(self):
        lock = StoreLock(self.path)
        self.assertIn(
            "in use", str(self.assertRaises(CannotStart, StoreLock, self.path))
        )
        lock.release()
        StoreLock(self.path).release()
        self.assertEqual(list(self.path.parent.iterdir()), [])


class TheLibrary(StoreTest):
    def test_one_that_is_too_old_stops_the_start(self):
        self.patch(sqlite3, "sqlite_version_info", (3, 32, 3))
        self.patch(sqlite3, "sqlite_version", "3.32.3")
        for start in self.open, lambda: schema.inspect(self.path):
            said = str(self.assertRaises(CannotStart, start))
            self.assertRegex(said, r"3\.33 or later .* 3\.32\.3")
        self.assertFalse(self.path.exists())

    def test_a_second_writer_leaves_checkpoints_to_the_server(self):
        self.patch(sqlite, "_CHECKPOINT_PAGES", 1)
        server = self.open()
        before = self.path.read_bytes()
        with closing(SqliteStore(str(self.path), checkpoints=False)) as command:
            KeyValueStore(command, "game").put("key", b"value")
        self.assertEqual(self.path.read_bytes(), before)
        server.commit([FIRST], 0)
        self.assertIn(b"value", self.path.read_bytes())
