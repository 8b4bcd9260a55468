from gameserv.community.moderation import room_routes as routes
from gameserv.store.base import StoreError
from tests.store.writes import everything
from tests.support.memory import ServerTest
from tests.support.socketio import Client

KEY = "a long admin key"
ROOMS = "/api/v1/admin/rooms"
CLOSED = "The server's operator closed this room."


class AdminTest(ServerTest):
    settings = (f"admin.key={KEY}",)

    def admin(self, method, path="", key=KEY):
        return self.server.request(method, ROOMS + path, token=key)

    def close(self, room):
        self.assertEqual(self.admin("DELETE", f"/{room}").json, {"closed": room})


class Key(AdminTest):
    def test_every_route_needs_it_and_is_absent_without_one(self):
        room, (token, _) = self.server.table("tally")
        calls = [("GET", ""), ("GET", f"/{room}"), ("DELETE", f"/{room}")]
        calls += [("DELETE", f"/{room}/players/0")]
        for call in calls:
            for key in None, token:
                self.assertProblem(self.admin(*call, key), 401, "unknown_token")
        self.server.restart("admin.key=")
        for call in calls:
            for key in None, "", KEY:
                self.assertProblem(self.admin(*call, key), 404, "not_found")
        self.assertEqual(len(self.server.state(room)["players"]), 2)

    def test_wrong_ones_are_limited(self):
        self.server.restart("limits.password_attempts_per_minute=2")
        statuses = [self.admin("GET", key="wrong").status for _ in range(3)]
        self.assertEqual(statuses, [401, 401, 429])


class Looking(AdminTest):
    def test_the_list_has_unlisted_rooms_too_by_the_page(self):
        self.patch(routes, "_PAGE_SIZE", 2)
        ids = [self.server.create(game) for game in ("fingers", "tally", "fingers")]
        self.server.advance(10)
        first = self.admin("GET").json
        second = self.admin("GET", f"?after={first['next']}").json
        self.assertEqual([r["id"] for r in first["rooms"] + second["rooms"]], ids)
        self.assertIsNone(second["next"])
        tally = {"id": ids[1], "game": "tally", "status": "playing", "seq": 0}
        self.assertEqual(
            self.admin("GET", "?game=tally").json["rooms"],
            [tally | {"idle_seconds": 10, "damage": None}],
        )
        self.assertProblem(self.admin("GET", "?after=x"), 422, "invalid")

    def test_a_room_shows_its_players_and_no_secret(self):
        server = self.server
        room = server.create("highcard", password="sesame")
        ana, _ = (server.join(room, name, password="sesame") for name in ("Ana", "Bo"))
        server.hello(room, ana)
        server.advance(31)
        answer = self.admin("GET", f"/{room.upper()}")
        self.assertEqual(
            [(p["id"], p["name"], p["connected"]) for p in answer.json["players"]],
            [(0, "Ana", True), (1, "Bo", False)],
        )
        watched = server.hello(room, password="sesame").take()[-1]
        self.assertEqual(answer.json["view"], watched["view"])
        self.assertNotRegex(answer.body.decode(), "scrypt|[0-9a-f]{64}")

    def test_asking_for_what_is_not_there_makes_nothing(self):
        for room in "absent", "go", "%00":
            for call in ("GET", ""), ("DELETE", ""), ("DELETE", "/players/0"):
                answer = self.admin(call[0], f"/{room}{call[1]}")
                self.assertProblem(answer, 404, "no_such_room")
        self.assertEqual(self.admin("GET").json["rooms"], [])


class Removing(AdminTest):
    def test_even_the_host_is_told_and_his_token_ends(self):
        room, (host, _) = self.server.table("tally")
        socket = self.server.hello(room, host)
        self.assertEqual(self.admin("DELETE", f"/{room}/players/0").status, 200)
        self.assertEqual(socket.take()[-1]["code"], "kicked")
        self.assertProblem(
            self.server.try_command(room, host, "add"), 401, "unknown_token"
        )
        self.assertEqual(self.admin("GET", f"/{room}").json["host"], 1)
        for player in "0", "x":
            answer = self.admin("DELETE", f"/{room}/players/{player}")
            self.assertProblem(answer, 404, "no_such_player")


