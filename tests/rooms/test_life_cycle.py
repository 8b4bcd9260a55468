from tests.support.memory import ServerTest


def show(fingers):
    return {"type": "show", "fingers": fingers}


class Seats(ServerTest):
    def test_by_default_a_room_starts_when_full_and_takes_nobody_more(self):
        room, _ = self.server.table("highcard", players=1)
        self.assertEqual(self.server.state(room)["status"], "waiting")
        self.server.join(room)
        self.assertEqual(self.server.state(room)["status"], "playing")
        self.assertProblem(self.server.try_join(room), 409, "room_full")

    def test_a_late_join_is_refused_unless_the_game_hears_it(self):
        room, (host, _) = self.server.table("fingers")
        self.server.command(room, host, "start")
        self.assertProblem(self.server.try_join(room), 409, "already_started")

    def test_numbers_are_never_reused_and_the_host_passes_on(self):
        room, (ana, bo, _) = self.server.table("fingers", players=3)
        self.assertEqual(self.server.remove(room, ana, 0).status, 200)
        self.server.join(room)
        players = self.server.state(room, bo)["players"]
        self.assertEqual(
            [(p["player"], p["host"]) for p in players],
            [(1, True), (2, False), (3, False)],
        )
        self.assertProblem(
            self.server.try_command(room, ana, "start"), 401, "unknown_token"
        )

    def test_only_the_host_kicks(self):
        room, (ana, bo) = self.server.table("fingers")
        self.assertProblem(self.server.remove(room, bo, 0), 403, "not_host")
        for nobody in 7, "bo":
            self.assertProblem(
                self.server.remove(room, ana, nobody), 404, "no_such_player"
            )
        self.server.remove(room, ana, 1)
        self.assertEqual(self.server.state(room)["player_count"], 1)

    def test_leaving_a_game_that_does_not_hear_of_it_forfeits(self):
        room, (ana, bo) = self.server.table("highcard")
        self.server.remove(room, ana, 0)
        state = self.server.state(room, bo)
        result = state["result"]
        self.assertEqual((result["winners"], result["forfeit"]), ([1], True))
        self.assertEqual(result["reason"], "abandoned")
        self.assertEqual((state["legal"], state["seconds_left"]), ([], None))

    def test_a_newcomer_sees_the_finished_match_as_a_spectator_and_plays_the_next(self):
        room, (ana, bo) = self.server.table("highcard")
        self.server.remove(room, ana, 0)
        cy = self.server.join(room)
        self.assertIsNone(self.server.state(room, cy)["view"]["hand"])
        for token in bo, cy:
            self.server.command(room, token, "rematch")
        self.assertEqual(len(self.server.state(room, cy)["view"]["hand"]), 3)

    def test_rename(self):
        room, (_, bo) = self.server.table("highcard")
        self.server.command(room, bo, {"type": "rename", "name": " Cy "})
        self.assertEqual(self.server.state(room)["players"][1]["name"], "Cy")

    def test_a_standing_room_has_no_host(self):
        ana, _ = self.server.join("go"), self.server.join("GO")
        self.assertEqual(
            [p["host"] for p in self.server.state("go")["players"]], [False] * 2
        )
        self.assertProblem(self.server.remove("go", ana, 1), 403, "not_host")


