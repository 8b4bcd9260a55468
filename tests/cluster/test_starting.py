"""Real processes: PostgreSQL alone, TLS, and what stops a start."""

import re
import signal
import sys

from twisted.trial.unittest import SynchronousTestCase

from gameserv.cluster.relay_address import read_relay_address
from gameserv.engine.errors import CannotStart
from tests.support import postgres, redis
from tests.support.cluster import Cluster, Insistent
from tests.support.paths import BIN
from tests.support.postgres import Postgres, new_database, sql
from tests.support.process import ProcessTest, environment, until
from tests.support.tls import tls_on_loopback

VOTE = {"type": "vote", "point": 40}
ACL = "resetchannels &gameserv:* +publish +subscribe +ping"
TWISTD = (BIN / "twistd", "-n", "gameserv", "--listen=0")


class Starting(ProcessTest):
    def refusal(self, *arguments):
        ended = self.run_to_end(*TWISTD, *arguments)
        self.assertEqual((ended.returncode, ended.stdout.count("\n")), (1, 1), ended)
        return ended.stdout

    def test_alone_it_needs_no_redis_and_shares_with_nobody(self):
        alone = (f"--store={new_database()}", "--set=cluster.lease_seconds=2")
        server = self.start(*TWISTD, *alone)
        room, [token] = Insistent(server).table("go", 1)
        seq = Insistent(server).command(room, token, VOTE, 1)
        self.assertIn("give every one the same cluster.relay", self.refusal(*alone))
        server.stop()
        server = Insistent(self.start(*TWISTD, *alone))
        self.assertEqual(server.command(room, token, VOTE, 1), seq)
        self.assertEqual(server.state(room, token)["you"]["last_id"], 1)

    def test_a_bad_start_names_its_cause_and_no_password(self):
        wrong = new_database().replace(postgres.PASSWORD, "sesame")
        said = self.refusal(f"--store={wrong}")
        self.assertIn("password authentication failed", said)
        self.assertNotIn("sesame", said)
        said = self.refusal("--set=cluster.relay=redis://:sesame@127.0.0.1")
        self.assertEqual(
            said, "gameserv: the setting cluster.relay needs --store postgresql://...\n"
        )

    def test_both_services_over_tls_with_passwords(self):
        tls_on_loopback(self.folder)
        certificate = self.folder / "server.pem"
        database = Postgres(certificate=certificate)
        self.addCleanup(database.remove)
        store = (
            f"{database.new_database()}?sslmode=verify-full&sslrootcert={certificate}"
        )
        lease = "cluster.lease_seconds=30"
        cluster = Cluster(self.folder, store, lease, certificate=certificate)
        self.addCleanup(cluster.close)
        one, two = cluster.start(2)
        room, [token] = one.table("go", 1)
        self.assertEqual(two.command(room, token, VOTE), one.state(room)["seq"])
        encrypted = (
            "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) "
            "WHERE application_name = 'gameserv'"
        )
        self.assertEqual(sql(store, encrypted), [(True,)])

        url = cluster.redis.url()
        for relay, complaint in (
            (url.partition("?")[0], "certificate verify failed"),
            (url.replace(redis.PASSWORD, "sesame"), "WRONGPASS"),
        ):
            [node] = cluster.start(1, relay=relay)
            until(lambda node=node: "The relay at" in node.log, "a complaint")
            self.assertIn(complaint, node.log)
            node.stop(signal.SIGTERM)
        for node in cluster.nodes:
            for secret in "Traceback", "sesame", postgres.PASSWORD, redis.PASSWORD:
                self.assertNotIn(secret, node.log)

    def test_a_password_alone_and_the_documented_acl_both_reach_redis(self):
        cluster = Cluster(self.folder, new_database(), "cluster.lease_seconds=30")
        self.addCleanup(cluster.close)
        cluster.redis.command(f"ACL SETUSER gameserv on >sesame {ACL}")
        at = f"127.0.0.1:{cluster.redis.port}"
        [one] = cluster.start(1, relay=f"redis://{redis.PASSWORD}@{at}")
        [two] = cluster.start(1, relay=f"redis://gameserv:sesame@{at}")
        room, [token] = one.table("go", 1)
        self.assertEqual(two.command(room, token, VOTE), one.state(room)["seq"])
        until(
            lambda: b"cmd=ping user=gameserv" in cluster.redis.command("CLIENT LIST"),
            "a ping",
        )
        self.assertNotIn("fails", one.log + two.log)

    def test_an_idle_node_reports_each_service_that_fails(self):
        database = Postgres()
        self.addCleanup(database.remove)
        cluster = Cluster(self.folder, database.new_database())
        self.addCleanup(cluster.close)
        [node] = cluster.start(1)

        def health():
            said = node.request("GET", "/metrics").body.decode()
            return dict(re.findall(r"^gameserv_(\w+)_healthy (\d)", said, re.M))

        def await_health(store, relay):
            wanted = {"store": str(store), "relay": str(relay)}
            until(lambda: health() == wanted, wanted)

        await_health(1, 1)
        cluster.redis.stop()
        await_health(1, 0)
        cluster.redis.start()
        database.crash()
        await_health(0, 1)

    def test_a_server_on_sqlite_imports_none_of_it(self):
        server = self.start(
            sys.executable, "-X", "importtime", *TWISTD, env=environment()
        )
        room, [token] = server.table("go", 1)
        server.command(room, token, VOTE)
        self.assertIn("gameserv.store.sqlite", server.log)
        for module in "gameserv.cluster", "store.postgres", "psycopg", "redis":
            self.assertNotIn(module, server.log)


class RelayAddresses(SynchronousTestCase):
    def test_a_user_and_an_escaped_password(self):
        at = read_relay_address("redis://me:a%2Fb@cache/0")
        self.assertEqual(
            (str(at), at.username, at.password), ("cache:6379", "me", "a/b")
        )
        self.assertNotIn("a/b", repr(at))

    def test_a_lone_word_before_the_host_is_the_password(self):
        for login, expected in {
            "sesame@": (None, "sesame"),
            ":sesame@": (None, "sesame"),
            "me:@": ("me", ""),
            ":@": (None, None),
            "": (None, None),
        }.items():
            at = read_relay_address(f"redis://{login}cache")
            self.assertEqual((at.username, at.password), expected)

    def test_a_mistake_is_named_but_not_quoted(self):
        for url, problem in {
            "http://:sesame@cache": "must be redis://",
            "redis://:sesame/x@cache": "%2F",
            "redis://me:12/sesame@cache": "%2F",
            "redis://:sesame@cache?ssl_ca_certs=x": "with rediss://",
            "rediss://:sesame@cache?ssl_ca_certs=/absent": "No such file",
            f"rediss://:sesame@cache?ssl_ca_certs={__file__}": "no PEM certificate",
        }.items():
            said = str(self.assertRaises(CannotStart, read_relay_address, url))
            self.assertIn(problem, said)
            self.assertNotIn("sesame", said)
