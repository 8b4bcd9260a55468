"""What a release stored opens whole, and its games play on."""

import gzip
import json
import subprocess
from pathlib import Path

from tests.compatibility.record import FAST, PASSWORD, RELEASES
from tests.support.command import CommandTest
from tests.support.paths import BIN
from tests.support.players import play_by_rest
from tests.support.postgres import new_database
from tests.support.process import ProcessTest


def read(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes())


def limited_to(now, then):
    """`now` without the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: limited_to(now.get(key), then[key]) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(limited_to, now, then))
    return now


class ReleasedStores(ProcessTest, CommandTest):
    def setUp(self):
        CommandTest.setUp(self)
        self.folder = Path.cwd()
        self.releases = sorted(RELEASES.iterdir())

    def test_sqlite(self):
        for release in self.releases:
            Path(f"{release.name}.db").write_bytes(read(release, "sqlite.db"))
            self.play_on(release, f"{release.name}.db")

    def test_postgres(self):
        for release in self.releases:
            url = new_database()
            restore = ["psql", "--quiet", "--set=ON_ERROR_STOP=1", url]
            subprocess.check_output(restore, input=read(release, "postgres.sql"))
            self.play_on(release, url)

    def test_exports_replay(self):
        for release in self.releases:
            rooms = json.loads(read(release, "rooms.json"))
            exported = [room for room in rooms if "export" in room]
            self.assertEqual(len({room["state"]["game"] for room in exported}), 5)
            for room in exported:
                Path("export").write_text(room["export"], "utf-8")
                self.assertIn("Player 1", self.command("replay export"))

    def play_on(self, release, store):
        settings = [f"--set={each}" for each in FAST]
        command = BIN / "twistd", "-n", "gameserv", "--listen=0", f"--store={store}"
        server = self.start(*command, *settings)
        for room in json.loads(read(release, "rooms.json")):
            id, tokens, then = room["id"], room["tokens"], room["state"]
            label = f"{then['game']}, {room['about']}"
            if room["about"] == "locked":
                self.assertEqual(server.try_join(id, "Bo").status, 403, label)
                server.join(id, "Bo", password=PASSWORD)
                continue
            self.assertEqual(play_by_rest(server, id, tokens)["status"], "over", label)
            path = f"/api/v1/rooms/{id}/history/{then['seq']}"
            now = server.request("GET", path, token=tokens[0]).json
            kept = {key: then[key] for key in ("status", "options", "view", "result")}
            self.assertEqual(limited_to(now, kept), kept, label)
        self.assertEqual(server.try_join("go").status, 201)
        self.command(f"verify --store {store}")
        server.stop()
