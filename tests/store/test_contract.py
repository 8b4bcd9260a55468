"""What every `Store` must do."""

from twisted.trial.unittest import SynchronousTestCase

from gameserv.store.base import CLOSED, RoomInfo, RoomRow, StoreError, Write
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.postgres import schema
from gameserv.store.postgres.store import PostgresStore
from gameserv.store.schema import tables
from gameserv.store.sqlite import SqliteStore
from tests.store.writes import everything, moves, opening
from tests.support.postgres import new_database


class OnSqlite(SynchronousTestCase):
    def open(self):
        store = SqliteStore(":memory:")
        self.addCleanup(store.close)
        return store

    def setUp(self):
        super().setUp()
        self.store = self.open()
        self.shelf = KeyValueStore(self.store, "game")

    def seqs(self, room):
        return [int(body) for body in self.store.entries(room, 0, 10**6)]

    def snapshots(self, room):
        return [seq for seq, _ in self.store.snapshots(room, 0, 10**6)]

    def test_a_commit_is_all_or_nothing_and_a_seq_is_stored_once(self):
        store = self.store
        store.commit([opening("a")], 1)
        for last in 3, 1200:
            again = [*moves("a", 1, last), Write("a", 1, b"again")]
            self.assertRaises(StoreError, store.commit, again, 2)
            self.assertRaises(StoreError, store.commit, [opening("b"), *again], 2)
        self.assertEqual(
            (self.seqs("a"), store.clock(), store.room("b")), ([0], 1, None)
        )
        store.commit(moves("a", 1, 1200), 3)
        self.assertEqual((self.seqs("a"), store.clock()), (list(range(1201)), 3))

    def test_the_room_time_outlives_the_entries_that_came_with_it(self):
        store = self.store
        store.commit([], 4.5)
        self.assertEqual(store.clock(), 4.5)
        store.commit([opening("a")], 5)
        store.commit(moves("a", 1, 1), 6.25)
        store.erase("a", 10)
        self.assertEqual(store.clock(), 6.25)

    def test_a_room_has_the_last_row_that_was_written(self):
        store = self.store
        rows = [RoomRow("game", b"x", 9, "playing"), RoomRow("game", b"y", 7, "over")]
        later = [Write("a", n, b"", row) for n, row in enumerate(rows, 1)]
        store.commit([opening("a"), opening("b", due=3), *later], 2)
        number = store.room("a").number
        self.assertEqual(
            store.room("a"), RoomInfo(number, "a", "game", "over", 2, -1, None, 0, 2)
        )
        self.assertEqual(store.listed(None, 0, 9, False), [(number, b"y")])
        self.assertEqual(sorted(store.deadlines()), [("a", 7), ("b", 3)])

    def test_lists_go_by_the_page(self):
        store, games = self.store, {"a": "one", "b": "two", "c": "one"}
        store.commit([opening(id, games[id], id.encode()) for id in games], 0)
        store.commit([opening("unlisted", "one")], 0)
        a, b, c = (store.room(id).number for id in games)
        self.assertEqual(store.listed(None, a, 1, False), [(b, b"b")])
        self.assertEqual(store.listed("one", 0, 9, True), [(c, b"c"), (a, b"a")])
        self.assertEqual(store.listed(None, b, 9, True), [(a, b"a")])
        self.assertEqual([r.id for r in store.rooms("one", a, 9)], ["c", "unlisted"])
        self.assertEqual([r.id for r in store.rooms(None, 0, 2)], ["a", "b"])

    def test_a_load_begins_at_the_last_snapshot_before_its_end(self):
        store = self.store
        store.commit([opening("a"), *moves("a", 1, 2001, snapshot_every=400)], 0)
        self.assertEqual(self.snapshots("a"), [800, 1600, 2000])
        found = store.load("a", 1601, True)
        self.assertEqual(
            (found.snapshot, found.entries), (b"at 1600", [(1601, b"1601")])
        )
        self.assertEqual(store.load("a", None, True).snapshot, b"at 2000")
        found = store.load("a", 900, False)
        self.assertEqual((found.snapshot, len(found.entries)), (None, 901))
        self.assertIsNone(store.load("other", None, True))

    def test_a_late_snapshot_has_its_own_seq_and_never_replaces_the_base(self):
        store = self.store
        store.commit([opening("a"), *moves("a", 1, 5)], 0)
        store.trim("a", 2, b"base", 9)
        for seq in 6, 7:
            store.commit([Write("a", seq, b"", snapshot=b"late", snapshot_age=4)], 0)
        self.assertEqual(store.snapshots("a", 0, 9), [(2, b"base"), (3, b"late")])

    def test_a_trim_moves_the_base_at_once_and_deletes_in_parts(self):
        store = self.store
        store.commit([opening("a"), *moves("a", 1, 1300, snapshot_every=900)], 0)
        self.assertFalse(store.trim("a", 1100, b"base", 600))
        self.assertEqual((store.room("a").base, self.seqs("a")[0]), (1100, 600))
        for snapshots in True, False:
            found = store.load("a", None, snapshots)
            self.assertEqual((found.snapshot, found.entries[0][0]), (b"base", 1101))
            found = store.load("a", 1000, snapshots)
            self.assertEqual((found.snapshot, found.entries), (None, []))
        self.assertTrue(store.trim("a", 1100, b"again", 600))
        self.assertTrue(store.trim("a", 5, b"earlier", 600))
        store.commit(moves("a", 1301, 1400, snapshot_every=100), 0)
        self.assertEqual(self.seqs("a"), list(range(1101, 1401)))
        self.assertEqual(
            store.snapshots("a", 0, 9999), [(1100, b"base"), (1400, b"at 1400")]
        )

    def test_an_erased_room_is_closed_at_once_and_leaves_nothing(self):
        store = self.store
        store.commit([opening("other")], 0)
        self.shelf.put("kept", b"x", "other")
        before = everything(store)
        store.commit([opening("a", "game", b"a", 5), *moves("a", 1, 10, 10)], 0)
        self.shelf.put("its own", b"xyz", "a")
        number = store.room("a").number
        self.assertEqual(self.shelf.size(), 4)
        self.assertFalse(store.erase("a", 6))
        self.assertEqual((store.room("a").status, self.seqs("a")[0]), (CLOSED, 6))
        self.assertEqual(
            (store.load("a", None, True), store.listed(None, 0, 9, False)), (None, [])
        )
        self.assertEqual(store.deadlines(), [])
        self.assertEqual(store.idle("game", CLOSED, float("inf"), 9), ["a"])
        self.assertTrue(store.erase("a", 6))
        self.shelf.put("too late", b"x", "a")
        self.assertEqual(everything(store), before)
        store.commit([opening("a")], 0)
        self.assertGreater(store.room("a").number, number)

    def test_the_idle_are_those_not_touched(self):
        store = self.store
        store.commit([*map(opening, "abc"), opening("d", status="over")], 1)
        store.commit([opening("e", "other")], 1)
        store.touch(["a", "b", "gone"], 5)
        store.touch(["a"], 9)
        store.touch(["a"], 2)
        self.assertEqual(store.idle("game", "waiting", 9, 9), ["c", "b"])
        self.assertEqual(store.idle("game", "waiting", 9, 1), ["c"])

    def test_a_room_set_aside_keeps_its_bytes_and_may_come_back(self):
        store = self.store

        def showings():
            idle = store.idle("game", "waiting", 9, 9)
            return len([*store.listed(None, 0, 9, False), *store.deadlines(), *idle])

        store.commit([opening("a", "game", b"a", 5)], 0)
        store.set_aside("a", "torn")
        self.assertEqual((showings(), store.room("a").damage), (0, "torn"))
        self.assertEqual(store.load("a", None, True).entries, [(0, b"0")])
        store.set_aside("a", None)
        self.assertEqual(showings(), 3)

    def test_the_shelf(self):
        shelf, other = self.shelf, KeyValueStore(self.store, "other")
        self.assertEqual([s.count("n") for s in (shelf, shelf, other)], [1, 2, 1])
        self.assertEqual([shelf.claim("k/é", v) for v in (b"1", b"2")], [b"1", b"1"])
        shelf.claim("k/Z", b"", until_restart=True)
        shelf.put("k/a", b"old")
        shelf.put("k/a", b"\0new")
        shelf.put("l", b"")
        self.assertEqual(shelf.keys("k/"), ["k/Z", "k/a", "k/é"])
        self.assertEqual((shelf.get("k/a"), other.get("k/a")), (b"\0new", None))
        self.assertEqual([shelf.remove("k/é", v) for v in (b"2", b"1")], [False, True])
        self.store.forget_connections()
        self.assertEqual((shelf.keys(""), shelf.size()), (["k/a", "l"], 0))

    def test_a_dump_fills_another_store(self):
        store, other = self.store, self.open()
        store.commit([opening("gone"), opening("a", "game", b"a", 5.5)], 0.25)
        store.commit(moves("a", 1, 600, snapshot_every=600), 1)
        store.erase("gone", 9)
        store.trim("a", 3, b"base", 9)
        store.set_aside("a", "torn")
        self.shelf.put("é", b"x", "a")
        self.shelf.claim("login", b"", until_restart=True)
        self.shelf.count("n")
        for table in tables():
            for rows in store.dump(table):
                other.fill(table, rows)
        self.assertEqual(everything(other), everything(store))
        other.commit([opening("b")], 2)
        self.assertGreater(other.room("b").number, other.room("a").number)
        self.assertEqual(KeyValueStore(other, "game").count("n"), 2)


class OnPostgres(OnSqlite):
    def open(self):
        store = PostgresStore(new_database())
        self.addCleanup(store.close)
        schema.migrate(store.db)
        store.epoch = store.leases.begin(600, False, 0)
        return store
