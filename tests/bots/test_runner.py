from attrs import evolve
from twisted.internet.defer import fail
from twisted.logger import capturedLogs

from gameserv import Bot, Rematch
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import restarting
from gameserv.engine.room.admission import MOST_BOTS
from gameserv.rooms.live.presence import LINGER_SECONDS
from gameserv.workers.jobs import JobTimedOut
from gameserv.workers.pool import InlinePool
from tests.support.highcard import HighCard
from tests.support.memory import GAMES, MemoryServer, ServerTest
from tests.support.toys import Fingers, Show


class Spy(Bot):
    """Shows as many fingers as it has seen views, and fails on request."""

    levels = ("sound", "raises", "forgets", "cheats")

    def remember(self, notes, view):
        if self.level == "forgets":
            raise RuntimeError("remember")
        return (*(notes or ()), view)

    def choose(self, view, legal, notes, random):
        if self.level == "raises":
            raise RuntimeError("choose")
        if self.level == "sound":
            assert set(notes[-1]) == {"seats", "yours"} and notes[-1] == view
        return Show(99 if self.level == "cheats" else len(notes or ()))


class Watched(Fingers):
    bot = f"{__name__}:Spy"
    setup = evolve(Fingers.setup, rematch=Rematch.UNANIMOUS, turn_seconds=None)


class Unhurried(HighCard):
    setup = evolve(HighCard.setup, turn_seconds=None)


class BotTest(ServerTest):
    def setUp(self):
        toys = {"watched": Watched, "unhurried": Unhurried}
        games = GAMES | {name: Rulebook(name, kind) for name, kind in toys.items()}
        self.server = MemoryServer("bots.think_seconds=2", games=games)

    def open(self, game, players=1, **options):
        self.room, self.tokens = self.server.table(game, players, **options)
        self.host = self.tokens[0]

    def try_bot(self, token=None, **fields):
        return self.server.try_bot(self.room, token or self.host, **fields)

    def bot(self, **fields):
        return self.server.bot(self.room, self.host, **fields)

    def state(self, token=None):
        return self.server.state(self.room, token)

    def players(self, field):
        return [player[field] for player in self.state()["players"]]

    def send_first(self, token=None):
        token = token or self.host
        self.server.command(self.room, token, self.state(token)["legal"][0])

    def played(self):
        return len(self.state()["view"]["played"])

    def live(self):
        return self.server.run(self.server.rooms.get(self.room))


