"""Nodes of different formats never share a store."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from twisted.trial.unittest import SkipTest, SynchronousTestCase

from gameserv.engine.errors import CannotStart
from gameserv.store.base import StoreError
from gameserv.store.postgres import schema
from gameserv.store.postgres.connection import Database
from gameserv.store.postgres.leases import Leases
from tests.cluster.test_starting import TWISTD, VOTE
from tests.support.cluster import Insistent
from tests.support.paths import ROOT
from tests.support.postgres import new_database, sql
from tests.support.process import ProcessTest, environment, until
from tests.support.redis import Redis

RELEASE, ITS_VERSION = "ca26afc", 2
VERSION = "SELECT max(version) FROM migrations"
OLD_BEGIN = "SELECT begin_lease(600, false, 0, NULL)"


class BesideTheLastRelease(ProcessTest):
    def export(self):
        """The environment in which its code runs, with today's libraries."""
        known = ("git", "-C", ROOT, "cat-file", "-e", f"{RELEASE}^{{commit}}")
        if self.run_to_end(*known).returncode:
            raise SkipTest(f"this clone lacks the commit {RELEASE}; fetch its history")
        (source := self.folder / RELEASE).mkdir()
        tar = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=tar, cwd=source, check=True)
        made = self.run_to_end(sys.executable, "setup.py", "egg_info", cwd=source)
        self.assertEqual(made.returncode, 0, made)
        return environment(PYTHONPATH=source)

    def test_neither_starts_beside_the_other_and_an_upgrade_keeps_the_game(self):
        released, store, redis = self.export(), new_database(), Redis(self.folder)
        self.addCleanup(redis.stop)
        node = *TWISTD, f"--store={store}", f"--set=cluster.relay={redis.url()}"
        patient = "--set=cluster.lease_seconds=60"
        old = self.start(*node, patient, "--set=cluster.name=elder", env=released)
        room, [token] = Insistent(old).table("go", 1)

        refused = self.run_to_end(*node, "--set=cluster.lease_seconds=1")
        self.assertEqual((refused.returncode, refused.stdout.count("\n")), (1, 1))
        self.assertRegex(refused.stdout, "another release.*elder.*stop every node")
        self.assertEqual(sql(store, VERSION), [(ITS_VERSION,)])
        seq = Insistent(old).command(room, token, VOTE, 1)

        # It freezes past its lease, so the upgrade takes it for stopped.
        old.process.send_signal(signal.SIGSTOP)
        sql(store, "UPDATE leases SET expires = now()")
        new = Insistent(self.start(*node, patient))
        self.assertEqual(new.command(room, token, VOTE, 1), seq)
        old.process.send_signal(signal.SIGCONT)
        until(lambda: "stop this node, and upgrade it" in old.log, "its complaint")
        self.assertEqual(old.request("GET", "/healthz").status, 503)
        live = sql(store, "SELECT format FROM leases WHERE NOT ended")
        self.assertEqual(live, [(schema.node_format(),)])

        refused = self.run_to_end(*node, env=released)
        self.assertEqual(refused.returncode, 1)
        self.assertIn(f"newer than the {ITS_VERSION} that", refused.stdout)


class Races(SynchronousTestCase):
    def setUp(self):
        self.url = new_database()
        self.db, self.other = Database(self.url), Database(self.url)
        self.addCleanup(self.db.close)
        self.addCleanup(self.other.close)

    def make_the_last_releases_store(self):
        sql(self.url, "CREATE SCHEMA gameserv")
        with self.db.connected() as connection:
            connection.execute("CREATE TABLE migrations (version int PRIMARY KEY)")
            for version, script in enumerate(schema.migrations()[:ITS_VERSION], 1):
                connection.execute(script)
                connection.execute("INSERT INTO migrations VALUES (%s)", [version])

    def race(self, first, second):
        """`second` begins while the transaction of `first` is open."""
        blocked = (
            "SELECT 1 FROM pg_stat_activity "
            "WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        with ThreadPoolExecutor(1) as pool:
            with self.db.connected() as connection, connection.transaction():
                first(self.db)
                late = pool.submit(second, self.other)
                until(lambda: sql(self.url, blocked), "it to wait")
            late.result()

    def test_an_old_node_that_is_starting_stops_the_migration(self):
        self.make_the_last_releases_store()
        with self.assertRaisesRegex(CannotStart, "another release"):
            self.race(lambda db: db.rows(OLD_BEGIN), schema.migrate)
        self.assertEqual(self.db.value(VERSION), ITS_VERSION)

    def test_so_does_one_that_renews_at_the_last_moment(self):
        self.make_the_last_releases_store()
        self.db.rows(OLD_BEGIN)
        self.db.rows("UPDATE leases SET expires = now()")
        renewal = "UPDATE leases SET expires = now() + '1 hour' WHERE NOT ended"
        with self.assertRaisesRegex(CannotStart, "another release"):
            self.race(lambda db: db.rows(renewal), schema.migrate)
        self.assertEqual(self.db.value(VERSION), ITS_VERSION)

    def test_one_that_starts_during_the_migration_gets_no_lease(self):
        self.make_the_last_releases_store()
        with self.assertRaisesRegex(StoreError, "upgrade it"):
            self.race(schema.migrate, lambda db: db.rows(OLD_BEGIN))
        self.assertEqual(Leases(self.db).live(), [])

    def test_a_release_that_changes_only_its_messages_is_kept_apart_too(self):
        schema.migrate(self.db)
        today, epoch = schema.node_format(), Leases(self.db).begin(600, False, 0)
        later = self.patch(schema, "MESSAGE_FORMAT", schema.MESSAGE_FORMAT + 1)
        with self.assertRaisesRegex(CannotStart, f"format {today}"):
            schema.migrate(self.db)
        Leases(self.db).end(epoch, 0)
        schema.migrate(self.db)
        later.restore()
        with self.assertRaisesRegex(StoreError, "upgrade it"):
            Leases(self.db).begin(600, False, 0, former=epoch)
