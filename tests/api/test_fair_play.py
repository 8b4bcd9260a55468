"""Nobody wins, loses or waits because of the room's mechanics."""

from tests.support.memory import ServerTest
from tests.support.people import open_the_game

KEY = "sixteen characters or more"
RESIGN = {"type": "resign"}
CLAIM = {"type": "claim", "player": 0}


class Results(ServerTest):
    def result(self, room):
        return self.server.state(room)["result"]

    def test_resigning_loses_and_keeps_the_seat(self):
        room, (ana, _) = self.server.table("go", duel=True)
        self.assertIn(RESIGN, self.server.state(room, ana)["may"])
        self.assertNotIn(RESIGN, self.server.state(room, ana)["legal"])
        self.server.command(room, ana, RESIGN)
        result = self.result(room)
        self.assertEqual((result["winners"], result["reason"]), ([1], "resigned"))
        self.assertEqual(self.server.state(room, ana)["you"]["player"], 0)

    def test_a_removal_wins_nothing_and_everybody_learns_who_did_it(self):
        for game, options in ("bela", {"players": 4}), ("go", {"duel": True}):
            room = self.server.create(game, options=options)
            seats = options.get("players", 2)
            host, *_ = [self.server.join(room, f"P{n}") for n in range(seats)]
            self.server.try_command(room, host, "start")
            self.assertEqual(self.server.state(room)["status"], "playing")
            self.assertEqual(self.server.remove(room, host, 1).status, 200)
            result = self.result(room)
            self.assertEqual((result["winners"], result["reason"]), ([], "aborted"))
            self.assertIn("P1", [each["name"] for each in result["standings"]])
            (left,) = self.server.state(room)["left"]
            self.assertEqual((left["removed_by"], left["by"]), ("host", 0))

    def test_a_leaver_loses_under_their_own_name(self):
        room, (_, bo) = self.server.table("go", duel=True)
        self.server.remove(room, bo, 1)
        self.server.restart()
        result = self.result(room)
        self.assertEqual((result["winners"], result["forfeit"]), ([0], True))
        places = [(each["name"], each["rank"]) for each in result["standings"]]
        self.assertEqual(places, [("Player 0", 1), ("Player 1", 2)])


class Absence(ServerTest):
    def setUp(self):
        super().setUp()
        self.room, (self.ana, self.bo) = self.server.table("go", duel=True)
        open_the_game(self.server, self.room, self.ana, self.bo)
        self.socket = self.server.hello(self.room, self.bo)
        self.server.hello(self.room, self.ana).drop()

    def state(self):
        return self.server.state(self.room, self.bo)

    def test_a_claim_waits_two_minutes_whatever_the_claimant_does(self):
        self.server.advance(100)
        self.socket.drop()
        self.server.hello(self.room, self.bo)
        (absent,) = self.state()["absent"]
        self.assertTrue(absent["awaited"] and absent["claimable"])
        early = self.server.try_command(self.room, self.bo, CLAIM)
        self.assertProblem(early, 409, "too_early")
        self.assertLess(absent["seconds_left"], 51)
        self.server.advance(absent["seconds_left"] + 0.1)
        self.assertIn(CLAIM, self.state()["may"])
        self.server.command(self.room, self.bo, CLAIM)
        result = self.state()["result"]
        self.assertEqual((result["winners"], result["reason"]), ([1], "abandoned"))

    def test_a_return_stops_the_claim(self):
        self.server.advance(151)
        self.server.hello(self.room, self.ana)
        late = self.server.try_command(self.room, self.bo, CLAIM)
        self.assertProblem(late, 409, "too_early")

    def test_the_host_role_passes_to_whoever_is_there(self):
        self.server.advance(151)
        self.assertEqual([p["host"] for p in self.state()["players"]], [False, True])

    def test_a_stand_in_plays_until_the_player_returns(self):
        self.server.advance(151)
        self.server.command(self.room, self.bo, {"type": "stand_in", "player": 0})
        self.server.advance(2)
        self.assertTrue(self.state()["legal"])
        self.server.hello(self.room, self.ana)
        self.assertEqual([p["bot"] for p in self.state()["players"]], [False, False])

    def test_where_a_clock_runs_it_decides(self):
        room, (_, bo) = self.server.table("go", duel=True, clock_seconds=600)
        self.server.hello(room, bo)
        self.server.advance(200)
        refused = self.server.try_command(room, bo, CLAIM)
        self.assertProblem(refused, 409, "clock_decides")


