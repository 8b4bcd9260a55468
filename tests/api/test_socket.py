from websockets.frames import Frame, Opcode

from tests.support.memory import MemoryServer, ServerTest, one_server


def command(id, type="add", **fields):
    return {"type": "command", "id": id, "command": {"type": type, **fields}}


def gist(messages):
    """What each message answers: a state's ack, an ack's id, or an error's code."""
    return [
        (m["type"], m.get("ack", m.get("id")), *([m["code"]] if "code" in m else []))
        for m in messages
    ]


class SocketTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.room, self.tokens = self.server.table("tally")
        self.ana, self.bo = (self.server.hello(self.room, t) for t in self.tokens)
        self.ana.take(), self.bo.take()


class Greeting(ServerTest):
    def test_a_state_comes_at_once_with_legal_only_if_asked_for(self):
        room, (ana, _) = self.server.table("highcard")
        (plain,) = self.server.hello(room, ana).take()
        (full,) = self.server.hello(room, ana, legal=True).take()
        self.assertNotIn("legal", plain)
        self.assertEqual(full, self.server.state(room, ana))

    def test_a_bad_token_or_password_is_told_so_and_closed(self):
        room = self.server.create("go", password="pw")
        for fields, code in [
            ({"token": "0.x"}, "unknown_token"),
            ({}, "wrong_password"),
        ]:
            socket = self.server.hello(room, **fields)
            self.assertEqual(
                (gist(socket.take()), socket.close_code),
                ([("error", None, code)], 1008),
            )
        self.assertEqual(
            gist(self.server.hello(room, password="pw").take()), [("state", None)]
        )

    def test_an_unknown_room_refuses_the_upgrade(self):
        self.assertEqual(self.server.socket("/api/v1/rooms/nope/ws").status, 404)

    def test_a_plain_get_is_told_to_use_a_websocket(self):
        self.assertProblem(
            self.server.request("GET", "/api/v1/rooms/go/ws"), 400, "bad_request"
        )

    def test_hello_comes_first_and_in_time(self):
        socket = self.server.socket("/api/v1/rooms/go/ws")
        socket.send(command(1, "pass"))
        self.assertEqual(gist(socket.take()), [("error", 1, "hello_first")])
        self.server.advance(10)
        self.assertEqual((socket.close_code, socket.connected), (1008, False))

    @one_server
    def test_the_time_for_hello_is_a_setting_that_0_lifts(self):
        for seconds, connected in (2, False), (0, True):
            server = MemoryServer(f"limits.hello_seconds={seconds}")
            socket = server.socket("/api/v1/rooms/go/ws")
            server.advance(1.9)
            self.assertTrue(socket.connected)
            server.advance(0.2)
            self.assertEqual(socket.connected, connected)

    def test_messages_behind_a_slow_hello_wait_their_turn(self):
        room = self.server.create("go", password="pw")
        socket = self.server.socket(f"/api/v1/rooms/{room}/ws")
        self.server.hasher.held = True
        socket.send({"type": "hello", "password": "pw"}, command(1, "pass"))
        self.assertEqual(socket.take(), [])
        self.server.hasher.release()
        self.assertEqual(
            gist(socket.take()), [("state", None), ("error", 1, "forbidden")]
        )

    def test_hanging_up_during_a_slow_hello_leaves_nobody_behind(self):
        room = self.server.create("go", password="pw")
        self.server.hasher.held = True
        self.server.hello(room, password="pw").drop()
        self.server.hasher.release()
        self.assertFalse(self.server.run(self.server.rooms.get(room)).presence.attended)


class Commands(SocketTest):
    def test_the_ack_rides_in_the_state_that_results(self):
        self.ana.send(command(7))
        (mine,), (theirs,) = self.ana.take(), self.bo.take()
        self.assertEqual(
            (mine["ack"], mine["you"]["last_id"], mine["view"]), (7, 7, {"total": 1})
        )
        self.assertEqual((theirs.get("ack"), theirs["seq"]), (None, mine["seq"]))

    def test_only_the_asking_connection_gets_the_ack(self):
        second = self.server.hello(self.room, self.tokens[0])
        second.take()
        self.ana.send(command(1))
        self.assertEqual(gist(second.take()), [("state", None)])

    def test_a_resend_gets_the_first_answer(self):
        self.ana.send(command(1))
        (state,) = self.ana.take()
        self.bo.send(command(1))
        self.ana.take()
        self.ana.send(command(1))
        self.assertEqual(
            self.ana.take(), [{"type": "ack", "id": 1, "seq": state["seq"]}]
        )

    def test_nothing_leaves_before_the_commit_and_answers_keep_their_order(self):
        self.server.disk.held = True
        self.ana.send(
            command(1), command(2, amount=-1), b"{", command(1), command(2), command(0)
        )
        self.assertEqual(self.ana.take() + self.bo.take(), [])
        self.server.disk.release()
        answers = self.ana.take()
        self.assertEqual(
            gist(answers),
            [
                ("state", 1),
                ("error", 2, "negative"),
                ("error", None, "not_json"),
                ("ack", 1),
                ("state", 2),
                ("error", 0, "stale_id"),
            ],
        )
        self.assertEqual(answers[-1]["last_id"], 2)

    def test_bad_messages_are_refused_and_the_socket_stays_open(self):
        bad = [[], 3, {}, {"type": "dance"}, {"type": "chat", "text": 5}, command(True)]
        self.ana.send(*bad, {"type": "hello"}, command(1))
        self.assertEqual(
            gist(self.ana.take()),
            [("error", None, "invalid")] * 6
            + [("error", None, "already_greeted"), ("state", 1)],
        )

    def test_a_new_password_over_the_socket(self):
        room, (host, _) = self.server.table("fingers")
        socket = self.server.hello(room, host)
        socket.send(command(1, "configure", password="pw"), command(2, "start"))
        self.assertEqual(gist(socket.take())[1:], [("state", 1), ("state", 2)])
        self.assertEqual(
            self.server.request("GET", f"/api/v1/rooms/{room}").status, 403
        )

    def test_a_kicked_player_hears_why_and_nothing_more(self):
        self.server.remove(self.room, self.tokens[0], 1)
        self.assertEqual(
            (gist(self.bo.take()), self.bo.connected),
            ([("error", None, "kicked")], False),
        )


