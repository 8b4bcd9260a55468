"""What moderation keeps of a person, and what the operator can do for one."""

from gameserv.community.feature import faults
from gameserv.community.moderation.tables import reports
from gameserv.store.schema import tables
from tests.community.moderation.test_moderation import THEIRS, ModerationTest
from tests.support.people import Person


class Reported(ModerationTest):
    def setUp(self):
        super().setUp()
        self.ana, self.bo = Person(self.server, "Anastazija"), Person(self.server, "Bo")
        self.anas, bos = self.ana.join(self.room), self.bo.join(self.room)
        for token, text in (self.token, "rude"), (self.anas, "stop"), (bos, "aside"):
            self.post("chat", {"text": text}, token)
        self.post("reports", {"player": 1, "reason": "He knows my street"}, self.anas)
        self.server.advance(1)

    def test_erasure_takes_a_reporter_and_a_bystander_out(self):
        for person in self.ana, self.bo:
            person.call("DELETE", "me")
        self.server.advance(61)
        stored = repr([[*self.server.store.dump(table)] for table in tables()])
        for trace in "Anastazija", "street", '"stop', "aside", self.ana.id, self.bo.id:
            self.assertNotIn(trace, stored)
        self.assertIn("rude", str(self.lists()["reports"]))

    def test_erasure_reads_no_report_of_other_people(self):
        self.server.store.sql("UPDATE reports SET details = 'not JSON, nor even bytes'")
        self.assertEqual(Person(self.server).call("DELETE", "me").status, 200)

    def test_the_export_has_reports_and_bans_but_betrays_no_reporter(self):
        self.admin("POST", "bans", {"target": self.troll.id, "reason": "Threats"})
        (made,) = self.ana.get("me/export")["reports"]
        self.assertEqual(made["reason"], "He knows my street")
        self.assertNotIn(THEIRS, str(made))
        exported = self.troll.get("me/export")
        (about,), (ban,) = exported["reports"], exported["bans"]
        self.assertEqual((about["chat"], about["address"]), (["rude"], THEIRS))
        self.assertEqual((ban["reason"], exported["last_address"]), ("Threats", THEIRS))
        for secret in "Anastazija", "street", self.ana.id:
            self.assertNotIn(secret, str(exported))

    def test_one_whom_the_room_has_forgotten_is_reported_by_their_chat(self):
        self.server.remove(self.room, self.token, 1)
        for number in range(4, 104):
            self.server.advance(0.02)
            self.server.remove(self.room, self.server.join(self.room), number)
        self.assertEqual(self.post("reports", {"player": 1}, self.host).status, 201)
        players = self.lists()["reports"][0]["details"]["players"]
        self.assertIn({"player": 1, "name": "Troll", "person": self.troll.id}, players)

    def test_reports_come_in_pages_of_a_bounded_size(self):
        self.patch(reports, "_PAGE_BYTES", 1)
        self.post("reports", {"player": 1}, self.host)
        first = self.lists()
        last = self.lists(f"?after={first['next']}")
        self.assertEqual((first["report_count"], last["next"]), (2, None))
        reporters = [
            e["details"]["reporter"] for e in first["reports"] + last["reports"]
        ]
        self.assertEqual(reporters, [0, 2])


class Operator(ModerationTest):
    def people(self, query=""):
        return self.admin("GET", f"people{query}").json

    def test_lists_and_finds_people(self):
        for number in range(50):
            self.server.advance(0.01)
            Person(self.server, f"Member {number}")
        first = self.people()
        (oldest,) = self.people(f"?after={first['next']}")["people"]
        self.assertEqual((len(first["people"]), oldest["name"]), (50, "Troll"))
        for text in "ROL", self.troll.id:
            self.assertEqual(self.people(f"?q={text}")["people"], [oldest])
        self.assertEqual(self.people("?q=%25")["people"], [])
        (room,) = self.admin("GET", "search").json["rooms"]
        self.assertEqual(room["people"], ["Troll"])

    def test_renames_a_person_and_the_seats_with_that_name(self):
        path = f"people/{self.troll.id}"
        self.assertEqual(self.admin("POST", path, {"name": " "}).status, 422)
        self.admin("POST", path, {"name": "Tom"})
        self.assertEqual(self.troll.get("me")["name"], "Tom")
        self.assertEqual(self.server.state(self.room)["players"][1]["name"], "Tom")

    def test_removes_a_person(self):
        self.admin("POST", f"people/{self.troll.id}/links")
        self.assertEqual(self.admin("DELETE", f"people/{self.troll.id}").status, 200)
        self.assertFalse(self.socket.connected)
        self.assertEqual(self.troll.call("GET", "me").status, 401)
        self.assertEqual(self.admin("DELETE", f"people/{self.troll.id}").status, 404)
        self.server.advance(61)
        self.assertEqual(
            (self.people()["people"], [*faults(self.server.store)]), ([], [])
        )
        self.assertEqual([e["action"] for e in self.lists()["log"]], ["erase", "link"])

    def test_gives_a_code_to_one_who_has_no_device_left(self):
        (device,) = self.troll.get("me/devices")["devices"]
        self.troll.call("DELETE", f"me/devices/{device['id']}")
        old, new = (self.admin("POST", f"people/{self.troll.id}/links") for _ in "ab")
        self.assertEqual(new.status, 201)
        self.server.clock.advance(23 * 3600)
        replaced, used, again = (
            self.server.request("POST", "/api/v1/people/link", {"code": e.json["code"]})
            for e in (old, new, new)
        )
        self.assertEqual((replaced.status, again.status), (403, 403))
        self.assertEqual(Person(self.server, made=used.json).get("me")["name"], "Troll")
        self.assertEqual(self.admin("POST", "people/nobody/links").status, 404)

    def test_a_player_who_was_away_learns_that_the_room_was_closed(self):
        path = f"/api/v1/closed-rooms/{self.room}"
        self.assertEqual(self.from_there(path).json, {"closed": False})
        self.admin("DELETE", f"rooms/{self.room}")
        self.assertIs(self.socket.take()[-1]["closed"], True)
        self.assertEqual(self.from_there(path).json, {"closed": True})
