from tests.support.memory import ServerTest, one_server

SUCCESS, RED, FORBIDDEN = (200, "success"), (200, "error"), (403, "error")
EMPTY = {
    "slot0": "NoHead",
    "slot1": "NoBody",
    "slot2": "NoLeg",
    "slot0Score": 0,
    "slot1Score": 0,
    "slot2Score": 0,
    "joined": False,
}
HABITATS = ["Arctic", "Desert", "Grassland", "Rainforest"]
TILES = """
0 Walrus b9111 head1 3112
0 Vulture 7a286 head2 1331
0 Bison 9d5df head3 1131
0 Toucan 44552 head4 1123
0 Avi 4bc05 4BC05 9999
1 Penguin f1ad0 body1 3121
1 Camel 1bdbf body2 1321
1 Zebra 06dae body3 2231
1 TreeFrog 51745 body4 1123
2 PolarBear 9890b leg1 3121
2 Lizard 70ed8 leg2 1323
2 Emu 552b9 leg3 2231
2 Lemur b622e leg4 1123
"""


class BoothTest(ServerTest):
    featured = "booth"

    def post(self, path, method="POST", **named):
        answer = self.server.request(method, path, **named)
        self.assertEqual(answer.headers["Content-Type"], "application/json")
        self.assertEqual(answer.headers["Access-Control-Allow-Origin"], "*")
        return answer.status, answer.json["status"]

    def state(self, *keys):
        found = self.server.request("GET", "/gamestate").json
        for key in keys:
            found = found[key]
        return found

    def clock(self):
        state = self.state()
        return state["currentPhase"], state["phaseTime"], state["timeSincePhaseStart"]

    def lay_avi_until_time_is_up(self):
        self.post("/start")
        self.post("/place/2/0/4bc05")
        self.server.advance(30)


class Described(BoothTest):
    def test_a_new_booth(self):
        state = self.state()
        self.assertIn(state.pop("location"), HABITATS)
        self.assertEqual(
            state,
            {
                "currentPhase": "GameWaiting",
                "phaseTime": 0,
                "timeSincePhaseStart": 0,
                "player1": EMPTY,
                "player2": EMPTY,
                "winner": "Tie",
                "settings": {"volume": 50, "brightness": 255},
            },
        )

    def test_time_alone_moves_the_phases_on(self):
        self.assertEqual(self.post("/join/2"), SUCCESS)
        for phase, seconds in [
            ("GameJoining", 10),
            ("GameInstructions", 17),
            ("GameBiomePicking", 7),
            ("GameBiomeSelection", 9),
            ("GameInProgress", 30),
            ("GameTimeUp", 5),
            ("GameScoring", 10),
            ("GameWinner", 5),
        ]:
            self.assertEqual(self.clock(), (phase, seconds, 0))
            self.server.advance(seconds - 0.01)
            self.assertEqual(self.clock(), (phase, seconds, seconds - 1))
            self.server.advance(0.01)
        self.server.advance(100)
        self.assertEqual(
            (self.clock(), self.state("player2")), (("GameWaiting", 0, 100), EMPTY)
        )

    @one_server
    def test_speed_multiplies_the_clock(self):
        self.server.restart("booth.speed=20")
        self.post("/join/1")
        self.server.advance(2.5)
        self.assertEqual(self.clock(), ("GameInProgress", 30, 7))

    def test_later_joins_leave_the_countdown_alone_and_then_are_refused(self):
        self.post("/join/1")
        self.server.advance(4)
        self.assertEqual([self.post("/join/1"), self.post("/join/2")], [SUCCESS] * 2)
        self.assertEqual(
            (self.clock(), self.state("player2", "joined")),
            (("GameJoining", 10, 4), True),
        )
        self.server.advance(6)
        self.assertEqual(self.post("/join/1"), FORBIDDEN)

    @one_server
    def test_every_tile_by_both_ids_in_every_habitat(self):
        self.server.restart("limits.messages_per_second=0")
        unseen = set(HABITATS)
        for _ in range(50):
            self.post("/start")
            if (habitat := self.state("location")) not in unseen:
                continue
            unseen.remove(habitat)
            for slot, part, *ids, points in map(str.split, TILES.strip().splitlines()):
                for side, id in enumerate(ids, 1):
                    self.assertEqual(self.post(f"/place/{side}/{slot}/{id}"), SUCCESS)
                    laid = self.state(f"player{side}")
                    self.assertEqual(
                        (laid[f"slot{slot}"], laid[f"slot{slot}Score"]),
                        (part, int(points[HABITATS.index(habitat)])),
                    )
        self.assertEqual(unseen, set())

    def test_a_wrong_or_unknown_tile_spoils_the_slot(self):
        self.post("/start")
        self.post("/place/1/0/head1")
        lights = [
            self.post(f"/place/1/{path}") for path in ["0/leg1", "1/fffff", "2/Emu"]
        ]
        spoiled = {
            "slot0": "HeadErr",
            "slot1": "BodyErr",
            "slot2": "LegErr",
            "joined": True,
        }
        self.assertEqual((lights, self.state("player1")), ([RED] * 3, EMPTY | spoiled))

    def test_placing_needs_the_phase_and_a_join_and_removing_only_the_phase(self):
        self.post("/join/1")
        self.assertEqual(
            [self.post("/place/1/0/head1"), self.post("/remove/1/0")], [FORBIDDEN, RED]
        )
        self.server.advance(43)
        self.assertEqual(
            [self.post("/place/2/0/head1"), self.post("/remove/2/0")],
            [FORBIDDEN, SUCCESS],
        )
        self.post("/place/1/0/head1")
        self.assertEqual(self.state("winner"), "Player1")
        self.post("/remove/1/0")
        self.assertEqual(
            (self.state("winner"), self.state("player1", "slot0")), ("Tie", "NoHead")
        )

    def test_tiles_stay_after_time_and_are_cleared_at_the_end(self):
        self.lay_avi_until_time_is_up()
        self.assertEqual(self.post("/remove/2/0"), RED)
        self.assertEqual(
            (self.state("winner"), self.state("player2", "slot0")), ("Player2", "Avi")
        )
        habitat = self.state("location")
        self.server.advance(20)
        self.assertEqual(
            (self.state("player2"), self.state("location")), (EMPTY, habitat)
        )
        self.assertEqual(self.post("/join/1"), SUCCESS)

    def test_unknown_players_slots_and_methods(self):
        for path in [
            "/join/3",
            "/join/01",
            "/join/x",
            "/place/1/3/leg1",
            "/remove/0/0",
            "/x",
        ]:
            self.assertEqual(self.post(path), (404, "error"))
        for path in ["/join/1", "/start", "/reset", "/settings/volume/1"]:
            self.assertEqual(self.post(path, "GET"), (405, "error"))
        self.assertEqual(self.server.state("booth")["seq"], 0)

    @one_server
    def test_settings_are_checked_and_kept_through_everything(self):
        for path in [
            "volume/101",
            "volume/-1",
            "volume/1.5",
            "volume/x",
            "brightness/256",
        ]:
            self.assertEqual(self.post(f"/settings/{path}"), (400, "error"))
        for path in [
            "/settings/volume/100",
            "/settings/brightness/0",
            "/reset",
            "/start",
        ]:
            self.assertEqual(self.post(path), SUCCESS)
        self.server.advance(60)
        self.server.restart()
        self.assertEqual(self.state("settings"), {"volume": 100, "brightness": 0})

    def test_reset_and_start_work_from_any_phase(self):
        self.lay_avi_until_time_is_up()
        self.post("/start")
        self.assertEqual(
            (self.clock(), self.state("player2")),
            (("GameInProgress", 30, 0), EMPTY | {"joined": True}),
        )
        self.post("/reset")
        self.server.advance(40)
        self.assertEqual(
            (self.clock(), self.state("player2")), (("GameWaiting", 0, 40), EMPTY)
        )

    def test_polling_is_never_refused_and_leaves_room_to_post(self):
        polls = {self.server.request("GET", "/gamestate").status for _ in range(500)}
        self.assertEqual((polls, self.post("/start")), ({200}, SUCCESS))

    def test_a_station_and_a_phone_share_another_room(self):
        room, (token,) = self.server.table("booth", players=1)
        self.server.command(room, token, {"type": "join", "side": 1})
        joins = [self.post(f"/booth/join/{side}?room={room}") for side in (1, 2)]
        self.assertEqual(
            (joins, self.post(f"/reset?room={room}")), ([FORBIDDEN, SUCCESS], FORBIDDEN)
        )
        self.assertEqual(self.state("currentPhase"), "GameWaiting")


