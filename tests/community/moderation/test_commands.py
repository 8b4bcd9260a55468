"""The commands with no server running, or with one that only holds the lock."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from gameserv.cli import rooms
from gameserv.store import schema
from gameserv.store.lock import StoreLock
from gameserv.store.sqlite import SqliteStore
from tests.support.command import CommandTest
from tests.support.memory import MemoryServer
from tests.support.people import Person

STORE = "gameserv-go.db"


def sql(statement, *values, store=STORE):
    with closing(sqlite3.connect(store)) as db, db:
        return db.execute(statement, values).fetchall()


def files():
    return sorted(each.name for each in Path().iterdir())


class StoreTest(CommandTest):
    def setUp(self):
        super().setUp()
        server = MemoryServer("limits.messages_per_second=0")
        self.other = server.create("memory")
        self.room = server.create("go")
        token = server.join(self.room, "Žana\u202e")
        server.join(self.room, "Bo")
        votes = ({"type": "vote", "point": n % 81} for n in range(210))
        server.hello(self.room, token).send(
            *({"type": "command", "command": vote} for vote in votes)
        )
        server.store.sql("VACUUM INTO ?", STORE)

    def players(self):
        report = json.loads(self.command(f"rooms inspect {self.room}"))
        return [player["name"] for player in report["players"]]


class Finding(StoreTest):
    LINES = "rooms list", "rooms close go", "verify", "backup copy.db", "export go"

    def test_no_command_makes_a_store_or_guesses_between_two(self):
        Path("empty.db").touch()
        for line in self.LINES:
            for store in "typo.db", "empty.db":
                said = self.command(f"{line} --store {store}", 1)
                self.assertRegex(said, f"there is no store .*{store}.* has {STORE}")
        self.assertEqual(files(), ["empty.db", STORE])
        SqliteStore("gameserv.db").close()
        for line in self.LINES:
            self.assertIn(f"one of gameserv.db, {STORE}", self.command(line, 1))

    def test_an_old_store_is_upgraded_only_while_no_server_runs(self):
        old = schema.migrations()
        self.patch(schema, "migrations", lambda: [*old, "CREATE TABLE more (x);"])
        with StoreLock(Path(STORE)):
            self.assertIn("an older version", self.command("rooms list", 1))
            self.command("backup copy.db")
        for store in STORE, "copy.db":
            self.assertEqual(sql("PRAGMA user_version", store=store), [(len(old),)])
        self.assertIn(self.room, self.command("rooms list"))
        self.assertEqual(sql("PRAGMA user_version"), [(len(old) + 1,)])


class Rooms(StoreTest):
    def test_list_inspect_remove_and_close(self):
        self.assertRegex(
            self.command("rooms list"),
            rf"^room +game +status +seq +idle\n{self.other} +memory .*\n"
            rf"{self.room} +go +playing +2\d\d +0 s\n$",
        )
        self.assertEqual(self.players(), ["Žana\u202e", "Bo"])
        self.command(f"rooms remove https://table.test/r/{self.room}?big#x 0")
        self.assertEqual(self.players(), ["Bo"])
        self.command("verify")
        self.command(f"rooms close {self.room.upper()}")
        self.assertEqual(
            json.loads(self.command("rooms list --json"))["id"], self.other
        )
        self.assertEqual(self.command("rooms list --json --game go"), "")
        self.assertEqual(sql("SELECT DISTINCT room FROM entries"), [(self.other,)])
        self.assertEqual(files(), [STORE])

    def test_a_mistake_is_one_line(self):
        for line, message in [
            ("close go", "has no room go"),
            ("inspect absent", "has no room absent"),
            (f"remove {self.room} 7", "no player 7"),
            (f"remove {self.room} {2**70}", "by their number"),
            (f"remove {self.room} 0 --set go.round=1", "go.round_seconds"),
        ]:
            (said,) = self.command(f"rooms {line}", 1).splitlines()
            self.assertIn(message, said)
        self.assertEqual(len(self.players()), 2)

    def test_an_order_that_a_server_does_not_take_is_withdrawn(self):
        self.patch(rooms, "PATIENCE_SECONDS", 0)
        with StoreLock(Path(STORE)):
            said = self.command(f"rooms close {self.room}", 1)
        self.assertIn("does not answer; nothing was done", said)
        self.assertEqual((len(self.players()), sql("SELECT * FROM shelf")), (2, []))


class Verify(StoreTest):
    def test_each_kind_of_damage_is_named_with_its_room(self):
        self.assertEqual(self.command("verify"), "Sound rooms: 2 of 2\n")
        sound = Path(STORE).read_bytes()
        other_vote = "CAST(replace(CAST(body AS TEXT), 'Bo', 'Mo') AS BLOB)"
        for change, where, problem in [
            ("DELETE FROM entries", "seq = 7", "entry 7 is missing"),
            ("DELETE FROM entries", "seq > 150", "missing before the snapshot at 199"),
            ("UPDATE entries SET body = x'7b'", "seq = 7", "7 cannot be replayed"),
            (f"UPDATE entries SET body = {other_vote}", "seq = 2", "199 differs"),
            ("UPDATE snapshots SET body = x'7b'", "true", "199 cannot be read"),
            ("UPDATE rooms SET base = 5", "game = 'go'", "snapshot at 5, which it"),
            ("UPDATE rooms SET status = 'over'", "game = 'go'", "leave it playing"),
            ("UPDATE rooms SET game = 'chess'", "game = 'go'", "is not installed"),
        ]:
            Path(STORE).write_bytes(sound)
            sql(f"{change} WHERE {where}")
            self.assertRegex(
                self.command("verify", 1),
                f"^{self.room} .*{problem}.*\nSound rooms: 1 of 2\n",
            )

    def test_a_spoiled_page_is_reported_by_verify_and_backup(self):
        data = bytearray(Path(STORE).read_bytes())
        page = data.index(b'"choice":50') // 4096 * 4096
        data[page : page + 4096] = b"\xff" * 4096
        Path(STORE).write_bytes(data)
        self.assertRegex(
            self.command("verify", 1),
            f"^The file is damaged.*\n{self.room} .*\nSound rooms: 1 of 2\n",
        )
        self.assertIn("but the store is damaged", self.command("backup copy.db", 1))
        (sound := Path(f"{Path(STORE).stem}-2000-01-01T040000Z.db")).touch()
        self.command("backup . --keep 1", 1)
        self.assertTrue(sound.exists())


class Backup(StoreTest):
    def test_it_is_private_and_overwrites_nothing(self):
        self.assertIn("(rooms: 2)", self.command("backup copy.db"))
        self.assertEqual(Path("copy.db").stat().st_mode & 0o777, 0o600)
        for file in "copy.db", STORE:
            self.assertIn("exists already", self.command(f"backup {file}", 1))
        self.assertIn("no folder", self.command("backup absent/copy.db", 1))
        self.assertEqual(files(), ["copy.db", STORE])

    def test_keep_deletes_only_the_oldest_dated_backups_of_this_store(self):
        Path("nightly").mkdir()
        old = [f"{Path(STORE).stem}-200{n}-01-01T040000Z.db" for n in range(3)]
        others = [f"{Path(STORE).stem}-by-hand.db", "other-2000-01-01T040000Z.db"]
        for name in old + others:
            Path("nightly", name).touch()
        self.assertIn("at least 1", self.command("backup nightly --keep 0", 1))
        self.assertIn("no folder", self.command("backup absent --keep 2", 1))
        self.assertIn(old[0], self.command("backup nightly --keep 2"))
        left = {each.name for each in Path("nightly").iterdir()}
        (new,) = left - {*old, *others}
        self.assertEqual(left, {new, old[-1], *others})
        self.assertIn(self.room, self.command(f"rooms list --store nightly/{new}"))


class Moderate(CommandTest):
    def test_a_ban_stops_newcomers_unless_declined_and_ends_by_the_same_text(self):
        server = MemoryServer()
        server.store.wall_clock = time.time
        troll = Person(server, address="10.1.2.3")
        troll.get("me")
        server.advance(1)
        server.store.sql("VACUUM INTO ?", STORE)
        ban = f"moderate ban {troll.id}"
        self.assertIn("No newcomers are admitted from 10.1.2.3", self.command(ban))
        self.assertNotIn("newcomers", self.command(f"{ban} --admit-newcomers"))
        self.command("moderate ban 2001:db8::1")
        self.command("moderate unban 2001:db8::1")
        self.assertIn("is not banned", self.command("moderate unban 2001:db8::1", 1))