class Seating(BotTest):
    def test_a_game_with_no_bot_of_its_own_gets_one_that_thinks_first(self):
        self.open("highcard")
        self.assertEqual(self.bot(), 1)
        self.assertEqual(
            self.state()["players"][1],
            {
                "player": 1,
                "name": "Bot 1",
                "label": "Bot 1",
                "team": None,
                "role": None,
                "person": None,
                "wins": 0,
                "muted": False,
                "connected": True,
                "bot": True,
                "stand_in": False,
                "host": False,
            },
        )
        for trick in range(3):
            self.send_first()
            self.server.advance(1.9)
            self.assertEqual(self.played(), 2 * trick + 1)
            self.server.advance(0.2)
        self.assertEqual(self.state()["status"], "over")

    def test_it_agrees_to_a_rematch_and_begins_with_no_notes(self):
        self.open("watched")
        self.bot()
        self.send_first()
        for _ in range(2):
            self.assertEqual(self.state()["status"], "playing")
            self.send_first()
            self.server.advance(5)
            self.assertEqual(self.live().committed.state.shown[1], 2)
            self.send_first()

    def test_refusals(self):
        self.open("memory", 2, max_players=2)
        self.assertProblem(self.try_bot(self.tokens[1]), 403, "not_host")
        self.assertProblem(self.try_bot("1."), 401, "unknown_token")
        self.assertProblem(self.try_bot(), 409, "room_full")
        self.assertProblem(self.try_bot(level="best"), 422, "invalid", field="level")
        self.assertProblem(self.try_bot(player=7), 404, "no_such_player")
        for player in 0, 1:
            self.assertProblem(self.try_bot(player=player), 409, "player_connected")
        self.open("go")
        self.assertProblem(self.try_bot(level="easy"), 422, "invalid", field="level")
        self.assertProblem(self.try_bot(player=self.bot()), 409, "already_bot")
        for _ in range(MOST_BOTS - 1):
            self.bot()
        self.assertProblem(self.try_bot(), 409, "too_many_bots")

    def test_no_token_opens_its_seat(self):
        self.open("memory")
        answer = self.try_bot(f"{self.bot()}.")
        self.assertProblem(answer, 401, "unknown_token")

    def test_levels_are_listed_and_the_first_is_the_default(self):
        games = self.server.request("GET", "/api/v1/games").json["games"]
        levels = {game["name"]: game["bot_levels"] for game in games}
        self.assertEqual(
            (levels["memory"], levels["booth"]), (["easy", "hard", "search"], [])
        )
        self.open("memory")
        self.bot()
        self.bot(level="hard")
        self.assertEqual(self.players("name")[1:], ["Bot 1 (easy)", "Bot 2 (hard)"])

    def test_a_game_must_name_a_bot_class(self):
        wrong = type("Wrong", (HighCard,), {"bot": "json:loads"})
        error = self.assertRaises(TypeError, Rulebook, "wrong", wrong)
        self.assertIn("json:loads", str(error))

    def test_it_is_never_the_host_and_goes_with_the_last_person(self):
        self.room = self.server.create("memory", listed=True)
        self.host = self.server.join(self.room)
        self.bot()
        heir = self.server.join(self.room)
        self.server.remove(self.room, self.host, 0)
        self.assertEqual(self.players("host"), [False, True])
        self.server.remove(self.room, heir, 2)
        self.assertEqual(self.players("player"), [])
        self.assertEqual(self.server.request("GET", "/api/v1/rooms").json["rooms"], [])

    def test_a_kicked_bot_makes_no_more_moves(self):
        self.open("tally")
        bot = self.bot()
        self.server.advance(3)
        self.server.remove(self.room, self.host, bot)
        self.server.advance(10)
        self.assertEqual(self.state()["view"], {"total": 1})


