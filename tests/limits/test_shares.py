"""One address's share, on a clock that each move advances by what it costs."""

from tests.api.test_socket import command
from tests.support.memory import ServerTest
from tests.support.toys import Tally

HEAVY, HONEST = "10.0.0.1", "10.0.0.2"
COST = 0.001


class SharesTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.moves, evolve = [], Tally.evolve

        def costly(game, state, event):
            if event.what == "add":
                self.server.clock.rightNow += COST
                self.moves.append(event.amount)
            return evolve(game, state, event)

        self.patch(Tally, "evolve", costly)

    def player(self, address):
        room, (token,) = self.server.table("tally", 1, goal=10**9)
        socket = self.server.socket(f"/api/v1/rooms/{room}/ws", address)
        socket.send({"type": "hello", "token": token})
        socket.room = room
        return socket

    def flood(self, sockets, count):
        for socket in sockets:
            socket.send(*(command(None, amount=1) for _ in range(count)), settle=False)


class Time(SharesTest):
    def test_an_honest_move_goes_ahead_of_a_flood_and_the_flood_loses_nothing(self):
        honest = self.player(HONEST)
        self.flood([self.player(HEAVY) for _ in range(10)], 100)
        honest.send(command(1, amount=2), settle=False)
        self.server.advance(5)
        self.assertLess(self.moves.index(2), 10)
        self.assertEqual(self.moves.count(1), 1000)

    def test_a_flood_is_slowed_only_while_somebody_else_plays(self):
        def seconds_taken(company):
            sockets = [self.player(HEAVY) for _ in range(40)]
            self.server.advance(10)
            began, goal = self.server.clock.seconds(), self.moves.count(1) + 6000
            self.flood(sockets, 150)
            for _ in range(100):
                if self.moves.count(1) == goal:
                    return self.server.clock.seconds() - began
                # A fake clock runs all that is due at once, so this needs timers.
                for delay in range(10) if company else ():
                    self.server.clock.callLater(
                        delay, company.send, {"type": "ping"}, settle=False
                    )
                self.server.advance(0.1)
            raise AssertionError("The flood never ends")

        self.assertLess(seconds_taken(None), 6.3)
        self.assertGreater(seconds_taken(self.player(HONEST)), 9)

    def test_replays_take_turns_with_moves_and_too_many_get_429(self):
        heavy, honest = self.player(HEAVY), self.player(HONEST)
        self.flood([heavy], 150)
        self.server.advance(1)
        self.patch(Tally, "open_past", True)
        self.moves.clear()
        path = f"/api/v1/rooms/{heavy.room}/history/150"
        settle, self.server.settle = self.server.settle, lambda: None
        asking = [self.server.begin("GET", path, address=HEAVY) for _ in range(40)]
        honest.send(command(1, amount=2))
        self.server.settle = settle
        self.server.advance(20)
        self.assertLess(self.moves.index(2), 50)
        statuses = [each.answer().status for each in asking]
        self.assertEqual((statuses.count(200), statuses.count(429)), (33, 7))


class Bytes(SharesTest):
    settings = ("limits.stored_megabytes_per_hour=0.6",)

    def test_past_its_budget_an_address_waits_and_its_requests_get_429(self):
        heavy, honest = [self.player(HEAVY) for _ in range(10)], self.player(HONEST)
        self.flood(heavy, 150)
        self.server.advance(10)
        self.assertIn(len(self.moves), range(400, 800))
        refused = self.server.request("GET", "/api/v1/games", address=HEAVY)
        self.assertProblem(refused, 429, "too_fast")
        honest.send(command(1, amount=2))
        self.assertEqual(self.moves[-1], 2)


class Merging(ServerTest):
    def test_a_run_of_renames_is_one_entry_and_each_is_answered_in_order(self):
        room, (token,) = self.server.table("tally", 1)
        socket, before = self.server.hello(room, token), self.server.state(room)["seq"]
        renames = [command(id, "rename", name=f"N{id}") for id in range(1, 51)]
        socket.send(*renames, command(51))
        answered = [each.get("ack", each.get("id")) for each in socket.take()]
        self.assertEqual([id for id in answered if id], list(range(1, 52)))
        state = self.server.state(room)
        self.assertEqual(
            (state["seq"] - before, state["players"][0]["name"]), (3, "N50")
        )
