"""A function that is kept online, against a real server."""

from concurrent.futures import ThreadPoolExecutor
from logging.handlers import BufferingHandler
from threading import Event

from gameserv.cli import bot as cli
from gameserv.client import Client, Refusal, stay_online
from gameserv.client.online import bot, visit
from tests.support.command import CommandTest
from tests.support.process import PATIENCE, ProcessTest, until

DUEL = {"duel": True, "size": 13}
PASS, RESIGN = {"type": "pass"}, {"type": "resign"}
STONE = {"type": "vote", "point": 100}
MEMORY = {"wait_for_host": True, "pairs": 8}


def first(state):
    return state["legal"][0]


class Online(ProcessTest):
    command = CommandTest.command

    def setUp(self):
        super().setUp()
        self.patch(bot, "_POLL_SECONDS", 0.05)
        self.logged = BufferingHandler(1000)
        visit.log.addHandler(self.logged)
        self.addCleanup(visit.log.removeHandler, self.logged)
        self.port = str(self.reserve_port())
        self.restart_server()
        self.client = Client(self.server.url)
        self.ana = self.client.new_person("Ana")
        self.key_file = self.folder / "robo.key"

    def restart_server(self):
        if hasattr(self, "server"):
            self.server.stop()
        quick = "bots.think_seconds=0", "bots.budget_seconds=0.01", "absence.seconds=1"
        self.server = self.serve("gameserv", *quick, listen=self.port)

    def start_bot(self, choose, games, **more):
        """Returns a function that stops it."""
        threads, stop = ThreadPoolExecutor(1), Event()
        more |= {"key_file": self.key_file, "stop": stop}
        running = threads.submit(
            stay_online, choose, self.server.url, games, "Robo", **more
        )

        def end():
            stop.set()
            threads.shutdown()
            running.result()

        self.addCleanup(end)
        path = f"/api/v1/games/{next(iter(games))}/bots"
        (listed,) = until(lambda: self.server.request("GET", path).json["bots"], "it")
        self.robo = listed["id"]
        return end

    def challenge(self, game="go", options=DUEL):
        seat = self.client.challenge(self.ana, self.robo, game, options)
        self.addCleanup(seat.close)
        return seat

    def reach(self, seat, wanted):
        def look():
            state = self.server.state(seat.room, seat.token)
            return wanted(state) and state

        return until(look, "a state")

    def move(self, seat, command=None):
        state = self.reach(seat, lambda it: it["status"] == "playing" and it["legal"])
        seat.send(command or first(state))

    def why_declined(self, *terms):
        try:
            self.challenge(*terms)
        except Refusal as refusal:  # the bot was quicker than our own join
            self.assertEqual(refusal.code, "no_such_room")
        return until(lambda: self.ana.me()["challenges"][0]["reason"], "a reason")

    def test_it_declines_with_a_reason_and_one_match_costs_no_other(self):
        slow, thought, offered = Event(), Event(), []
        self.addCleanup(thought.set)

        def choose(state):
            offered.append(len(state["legal"]))
            if state["options"]["komi"] == 1.5:
                slow.set()
                thought.wait(PATIENCE)
            return {"type": "nonsense"} if state["options"]["komi"] == 2.5 else PASS

        self.start_bot(choose, {"go": DUEL}, at_once=2)
        self.assertEqual(self.why_declined("memory", MEMORY), "I play only go.")
        wrong = self.why_declined("go", {"duel": True})
        self.assertEqual(wrong, "I play only with size=13.")

        stuck, broken = (self.challenge("go", DUEL | {"komi": k}) for k in (1.5, 2.5))
        self.move(stuck, STONE)
        self.assertTrue(slow.wait(PATIENCE))
        self.move(broken, STONE)
        ended = self.reach(broken, lambda it: it["result"])
        self.assertEqual(ended["result"]["winners"], [0])
        self.assertIn("leaves", self.logged.buffer[-1].getMessage())

        good = self.challenge()
        self.move(good, STONE)
        self.move(good, RESIGN)
        good.send({"type": "rematch"})
        self.reach(good, lambda it: it["match"] == 2)
        self.assertIn("busy", self.why_declined())
        self.assertEqual(self.reach(stuck, bool)["legal"], [])
        self.assertGreater(min(offered), 160)

    def test_it_plays_on_after_either_side_restarts_and_has_seen_every_move(self):
        logs = []

        def choose(state):
            logs.append(state["log"])
            return first(state)

        end = self.start_bot(choose, {"memory": {}})
        self.assertEqual(self.key_file.stat().st_mode & 0o777, 0o600)
        seat, robo = self.challenge("memory", MEMORY), self.robo
        for restart in self.restart_server, end:
            seen = len(logs)
            while len(logs) == seen:
                self.move(seat)
            restart()
        self.start_bot(choose, {"memory": {}})
        seen = len(logs)
        while len(logs) == seen:
            self.move(seat)
        self.assertEqual(self.robo, robo)
        mine = logs[-1]
        everything = self.server.request("GET", f"/api/v1/rooms/{seat.room}/log").json
        self.assertGreater(len(mine), 4)
        self.assertEqual(mine, everything["lines"][: len(mine)])

    def test_it_claims_against_a_rival_who_has_gone_and_then_leaves(self):
        self.patch(visit, "LONELY_SECONDS", 0.2)
        self.start_bot(first, {"go": {}})
        seat = self.challenge()
        until(lambda: self.server.state(seat.room)["status"] == "playing", "the match")
        seat.send(STONE)
        seat.close()
        state = until(lambda: (it := self.server.state(seat.room))["left"] and it, "it")
        self.assertEqual(state["result"]["winners"], [1])

    def test_it_gets_a_rating_among_the_built_in_levels(self):
        def choose(state):
            has_moved = state["you"]["last_id"]
            return RESIGN if has_moved else first(state)

        self.start_bot(choose, {"go": {"duel": True}}, rated_matches=1)

        def all_rated():
            board = self.client.leaderboard("go", bots=True)
            return all(each["games"] for each in board) and board

        *levels, robo = until(all_rated, "the ratings")
        self.assertEqual((robo["id"], robo["games"]), (self.robo, len(levels)))
        self.assertEqual(self.client.leaderboard("go"), [])

    def test_it_enters_a_tournament_that_allows_bots_and_plays_its_table(self):
        closed, cup = (
            self.client.new_tournament(
                self.ana, "Cup", "knockout", game="go", options=DUEL, bots=bots
            )
            for bots in (False, True)
        )
        cup.enter("Ana")
        self.start_bot(
            lambda state: RESIGN, {"go": {}}, tournaments=[cup.id, closed.id]
        )
        entered = until(lambda: cup.state()["entrants"][1:], "the entry")
        self.assertEqual([(e["name"], e["bot"]) for e in entered], [("Robo", True)])
        self.assertEqual(closed.state()["entrants"], [])
        cup.begin_round()
        with self.client.join(cup.next_room(), "Ana", person=self.ana) as seat:
            seat.play(first)
        self.assertIsNone(cup.next_room())
        self.assertEqual(cup.state()["standings"][0]["entrant"], 0)

    def test_a_bad_start_names_its_cause(self):
        human, unknown = self.folder / "human.key", self.folder / "unknown.key"
        human.write_text(self.ana.key)
        unknown.write_text("no-such-key")
        self.patch(cli, "_behave_as_a_service", lambda: None)
        here = f"{__name__}:first"
        for line, cause in {
            f"{here} --game chess": "no such game",
            f"{here} --game go --option size=1": "size",
            f"{here} --option size=9 --game go": "after its --game",
            f"{here} --game go --rated-matches 1": "cannot be rated",
            f"{here} --game go --key-file {human}": '"bot": true',
            f"{here} --game go --key-file {unknown}": "Delete it",
            "nowhere.py:first --game go": "does not load",
        }.items():
            flags = f"--url {self.server.url} --key-file {self.key_file} --name Robo"
            self.assertIn(cause, self.command(f"bot {flags} {line}", 1))
