"""How much slow hashing a flood can queue."""

from gameserv.rooms.admission import joining
from gameserv.store import credentials
from tests.support.memory import ServerTest

ROOMS = "/api/v1/rooms"


class Floods(ServerTest):
    settings = "limits.messages_per_second=0", "limits.password_attempts_per_minute=3"

    def setUp(self):
        super().setUp()
        self.patch(credentials, "_SCRYPT_COST", 1)
        self.patch(joining, "MOST_WAITING", 4)
        self.room = self.server.create("go", password="right")
        self.checked, matches = [], credentials.password_matches
        self.patch(
            credentials,
            "password_matches",
            lambda word, stored: self.checked.append(word) or matches(word, stored),
        )
        self.server.hasher.held = True

    def watch(self, password, address="127.0.0.1"):
        headers = {"Room-Password": password}
        path = f"{ROOMS}/{self.room}"
        return self.server.begin("GET", path, headers=headers, address=address)

    def statuses(self, connections):
        self.server.hasher.release()
        self.server.settle()
        return [each.answer().status for each in connections]

    def test_a_flood_costs_its_limit_and_delays_another_address_by_one_hash(self):
        flood = [self.watch("wrong") for _ in range(20)]
        honest = self.watch("right", "127.0.0.2")
        self.assertEqual(
            self.statuses([*flood, honest]), [403] * 3 + [429] * 17 + [200]
        )
        self.assertEqual(self.checked, ["wrong", "right", "wrong", "wrong"])
        self.server.advance(20)
        self.assertEqual(self.watch("right").answer().status, 200)

    def test_hanging_up_buys_no_more_tries(self):
        for _ in range(20):
            self.watch("wrong").drop()
        self.statuses([])
        self.assertEqual(len(self.checked), 3)
        self.assertProblem(self.watch("right").answer(), 429, "too_fast")

    def test_a_party_with_the_right_password_costs_one_hash(self):
        party = [self.watch("right") for _ in range(20)]
        self.assertEqual(self.statuses(party), [200] * 20)
        self.assertEqual(self.checked, ["right"])

    def test_many_addresses_queue_only_so_much(self):
        flood = [self.watch("wrong", f"127.0.1.{n}") for n in range(6)]
        self.assertProblem(flood[-1].answer(), 429, "too_fast")
        self.assertEqual(self.statuses(flood), [403] * 4 + [429] * 2)

    def test_new_passwords_queue_only_so_much(self):
        body = {"game": "go", "password": "new"}
        self.server.begin("POST", ROOMS, body).drop()
        flood = [self.server.begin("POST", ROOMS, body) for _ in range(6)]
        self.assertEqual(self.statuses(flood), [201] * 4 + [429] * 2)
