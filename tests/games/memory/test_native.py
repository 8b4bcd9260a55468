from tests.games.memory.test_classic import (
    WireTest,
    closed,
    drag,
    flips,
    handed,
    only,
)
from tests.support.memory import ServerTest


def native_drag(x):
    return {"type": "command", "command": {"type": "drag", "card": 0, "x": x, "y": 5}}


class Native(WireTest):
    def test_options_that_cannot_be(self):
        for options, hint in [
            ({"pairs": 13}, "at most 12 pairs"),
            ({"pairs": 0}, "options.pairs"),
            ({"turn_seconds": 0.001}, "turn_seconds"),
            ({"mode": 1}, "options.mode"),
        ]:
            body = {"game": "memory", "options": options}
            answer = self.server.request("POST", "/api/v1/rooms", body)
            self.assertEqual(answer.status, 422)
            self.assertIn(hint, answer.json["detail"])

    def test_a_bad_colour_names_its_field(self):
        room, (ana,) = self.server.table("memory", 1)
        answer = self.server.try_command(room, ana, {"type": "recolour", "colour": "x"})
        self.assertProblem(answer, 422, "invalid", field="command.colour")

    def test_the_history_is_shut_and_then_shows_only_what_one_could_see(self):
        room, (ana, bo) = self.server.table("memory", pairs=1, mode="rush")
        seq = self.server.command(room, ana, {"type": "flip", "card": 0})
        path = f"/api/v1/rooms/{room}/history/{seq}"
        self.assertProblem(self.server.request("GET", path, token=bo), 403, "forbidden")
        self.server.command(room, ana, {"type": "flip", "card": 1})
        for token, held in (ana, {"card": 0, "face": 0}), (bo, None):
            view = self.server.request("GET", path, token=token).json["view"]
            self.assertEqual(view["mine"]["held"], held)
            self.assertEqual([card["face"] for card in view["cards"]], [None, None])

    def test_a_restart_changes_nothing_for_token_holders(self):
        room, (ana, _) = self.server.table("memory")
        self.server.command(room, ana, {"type": "flip", "card": 3})
        self.server.advance(20)
        before = self.server.state(room, ana)
        self.server.restart()
        after = self.server.state(room, ana)
        self.assertEqual((after["seq"], after["view"]), (before["seq"], before["view"]))
        self.assertApproximates(after["seconds_left"], 40, 1.1)

    def test_a_lost_token_holder_does_not_stall_the_standing_table(self):
        self.server.join("memory")
        classic = self.server.socket("/")
        classic.take()
        self.server.advance(329)
        self.assertEqual(classic.take(), [])
        self.server.advance(2)
        self.assertEqual(classic.take(), handed(0, 1))


class Mixed(WireTest):
    def setUp(self):
        super().setUp()
        self.room = self.server.create("memory", options={"pairs": 2})
        self.classic = self.server.socket(f"/ws?g={self.room}")
        self.token = self.server.join(self.room)
        self.native = self.server.hello(self.room, self.token)
        self.classic.take(), self.native.take()

    def test_the_turn_limit_in_classic_words(self):
        self.classic.send(*flips(1))
        self.server.advance(60)
        self.assertEqual(self.classic.take()[1:], [closed(1), *handed(0, 1)])

    def test_chat_and_names_cross_over(self):
        self.classic.send({"wantChangeName": "Bob"}, {"chat": "hi"})
        self.assertEqual(
            self.native.take()[-1],
            {
                "type": "chat",
                "id": 1,
                "player": 0,
                "name": "Bob",
                "text": "hi",
                "channel": None,
            },
        )

    def test_the_host_may_remove_a_classic_player(self):
        self.server.remove(self.room, self.token, 0)
        self.assertEqual((self.classic.take(), self.classic.close_code), ([], 1000))
        self.assertEqual(self.server.state(self.room)["view"]["turn"], 1)

    def test_a_rematch_with_other_options_greets_again(self):
        for pair in self.look_under(self.room):
            self.classic.send(*flips(*pair))
        change = {"type": "configure", "options": {"pairs": 3}}
        self.server.command(self.room, self.token, change)
        self.server.command(self.room, self.token, "rematch")
        self.assertEqual(only(self.classic.take(), "initBoard", "cardCount"), [(6,)])

    def test_a_native_drag_is_stored_ten_times_a_second_and_ends_in_its_place(self):
        before = self.server.state(self.room)["seq"]
        for x in range(100):
            self.native.send(native_drag(x))
            self.server.advance(0.01)
        self.server.advance(0.15)
        messages = self.native.take()
        states = [m for m in messages if m["type"] == "state"]
        self.assertEqual(states[-1]["seq"] - before, 11)
        self.assertEqual(states[-1]["view"]["cards"][0]["x"], 99)
        self.assertEqual(len(messages) - len(states), 100)
        self.assertEqual(len(only(self.classic.take(), "cardMove")), 11)

    def test_a_flip_does_not_wait_for_merged_drags(self):
        self.classic.send(drag(0, 0, 0))
        self.native.take()
        self.classic.send(drag(0, 1, 0), *flips(0))
        (state,) = self.native.take()
        card = state["view"]["cards"][0]
        self.assertEqual((card["x"], card["held_by"]), (240, 0))
        self.server.advance(1)
        self.assertEqual(self.native.take(), [])


class NoTurnLimit(ServerTest):
    def test_a_player_who_has_long_been_gone_is_passed_over(self):
        room, (_, bo) = self.server.table("memory", turn_seconds=0)
        self.server.hello(room, bo)
        self.server.advance(320)
        self.assertEqual(self.server.state(room)["view"]["turn"], 0)
        self.server.advance(20)
        self.assertEqual(self.server.state(room)["view"]["turn"], 1)
