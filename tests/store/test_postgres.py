"""What PostgreSQL adds to the store's contract: the fence, and commits in doubt."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.resources import files

from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.errors import CannotStart
from gameserv.store.base import RoomRow, StoreError, Write
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.postgres import schema
from gameserv.store.postgres.connection import Database, describe
from gameserv.store.postgres.store import PostgresStore
from tests.support.postgres import Postgres, new_database, shared_postgres, sql
from tests.support.process import PATIENCE, until
from tests.support.relay import Relay

GAMES = ["go"]


def opening(room, due=None):
    return Write(room, 0, b"opened", RoomRow("go", None, due))


class PostgresTest(SynchronousTestCase):
    def setUp(self):
        self.url = new_database()

    def node(self, url=None):
        store = PostgresStore(url or self.url)
        self.addCleanup(store.close)
        schema.migrate(store.db)
        store.epoch = store.leases.begin(3600, False, 0)
        return store

    def expire(self, store):
        sql(self.url, "UPDATE leases SET expires = now() WHERE epoch = %s", store.epoch)


class Leases(PostgresTest):
    def test_a_room_moves_only_once_its_lease_has_ended_and_then_the_fence_holds(self):
        old, new = self.node(), self.node()
        old.commit([opening("a", due=110)], 100)
        self.assertEqual(new.leases.find("a", GAMES, new.epoch, 7).epoch, old.epoch)
        with self.assertRaisesRegex(StoreError, "does not own"):
            new.commit([Write("a", 1, b"early")], 7)
        self.assertTrue(new.erase("a", 100))
        self.assertEqual(new.entries("a", 0, 9), [b"opened"])

        self.expire(old)
        with self.assertRaisesRegex(StoreError, "lost its lease"):
            old.commit([Write("a", 1, b"late")], 101)
        self.assertEqual(old.leases.renew(old.epoch, 3600, 500), set())
        self.assertEqual(new.leases.renew(new.epoch, 3600, 7), {new.epoch})
        # Ten seconds were left on its clock, whatever the new node's says.
        self.assertEqual(new.leases.adopt(GAMES, new.epoch, 7, 10), [("a", 17)])
        new.commit([Write("a", 1, b"in time")], 8)
        self.assertEqual(old.entries("a", 0, 9), [b"opened", b"in time"])

    def test_of_nodes_that_reach_for_a_room_at_once_one_gets_it(self):
        old, *heirs = (self.node() for _ in range(5))
        rooms = [f"room{n}" for n in range(30)]
        old.commit([opening(room) for room in rooms], 0)
        old.leases.end(old.epoch, 0)

        def owners(heir):
            return [heir.leases.find(id, GAMES, heir.epoch, 0).epoch for id in rooms]

        with ThreadPoolExecutor(len(heirs)) as pool:
            first, *others = pool.map(owners, heirs)
        self.assertEqual(others, [first] * 3)
        self.assertNotIn(old.epoch, first)

    def test_a_claim_ends_with_its_lease_unless_its_node_comes_back(self):
        one, two = self.node(), self.node()
        for key in "lost", "kept":
            KeyValueStore(one, "go").claim(key, b"one", until_restart=True)
        self.assertEqual(
            KeyValueStore(two, "go").claim("lost", b"two", until_restart=True), b"one"
        )
        one.leases.end(one.epoch, 0)
        self.assertEqual(
            KeyValueStore(two, "go").claim("lost", b"two", until_restart=True), b"two"
        )
        one.leases.begin(3600, False, 0, former=one.epoch)
        self.assertEqual(
            KeyValueStore(two, "go").claim("kept", b"two", until_restart=True), b"one"
        )


class InDoubt(PostgresTest):
    """The connection breaks in the middle of a commit."""

    def commit_while_losing(self, direction):
        relay = Relay(shared_postgres().port)
        self.addCleanup(relay.stop)
        store = self.node(self.url.replace(f":{relay.upstream}/", f":{relay.port}/"))
        backend = store.db.value("SELECT pg_backend_pid()")
        relay.losing = direction
        with ThreadPoolExecutor(1) as pool:
            committing = pool.submit(store.commit, [opening("a")], 0)
            until(lambda: relay.lost, "the loss")
            if direction == "down":
                until(lambda: sql(self.url, "SELECT 1 FROM entries"), "the entry")
            relay.losing = None
            sql(self.url, "SELECT pg_terminate_backend(%s)", backend)
            return store, committing.exception(PATIENCE)

    def test_if_only_the_answer_was_lost_it_succeeds(self):
        store, error = self.commit_while_losing("down")
        self.assertEqual((error, store.entries("a", 0, 0)), (None, [b"opened"]))

    def test_if_it_never_arrived_it_fails_and_can_never_arrive(self):
        store, error = self.commit_while_losing("up")
        self.assertIsInstance(error, StoreError)
        late = "SELECT append(%s, 1, 0, '{a}', '{0}', '{opened}', '{NULL}')"
        self.assertRaises(StoreError, store.db.rows, late, store.epoch)
        self.assertEqual(store.entries("a", 0, 0), [])
        store.commit([opening("a")], 0)

    def test_a_connection_that_was_lost_while_idle_costs_nothing(self):
        store = self.node()
        backend = store.db.value("SELECT pg_backend_pid()")
        sql(self.url, "SELECT pg_terminate_backend(%s, 10000)", backend)
        store.commit([opening("a")], 0)
        self.assertEqual(store.entries("a", 0, 0), [b"opened"])


class Schema(PostgresTest):
    def migrate(self, _=None):
        with closing(Database(self.url)) as db:
            schema.migrate(db)

    def test_nodes_that_start_together_migrate_once(self):
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(self.migrate, range(6)))
        self.assertEqual(sql(self.url, "SELECT count(*) FROM cluster"), [(1,)])
        sql(self.url, "INSERT INTO migrations VALUES (99)")
        with self.assertRaisesRegex(CannotStart, "version 99, newer"):
            self.migrate()

    def test_both_stores_number_their_migrations_with_no_gap_or_double(self):
        for package in "gameserv.store", "gameserv.store.postgres":
            names = sorted(
                each.name for each in (files(package) / "migrations").iterdir()
            )
            numbers = [int(name[:3]) for name in names]
            self.assertEqual(numbers, [*range(1, len(schema.migrations()) + 1)], names)

    def test_another_programs_schema_is_left_alone(self):
        sql(self.url, "CREATE SCHEMA gameserv; CREATE TABLE gameserv.rooms ()")
        with self.assertRaisesRegex(CannotStart, "another program's"):
            self.migrate()


class Addresses(SynchronousTestCase):
    def test_no_password_is_shown_however_it_is_written(self):
        for url in (
            "postgresql://me:sesame@db:5433/games?sslmode=require",
            "postgresql://db:5433/games?user=me&password=sesame",
        ):
            self.assertEqual(describe(url), "postgresql://db:5433/games")
        for password in "se@sesame", "sesame/x", "sesame%zz", "12/sesame", "a?sesame":
            try:
                said = describe(f"postgresql://me:{password}@db/games")
            except CannotStart as error:
                said = str(error)
            self.assertNotIn("sesame", said)


class Connecting(PostgresTest):
    def test_of_several_hosts_a_standby_is_skipped(self):
        standby = Postgres()
        self.addCleanup(standby.remove)
        standby.crash()
        (standby.folder / "data/standby.signal").touch()
        standby.start()
        self.assertEqual(sql(standby.url(), "SELECT pg_is_in_recovery()"), [(True,)])
        both = shared_postgres().url().replace("@", f"@127.0.0.1:{standby.port},")
        for options, recovering in ("", False), ("?target_session_attrs=any", True):
            with closing(Database(both + options)) as db:
                self.assertIs(db.value("SELECT pg_is_in_recovery()"), recovering)

    def test_a_connection_that_turns_read_only_is_replaced(self):
        with closing(Database(self.url)) as db:
            db.rows("SET default_transaction_read_only = on")
            self.assertRaises(StoreError, db.rows, "CREATE TABLE public.t ()")
            db.rows("CREATE TABLE public.t ()")

    def test_a_sql_ascii_database_opens_again(self):
        make = "CREATE DATABASE plain TEMPLATE template0 ENCODING 'SQL_ASCII'"
        sql(self.url, make)
        self.url = shared_postgres().url("plain")
        KeyValueStore(self.node(), "go").put("Đuro", b"value")
        self.assertEqual(KeyValueStore(self.node(), "go").keys(""), ["Đuro"])
