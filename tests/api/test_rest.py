import codecs
import json

from tests.support.memory import ServerTest

ROOMS = "/api/v1/rooms"


class MakingRooms(ServerTest):
    def test_a_new_room_has_an_id_and_a_page_to_share(self):
        made = self.server.request("POST", ROOMS, {"game": "highcard"}).json
        self.assertEqual(made["url"], f"http://table.test/r/{made['id']}")
        self.assertEqual(self.server.request("GET", f"/r/{made['id']}").status, 200)
        state = self.server.state(made["id"])
        self.assertEqual((state["seq"], state["status"]), (0, "waiting"))

    def test_invitations_name_the_public_address(self):
        self.server.restart("web.public_url=https://games.example/play/")
        made = self.server.request("POST", ROOMS, {"game": "go"}).json
        self.assertEqual(made["url"], f"https://games.example/play/r/{made['id']}")

    def test_an_id_reads_the_same_in_either_case(self):
        room = self.server.create("highcard")
        self.server.join(room.upper())
        self.assertEqual(self.server.state(room)["player_count"], 1)

    def test_a_body_may_begin_with_a_byte_order_mark(self):
        answer = self.server.request("POST", ROOMS, codecs.BOM_UTF8 + b'{"game":"go"}')
        self.assertEqual(answer.status, 201)

    def test_a_wrong_shape_names_its_field_and_makes_nothing(self):
        for body, field in [
            ([], ""),
            ({}, "game"),
            ({"game": 7}, "game"),
            ({"game": "go", "listed": 1}, "listed"),
            ({"game": "go", "colour": "red"}, "colour"),
            ({"game": "go", "password": "x" * 129}, "password"),
            ({"game": "go", "options": []}, "options"),
            ({"game": "go", "options": {"size": 10}}, "options.size"),
            ({"game": "go", "options": {"size": 9.0}}, "options.size"),
            ({"game": "go", "options": {"teams": "yes"}}, "options.teams"),
            ({"game": "go", "options": {"ko": 1}}, "options.ko"),
        ]:
            answer = self.server.request("POST", ROOMS, body)
            self.assertProblem(answer, 422, "invalid", field=field)
            self.assertIn(field, answer.json["detail"])
        self.assertEqual(self.server.store.sql("SELECT * FROM entries"), [])

    def test_an_unknown_game_is_told_the_known_ones(self):
        answer = self.server.request("POST", ROOMS, {"game": "chess"})
        self.assertProblem(answer, 422, "unknown_game", field="game")
        self.assertIn("booth", answer.json["detail"])

    def test_what_is_not_json(self):
        for body in [b"", b"{", b"\xff", b'{"game": NaN}', b"[" * 50, b'"\\ud800"']:
            self.assertProblem(
                self.server.request("POST", ROOMS, body), 400, "not_json"
            )


class Listing(ServerTest):
    def listed(self, query=""):
        return self.server.request("GET", ROOMS + query).json

    def test_only_listed_rooms_appear_and_they_stay_current(self):
        self.server.create("highcard")
        room = self.server.create("highcard", listed=True)
        self.server.join(room, "Ana")
        self.server.join(room, "Bo")
        self.server.restart()
        expected = {
            "id": room,
            "game": "highcard",
            "status": "playing",
            "player_count": 2,
            "max_players": 2,
            "locked": False,
            "joinable": True,
            "rated": False,
            "bot": False,
            "host": "Ana",
            "options": {},
        }
        self.assertEqual(self.listed(), {"rooms": [expected], "next": None})

    def test_pages_of_one_game(self):
        made = [self.server.create(game, listed=True) for game in ["go", "booth"] * 4]
        first = self.listed("?game=go&after=&limit=2")
        second = self.listed(f"?game=go&limit=2&after={first['next']}")
        found = [room["id"] for room in first["rooms"] + second["rooms"]]
        self.assertEqual((found, second["next"]), (made[::2], None))

    def test_a_room_leaves_the_list_with_its_last_player(self):
        room = self.server.create("highcard", listed=True)
        self.server.remove(room, self.server.join(room), 0)
        self.assertEqual(self.listed()["rooms"], [])

    def test_newest_first(self):
        made = [self.server.create("go", listed=True) for _ in range(3)]
        first = self.listed("?order=newest&limit=2")
        rest = self.listed(f"?order=newest&after={first['next']}")
        self.assertEqual([r["id"] for r in first["rooms"] + rest["rooms"]], made[::-1])

    def test_a_locked_room_keeps_its_host_and_options_to_itself(self):
        room = self.server.create("go", listed=True, password="pw")
        self.server.join(room, password="pw")
        (shown,) = self.listed()["rooms"]
        self.assertEqual(
            (shown["locked"], shown["host"], shown["options"]), (True, None, None)
        )

    def test_bad_queries(self):
        for query in ["limit=0", "limit=x", "after=-1", "after=" + "9" * 30]:
            answer = self.server.request("GET", f"{ROOMS}?{query}")
            self.assertProblem(answer, 422, "invalid", field=query.split("=")[0])
        answer = self.server.request("GET", f"{ROOMS}?game=chess")
        self.assertProblem(answer, 422, "unknown_game")


