from gameserv.api.hint import HINTS_PER_MINUTE
from gameserv.games.memory.bot import MemoryBot
from gameserv.workers.jobs import JobFailed
from tests.support.memory import ServerTest
from tests.support.people import Person, duel


class Hints(ServerTest):
    settings = ("bots.budget_seconds=0.02",)

    def ask(self, room, token):
        return self.server.request("GET", f"/api/v1/rooms/{room}/hint", token=token)

    def follow(self, room, token):
        hint = self.ask(room, token).json
        done = self.server.try_command(room, token, hint["command"], turn=hint["turn"])
        self.assertEqual(done.status, 200, hint)

    def test_a_hint_can_be_played_in_each_game_that_has_a_bot_or_a_search(self):
        # A search that gets no time on a busy machine gives no hint.
        self.server.restart("bots.budget_seconds=1")
        for game, players, options in [
            ("go", 2, {"duel": True, "size": 9}),
            ("bela", 4, {}),
            ("highcard", 2, {}),
        ]:
            room, tokens = self.server.table(game, players, **options)
            if self.server.state(room)["status"] == "waiting":
                self.server.command(room, tokens[0], "start")
            self.server.advance(5)  # Bela is dealing
            self.assertTrue(self.server.state(room)["hints"], game)
            tokens.sort(key=lambda token: not self.server.state(room, token)["legal"])
            self.assertProblem(self.ask(room, tokens[-1]), 409, "not_your_turn")
            self.follow(room, tokens[0])

    def test_the_best_bot_recalls_every_card_that_was_shown_and_knows_no_other(self):
        room, [token] = self.server.table("memory", 1, pairs=12)
        flips = 0
        while self.server.state(room)["status"] == "playing":
            self.server.advance(3)
            self.follow(room, token)
            flips += 1
        # With perfect recall, no card is turned more than twice.
        self.assertIn(flips, range(2 * 12 + 1, 4 * 12))

    def test_none_in_a_rated_match_for_a_spectator_or_from_a_random_bot(self):
        room, black, _ = duel(self.server, Person(self.server), Person(self.server))
        self.assertFalse(self.server.state(room)["hints"])
        self.assertProblem(self.ask(room, black), 403, "rated")
        self.assertProblem(self.ask(room, None), 401, "unknown_token")
        room, [host, *_] = self.server.table("cardsity", 3)
        self.assertFalse(self.server.state(room)["hints"])
        self.assertProblem(self.ask(room, host), 403, "forbidden")

    def test_a_player_has_so_many_a_minute(self):
        room, [token] = self.server.table("memory", 1)
        for _ in range(HINTS_PER_MINUTE):
            self.assertEqual(self.ask(room, token).status, 200)
        self.assertProblem(self.ask(room, token), 429, "too_fast")

    def test_a_failing_bots_random_move_is_no_hint(self):
        self.patch(MemoryBot, "choose", lambda *_: 1 / 0)
        room, [token] = self.server.table("memory", 1)
        self.assertProblem(self.ask(room, token), 409, "no_hint")
        self.assertEqual(len(self.flushLoggedErrors(JobFailed)), 1)
