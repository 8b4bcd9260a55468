from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.engine.catalog import Rulebook
from gameserv.store.keyvalue import KeyValueStore
from tests.support.memory import MemoryServer
from tests.support.toys import Fingers


def read_bonus(options, shelf):
    bonus = shelf.get(f"bonus {options.goal}")
    if bonus is None:
        raise Refusal("no_bonus", "There is no such bonus.")
    return int(bonus)


class Prepared(Fingers):
    prepare = f"{__name__}:read_bonus"

    def start(self, bonus, seats, random):
        return evolve(super().start(None, seats, random), earlier=bonus)

    def view(self, state, player):
        return {"bonus": state.earlier}


class Shelves(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(games={"prepared": Rulebook("prepared", Prepared)})
        self.shelf = KeyValueStore(self.server.store, "prepared")

    def test_each_game_has_its_own(self):
        other = KeyValueStore(self.server.store, "other")
        self.assertEqual(
            [s.count("n") for s in (self.shelf, self.shelf, other)], [1, 2, 1]
        )
        for key in "deck 2", "deck 1", "decl":
            self.shelf.put(key, b"x")
        self.assertEqual(
            (self.shelf.keys("deck"), other.get("decl")), (["deck 1", "deck 2"], None)
        )

    def test_a_claim_has_one_holder(self):
        self.assertEqual(
            [self.shelf.claim("Ana", who) for who in (b"1", b"2")], [b"1"] * 2
        )
        self.assertEqual(
            [self.shelf.remove("Ana", who) for who in (b"2", b"1")], [False, True]
        )

    def test_a_restart_frees_only_the_claims_of_connections(self):
        self.shelf.claim("login", b"1", until_restart=True)
        self.shelf.claim("table", b"1")
        self.server.restart()
        self.assertEqual(self.shelf.keys(""), ["table"])

    def test_prepare_checks_options_and_is_read_afresh_at_the_start(self):
        made = self.server.request("POST", "/api/v1/rooms", {"game": "prepared"})
        self.assertEqual(made.json["code"], "no_bonus")
        self.shelf.put("bonus 1", b"5")
        room, (host, _) = self.server.table("prepared", goal=1)
        refused = self.server.try_command(
            room, host, {"type": "configure", "options": {"goal": 2}}
        )
        self.assertEqual(refused.json["code"], "no_bonus")
        self.shelf.put("bonus 1", b"7")
        self.server.command(room, host, "start")
        self.shelf.remove("bonus 1")
        self.server.restart()
        self.assertEqual(self.server.state(room)["view"], {"bonus": 7})