class States(ServerTest):
    def test_a_player_sees_his_own_hand_and_a_spectator_none(self):
        room, (ana, bo) = self.server.table("highcard")
        mine, theirs = self.server.state(room, ana), self.server.state(room, bo)
        self.assertEqual(mine["you"], {"player": 0, "last_id": 0})
        self.assertEqual(
            mine["legal"], [{"type": "play", "card": c} for c in mine["view"]["hand"]]
        )
        self.assertEqual(len({*mine["view"]["hand"], *theirs["view"]["hand"]}), 6)
        self.assertEqual((theirs["legal"], theirs["seconds_left"]), ([], 30))
        public = self.server.state(room)
        self.assertEqual(
            (public["you"], public["view"]["hand"], public["legal"]), (None, None, [])
        )
        self.assertEqual(
            public["players"][0],
            {
                "player": 0,
                "name": "Player 0",
                "label": "Player 0",
                "team": None,
                "role": None,
                "person": None,
                "wins": 0,
                "muted": False,
                "connected": True,
                "bot": False,
                "stand_in": False,
                "host": True,
            },
        )

    def test_unknown_rooms_and_addresses(self):
        for room in ["nope", "%00", "x" * 300, "highcard"]:
            self.assertProblem(
                self.server.request("GET", f"{ROOMS}/{room}"), 404, "no_such_room"
            )
        for path in ["/api", "/api/v2/games", "/nothing", "/api/v1//games"]:
            self.assertProblem(self.server.request("GET", path), 404, "not_found")
        answer = self.server.request("PUT", ROOMS)
        self.assertProblem(answer, 405, "method_not_allowed")
        self.assertEqual(answer.headers["Allow"], "GET, HEAD, POST")

    def test_unknown_tokens(self):
        room, (ana, _) = self.server.table("highcard")
        _, (stranger, _) = self.server.table("highcard")
        for token in ["", "x", "0.", "1" + ana[1:], "9" * 5000 + ".x", "².é", stranger]:
            answer = self.server.request("GET", f"{ROOMS}/{room}", token=token)
            self.assertProblem(answer, 401, "unknown_token")
        self.assertProblem(
            self.server.try_command(room, None, "start"), 401, "unknown_token"
        )

    def test_names_are_trimmed_and_stay_one_line_of_text(self):
        room = self.server.create("tally")
        for name in ["", "  ", "a\nb", "a\x00", "x" * 41, None, 7]:
            self.assertProblem(
                self.server.try_join(room, name), 422, "invalid", field="name"
            )
        self.server.join(room, " <b>Đo 🦉 ")
        self.assertEqual(self.server.state(room)["players"][0]["name"], "<b>Đo 🦉")

    def test_a_misshapen_command_names_its_field(self):
        room, (ana, _) = self.server.table("highcard")
        for command, id, field in [
            (None, 1, "command"),
            ({}, 1, "command.type"),
            ({"type": ["play"]}, 1, "command.type"),
            ({"type": "timeout"}, 1, "command.type"),
            ({"type": "configure", "options": 5}, 1, "command.options"),
            ({"type": "play"}, 1, "command.card"),
            ({"type": "play", "card": True}, 1, "command.card"),
            ({"type": "play", "card": 1.5}, 1, "command.card"),
            ({"type": "play", "card": 1, "player": 1}, 1, "command.player"),
            ({"type": "play", "card": 1}, "1", "id"),
            ({"type": "play", "card": 1}, -1, "id"),
        ]:
            answer = self.server.try_command(room, ana, command, id)
            self.assertProblem(answer, 422, "invalid", field=field)
        self.assertEqual(self.server.state(room)["seq"], 2)

    def test_deep_options_from_anybody_are_only_misshapen(self):
        self.server.restart("limits.json_depth=0")
        room, (_, bo) = self.server.table("fingers")
        deep = json.loads("[" * 300 + "]" * 300)
        answer = self.server.try_command(
            room, bo, {"type": "configure", "options": {"goal": deep}}, 1
        )
        self.assertProblem(answer, 422, "invalid", field="options.goal")


class LongPolls(ServerTest):
    def setUp(self):
        super().setUp()
        self.room, self.tokens = self.server.table("tally")
        self.seq = self.server.state(self.room)["seq"]

    def poll(self, after, token=None):
        return self.server.begin(
            "GET", f"{ROOMS}/{self.room}?after={after}", token=token
        )

    def test_a_newer_state_comes_at_once(self):
        self.assertEqual(self.poll(self.seq - 1).answer().json["seq"], self.seq)

    def test_it_waits_for_a_change(self):
        poll = self.poll(self.seq)
        self.assertIsNone(poll.answer())
        self.server.command(self.room, self.tokens[0], "add")
        self.assertEqual(poll.answer().json["view"], {"total": 1})

    def test_it_gives_the_present_state_after_25_seconds(self):
        poll = self.poll(self.seq)
        self.server.advance(24.9)
        self.assertIsNone(poll.answer())
        self.server.advance(0.1)
        self.assertEqual(poll.answer().json["seq"], self.seq)

    def test_a_client_may_hang_up(self):
        self.poll(self.seq).drop()
        self.assertEqual(
            self.server.command(self.room, self.tokens[0], "add"), self.seq + 1
        )

    def test_a_kicked_player_is_told(self):
        poll = self.poll(self.seq, self.tokens[1])
        self.server.remove(self.room, self.tokens[0], 1)
        self.assertProblem(poll.answer(), 401, "unknown_token")


