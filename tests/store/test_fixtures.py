"""A store of each format version, as its server left it, must play on."""

import gzip
import json
from pathlib import Path

from gameserv.engine.catalog import installed_games
from gameserv.store import schema
from tests.store.fixture import QUICK, files_of
from tests.support.command import CommandTest
from tests.support.people import Person
from tests.support.players import play_by_rest
from tests.support.process import ProcessTest

VERSIONS = range(1, len(schema.migrations()) + 1)


def unpack(version):
    """As `gameserv.db`; its rooms are returned by game."""
    store, notes = files_of(version)
    Path("gameserv.db").write_bytes(gzip.decompress(store.read_bytes()))
    return json.loads(notes.read_text())


class Fixtures(ProcessTest, CommandTest):
    def setUp(self):
        CommandTest.setUp(self)
        self.folder = Path.cwd()

    def test_every_version_has_one_and_the_newest_has_every_game(self):
        for version in VERSIONS:
            if not files_of(version)[0].exists():
                self.fail(f"Version {version} has none: python -m tests.store.fixture")
            games = unpack(version)
            self.assertEqual(schema.version_of(Path("gameserv.db").resolve()), version)
        self.assertEqual(games.keys(), installed_games().keys())

    def test_each_opens_and_plays_to_its_end(self):
        for version in VERSIONS:
            games = unpack(version)
            server = self.serve("gameserv", *QUICK, "store.sync=normal")
            for game in games.values():
                room, tokens = game["room"], game["tokens"]
                state = play_by_rest(server, room, tokens)
                self.assertEqual(state["status"], "over")
                self.assertGreater(state["seq"], game["seq"])
                path = f"/api/v1/rooms/{room}/history/{game['seq']}"
                then = server.request("GET", path, token=tokens[0]).json
                self.assertEqual(then["status"], "playing")
            self.assertEqual(server.try_join("go").status, 201)
            self.assertEqual("Sound people: 2" in self.command("verify"), version > 1)
            self.assertEqual(Person(server).get("me")["rooms"], [])
            server.stop()
            for file in Path().glob("gameserv.db*"):
                file.unlink()
