"""One tournament on several nodes, and on PostgreSQL."""

from gameserv.community.feature import faults
from tests.cluster.nodes import ClusterTest
from tests.community.tournaments.test_routes import DEAD
from tests.support.people import RESIGN, Person


class Nodes(ClusterTest):
    def setUp(self):
        super().setUp()
        self.people = [Person(self.three, f"P{n}") for n in range(4)]
        self.organiser = self.people[0]
        plan = {"name": "Cup", "format": "swiss", "game": "go"}
        made = self.organiser.call("POST", "tournaments", plan).json
        self.path = f"tournaments/{made['id']}"
        for each in self.people:
            each.call("POST", f"{self.path}/entrants", {"name": each.name})

    def begin_round(self, node):
        key = {"Person-Key": self.organiser.key}
        return node.begin("POST", f"/api/v1/{self.path}/rounds", {}, headers=key)

    def pass_time(self, seconds):
        for node in self.cluster.nodes:
            now = node.store.wall_clock()
            node.store.wall_clock = lambda now=now: now + seconds
        self.cluster.advance(3)

    def tables(self):
        (round,) = self.organiser.get(self.path)["rounds"]
        stored = self.cluster.db.rows("SELECT id FROM rooms")
        self.assertEqual(sorted(stored), sorted((t["room"],) for t in round["tables"]))
        return round["tables"]

    def test_two_nodes_that_pair_at_once_make_one_round(self):
        execute, others = self.one.store.execute, []

        def overtaken(*statements):
            self.one.store.execute = execute
            others.append(self.begin_round(self.two))
            return execute(*statements)

        self.one.store.execute = overtaken
        self.assertEqual(self.begin_round(self.one).answer().json["code"], "round_open")
        self.assertEqual((others[0].answer().status, len(self.tables())), (201, 2))

    def test_others_finish_what_a_dead_node_began(self):
        commit = self.one.store.commit

        def last_commit(writes, now):
            commit(writes, now)
            self.one.disk.held = bool(writes)

        self.one.store.commit = last_commit
        self.assertIsNone(self.begin_round(self.one).answer())
        DEAD.append(self.one.disk)
        self.die(self.one)
        self.pass_time(11)
        tables = self.tables()
        for table in tables:
            tokens = [self.people[n].join(table["room"]) for n in table["entrants"]]
            self.three.command(table["room"], tokens[1], RESIGN)
        self.die(self.two)
        self.pass_time(21)
        standings = self.organiser.get(self.path)["standings"]
        self.assertEqual(
            {each["entrant"]: each["points"] for each in standings},
            {n: n == t["entrants"][0] for t in tables for n in t["entrants"]},
        )
        self.organiser.call("DELETE", "me")
        self.assertEqual(self.people[1].get(self.path)["organiser"], "P1")
        self.assertEqual(list(faults(self.three.store)), [])
