import json
import sqlite3
from contextlib import closing
from pathlib import Path

from gameserv import cli
from tests.support.command import CommandTest
from tests.support.memory import GAMES, MemoryServer


class Replays(CommandTest):
    def setUp(self):
        super().setUp()
        self.patch(cli, "installed_games", lambda must_load: GAMES)
        self.server = server = MemoryServer()
        self.room = server.create("highcard", password="sesame")
        self.tokens = [server.join(self.room, "Žana", password="sesame")]
        server.command(
            self.room, self.tokens[0], {"type": "configure", "password": "other"}
        )
        self.tokens.append(server.join(self.room, "Bo", password="other"))
        for token in self.tokens * 3:
            server.command(
                self.room, token, server.state(self.room, token)["legal"][-1]
            )
        self.last = server.state(self.room, self.tokens[0])
        self.exported = self.export(self.room.upper())
        self.lines = self.exported.splitlines()

    def export(self, room):
        self.server.store.sql("VACUUM INTO ?", f"{room}.db")
        return self.command(f"export http://table.test/r/{room} --store {room}.db")

    def replay(self, text, status=0, encoding="utf-8", options=""):
        Path("room.jsonl").write_bytes(text.encode(encoding))
        return self.command(f"replay room.jsonl {options}", status)

    def test_an_export_has_a_line_for_each_entry_and_no_credential(self):
        seqs = [json.loads(line)["seq"] for line in self.lines]
        self.assertEqual(seqs, list(range(self.last["seq"] + 1)))
        self.assertNotRegex(self.exported, "scrypt|[0-9a-f]{64}|sesame|receipt")

    def test_a_replay_tells_the_moves_and_the_winner(self):
        told = self.replay(self.exported)
        names = ["\\u017dana (0)", "Bo (1)"]
        self.assertEqual(
            [line.split("s  ")[1] for line in told.splitlines() if ": play" in line],
            [f"{names[p]}: play card={c}" for c, p in self.last["view"]["played"]],
        )
        self.assertIn(f"winners: {names[self.last['result']['winners'][0]]}", told)

    def test_it_shows_what_a_player_saw(self):
        told = self.replay(self.exported, options="--player 1")
        seen = [
            json.loads(x.split("sees")[1]) for x in told.split("\n") if "  sees" in x
        ]
        path, token = f"/api/v1/rooms/{self.room}/history", self.tokens[1]
        self.assertEqual(
            seen,
            [
                self.server.request("GET", f"{path}/{seq}", token=token).json["view"]
                for seq in range(3, self.last["seq"] + 1)
            ],
        )
        told = self.replay(self.exported, 1, options="--player 9")
        self.assertIn("never had a player 9", told)

    def test_each_game_replays_to_the_view_that_was_served(self):
        for game, players in {"go": 2, "memory": 2, "cardsity": 3, "bela": 4}.items():
            room, tokens = self.server.table(game, players)
            for token in tokens * 3:
                for command in self.server.state(room, token)["legal"][-1:]:
                    self.server.command(room, token, command)
                self.server.advance(11)
            Path("room.jsonl").write_text(self.export(room), "utf-8")
            ending = self.command("replay room.jsonl").splitlines()[-1]
            self.assertEqual(
                json.loads(ending.removeprefix("A spectator sees ")),
                self.server.state(room)["view"],
            )

    def test_a_file_as_an_editor_saves_it_reads_the_same(self):
        saved = "\r\n".join([*self.lines, "", " "])
        for encoding in "utf-8-sig", "utf-16":
            self.assertEqual(
                self.replay(saved, 0, encoding), self.replay(self.exported)
            )

    def test_a_bad_file_names_its_line(self):
        lines = self.lines
        for bad, cause in [
            (lines[4][:-9], "not JSON"),
            ("[]", "must be an object"),
            (lines[5], "seq is 5, but 4 comes next"),
            (lines[4].replace('"card"', '"cart"'), "card is required"),
            (lines[4].replace('"player":0', '"player":7'), "cannot be replayed"),
            (lines[4].replace('"version":1', '"version":2'), "a newer version"),
            (lines[4].replace(self.room, "other"), "another room"),
        ]:
            told = self.replay("\n".join([*lines[:4], "", bad]), 1)
            self.assertRegex(told, f"\ngameserv: room.jsonl: line 6.*{cause}.*\n$")
        unknown = self.exported.replace("highcard", "chess")
        self.assertIn("line 1: there is no game 'chess'", self.replay(unknown, 1))
        self.assertIn("it is empty", self.replay("\n", 1))
        self.assertIn("No such file", self.command("replay absent", 1))

    def test_an_absent_store_or_room_and_a_damaged_entry(self):
        store = f"{self.room.upper()}.db"
        self.assertIn("there is no store", self.command("export abc", 1))
        self.assertIn("has no room abc", self.command(f"export abc --store {store}", 1))
        with closing(sqlite3.connect(store)) as db, db:
            db.execute("UPDATE entries SET body = x'7b' WHERE seq = 2")
        told = self.command(f"export {self.room} --store {store}", 1)
        self.assertIn(f"entry 2 of {self.room} is damaged", told)
