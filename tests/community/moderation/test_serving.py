"""Against a real `twistd`. The commands run in this process, beside it."""

import json
import re
import shutil
import signal
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from gameserv.store import schema
from tests.faults import test_wall_clock
from tests.support.command import CommandTest
from tests.support.process import ProcessTest, until

KEY = "a long admin key"
SETTINGS = f"admin.key={KEY}", "limits.messages_per_second=0", "store.sync=normal"


class ServingTest(ProcessTest, CommandTest):
    def setUp(self):
        CommandTest.setUp(self)
        self.folder = Path.cwd()

    def stored(self):
        lines = self.command("rooms list --json").splitlines()
        return {room["id"]: room for room in map(json.loads, lines)}


class Operating(ServingTest):
    def test_rooms_are_closed_and_players_removed_by_route_and_by_command(self):
        server = self.serve("gameserv-go", *SETTINGS)

        def by_route(room, player=None):
            path = f"/api/v1/admin/rooms/{room}"
            path += "" if player is None else f"/players/{player}"
            self.assertEqual(server.request("DELETE", path, token=KEY).status, 200)

        def by_command(room, player=None):
            self.command(
                f"rooms remove {room} {player}" if player else f"rooms close {room}"
            )

        for order in by_route, by_command:
            room, tokens = server.table("go")
            sockets = [server.hello(room, token) for token in tokens]
            for socket in sockets:
                socket.receive()
            self.assertIn("Player 1", self.command(f"rooms inspect {room}"))
            order(room, 1)
            order(room)
            self.assertEqual(
                [s.receive(lambda m: m["type"] == "error")["code"] for s in sockets],
                ["no_such_room", "kicked"],
            )
            self.assertEqual(server.try_join(room).status, 404)
        server.join("go")
        self.assertIn("no player 5", self.command("rooms remove go 5", 1))
        server.stop()
        self.command("rooms close go")
        self.assertEqual(self.stored(), {})

    def test_a_backup_made_under_play_restores_as_the_manual_says(self):
        server = self.serve("gameserv", *SETTINGS)
        room, (token,) = server.table("go", players=1)
        acknowledged, done = [], threading.Event()

        def vote():
            while not done.is_set():
                command = {"type": "vote", "point": len(acknowledged) % 2 + 20}
                answer = server.try_command(room, token, command)
                acknowledged.append(answer.json.get("seq", 0))

        (voter := threading.Thread(target=vote)).start()
        try:
            until(lambda: len(acknowledged) > 20, "votes")
            before = max(acknowledged)
            Path("safe").mkdir()
            self.command("backup safe/monday.db")
            self.assertEqual(self.command("verify"), "Sound rooms: 1 of 1\n")
        finally:
            done.set()
            voter.join()
        later = server.create("go")
        server.stop()

        Path("old").mkdir()
        for file in Path().glob("gameserv.db*"):
            file.rename("old" / file)
        shutil.copy("safe/monday.db", "gameserv.db")
        self.command("verify")
        server = self.serve("gameserv", *SETTINGS)
        self.assertGreaterEqual(server.state(room, token)["seq"], before)
        server.command(room, token, {"type": "vote", "point": 70})
        self.assertEqual(server.try_join(later).status, 404)

    def test_a_room_on_a_spoiled_page_is_set_aside_and_the_rest_play_on(self):
        server = self.serve("gameserv", *SETTINGS)
        other, (token, _) = server.table("go")
        room = server.create("go", listed=True)
        for n in range(90):
            server.join(room, f"Player {n}")
        server.stop(signal.SIGTERM)
        # In a small store the start itself would find the damage, and refuse.
        with closing(sqlite3.connect("gameserv.db")) as db, db:
            db.execute("PRAGMA synchronous = off")
            padding = "INSERT INTO shelf VALUES ('x', x'00', NULL, zeroblob(?), NULL)"
            db.execute(padding, [schema._FULL_CHECK_BYTES])
        with Path("gameserv.db").open("r+b") as file:
            for found in re.finditer(b'"Player 45"', file.read()):
                file.seek(found.start() // 4096 * 4096)
                file.write(b"\xff" * 4096)

        server = self.serve("gameserv", *SETTINGS)
        self.assertEqual(server.try_join(room).json["code"], "unreadable")
        self.assertEqual(server.log.count(f"Room {room} cannot be read"), 1)
        self.assertIn("malformed", self.stored()[room]["damage"])
        self.assertEqual(server.request("GET", "/api/v1/rooms").json["rooms"], [])
        server.command(other, token, {"type": "vote", "point": 3})
        self.assertEqual(server.request("GET", "/healthz").status, 200)


class Expiring(ServingTest):
    serve_with_a_clock_to_set = test_wall_clock.Jumps.serve_with_a_clock_to_set
    set_clock = test_wall_clock.Jumps.set_clock

    def test_rooms_expire_by_the_servers_own_time_and_standing_ones_are_trimmed(self):
        server = self.serve_with_a_clock_to_set(*SETTINGS)
        self.set_clock(server, -400)
        finished, (black, white) = server.table("go", teams=True)
        server.command(finished, black, {"type": "vote", "point": 1})
        server.remove(finished, white, 1)
        abandoned = server.create("cardsity")
        ticking, _ = server.table("memory", turn_seconds=0.2)
        server.stop()  # for 400 days
        server = self.serve_with_a_clock_to_set(
            *SETTINGS,
            "expiry.abandoned_hours=0.0008",
            "expiry.finished_hours=24",
            "expiry.standing_matches=1",
            "go.round_seconds=0.01",
        )
        attended = server.create("cardsity")
        server.hello(attended).receive()
        self.set_clock(server, 400)
        token = server.join("go")

        def trimmed():
            server.try_command("go", token, "pass")
            return server.request("GET", "/api/v1/rooms/go/history/0").status == 410

        until(trimmed, "the trim")
        until(lambda: not {abandoned, ticking} & self.stored().keys(), "the expiry")
        self.assertEqual(self.stored().keys(), {attended, finished, "go"})
        self.assertEqual(self.command("verify"), "Sound rooms: 3 of 3\n")
