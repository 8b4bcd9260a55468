import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gameserv.errors import CannotStart
from gameserv.store import schema
from gameserv.store.base import RoomRow, StoreError, Write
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


class Commits(StoreTest):
    def test_a_commit_is_all_or_nothing_and_a_seq_is_stored_once(self):
        store = self.open()
        store.commit([FIRST], 1)
        many = [Write("room", seq, b"x") for seq in range(1, 700)]
        self.assertRaises(
            StoreError, store.commit, [*many, Write("room", 0, b"again")], 2
        )
        self.assertEqual(
            (store.load("room", None, True).entries, store.clock()),
            ([(0, b"first")], 1),
        )
        store.commit(many, 3)
        self.assertEqual(
            (len(store.load("room", None, True).entries), store.clock()), (700, 3)
        )
        self.assertEqual(
            (store.deadlines(), self.sql("PRAGMA journal_mode")),
            ([("room", 5)], [("wal",)]),
        )

    def test_a_load_begins_at_the_last_snapshot_before_its_end(self):
        store = self.open()
        later = [
            Write("room", n, b"x", snapshot=None if n % 400 else b"%d" % n)
            for n in range(1, 2100)
        ]
        store.commit([FIRST, *later], 0)
        found = store.load("room", 1601, True)
        self.assertEqual((found.snapshot, found.entries), (b"1600", [(1601, b"x")]))
        kept = [seq for seq, _ in store.snapshots("room", 0, 9999)]
        self.assertEqual(kept, [800, 1600, 2000])
        self.assertIsNone(store.load("other", None, True))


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
