from twisted.logger import capturedLogs

from tests.api.test_socket import SocketTest, command, gist
from tests.support.toys import Add


class FaultyGames(SocketTest):
    def explode(self, place):
        command = {"type": "explode", "place": place}
        return self.server.try_command(self.room, self.tokens[0], command)

    def test_an_exception_refuses_one_command_and_is_logged_once(self):
        before = self.server.state(self.room)
        for place in ["decide", "evolve", "result", "deadline", "events"]:
            for _ in range(2):
                self.assertProblem(self.explode(place), 409, "game_error")
            self.assertEqual(len(self.flushLoggedErrors()), 1, place)
        self.assertEqual((self.server.state(self.room), self.bo.take()), (before, []))
        self.assertEqual(
            self.server.command(self.room, self.tokens[0], "add"), before["seq"] + 1
        )

    def test_a_view_that_raises_leaves_the_room_readable(self):
        other, (token,) = self.server.table("tally", players=1)
        self.ana.send(command(1, "explode", place="view"), settle=False)
        self.server.command(other, token, "add")
        self.assertEqual(gist(self.ana.take()), [("state", 1)])
        for state in self.server.state(self.room), self.bo.take()[-1]:
            self.assertEqual((state["view"], state["error"]), ({}, "game_error"))
        self.assertNotIn("error", self.server.state(other))
        self.assertEqual(self.server.remove(self.room, self.tokens[1], 1).status, 200)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_a_view_past_the_limit_is_the_games_error(self):
        self.server.restart("limits.view_bytes=12")
        self.assertEqual(self.server.state(self.room)["view"], {"total": 0})
        self.server.command(self.room, self.tokens[0], {"type": "add", "amount": 100})
        state = self.server.state(self.room)
        self.assertEqual((state["view"], state["error"]), ({}, "game_error"))
        (logged,) = self.flushLoggedErrors()
        self.assertIn("limits.view_bytes is 12", str(logged.value))


class FailingStore(SocketTest):
    def test_all_that_built_on_a_failed_commit_is_refused_and_undone(self):
        self.server.disk.held = self.server.store.failing = True
        self.ana.send(command(1))
        self.bo.send(command(1), command(2, amount=-1))
        self.server.disk.release()
        self.assertEqual(gist(self.ana.take()), [("error", 1, "unavailable")])
        self.assertEqual(
            gist(self.bo.take()), [("error", n, "unavailable") for n in (1, 2)]
        )
        self.assertEqual(self.server.state(self.room)["view"], {"total": 0})
        self.server.store.failing = False
        self.ana.send(command(1))
        self.assertEqual([m["view"] for m in self.bo.take()], [{"total": 1}])

    def test_health_shows_it_and_heals_by_itself(self):
        self.server.store.failing = True
        with capturedLogs() as logs:
            self.assertProblem(self.server.try_join(self.room), 503, "unavailable")
            made = self.server.request("POST", "/api/v1/rooms", {"game": "go"})
            self.assertProblem(made, 503, "unavailable")
            self.server.advance(5)
        self.assertEqual(len(logs), 1)
        self.assertProblem(self.server.request("GET", "/healthz"), 503, "unavailable")
        self.server.store.failing = False
        self.server.advance(1)
        self.assertEqual(self.server.request("GET", "/healthz").json, {"status": "ok"})
        self.assertEqual(self.server.try_join(self.room).json["player"], 2)

    def test_a_timeout_that_could_not_be_stored_fires_once_later(self):
        room, _ = self.server.table("highcard")
        self.server.store.failing = True
        self.server.advance(40)
        self.assertEqual(self.server.state(room)["view"]["played"], [])
        self.server.store.failing = False
        self.server.advance(2)
        self.assertEqual(
            self.server.store.sql("SELECT max(seq) FROM entries WHERE room = ?", room),
            [(3,)],
        )

    def test_a_standing_room_that_could_not_be_made_is_made_later(self):
        self.server.store.failing = True
        self.assertEqual(self.server.request("GET", "/booth/gamestate").status, 503)
        self.server.store.failing = False
        self.assertEqual(self.server.request("GET", "/booth/gamestate").status, 200)

    def test_reads_see_only_what_is_committed(self):
        self.server.disk.held = self.server.store.failing = True
        self.ana.send(command(1))
        reader = self.server.begin("GET", f"/api/v1/rooms/{self.room}")
        self.server.disk.release()
        self.assertEqual(reader.answer().json["view"], {"total": 0})

    def test_an_answer_that_sets_off_a_command_in_another_room_finds_it_rolled_back(
        self,
    ):
        other, (token,) = self.server.table("tally", players=1)
        first, second = (
            self.server.run(self.server.rooms.get(r)) for r in (self.room, other)
        )

        def add(transaction):
            transaction.command(0, Add())

        def go_on(outcome):
            self.server.store.failing = False
            second.propose(add)

        self.server.store.failing = True
        first.propose(add, go_on)
        second.propose(add)
        self.server.settle()
        self.server.restart()
        self.assertEqual(self.server.state(other, token)["view"], {"total": 1})

    def test_a_password_is_not_lifted_before_that_is_stored(self):
        room = self.server.create("fingers", password="pw")
        host = self.server.hello(room, self.server.join(room, password="pw"))
        self.server.disk.held = self.server.store.failing = True
        host.send(command(1, "configure", password=""))
        stranger = self.server.begin("GET", f"/api/v1/rooms/{room}")
        self.server.disk.release()
        self.assertProblem(stranger.answer(), 403, "wrong_password")

    def test_a_return_that_could_not_be_stored_is_told_again(self):
        self.bo.drop()
        self.server.store.failing = True
        self.server.hello(self.room, self.tokens[1])
        self.server.store.failing = False
        self.server.advance(1)
        heard = self.server.run(self.server.rooms.get(self.room)).committed.state.heard
        self.assertEqual(
            [each for each in heard if each.endswith("1")][-1], "Returned 1"
        )
