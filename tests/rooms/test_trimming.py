import json
from pathlib import Path
from random import Random

from gameserv import Rematch, Setup, Start, cli
from gameserv.bots.driver import BotDriver
from gameserv.engine.catalog import Rulebook
from gameserv.engine.room import operations
from gameserv.engine.room.state import Status
from gameserv.rooms.stored.audit import problem_with
from gameserv.rooms.upkeep import trimming
from gameserv.store.base import StoreError
from tests.engine.test_records import walker
from tests.support.command import CommandTest
from tests.support.memory import GAMES, MemoryServer, ServerTest

SETTINGS = (
    "expiry.standing_matches=2",
    "go.round_seconds=1",
    "limits.messages_per_second=0",
)


def match_at(server, seq=None):
    seq = server.store.room("go").seq if seq is None else seq
    return server.run(server.rooms.history.state_at("go", seq)).meta.match


def play_go(server, token, matches):
    """Each match is a stone, on the point of its number, and two passes."""
    for _ in range(matches):
        point = match_at(server)
        for command in {"type": "vote", "point": point}, "pass", "pass":
            server.command("go", token, command)
            server.advance(1)


class Trimming(ServerTest):
    settings = SETTINGS

    def setUp(self):
        super().setUp()
        self.token = self.server.join("go")
        play_go(self.server, self.token, 5)

    def get(self, path):
        return self.server.request("GET", path)

    def history(self, seq):
        return self.get(f"/api/v1/rooms/go/history/{seq}")

    def records(self):
        return [self.get(f"/go/rooms/go/game.sgf?back={n}") for n in range(4)]

    def test_the_last_matches_stay_whole(self):
        server, state = self.server, self.server.state("go")
        records = [each.body for each in self.records()]
        past = [self.history(seq).json for seq in range(state["seq"] + 1)]
        matches = [match_at(server, seq) for seq in range(len(past))]
        server.advance(46)
        base = server.store.room("go").base
        self.assertEqual(matches[base : base + 2], [3, 4])
        self.assertEqual(server.store.entries("go", 0, base), [])
        server.restart()
        *kept, gone = self.records()
        self.assertEqual([each.body for each in kept], records[:3])
        self.assertProblem(gone, 410, "trimmed")
        self.assertProblem(self.history(base - 1), 410, "trimmed")
        for seq in range(base, len(past)):
            self.assertEqual(
                self.history(seq).json["view"]["board"], past[seq]["view"]["board"]
            )
        play_go(server, self.token, 1)
        self.assertEqual(match_at(server), 7)

    def test_the_store_levels_off(self):
        def size():
            self.server.advance(60)
            tables = "entries", "snapshots"
            return [len(self.server.store.sql(f"SELECT * FROM {t}")) for t in tables]

        sizes = []
        for _ in range(3):
            play_go(self.server, self.token, 4)
            sizes.append(size())
        self.assertEqual(sizes, [sizes[0]] * 3)

    def test_0_keeps_all(self):
        self.server.restart("expiry.standing_matches=0")
        self.server.advance(61)
        self.assertEqual(self.history(0).status, 200)

    def test_a_name_is_no_start_of_a_match(self):
        for _ in range(3):
            self.server.join("go", '"type":"room.match_started"')
        self.server.advance(46)
        self.assertEqual([each.status for each in self.records()], [200, 200, 200, 410])

    def test_a_trim_that_was_cut_short_is_finished_later(self):
        store, trim = self.server.store, self.server.store.trim

        def once(*arguments):
            trim(*arguments)
            raise StoreError("killed")

        self.patch(trimming, "ROWS_AT_ONCE", 4)
        store.trim = once
        self.server.advance(46)
        base = store.room("go").base
        self.assertNotEqual(store.entries("go", 0, base), [])
        store.trim = trim
        self.server.restart()
        self.assertEqual(match_at(self.server), 6)
        self.server.advance(61)
        self.assertEqual(store.entries("go", 0, base), [])

    def test_a_match_that_never_ends_starts_afresh_once_nobody_is_there(self):
        server = self.server
        server.restart("expiry.standing_entries=10")
        watcher = server.hello("go")
        for _ in range(11):
            server.join("go")
        server.advance(300)
        self.assertEqual(len(server.state("go")["players"]), 12)
        watcher.drop()
        server.advance(300)
        state = server.state("go")
        self.assertEqual((state["players"], state["seq"]), ([], 0))


class OtherGames(ServerTest):
    settings = ("expiry.standing_matches=1", "limits.messages_per_second=0")

    def assertTrimmedAndSound(self, game):
        server = self.server
        server.advance(61)
        self.assertGreater(server.store.room(game).base, 0)
        self.assertIsNone(problem_with(server.store, GAMES[game], game))

    def test_the_booth(self):
        for _ in range(3):
            self.server.request("POST", "/booth/start")
            self.server.advance(200)
        self.assertTrimmedAndSound("booth")

    def test_memory(self):
        server = self.server
        for _ in range(3):
            token = server.join("memory")
            room = server.run(server.rooms.get("memory"))
            player = server.state("memory", token)["you"]["player"]
            bot = room.rules.bot(player, room.rules.read_level(None))
            driver = BotDriver(room.rules, bot, Random(1), room.report)
            while room.committed.meta.status is Status.PLAYING:
                if command := driver.move([room.committed.state], room.committed):
                    room.propose(operations.command(player, command))
                server.advance(0.1)
            server.remove("memory", token, player)
        self.assertTrimmedAndSound("memory")


class Upgrades(ServerTest):
    def test_a_base_is_upcast_for_a_new_version_of_its_game(self):
        def standing(version, command, field):
            class Standing(type(walker(version, command, field)["walker"].game)):
                standing = Setup(
                    players=1,
                    min_players=1,
                    start=Start.WHEN_FULL,
                    rematch=Rematch.AUTOMATIC,
                )

                def result(self, state):
                    return [] if getattr(state, field) == 12 else None

            return {"walker": Rulebook("walker", Standing)}

        server = MemoryServer(SETTINGS[0], games=standing(1, "Step", "paces"))
        token = server.join("walker")
        for _ in range(9):
            server.command("walker", token, "step")
        server.advance(61)
        self.assertGreater(server.store.room("walker").base, 0)
        server.games = standing(2, "Stride", "metres")
        server.restart()
        self.assertEqual(server.state("walker")["view"], {"metres": 11})


class Commands(CommandTest):
    def test_a_trimmed_room_verifies_exports_and_replays(self):
        self.patch(cli, "installed_games", lambda must_load: GAMES)
        server = MemoryServer(*SETTINGS)
        play_go(server, server.join("go"), 5)
        server.advance(46)
        server.store.sql("VACUUM INTO 'gameserv.db'")
        self.assertEqual(self.command("verify"), "Sound rooms: 1 of 1\n")
        exported = self.command("export go")
        self.assertNotRegex(exported, "[0-9a-f]{64}|receipt")
        Path("go.jsonl").write_text(exported)
        told = self.command("replay go.jsonl")
        self.assertIn(f"trimmed up to seq {server.store.room('go').base}.", told)
        self.assertEqual(told.count("a match begins"), 3)
        ending = told.splitlines()[-1].removeprefix("A spectator sees ")
        self.assertEqual(json.loads(ending), server.state("go")["view"])
