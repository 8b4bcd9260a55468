from attrs import frozen, make_class
from hypothesis import given
from hypothesis import strategies as st
from twisted.logger import capturedLogs
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Game, Setup, Start
from gameserv.engine.catalog import Rulebook
from gameserv.engine.room.roster import Hold, Player, Roster
from tests.support.memory import MemoryServer, ServerTest
from tests.support.seeded import seeded


class Loading(ServerTest):
    settings = ("limits.messages_per_second=0",)

    def setUp(self):
        super().setUp()
        self.room, (self.token,) = self.server.table("tally", players=1)
        self.server.hello(self.room, self.token).send(
            *(
                {"type": "command", "id": n, "command": {"type": "add"}}
                for n in range(450)
            )
        )

    def total(self):
        self.server.restart()
        return self.server.state(self.room, self.token)["view"]["total"]

    def test_one_transaction_stores_a_burst(self):
        self.assertLess(self.server.store.commits, 5)

    def test_a_snapshot_bounds_what_is_replayed(self):
        self.assertLess(len(self.server.store.load(self.room, None, True).entries), 200)
        self.server.store.sql("UPDATE entries SET body = x'00' WHERE seq < 300")
        self.assertEqual(self.total(), 450)

    def test_snapshots_are_only_a_cache(self):
        self.server.store.sql("UPDATE snapshots SET body = x'7b7d'")
        self.assertEqual(self.total(), 450)
        self.server.store.sql("DELETE FROM snapshots")
        self.assertEqual(self.total(), 450)

    def test_an_unreadable_room_is_reported_once_and_harms_no_other(self):
        other = self.server.create("go")
        self.server.store.sql("DELETE FROM entries WHERE seq = 440")
        self.server.restart()
        with capturedLogs() as logs:
            for _ in range(2):
                answer = self.server.request("GET", f"/api/v1/rooms/{self.room}")
                self.assertProblem(answer, 500, "unreadable")
        self.assertEqual([str(log["error"]) for log in logs], ["entry 440 is missing"])
        self.assertEqual(self.server.state(other)["status"], "playing")

    def test_requests_that_arrive_during_a_load_share_one_room(self):
        self.server.restart()
        self.server.disk.held = True
        path, body = f"/api/v1/rooms/{self.room}/commands", {"command": {"type": "add"}}
        waiting = [self.server.begin("POST", path, body, self.token) for _ in range(2)]
        self.server.disk.release()
        self.server.settle()
        self.assertEqual([each.answer().status for each in waiting], [200, 200])
        self.assertEqual(self.total(), 452)


def walker(version, command, field):
    """A game whose command and state field go by these names."""
    Step = make_class(command, {}, frozen=True)
    State = frozen(type("State", (), {"__annotations__": {field: int}}))

    class Walker(Game[State]):
        setup = Setup(players=1, start=Start.WHEN_FULL)
        commands = (Step,)

        def start(self, options, seats, random):
            return State(10)

        def legal(self, state, player):
            return [Step()]

        def evolve(self, state, move):
            return State(getattr(state, field) + 1)

        def view(self, state, player):
            return state

        def result(self, state):
            return None

        def upcast(self, version, kind, fields):
            if kind == "state":
                return kind, {"metres": fields["paces"]}
            return {"step": "stride"}.get(kind, kind), fields

    Walker.version = version
    return {"walker": Rulebook("walker", Walker)}


class Versions(SynchronousTestCase):
    def test_old_records_are_upcast_and_newer_ones_refused(self):
        server = MemoryServer(games=walker(1, "Step", "paces"))
        room, (token,) = server.table("walker", players=1)
        server.command(room, token, "step")
        server.games = walker(2, "Stride", "metres")
        server.restart()
        server.command(room, token, "stride")
        self.assertEqual(server.state(room)["view"], {"metres": 12})
        server.games = walker(1, "Step", "paces")
        server.restart()
        self.assertEqual(
            server.request("GET", f"/api/v1/rooms/{room}").json["code"], "unreadable"
        )


class Rosters(SynchronousTestCase):
    @seeded(100)
    @given(st.lists(st.integers(0, 9)))
    def test_a_roster_keeps_the_order_of_a_list(self, toggles):
        roster, expected = Roster(), []
        for id in toggles:
            if id in expected:
                roster = roster.remove(id)
                expected.remove(id)
            else:
                roster = roster.add(Player(id, "Ana", Hold.TOKEN))
                expected.append(id)
        self.assertEqual(roster.seats(), tuple(expected))
        self.assertEqual(roster, Roster.of(roster))