class Hosting(ServerTest):
    def setUp(self):
        super().setUp()
        self.room, (self.host, self.bo, self.cy) = self.server.table("fingers", 3)

    def refused(self, token, command, status, code):
        self.assertProblem(
            self.server.try_command(self.room, token, command), status, code
        )

    def test_the_host_starts_once_there_are_enough(self):
        room, (alone,) = self.server.table("fingers", players=1)
        self.assertEqual(self.server.state(room, alone)["legal"], [])
        self.assertProblem(
            self.server.try_command(room, alone, "start"), 409, "too_few_players"
        )
        legal = [self.server.state(self.room, t)["legal"] for t in (self.host, self.bo)]
        self.assertEqual(legal, [[{"type": "start"}], []])
        self.refused(self.bo, "start", 403, "not_host")
        self.refused(self.bo, show(1), 409, "not_started")
        self.refused(self.host, "rematch", 409, "not_started")
        self.server.command(self.room, self.host, "start")
        self.refused(self.host, "start", 409, "already_started")

    def test_arrange(self):
        for seats in [0, 1], [0, 1, 1], [0, 1, 2, 3]:
            self.refused(
                self.host, {"type": "arrange", "seats": seats}, 409, "bad_seats"
            )
        self.server.command(
            self.room, self.host, {"type": "arrange", "seats": [2, 0, 1]}
        )
        self.server.command(self.room, self.host, "start")
        state = self.server.state(self.room)
        self.assertEqual(state["view"]["seats"], [2, 0, 1])
        self.assertEqual([p["player"] for p in state["players"]], [2, 0, 1])

    def test_configure_changes_only_the_options_named(self):
        def configure(**options):
            return {"type": "configure", "options": options}

        self.server.command(self.room, self.host, configure(goal=5))
        self.server.command(self.room, self.host, configure(seats=3))
        self.refused(self.host, configure(seats=2), 409, "room_full")
        self.refused(self.host, configure(goal=0), 422, "invalid")
        self.refused(self.bo, configure(goal=1), 403, "not_host")
        self.server.restart()
        self.assertEqual(
            self.server.state(self.room)["options"], {"goal": 5, "seats": 3}
        )

    def test_simultaneous_moves_and_the_hosts_rematch(self):
        self.server.command(self.room, self.host, "start")
        for token, fingers in (self.cy, 5), (self.host, 2), (self.bo, 5):
            end = self.server.command(self.room, token, show(fingers))
        self.assertEqual(self.server.state(self.room)["result"]["winners"], [1, 2])
        self.refused(self.bo, show(1), 409, "game_over")
        self.refused(self.bo, "rematch", 403, "not_host")
        self.assertEqual(self.server.command(self.room, self.host, "rematch"), end + 1)
        state = self.server.state(self.room, self.bo)
        self.assertEqual(
            (state["status"], state["result"], len(state["legal"])),
            ("playing", None, 6),
        )
        self.assertEqual(
            self.server.run(self.server.rooms.get(self.room)).committed.state.earlier, 1
        )


class UnanimousRematch(ServerTest):
    def test_it_waits_for_everybody(self):
        room, (ana, bo) = self.server.table("highcard")
        self.server.advance(180)
        self.server.command(room, bo, "rematch")
        legal = [self.server.state(room, token)["legal"] for token in (ana, bo)]
        self.assertEqual(legal, [[{"type": "rematch"}], []])
        self.server.command(room, ana, "rematch")
        self.assertEqual(self.server.state(room)["status"], "playing")


class DefaultDecide(ServerTest):
    def test_it_accepts_only_what_is_legal(self):
        room, (ana, bo) = self.server.table("highcard")
        theirs = {
            "type": "play",
            "card": self.server.state(room, bo)["view"]["hand"][0],
        }
        self.assertProblem(
            self.server.try_command(room, bo, theirs), 409, "not_your_turn"
        )
        self.assertProblem(
            self.server.try_command(room, ana, theirs), 409, "illegal_move"
        )


class ExactlyOnce(ServerTest):
    def setUp(self):
        super().setUp()
        self.room, (self.ana, self.bo) = self.server.table("tally")

    def add(self, id, amount=1):
        return self.server.try_command(
            self.room, self.ana, {"type": "add", "amount": amount}, id
        )

    def test_a_resend_gets_the_first_answer_even_after_a_restart(self):
        first = self.add(5).json
        self.server.command(self.room, self.bo, "add", 5)
        self.server.restart()
        self.assertEqual(self.add(5).json, first)
        state = self.server.state(self.room, self.ana)
        self.assertEqual((state["view"]["total"], state["you"]["last_id"]), (2, 5))

    def test_a_used_or_lower_id_is_stale(self):
        self.add(5)
        self.assertProblem(self.add(5, amount=2), 409, "stale_id", last_id=5)
        self.assertProblem(self.add(4), 409, "stale_id", last_id=5)

    def test_a_refusal_does_not_use_up_its_id(self):
        self.assertProblem(self.add(1, amount=-1), 409, "negative")
        self.assertEqual(self.add(1).status, 200)

    def test_without_an_id_each_counts(self):
        self.add(3), self.add(None), self.add(None)
        state = self.server.state(self.room, self.ana)
        self.assertEqual((state["view"]["total"], state["you"]["last_id"]), (3, 3))

    def test_the_move_that_ended_the_match_can_be_resent(self):
        self.assertEqual(self.add(1, amount=1000).json, self.add(1, amount=1000).json)
