"""Our records, as `sgfmill` reads them."""

from datetime import UTC, datetime
from random import Random

from sgfmill import sgf, sgf_moves

from gameserv.games.go.model import DAY
from gameserv.rooms.stored import history
from tests.support.memory import ServerTest


class Records(ServerTest):
    settings = ("limits.messages_per_second=0",)

    def get(self, room, query="", **named):
        return self.server.request("GET", f"/go/rooms/{room}/game.sgf{query}", **named)

    def read(self, room, query=""):
        """The record's root, and the board that its moves lead to."""
        game = sgf.Sgf_game.from_bytes(self.get(room, query).body)
        board, moves = sgf_moves.get_setup_and_moves(game)
        for colour, point in moves:
            if point is not None:
                board.play(*point, colour)
        return game.get_root(), board

    def assertShows(self, board, view):
        colours, lines = {"b": 1, "w": -1, None: 0}, range(board.side)
        self.assertEqual(
            [colours[board.get(row, col)] for row in reversed(lines) for col in lines],
            view["board"],
        )

    def test_a_long_game_has_the_same_position_and_result(self):
        room, tokens = self.server.table("go", teams=True, size=13)
        random = Random(3)
        self.patch(history, "ENTRIES_AT_ONCE", 7)
        for turn in range(60):
            points = self.server.state(room)["view"]["open_points"]
            vote = {"type": "vote", "point": random.choice(points[:20])}
            self.server.command(room, tokens[turn % 2], vote)
        self.assertFalse(self.read(room)[0].has_property("RE"))
        for token in tokens:
            self.server.command(room, token, "pass")
        root, board = self.read(room)
        view = self.server.state(room)["view"]
        self.assertGreater(sum(view["captures"].values()), 0)
        self.assertShows(board, view)
        lead = board.area_score() - root.get("KM")
        self.assertEqual(lead, view["score"]["black"] - view["score"]["white"])
        self.assertEqual(root.get("RE"), f"{'B' if lead > 0 else 'W'}+{abs(lead)}")

    def test_names_stay_text_and_leaving_resigns(self):
        room, name = self.server.create("go", options={"teams": True}), "Ž];B[aa\\"
        black, white = self.server.join(room, name), self.server.join(room, "Bo")
        self.server.command(room, black, {"type": "vote", "point": 1})
        self.server.remove(room, white, 1)
        root, board = self.read(room)
        self.assertEqual((root.get("PB"), root.get("RE")), (name, "B+R"))
        self.assertEqual(board.list_occupied_points(), [("b", (8, 1))])

    def test_a_duel_has_its_handicap_times_and_loss_on_time(self):
        room, (black, white) = self.server.table(
            "go", duel=True, handicap=3, clock_seconds=60, increment_seconds=5
        )
        self.server.advance(20)
        self.server.command(room, white, {"type": "vote", "point": 40})
        self.server.advance(61)
        root, board = self.read(room)
        self.assertEqual(
            [root.get(key) for key in ("HA", "KM", "TM", "OT", "RE")],
            [3, 0.5, 60, "5 fischer", "W+T"],
        )
        self.assertEqual(root[0].get("WL"), 45)
        self.assertShows(board, self.server.state(room, black)["view"])

    def test_japanese_rules_and_byoyomi_and_no_trace_of_a_review(self):
        room, (black, white) = self.server.table(
            "go", duel=True, rules="japanese", clock_seconds=60, periods=3
        )
        self.server.advance(100)
        self.server.command(room, black, {"type": "vote", "point": 40})
        for token, command in [(white, "pass"), (black, "pass")]:
            self.server.command(room, token, command)
        self.server.advance(1)
        for token in black, white:
            self.server.command(room, token, "accept")
        record = self.get(room).body
        root, _ = self.read(room)
        self.assertEqual(
            [root.get(key) for key in ("RU", "KM", "TM", "OT", "RE")],
            ["Japanese", 6.5, 60, "3x30 byo-yomi", "B+73.5"],
        )
        self.assertEqual((root[0].get("BL"), root[0].get("OB")), (30, 2))
        self.assertEqual(root[0][0].get("WL"), 60)
        self.assertEqual(len(root[0][0][0].get("TB")), 80)
        self.server.command(room, white, {"type": "show", "move": 1, "trial": [3]})
        self.assertEqual(self.get(room).body, record)

    def test_the_date_is_that_of_the_games_start(self):
        self.server.clock.advance(2 * DAY)
        today = datetime.fromtimestamp(self.server.clock.seconds(), UTC).date()
        rooms = [self.server.table("go", duel=duel)[0] for duel in (True, False)]
        self.server.clock.advance(DAY)
        for room in rooms:
            self.assertEqual(self.read(room)[0].get("DT"), today.isoformat())

    def test_a_move_taken_back_is_left_out_and_a_resignation_is_kept(self):
        room, (black, white) = self.server.table("go", duel=True, clock_seconds=60)
        for token, command in [
            (black, {"type": "vote", "point": 1}),
            (white, {"type": "vote", "point": 2}),
            (black, "undo"),
            (white, "undo"),
            (black, {"type": "vote", "point": 3}),
            (white, "resign"),
        ]:
            self.server.command(room, token, command)
        root, board = self.read(room)
        self.assertEqual(root.get("RE"), "B+R")
        self.assertEqual(board.list_occupied_points(), [("b", (8, 3))])

    def test_the_standing_room_gives_its_earlier_games(self):
        token = self.server.join("go")
        for command in {"type": "vote", "point": 40}, "pass", "pass":
            self.server.command("go", token, command)
            self.server.advance(10)
        self.assertTrue(self.read("go")[1].is_empty())
        self.assertEqual(self.read("go", "?back=1")[0].get("RE"), "B+73.5")
        for back in "2", "x":
            answer = self.get("go", f"?back={back}")
            self.assertProblem(answer, 422, "invalid", field="back")

    def test_a_locked_room_takes_its_password_or_a_token(self):
        room = self.server.create("go", password="ä b")
        token = self.server.join(room, password="ä b")
        self.assertProblem(self.get(room), 403, "wrong_password")
        self.assertProblem(self.get(room, token="0.wrong"), 401, "unknown_token")
        for key in {"token": token}, {"headers": {"Room-Password": "%C3%A4%20b"}}:
            self.assertEqual(self.get(room, **key).status, 200)

    def test_another_games_room_is_absent(self):
        self.assertProblem(self.get("memory"), 404, "no_such_room")
