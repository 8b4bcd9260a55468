from prometheus_client.parser import text_string_to_metric_families
from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.errors import CannotStart
from gameserv.ops.metrics import MOST_CODES, Meter
from tests.support.memory import Connection, MemoryServer, ServerTest

LOCAL = {"Host": "localhost:8080"}


def scrape(server):
    page = server.request("GET", "/metrics", headers=LOCAL).body.decode()
    return {
        (sample.name.removeprefix("gameserv_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }


class Scraping(ServerTest):
    def setUp(self):
        super().setUp()
        self.room, (self.ana, _) = self.server.table("tally")

    def test_connections_and_rooms_are_counted_as_they_are_now(self):
        self.server.hello(self.room).drop()
        self.server.hello(self.room, self.ana)
        found = scrape(self.server)
        self.assertEqual((found["connections",], found["websockets",]), (2, 1))
        self.assertEqual((found["rooms", "tally"], found["rooms", "go"]), (1, 0))

    def test_commands_and_refusals_go_by_game_and_by_server(self):
        self.server.command(self.room, self.ana, "add", id=2)
        self.server.try_command(self.room, self.ana, "add", id=1)
        self.server.hello(self.room, self.ana).send(b"{")
        found = scrape(self.server)
        self.assertEqual(found["commands_total", "tally"], 2)
        self.assertEqual(
            {key[1:]: n for key, n in found.items() if key[0] == "refusals_total"},
            {("stale_id", "tally"): 1, ("not_json", "tally"): 1},
        )
        self.assertEqual(scrape(MemoryServer())["commands_total", "tally"], 0)

    def test_a_slow_disk_shows_in_commits_and_moves(self):
        socket = self.server.hello(self.room, self.ana)
        self.server.disk.held = True
        socket.send({"type": "command", "command": {"type": "add"}})
        self.server.advance(0.3)
        self.server.disk.release()
        found = scrape(self.server)
        for name in "commit_seconds", "move_seconds":
            count = found[f"{name}_count",]
            self.assertEqual(found[f"{name}_bucket", "0.25"], count - 1)
            self.assertEqual(found[f"{name}_bucket", "0.5"], count)
            self.assertAlmostEqual(found[f"{name}_sum",], 0.3, 3)

    def test_a_failing_store_shows(self):
        self.server.store.failing = True
        self.server.try_command(self.room, self.ana, "add")
        found = scrape(self.server)
        self.assertEqual(found["store_healthy",], 0)
        self.assertEqual(found["failed_commits_total",], 1)
        self.assertEqual(found["refusals_total", "unavailable", "tally"], 1)

    def test_a_reactor_that_was_held_shows_as_lag(self):
        self.server.clock.advance(3)
        self.assertAlmostEqual(scrape(self.server)["reactor_lag_seconds_sum",], 2)

    def test_openmetrics_comes_when_asked_for(self):
        accept = {"Accept": "application/openmetrics-text; version=1.0.0"}
        answer = self.server.request("GET", "/metrics", headers=accept | LOCAL)
        self.assertIn("openmetrics", answer.headers["Content-Type"])
        self.assertTrue(answer.body.endswith(b"# EOF\n"))


class Labels(SynchronousTestCase):
    def test_codes_that_a_game_makes_up_are_bounded(self):
        meter = Meter()
        for code in [*range(MOST_CODES + 7), 0]:
            meter.refused("tally", str(code))
        codes = meter.refusals["tally"]
        self.assertEqual(
            (len(codes), codes["other"], codes["0"]), (MOST_CODES + 1, 7, 2)
        )


class Access(ServerTest):
    def status(self, token=None, address="127.0.0.1", **headers):
        more = {"headers": LOCAL | headers, "address": address}
        return self.server.request("GET", "/metrics", None, token, **more).status

    def test_only_a_program_on_this_machine_needs_no_key(self):
        for host in "localhost", "127.0.0.1:8080", "[::1]:8080":
            self.assertEqual(self.status(Host=host), 200)
        self.assertEqual(self.status(address="192.168.1.5"), 401)
        self.assertEqual(self.status(Origin="https://evil.test"), 401)

    def test_a_proxy_on_this_machine_does_not_make_its_clients_local(self):
        for trusted in "", "127.0.0.1":
            self.server.restart(f"web.trusted_proxies={trusted}")
            self.assertEqual(self.status(), 200)
            self.assertEqual(self.status(**{"X-Forwarded-For": "127.0.0.1"}), 401)
            self.assertEqual(self.status(Host="games.example.org"), 401)
            plain = Connection(self.server)
            plain.write(b"GET /metrics HTTP/1.0\r\nHost: 127.0.0.1:8080\r\n\r\n")
            self.assertEqual(plain.answer().status, 401)

    def test_a_key_opens_it_from_anywhere_and_must_be_long(self):
        self.server.restart(f"metrics.key={'m' * 16}", f"admin.key={'a' * 16}")
        statuses = [self.status(letter * 16, "192.168.1.5") for letter in "max"]
        self.assertEqual(statuses, [200, 200, 401])
        admin = self.server.request("GET", "/api/v1/admin/stats", None, "m" * 16)
        self.assertEqual(admin.status, 401)
        for name in "metrics.key", "admin.key":
            error = self.assertRaises(CannotStart, MemoryServer, f"{name}=k")
            self.assertIn(f"{name} must have 16 characters", str(error))