class Chat(SocketTest):
    def test_it_goes_to_all_and_does_not_move_seq(self):
        seq, watcher = self.server.state(self.room)["seq"], self.server.hello(self.room)
        watcher.take()
        self.bo.send({"type": "chat", "text": "<i>hi</i>"})
        said = {"type": "chat", "player": 1, "name": "Player 1", "text": "<i>hi</i>"}
        said |= {"id": 1, "channel": None}
        self.assertEqual([s.take() for s in (self.ana, self.bo, watcher)], [[said]] * 3)
        self.assertEqual(self.server.state(self.room)["seq"], seq)

    def test_it_has_at_most_500_characters_and_is_not_blank(self):
        self.bo.send(
            *({"type": "chat", "text": t} for t in ["é" * 501, " ", "é" * 500])
        )
        self.assertEqual(
            [m["type"] for m in self.bo.take()], ["error", "error", "chat"]
        )

    def test_by_rest(self):
        path = f"/api/v1/rooms/{self.room}/chat"
        self.server.request("POST", path, {"text": "hi"}, self.tokens[0])
        self.assertEqual([m["text"] for m in self.bo.take()], ["hi"])


class SlowReaders(SocketTest):
    def test_states_are_merged_and_the_last_arrives(self):
        socket = self.bo.transport.producer
        socket.pauseProducing()
        self.ana.send(*map(command, range(1, 6)))
        self.bo.send(command(1))
        self.assertEqual(gist(self.bo.take()), [("ack", 1)])
        socket.resumeProducing()
        self.assertEqual([m["view"] for m in self.bo.take()], [{"total": 6}])

    @one_server
    def test_one_who_never_reads_is_cut_off(self):
        self.server.restart("limits.messages_per_second=0")
        ana, bo = (self.server.hello(self.room, token) for token in self.tokens)
        bo.transport.producer.pauseProducing()
        ana.send(*[{"type": "chat", "text": "🦉" * 500}] * 600)
        self.assertEqual((ana.connected, bo.connected), (True, False))

    def test_pongs_do_not_pile_up(self):
        self.bo.reading = False
        self.bo.transport.producer.pauseProducing()
        self.bo.write(Frame(Opcode.PING, b"x" * 125).serialize(mask=True) * 10)
        self.assertEqual(self.bo.transport.value(), b"")

    def test_a_dead_link_is_dropped_within_40_seconds(self):
        self.bo.reading = False
        self.server.advance(40)
        self.assertEqual((self.ana.connected, self.bo.connected), (True, False))


class Crowds(ServerTest):
    settings = ("limits.messages_per_second=0",)

    def setUp(self):
        super().setUp()
        self.room, self.tokens = self.server.table("go", players=110)
        self.sockets = [self.server.hello(self.room, t) for t in self.tokens[:60]]
        self.sockets[0].send(command(1, "pass"))  # begins the round, which all see
        self.server.advance(1)
        for socket in self.sockets:
            socket.take()

    def test_a_vote_wakes_only_its_voter(self):
        self.sockets[1].send(command(1, "vote", point=3))
        self.server.advance(2)
        ack, state = self.sockets[1].take()
        self.assertEqual((ack["type"], state["view"]["mine"]["vote"]), ("ack", 3))
        self.assertEqual(self.sockets[2].take(), [])

    def test_states_go_out_at_most_20_times_a_second_and_the_last_arrives(self):
        for n in range(100):
            self.sockets[1].send(command(n + 1, "vote", point=n % 81))
            self.server.advance(0.01)
        self.server.advance(0.05)
        states = [m for m in self.sockets[1].take() if m["type"] == "state"]
        self.assertIn(len(states), range(15, 22))
        self.assertEqual(states[-1]["you"]["last_id"], 100)

    def test_changes_of_players_go_out_once_a_second(self):
        for _ in range(9):
            self.server.join(self.room)
            self.server.advance(0.1)
        self.assertEqual(self.sockets[2].take(), [])
        self.server.advance(0.1)
        (state,) = self.sockets[2].take()
        self.assertEqual((len(state["players"]), state["player_count"]), (100, 119))

    def test_one_watcher_of_a_classic_crowd_is_spared_its_votes(self):
        watcher = self.server.hello("go")
        for _ in range(200):
            self.server.socket("/go/ws").send({"type": "submit move", "move": 3})
        self.server.advance(1.1)
        states = watcher.take()
        self.assertEqual(states[-1]["player_count"], 200)
        self.assertLess(len(states), 60)

    def test_the_round_reaches_everybody(self):
        self.server.advance(9.1)
        moves = [[m["view"]["moves"] for m in socket.take()] for socket in self.sockets]
        self.assertEqual(moves, [[1]] * 60)
