"""Go through the native API of a whole server."""

from gameserv.games.go.model import DAY
from tests.games.go.positions import BLACK_WALL
from tests.support.memory import ServerTest


def vote(point):
    return {"type": "vote", "point": point}


class GoTest(ServerTest):
    # A bot thinks for longer than a REST player counts as present.
    settings = ("limits.messages_per_second=0", "bots.think_seconds=300")


class Duel(GoTest):
    def invaded(self):
        """Two walls and a lone white stone on 38, after two passes."""
        room, tokens = self.server.table("go", duel=True)
        walls = [vote(point) for black in BLACK_WALL for point in (black, black + 1)]
        for turn, command in enumerate([*walls, "pass", vote(38), "pass", "pass"]):
            self.server.command(room, tokens[turn % 2], command)
        self.server.advance(1)
        return room, tokens

    def test_the_invader_is_proposed_as_dead_and_black_wins(self):
        room, tokens = self.invaded()
        state = self.server.state(room, tokens[0])
        self.assertEqual(state["view"]["dead"], [38])
        self.assertEqual(state["legal"], [{"type": "accept"}])
        self.assertIn({"type": "resume"}, state["may"])
        for token in tokens:
            answer = self.server.try_command(room, token, "accept", turn=state["turn"])
            self.assertEqual(answer.status, 200)
        standings = self.server.state(room)["result"]["standings"]
        self.assertEqual(
            [(each["team"], each["score"]) for each in standings],
            [("black", 54), ("white", 34.5)],
        )

    def test_a_late_accept_does_not_agree_to_new_marks(self):
        room, (black, white) = self.invaded()
        seen = self.server.state(room, black)["turn"]
        self.server.command(room, white, {"type": "mark", "point": 41})
        self.server.command(room, white, "accept")
        answer = self.server.try_command(room, black, "accept", turn=seen)
        self.assertProblem(answer, 409, "too_late")

    def test_a_restart_keeps_the_marks(self):
        room, (black, white) = self.invaded()
        self.server.command(room, white, {"type": "mark", "point": 38})
        self.server.command(room, white, "accept")
        before = self.server.state(room, black)["view"]
        self.server.restart()
        self.assertEqual(self.server.state(room, black)["view"], before)

    def test_a_slow_game_outlasts_thirteen_days_of_silence(self):
        room, (black, white) = self.server.table("go", duel=True, days_per_move=14)
        self.server.command(room, black, vote(40))
        self.server.clock.advance(13 * DAY)
        self.server.advance(120)
        self.assertAlmostEqual(
            self.server.state(room, white)["seconds_left"], DAY - 120, 0
        )
        self.server.clock.advance(DAY)
        result = self.server.state(room, white)["result"]
        self.assertEqual((result["winners"], result["reason"]), ([0], "timeout"))

    def test_a_bot_does_not_lose_on_time_while_nobody_is_connected(self):
        room, (black,) = self.server.table("go", 1, duel=True, clock_seconds=600)
        self.server.bot(room, black)
        self.server.command(room, black, vote(40))
        self.server.advance(601)
        self.assertEqual(self.server.state(room)["view"]["moves"], 2)

    def test_a_komi_that_is_no_half_point_is_refused(self):
        body = {"game": "go", "options": {"duel": True, "komi": 6.3}}
        answer = self.server.request("POST", "/api/v1/rooms", body)
        self.assertProblem(answer, 422, "invalid", field="options.komi")


class Crowd(GoTest):
    def test_a_late_vote_is_not_played_for_the_other_colour(self):
        room, (first, second, late) = self.server.table("go", 3)
        seen = self.server.state(room, late)["turn"]
        for token in first, second:
            self.assertEqual(
                self.server.try_command(room, token, vote(1), turn=seen).status, 200
            )
        self.server.advance(10.1)
        self.assertProblem(
            self.server.try_command(room, late, vote(2), turn=seen), 409, "too_late"
        )
        self.server.advance(10.1)
        self.assertEqual(self.server.state(room)["view"]["moves"], 1)
