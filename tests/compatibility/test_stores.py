"""What a release stored opens whole, and its games play on."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from gameserv.store.sqlite import SqliteStore
from tests.compatibility.record import CHAT, FAST, PASSWORD
from tests.compatibility.stored import read, read_json, releases
from tests.support.command import CommandTest
from tests.support.paths import BIN
from tests.support.people import RESIGN, Person
from tests.support.players import play_by_rest
from tests.support.postgres import new_database
from tests.support.process import ProcessTest

KEY = "a long admin key"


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
        self.releases = releases()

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
            rooms = read_json(release, "rooms")
            exported = [room for room in rooms if "export" in room]
            self.assertEqual(len({room["state"]["game"] for room in exported}), 5)
            for room in exported:
                Path("export").write_text(room["export"], "utf-8")
                self.assertIn("Player 1", self.command("replay export"))

    def play_on(self, release, store):
        settings = [f"--set={each}" for each in (*FAST, f"admin.key={KEY}")]
        command = BIN / "twistd", "-n", "gameserv", "--listen=0", f"--store={store}"
        server = self.start(*command, *settings)
        for room in read_json(release, "rooms"):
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
        if (release / "people.json.gz").exists():
            self.check_people(server, read_json(release, "people"))
        self.command(f"verify --store {store}")
        server.stop()

    def check_people(self, server, then):
        ana, bo, banned = (Person(server, made=each) for each in then["keys"])
        for path, answer in then["answers"].items():
            if path == "me/devices":
                for device in answer["devices"]:
                    del device["seen"]
            self.assertEqual(limited_to(ana.get(path), answer), answer, path)
        rated = [each for each in ana.get("me/matches")["matches"] if each["rated"]]
        self.assertEqual(bo.get(f"people/{ana.id}/matches")["matches"], rated)
        self.assertEqual(banned.try_join("go").json["code"], "banned")

        room, (black, white) = then["room"], then["tokens"]
        chat = f"/api/v1/rooms/{room}/chat"
        server.request("POST", chat, {"text": "Still here"}, white)
        lines = server.request("GET", chat, token=black).json["messages"]
        self.assertEqual(
            [(line["id"], line["text"]) for line in lines],
            list(enumerate([*CHAT, "Still here"], 1)),
        )
        before = bo.rating()
        for token, point in (black, 0), (white, 1):
            server.command(room, token, {"type": "vote", "point": point})
        server.command(room, black, RESIGN)
        self.assertGreater(bo.rating(), before)
        self.check_report(server, ana, bo)

    def check_report(self, server, reported, reporter):
        """An old report takes part in exports, erasure and bans."""

        def admin(method, path, body=None):
            return server.request(method, f"/api/v1/admin/{path}", body, KEY).json

        (made,) = reporter.get("me/export")["reports"]
        self.assertEqual(made["reason"], "noise")
        self.assertEqual(len(admin("GET", f"people?q={reporter.id}")["people"]), 1)
        self.assertIn("code", admin("POST", f"people/{reporter.id}/links"))
        for person in reported, reporter:
            self.assertEqual(person.call("DELETE", "me").status, 200)
        (report,) = admin("GET", "moderation")["reports"]
        people = {each["person"] for each in report["details"]["players"]}
        self.assertEqual((people, report["details"]["reason"]), ({reported.id, ""}, ""))
        self.assertEqual(
            admin("POST", "bans", {"target": reported.id})["kind"], "person"
        )

    def test_a_migration_keeps_the_outbox_the_reports_and_rated_rooms(self):
        Path("old.db").write_bytes(read(self.releases[1], "sqlite.db"))
        query = "SELECT id, body FROM outbox UNION SELECT id, details FROM reports"
        with closing(sqlite3.connect("old.db")) as old:
            before = old.execute(query).fetchall()
        with closing(SqliteStore("old.db")) as store:
            self.assertEqual(store.select(query), before)
            kept = store.select("SELECT id FROM rooms WHERE kept = 1")
            rated = store.select("SELECT room FROM matches WHERE rated = 1")
        self.assertEqual((set(kept), bool(kept)), (set(rated), True))
        self.assertGreater(len(before), 3)