class Closing(AdminTest):
    def tearDown(self):
        """Nothing comes back, whichever timers and connections the room had."""
        self.server.advance(400)
        for connection in list(self.server.connections):
            connection.drop()
        self.server.advance(400)
        left = everything(self.server.store)
        self.assertEqual([left[t] for t in ("rooms", "entries", "chat")], [[]] * 3)
        self.assertTrue(self.server.rooms.journal.healthy)

    def test_the_native_api(self):
        server = self.server
        room, (ana, bo) = server.table("highcard")
        sockets = [server.hello(room, ana), server.hello(room)]
        late = server.socket(f"/api/v1/rooms/{room}/ws")
        poll = server.begin("GET", f"/api/v1/rooms/{room}?after=99", token=bo)
        self.close(room)
        late.send({"type": "hello", "token": bo})
        for socket in sockets:
            last = socket.take()[-1]
            self.assertEqual((last["code"], last["detail"]), ("no_such_room", CLOSED))
            self.assertEqual(socket.close_code, 1000)
        self.assertEqual(late.take()[-1]["code"], "no_such_room")
        self.assertIsNotNone(late.close_code)
        self.assertProblem(poll.answer(), 404, "no_such_room", detail=CLOSED)
        self.assertProblem(server.try_join(room), 404, "no_such_room")

    def test_a_room_of_bots(self):
        room, (host,) = self.server.table("highcard", 1)
        self.server.bot(room, host)
        self.close(room)

    def test_the_standing_rooms_start_afresh(self):
        server = self.server
        for game in "go", "memory":
            token, old = server.join(game), server.socket(f"/{game}/ws")
            self.close(game)
            self.assertEqual(old.close_code, 1000)
            new = server.socket(f"/{game}/ws")
            self.assertNotIn("Ana", str(server.state(game)["players"]))
            self.assertProblem(
                server.try_command(game, token, "rematch"), 401, "unknown_token"
            )
            self.assertIsNone(new.close_code)
            self.close(game)
            self.assertEqual(new.close_code, 1000)
        server.request("POST", "/booth/join/1")
        self.assertTrue(
            server.request("GET", "/booth/gamestate").json["player1"]["joined"]
        )
        self.close("booth")
        self.assertFalse(
            server.request("GET", "/booth/gamestate").json["player1"]["joined"]
        )
        self.close("booth")

    def test_cardsity_sends_its_client_back_to_the_list(self):
        client = self.server.socket("/cardsity/")
        limits = {"pickLimit": 0.5, "maxPlayers": 3, "maxRounds": 5, "maxPoints": 25}
        lobby = {"name": "Porch", "password": "", "decks": ["1"], **limits}
        client.send({"requestId": "1", "name": "Ana", "color": "#2196F3"})
        for _ in range(2):
            client.send({"requestId": "2", **lobby})
            self.assertTrue(client.take()[-1]["success"])
            self.close(self.admin("GET").json["rooms"][0]["id"])
            self.assertEqual(client.take(), [{"success": True, "kickReason": CLOSED}])

    def test_bela_turns_its_clients_away_and_seats_them_again(self):
        for names in ["Ana"], ["Ana", "Bo", "Cy", "Do"]:
            clients = {name: Client(self.server) for name in names}
            for _ in range(2):
                for name, client in clients.items():
                    client.emit("newUser", name)
                self.server.advance(3)
                for client in clients.values():
                    self.assertIn("updateUsernames", dict(client.heard()))
                (room,) = self.admin("GET").json["rooms"]
                self.close(room["id"])
                for name, client in clients.items():
                    ((event, data),) = client.heard()
                    self.assertEqual((event, data["username"]), ("hand", name))

    def test_a_damaged_room_and_one_whose_game_is_not_served(self):
        server = self.server
        damaged, foreign = server.table("tally")[0], server.create("fingers")
        server.store.sql("DELETE FROM entries WHERE seq = 1")
        server.games = {"tally": server.games["tally"]}
        server.restart()
        report = self.admin("GET", f"/{damaged}").json
        self.assertEqual(report["damage"], "entry 1 is missing")
        self.close(damaged)
        self.close(foreign)
        self.assertProblem(server.try_join(damaged), 404, "no_such_room")

    def test_a_crash_before_the_deleting_brings_nothing_back(self):
        server, room = self.server, self.server.create("tally", listed=True)
        server.join("go")

        def fail(*arguments):
            raise StoreError("killed")

        failing = self.patch(server.store, "erase", fail)
        self.close(room)
        self.close("go")
        failing.restore()
        server.restart()
        self.assertEqual(server.request("GET", "/api/v1/rooms").json["rooms"], [])
        self.assertProblem(server.try_join(room), 404, "no_such_room")
        self.assertEqual(server.state("go")["players"], [])
        self.close("go")

    def test_a_close_that_is_not_stored_changes_nothing(self):
        room, (token, _) = self.server.table("tally")
        socket = self.server.hello(room, token)
        self.server.store.failing = True
        self.assertProblem(self.admin("DELETE", f"/{room}"), 503, "unavailable")
        self.server.store.failing = False
        self.server.command(room, token, "add")
        self.assertEqual(socket.take()[-1]["view"], {"total": 1})
        self.close(room)