class Joining(ServerTest):
    def quick_play(self, **fields):
        body = {"game": "go", "name": "Ana", **fields}
        return self.server.request("POST", "/api/v1/quick-play", body).json

    def test_a_repeated_join_gets_the_same_seat(self):
        room = self.server.create("go", options={"duel": True})
        first = self.server.try_join(room, key=KEY).json
        self.server.restart()
        again = self.server.try_join(room, key=KEY).json
        state = self.server.state(room, again["token"])
        self.assertEqual(state["you"]["player"], first["player"])
        self.assertEqual(state["player_count"], 1)

    def test_a_repeated_quick_play_gets_the_same_seat(self):
        first, again = (self.quick_play(key=KEY) for _ in range(2))
        self.assertEqual((again["id"], again["player"]), (first["id"], 0))

    def test_quick_play_honours_options_and_spares_a_running_duel(self):
        sizes = 9, 13, 9, 9
        rooms = [self.quick_play(options={"duel": True, "size": n}) for n in sizes]
        ids = [each["id"] for each in rooms]
        self.assertEqual([ids.index(id) for id in ids], [0, 1, 0, 3])

    def test_the_host_stops_joins_in_mid_match(self):
        room, (host,) = self.server.table("tally", players=1)
        self.server.command(room, host, {"type": "set_joinable", "joinable": False})
        self.assertProblem(self.server.try_join(room), 403, "not_joinable")

    def test_names_are_visible_and_told_apart(self):
        room = self.server.create("tally")
        self.assertProblem(self.server.try_join(room, "\u200b\u2060"), 422, "invalid")
        for name in "Ana", "ANA", "\uff21na":
            self.server.join(room, name)
        labels = [each["label"] for each in self.server.state(room)["players"]]
        self.assertEqual((labels[0], len({x.lower() for x in labels})), ("Ana", 3))
        self.assertTrue(all(len(label) > 3 for label in labels[1:]))


class Turns(ServerTest):
    def test_a_second_tap_does_not_pass_the_next_turn(self):
        room, (ana, bo) = self.server.table("go", duel=True)
        turn = self.server.state(room)["turn"]
        first = self.server.try_command(room, ana, "pass", turn=turn)
        self.assertEqual(first.status, 200)
        self.server.command(room, bo, {"type": "vote", "point": 3})
        late = self.server.try_command(room, ana, "pass", turn=turn)
        self.assertProblem(late, 409, "too_late")

    def test_simultaneous_moves_all_count(self):
        room, tokens = self.server.table("fingers", players=3)
        self.server.command(room, tokens[0], "start")
        turn = self.server.state(room)["turn"]
        show = {"type": "show", "fingers": 2}
        for token in tokens:
            self.server.try_command(room, token, show, turn=turn)
        self.assertEqual(self.server.state(room)["result"]["winners"], [0, 1, 2])


class Chat(ServerTest):
    def say(self, room, token, text):
        path = f"/api/v1/rooms/{room}/chat"
        return self.server.request("POST", path, {"text": text}, token)

    def test_the_last_hundred_lines_outlast_a_restart_and_move_no_seq(self):
        room, (ana, bo) = self.server.table("go", duel=True)
        self.server.hello(room, bo)
        seq = self.server.state(room)["seq"]
        for number in range(105):
            self.assertEqual(self.say(room, ana, str(number)).status, 200)
            self.server.advance(2)
        after = self.server.state(room)["seq"]
        self.server.restart()
        log = self.server.request("GET", f"/api/v1/rooms/{room}/chat").json
        texts = [line["text"] for line in log["messages"]]
        self.assertEqual(texts, [str(number) for number in range(5, 105)])
        self.assertEqual(after, seq)

    def test_a_flood_is_refused(self):
        room, (ana, bo) = self.server.table("go", duel=True)
        statuses = [self.say(room, ana, "hey").status for _ in range(31)]
        self.assertEqual(statuses, [200] * 30 + [429])
        self.assertEqual(self.say(room, bo, "hey").status, 200)
