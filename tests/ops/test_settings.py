from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.catalog import installed_games
from gameserv.engine.errors import CannotStart
from gameserv.ops.settings import read_settings
from tests.support import settings_page
from tests.support.settings_page import PAGE, current_page

GAMES = installed_games()
TOML = '# café\n[go]\nround_seconds = 3\n\n[booth]\nkey = "é"\nspeed = 2\n'


class Reading(SynchronousTestCase):
    def file(self, data):
        path = Path(self.mktemp())
        path.write_bytes(data)
        return path

    def problem(self, **sources):
        return str(self.assertRaises(CannotStart, read_settings, GAMES, **sources))

    def test_what_kubernetes_sets_for_services_is_no_setting(self):
        environment = {"GAMESERV_STORE_SYNC": "normal"}
        for service in "GAMESERV", "GAMESERV_STORE":
            environment |= {
                f"{service}_SERVICE_HOST": "10.0.0.11",
                f"{service}_SERVICE_PORT_HTTP": "80",
                f"{service}_PORT": "tcp://10.0.0.11:80",
                f"{service}_PORT_80_TCP_ADDR": "10.0.0.11",
            }
        self.assertEqual(read_settings(GAMES, None, environment).store.sync, "normal")
        for mistake in {"GAMESERV_PORT": "80"}, environment | {"GAMESERV_SYNC": "x"}:
            self.assertIn("unknown setting", self.problem(environment=mistake))

    def test_set_beats_the_environment_which_beats_the_file(self):
        environment = {"GAMESERV_GO_ROUND_SECONDS": "4", "GAMESERV_BOOTH_SPEED": "5"}
        games = read_settings(
            GAMES, self.file(TOML.encode()), environment, ["go.round_seconds = 0.05"]
        ).games
        self.assertEqual(
            (games["go"].round_seconds, games["booth"].speed, games["booth"].key),
            (0.05, 5, "é"),
        )

    def test_a_file_reads_the_same_however_it_was_saved(self):
        clean = read_settings(GAMES, self.file(TOML.encode()))
        for encoding in ["utf-8-sig", "utf-16", "cp1252"]:
            for newline in ["\r\n", "\r"]:
                saved = self.file(TOML.replace("\n", newline).encode(encoding))
                self.assertEqual(read_settings(GAMES, saved), clean)

    def test_an_unknown_key_names_the_nearest(self):
        self.assertEqual(
            self.problem(assignments=["go.round_second=1"]),
            "unknown setting 'go.round_second' after --set; "
            "the nearest is go.round_seconds",
        )
        self.assertIn(
            "nearest is booth.speed", self.problem(file=self.file(b"[both]\nspeed=1"))
        )
        self.assertIn(
            "nearest is store.sync", self.problem(file=self.file(b"sync='full'"))
        )
        self.assertIn(
            "is GAMESERV_STORE_SYNC", self.problem(environment={"GAMESERV_SYNC": "x"})
        )

    def test_a_bad_value_names_its_key_and_what_it_takes(self):
        for assignment, message in [
            ("go.round_seconds=0", "go.round_seconds must be at least 0.001"),
            ("go.idle_seconds=nan", "go.idle_seconds must be a number"),
            ("limits.body_bytes=1.5", "limits.body_bytes must be an integer"),
            ("store.sync=off", 'store.sync must be one of "full", "normal"'),
            ("web.public_url=example.org", "web.public_url must begin with http"),
            ("web.client_dir=no/such/folder", "web.client_dir must be a folder"),
            ("booth.speed", "booth.speed needs a value"),
        ]:
            self.assertIn(message, self.problem(assignments=[assignment]))

    def test_a_bad_file_names_its_line(self):
        self.assertIn("line 2", self.problem(file=self.file(b"[go]\nround_seconds 3")))
        self.assertIn("No such file", self.problem(file=Path("absent.toml")))

    def test_a_mistake_names_the_file_and_the_key_or_the_place(self):
        for mistake, words in [
            ("speed = 0", "booth.speed must be"),
            ("sped = 1", "the nearest is booth.speed"),
            ("speed = [\n1,\n2]", "booth.speed must be a number"),
            ("speed = [1,\n\n", "at end of document"),
            ("speed =\N{NO-BREAK SPACE}1", "line 3, column 8"),
            ("dialect = “original”", "line 3, column 11"),
            ("key = 'twice'\n", "line 3"),
            ("[go.round_seconds]", "go.round_seconds must be a number"),
        ]:
            file = self.file(f"[booth]\nkey = 'k'\n{mistake}".encode("utf-8-sig"))
            problem = self.problem(file=file)
            self.assertIn(words, problem)
            self.assertIn(str(file), problem)

    def test_a_bad_value_names_where_the_winning_one_came_from(self):
        file = self.file(b"\nweb.trusted_proxies = ['::1', 7]")
        self.assertIn(f"(in {file})", self.problem(file=file))
        bad = {"GAMESERV_WEB_TRUSTED_PROXIES": "proxy.example"}
        self.assertEqual(
            self.problem(file=file, environment=bad),
            "the setting web.trusted_proxies must be addresses, networks or unix "
            "(in the environment)",
        )

    def test_no_mistake_shows_a_secret(self):
        for line in [
            "key = 7654321",
            "key = s7654321",
            "key = 's7654321",
            "key = ['s7654321']",
            "kee = 's7654321'",
            "key: s7654321",
            "key = “s7654321”",
        ]:
            file = self.file(f"[admin]\n{line}".encode())
            self.assertNotIn("7654321", self.problem(file=file))
        for typed in "admin.key:s7654321", "admin.key s7654321==", "admin.kee=s7654321":
            self.assertNotIn("7654321", self.problem(assignments=[typed]))

    def test_a_list_may_be_written_with_commas_anywhere(self):
        for sources in [
            {"file": self.file(b"web.trusted_proxies = ['unix', '10.0.0.0/8']")},
            {"file": self.file(b"web.trusted_proxies = 'unix, 10.0.0.0/8'")},
            {"assignments": ["web.trusted_proxies=unix,10.0.0.0/8"]},
        ]:
            proxies = read_settings(GAMES, **sources).web.trusted_proxies
            self.assertEqual(proxies, ("unix", "10.0.0.0/8"))


class ReferencePage(SynchronousTestCase):
    def test_it_has_every_key_with_its_default_and_meaning(self):
        self.assertEqual(PAGE.read_text(), current_page(), settings_page.__doc__)
