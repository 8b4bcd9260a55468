from tests.support.memory import ServerTest, one_server

ASK = {"type": "request initial state"}
REFUSED = {"type": "move confirmed", "move": -1, "accepted": False}


def vote(move):
    return {"type": "submit move", "move": move}


def confirmed(move):
    return {"type": "move confirmed", "move": move, "accepted": True}


def ended(move, team):
    return {"type": "round ended", "move": move, "team": team}


def board(team, **stones):
    points = [0] * 81
    for colour, value in ("black", 1), ("white", -1):
        for point in stones.get(colour, ()):
            points[point] = value
    return {"type": "initial state", "board": points, "team": team}


class Classic(ServerTest):
    featured = "go"

    def setUp(self):
        super().setUp()
        self.voter, self.watcher = self.server.socket("/ws"), self.server.socket("/")

    def play(self, *moves):
        for move in moves:
            self.voter.take(), self.watcher.take()
            self.voter.send(vote(move))
            self.server.advance(10)

    def test_it_says_nothing_until_asked_and_type_comes_first(self):
        self.assertEqual(self.voter.take(), [])
        self.voter.send(ASK, {"move": 40, "type": "submit move"})
        answers = self.voter.take()
        self.assertEqual(answers, [board(1), confirmed(40)])
        self.assertEqual([next(iter(each)) for each in answers], ["type", "type"])
        self.assertEqual(self.watcher.take(), [])

    def test_every_address_reaches_the_standing_room(self):
        others = [self.server.socket(path) for path in ["/go", "/go/", "/go/ws"]]
        self.play(40)
        self.assertEqual(
            [s.take() for s in [self.watcher, *others]], [[ended(40, 1)]] * 4
        )

    def test_bad_votes_get_one_refusal_each_and_change_nothing(self):
        bad = ["4", True, None, [4], 4.5, 81, -2, 10**30, {}]
        self.voter.send(*map(vote, bad), {"type": "submit move"})
        self.assertEqual(self.voter.take(), [REFUSED] * 10)
        self.assertEqual(self.server.state("go")["seq"], 0)

    def test_other_frames_are_ignored(self):
        self.voter.send(b"{", b"", [], 7, {}, {"type": 3}, {"type": "dance"}, ASK)
        self.assertEqual(self.voter.take(), [board(1)])

    def test_answers_keep_their_order_behind_a_commit(self):
        self.voter.send(vote(3), vote("x"), ASK, vote(81), vote(-1))
        self.assertEqual(
            self.voter.take(), [confirmed(3), REFUSED, board(1), REFUSED, confirmed(-1)]
        )
        self.assertEqual(self.server.state("go")["player_count"], 1)

    def test_a_capture_is_followed_by_the_board(self):
        self.play(1, 0, 9)
        self.assertEqual(self.watcher.take(), [ended(9, 1), board(-1, black=[1, 9])])

    def test_the_end_brings_the_result_and_an_empty_board(self):
        self.play(40, -1, -1)
        result = {"black": 81, "white": 7.5, "winner": 1}
        self.assertEqual(
            self.watcher.take(), [ended(-1, 1) | {"result": result}, board(1)]
        )
        self.server.advance(300)
        self.assertEqual(self.watcher.take(), [])

    def test_a_vote_goes_with_its_connection(self):
        self.voter.send(vote(3))
        self.voter.drop()
        self.server.advance(30)
        self.assertEqual(
            (self.watcher.take(), self.server.state("go")["players"]), ([], [])
        )

    @one_server
    def test_with_nobody_connected_the_position_is_kept_even_across_a_restart(self):
        self.play(40)
        self.server.restart()
        self.server.advance(200)
        late = self.server.socket("/ws")
        self.server.advance(59)
        late.send(ASK)
        self.assertEqual(late.take(), [board(-1, black=[40])])
        self.server.advance(1)
        self.assertEqual(late.take(), [ended(-1, -1)])

    def test_native_and_classic_voters_share_a_room(self):
        room = self.server.create("go")
        classic = self.server.socket(f"/ws?room={room}")
        classic.send(vote(5))
        tokens = [self.server.join(room) for _ in range(2)]
        for token in tokens:
            self.server.command(room, token, {"type": "vote", "point": 6})
        self.server.advance(10)
        self.assertEqual(classic.take(), [confirmed(5), ended(6, 1)])
        self.assertEqual(
            [p["host"] for p in self.server.state(room)["players"]],
            [False, True, False],
        )
        self.server.remove(room, tokens[0], 0)
        self.assertFalse(classic.connected)

    def test_it_serves_open_9_by_9_crowds_only(self):
        rooms = [
            self.server.create("go", options={"size": 13}),
            self.server.create("go", options={"teams": True}),
            self.server.create("go", password="pw"),
            self.server.create("booth"),
            "nope",
        ]
        self.assertEqual(
            [self.server.socket(f"/ws?room={r}").status for r in rooms], [404] * 5
        )

    def test_a_vote_that_the_store_loses_is_refused_and_claims_no_seat(self):
        self.server.store.failing = True
        self.voter.send(vote(3), vote(4))
        self.server.store.failing = False
        self.watcher.send(vote(5))
        self.voter.send(vote(6))
        self.assertEqual(self.voter.take(), [REFUSED, REFUSED, confirmed(6)])
        self.assertEqual(self.server.state("go")["player_count"], 2)

    def test_a_vote_whose_drop_the_store_lost_is_not_played(self):
        self.voter.send(vote(3))
        self.server.advance(9.5)
        self.server.store.failing = True
        self.voter.drop()
        self.server.store.failing = False
        self.server.advance(5)
        self.assertEqual(self.watcher.take(), [])

    def test_it_follows_a_room_that_changes_between_games(self):
        def finished(**options):
            room, (host,) = self.server.table("go", players=1, **options)
            for _ in range(2):
                self.server.command(room, host, "pass")
                self.server.advance(10)
            return room, host

        room, host = finished(size=13)
        self.server.command(room, host, {"type": "configure", "options": {"size": 9}})
        self.assertEqual(self.server.socket(f"/ws?room={room}").status, 404)
        room, host = finished()
        socket = self.server.socket(f"/ws?room={room}")
        self.server.command(room, host, {"type": "configure", "password": "pw"})
        self.assertEqual((socket.status, socket.connected), (101, False))

    def test_votes_past_the_limit_are_refused_one_by_one(self):
        self.voter.send(*[vote(3)] * 202)
        self.assertEqual(self.voter.take(), [confirmed(3)] * 200 + [REFUSED] * 2)


class Native(ServerTest):
    def test_legal_is_cut_at_100_and_keeps_the_pass(self):
        room, (token,) = self.server.table("go", players=1, size=19)
        state = self.server.state(room, token)
        self.assertEqual((len(state["legal"]), state["legal_truncated"]), (100, True))
        self.assertIn({"type": "pass"}, state["legal"])
        self.assertEqual(len(state["view"]["open_points"]), 361)

    def test_a_token_keeps_its_vote_through_a_drop(self):
        room, (token,) = self.server.table("go", players=1)
        self.server.command(room, token, {"type": "vote", "point": 6})
        self.server.hello(room, token).drop()
        self.server.advance(10)
        self.assertEqual(self.server.state(room)["view"]["board"][6], 1)