class Running(BotTest):
    def test_it_rests_while_nobody_is_there(self):
        self.open("tally")
        self.bot()
        socket = self.server.hello(self.room, self.host)
        self.server.advance(41)
        socket.drop()
        self.server.advance(100)
        self.assertEqual(self.state()["view"], {"total": 20})
        self.state(self.host)
        self.server.advance(3)
        self.assertEqual(self.state()["view"], {"total": 21})

    def test_it_plays_on_after_a_restart_and_is_not_taken_for_missing(self):
        self.open("tally")
        self.bot()
        self.server.restart()
        self.server.hello(self.room, self.host)
        self.server.advance(LINGER_SECONDS + 1)
        self.assertEqual(self.state()["view"], {"total": LINGER_SECONDS // 2})
        self.assertNotIn("Dropped 1", self.live().committed.state.heard)

    def test_a_snapshot_keeps_it(self):
        self.open("tally")
        self.bot()
        self.server.hello(self.room, self.host)
        self.server.advance(421)
        self.assertIsNotNone(self.server.store.load(self.room, None, True).snapshot)
        self.server.restart()
        self.state(self.host)
        self.server.advance(3)
        self.assertEqual(self.state()["view"], {"total": 211})

    def test_it_tries_again_after_a_failed_commit(self):
        self.open("unhurried")
        self.bot()
        self.send_first()
        self.server.store.failing = True
        self.server.advance(3)
        self.server.store.failing = False
        self.assertEqual(self.played(), 1)
        self.server.advance(4)
        self.assertEqual(self.played(), 2)
        self.flushLoggedErrors()

    def test_a_stopping_server_leaves_no_timer_of_its(self):
        self.open("tally")
        self.bot()
        self.server.run(self.server.server.close())
        self.assertEqual(self.server.clock.getDelayedCalls(), [])

    def test_a_failing_bot_is_logged_once_and_still_moves(self):
        for level in "raises", "forgets", "cheats":
            self.open("watched")
            self.bot(level=level)
            self.bot(level=level)
            self.send_first()
            self.send_first()
            self.server.advance(3)
            self.assertEqual(self.state()["status"], "over")
            self.assertLess(max(self.live().committed.state.shown.values()), 6)
            self.assertEqual(len(self.flushLoggedErrors()), 1)
            marks = [each.get("moves_at_random") for each in self.state()["players"]]
            self.assertEqual(marks[1], None if level == "forgets" else True)

    def fail_jobs(self, error):
        return self.patch(InlinePool, "run", lambda *job, **limits: fail(error))

    def test_the_table_and_the_log_tell_of_random_moves_until_it_works_again(self):
        self.open("tally")
        self.bot()
        self.server.hello(self.room, self.host)
        failing = self.fail_jobs(JobTimedOut("slow"))
        with capturedLogs() as logs:
            self.server.advance(5)
        self.assertEqual(
            [each["what"] for each in logs if "what" in each],
            ["makes a random move in place of its own"],
        )
        self.flushLoggedErrors()
        failing.restore()
        self.server.restart()
        self.assertTrue(self.state(self.host)["players"][1]["moves_at_random"])
        self.server.advance(3)
        self.assertNotIn("moves_at_random", self.state()["players"][1])

    def test_a_stopping_pool_causes_no_random_move(self):
        self.open("tally")
        self.fail_jobs(restarting())
        self.bot()
        self.server.advance(5)
        self.assertEqual(self.state()["view"], {"total": 0})


class StandingIn(BotTest):
    def setUp(self):
        super().setUp()
        self.open("unhurried", 2)
        self.server.advance(LINGER_SECONDS + 1)
        self.assertEqual(self.bot(player=1), 1)

    def test_it_plays_until_the_player_is_back(self):
        self.assertEqual(self.players("bot"), [False, True])
        self.assertEqual(self.players("connected"), [True, False])
        self.server.restart()
        self.send_first()
        self.server.advance(3)
        self.send_first()
        self.server.advance(1)
        back = self.state(self.tokens[1])
        self.assertEqual([each["bot"] for each in back["players"]], [False, False])
        self.server.advance(10)
        self.assertEqual(self.played(), 3)
        self.send_first(self.tokens[1])
        self.assertEqual(self.played(), 4)

    def test_the_role_of_host_waits_for_the_person(self):
        self.server.remove(self.room, self.host, 0)
        self.assertEqual(self.players("host"), [False])
        self.state(self.tokens[1])
        self.assertEqual(self.players("host"), [True])


class BuiltIn(BotTest):
    def play_out(self):
        """The host sends the first legal command whenever there is one."""
        for _ in range(500):
            if (state := self.state(self.host))["status"] == "over":
                return state
            if state["legal"]:
                self.server.command(self.room, self.host, state["legal"][0])
            else:
                self.server.advance(2)
        raise AssertionError("The match does not end.")

    def test_two_bots_keep_a_table_of_cardsity_going(self):
        self.open("cardsity", max_rounds=5)
        self.bot()
        self.bot()
        self.assertEqual(len(self.play_out()["view"]["history"]), 5)
        # Five rounds in which anybody waited for the clock would take longer.
        self.assertLess(self.live().now(), 100)

    def test_the_booths_bot_takes_a_side_and_builds_the_best_animal(self):
        self.open("booth")
        self.bot()
        sides = self.play_out()["view"]["sides"]
        (own,) = (side for side in sides if side["player"] == 1)
        self.assertEqual([slot["score"] for slot in own["slots"]], [3, 3, 3])