class Passwords(ServerTest):
    def setUp(self):
        super().setUp()
        self.room = self.server.create("fingers", password="mäuse")

    def look(self, password, path=""):
        headers = {"Room-Password": password} if password else {}
        return self.server.request("GET", f"{ROOMS}/{self.room}{path}", headers=headers)

    def test_joining_needs_it(self):
        for password in [None, "", "mause"]:
            answer = self.server.try_join(self.room, password=password)
            self.assertProblem(answer, 403, "wrong_password")
        token = self.server.join(self.room, password="ma\u0308use")
        self.assertEqual(self.server.state(self.room, token)["player_count"], 1)

    def test_nothing_shows_without_it(self):
        self.assertEqual(self.look("m%C3%A4use").status, 200)
        for path in ["", "/history/0", "?after=0"]:
            self.assertProblem(self.look(None, path), 403, "wrong_password")
            self.assertProblem(self.look("other", path), 403, "wrong_password")

    def test_the_host_changes_and_removes_it(self):
        host = self.server.join(self.room, password="mäuse")
        self.server.command(
            self.room, host, {"type": "configure", "password": "new"}, 1
        )
        self.assertEqual(
            [self.look(p).status for p in ["m%C3%A4use", "new"]], [403, 200]
        )
        self.server.command(self.room, host, {"type": "configure"})
        self.assertEqual(self.look(None).status, 403)
        self.server.command(self.room, host, {"type": "configure", "password": ""})
        self.assertEqual(self.look(None).status, 200)

    def test_a_new_one_shows_spectators_out(self):
        room, (host, _) = self.server.table("fingers")
        socket, poll = (
            self.server.hello(room),
            self.server.begin("GET", f"{ROOMS}/{room}?after=2"),
        )
        self.server.command(room, host, {"type": "configure", "password": "new"})
        self.assertProblem(poll.answer(), 403, "wrong_password")
        self.assertEqual(
            (socket.take()[-1]["code"], socket.connected), ("wrong_password", False)
        )

    def test_neither_passwords_nor_tokens_are_stored(self):
        token = self.server.join(self.room, password="mäuse")
        stored = b"".join(
            body for (body,) in self.server.store.sql("SELECT body FROM entries")
        )
        self.assertIn(b"scrypt$", stored)
        self.assertNotIn("mäuse".encode(), stored)
        self.assertNotIn(token[2:].encode(), stored)


class History(ServerTest):
    def history(self, room, seq, token=None):
        return self.server.request("GET", f"{ROOMS}/{room}/history/{seq}", token=token)

    def test_it_opens_at_the_end_and_shows_only_what_the_caller_could_see(self):
        room, tokens = self.server.table("highcard")
        then = self.server.state(room, tokens[0])
        for seq in 0, then["seq"]:
            self.assertProblem(self.history(room, seq, tokens[0]), 403, "forbidden")
        self.server.advance(180)
        past = self.history(room, then["seq"], tokens[0]).json
        self.assertEqual((past["view"], past["status"]), (then["view"], "playing"))
        self.assertIsNone(self.history(room, then["seq"]).json["view"]["hand"])
        self.assertIsNone(self.history(room, 1, tokens[1]).json["you"])

    def test_a_rematch_closes_only_its_own(self):
        room, tokens = self.server.table("highcard")
        self.server.advance(180)
        seq = [self.server.command(room, token, "rematch") for token in tokens][-1]
        self.assertEqual(
            [self.history(room, n).status for n in (2, seq - 1, seq)], [200, 200, 403]
        )

    def test_go_opens_its_past(self):
        room, (black, _) = self.server.table("go", teams=True)
        seq = self.server.command(room, black, {"type": "vote", "point": 4})
        boards = [
            self.history(room, n).json["view"]["board"][4] for n in (seq - 1, seq)
        ]
        self.assertEqual(boards, [0, 1])
        self.assertProblem(self.history(room, seq + 1), 404, "no_such_seq")
        self.assertProblem(self.history(room, "x"), 422, "invalid", field="seq")


class OtherOrigins(ServerTest):
    def test_a_preflight_allows_a_token(self):
        answer = self.server.request("OPTIONS", f"{ROOMS}/any/commands")
        self.assertEqual(
            (answer.status, answer.headers["Access-Control-Allow-Origin"]), (204, "*")
        )
        self.assertIn("Authorization", answer.headers["Access-Control-Allow-Headers"])
        self.assertIn("DELETE", answer.headers["Access-Control-Allow-Methods"])