class Original(BoothTest):
    settings = ("booth.dialect=original",)

    def test_lifting_a_tile_after_time_keeps_its_score_and_the_winner(self):
        self.lay_avi_until_time_is_up()
        self.assertEqual(self.post("/remove/2/0"), SUCCESS)
        self.assertEqual(
            self.state("player2"), EMPTY | {"slot0Score": 9, "joined": True}
        )
        self.assertEqual(self.state("winner"), "Player2")
        self.server.advance(20)
        self.assertEqual(
            (self.post("/join/1"), self.state("player2")), (SUCCESS, EMPTY)
        )

    def test_tiles_left_lying_block_the_next_round(self):
        self.lay_avi_until_time_is_up()
        self.server.advance(20)
        self.assertEqual(
            self.state("player2"), EMPTY | {"slot0": "Avi", "slot0Score": 9}
        )
        self.assertEqual(self.post("/join/1"), FORBIDDEN)
        self.assertEqual(
            (self.post("/remove/2/0"), self.state("player2")), (SUCCESS, EMPTY)
        )
        self.assertEqual(self.post("/join/1"), SUCCESS)


class Key(BoothTest):
    settings = ("booth.key=1234",)

    def test_posts_need_it_and_polls_do_not(self):
        for path in ["/start", "/start?key=123", "/remove/1/0", "/start?key=%C3%A9"]:
            self.assertEqual(self.post(path), FORBIDDEN)
        self.assertEqual(self.state("currentPhase"), "GameWaiting")
        self.assertEqual(
            [self.post("/start?key=1234"), self.post("/reset", token="1234")],
            [SUCCESS] * 2,
        )

    def test_the_native_api_is_no_way_around_it(self):
        self.assertProblem(self.server.try_join("booth"), 403, "forbidden")
        room, (token,) = self.server.table("booth", players=1)
        self.assertEqual(self.server.try_command(room, token, "reset").status, 200)

    @one_server
    def test_one_who_joined_before_there_was_a_key_is_offered_nothing(self):
        self.server.restart("booth.key=")
        token = self.server.join("booth")
        self.server.restart("booth.key=1234")
        self.assertEqual(self.server.state("booth", token)["legal"], [])
