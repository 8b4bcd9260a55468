"""A person's devices, rooms and matches; exporting and erasing them."""

from gameserv.community.feature import faults
from gameserv.rooms.stored.audit import problem_with
from gameserv.store.schema import tables
from tests.support.memory import ServerTest
from tests.support.people import RESIGN, Person, beat, duel, open_the_game

VOTE = {"type": "vote", "point": 40}


class PeopleTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.ana, self.bo = Person(self.server, "Anastazija"), Person(self.server, "Bo")

    def stored(self):
        return repr([[*self.server.store.dump(table)] for table in tables()])


class Devices(PeopleTest):
    def link(self, code, **more):
        return self.server.request(
            "POST", "/api/v1/people/link", {"code": code}, **more
        )

    def test_a_second_device_gets_the_same_seat_in_a_full_locked_room(self):
        room, first, _ = duel(self.server, self.ana, self.bo)
        self.server.command(room, first, {"type": "configure", "password": "pw"})
        laptop = self.ana.on_another_device()
        self.assertTrue(laptop.get(f"rooms/{room}/invitation")["yours"])
        second = laptop.join(room)
        self.server.restart()
        self.assertNotEqual(first, second)
        for token in first, second:
            self.assertEqual(self.server.state(room, token)["you"]["player"], 0)
        self.assertEqual(laptop.id, self.ana.id)

    def test_a_code_works_once_as_people_type_it_and_for_five_minutes(self):
        code = self.ana.call("POST", "me/links").json["code"]
        self.assertEqual(self.link(f" {code[:4].upper()}-{code[4:]}").status, 201)
        self.assertProblem(self.link(code), 403, "unknown_code")
        code = self.ana.call("POST", "me/links").json["code"]
        self.server.clock.advance(301)
        self.assertProblem(self.link(code), 403, "unknown_code")

    def test_guessing_is_limited_and_no_key_or_code_is_stored(self):
        code = self.ana.call("POST", "me/links").json["code"]
        self.assertEqual([self.link("x").status for _ in range(61)][-2:], [403, 429])
        self.assertEqual(self.link(code).status, 429)
        self.assertNotIn(code, self.stored())
        self.assertNotIn(self.ana.key, self.stored())
        self.assertEqual(self.link(code, address="10.0.0.2").status, 201)
        self.bo.key = "wrong"
        statuses = [self.bo.call("GET", "me").status for _ in range(61)]
        self.assertEqual(statuses[-2:], [401, 429])
        self.assertEqual(self.ana.get("me")["name"], "Anastazija")

    def test_a_revoked_device_loses_its_key_token_and_socket(self):
        room, kept, _ = duel(self.server, self.ana, self.bo)
        lost = self.ana.on_another_device()
        token = lost.join(room)
        sockets = [self.server.hello(room, each) for each in (kept, token)]
        (other,) = (
            d for d in self.ana.get("me/devices")["devices"] if not d["current"]
        )
        self.assertEqual(
            self.bo.call("DELETE", f"me/devices/{other['id']}").status, 404
        )
        self.assertEqual(
            self.ana.call("DELETE", f"me/devices/{other['id']}").status, 200
        )
        self.assertEqual([each.close_code for each in sockets], [None, 1000])
        self.assertProblem(lost.call("GET", "me"), 401, "unknown_person")
        self.assertEqual(self.server.try_command(room, token, VOTE).status, 401)
        self.server.command(room, kept, VOTE)

    def test_a_removed_person_cannot_come_back_but_a_leaver_can(self):
        room = self.server.create("tally")
        host, token = self.ana.join(room), self.bo.join(room)
        self.server.remove(room, token, 1)
        self.bo.join(room)
        self.server.remove(room, host, 2)
        self.server.restart()
        self.assertProblem(self.bo.on_another_device().try_join(room), 403, "removed")

    def test_a_second_quick_play_keeps_the_seat(self):
        body = {"game": "fingers", "name": "Ana"}
        first, second = (self.ana.call("POST", "quick-play", body) for _ in range(2))
        self.assertEqual(first.json, second.json)


class MyGames(PeopleTest):
    def test_rooms_where_it_is_your_turn_come_first(self):
        mine, token, _ = duel(self.server, self.ana, self.bo)
        theirs, *_ = duel(self.server, self.bo, self.ana)
        finished = beat(self.ana, self.bo)

        def rooms():
            return [(e["id"], e["your_turn"]) for e in self.ana.get("me")["rooms"]]

        self.assertEqual(rooms(), [(mine, True), (theirs, False), (finished, False)])
        self.server.command(mine, token, VOTE)
        self.assertEqual(dict(rooms())[mine], False)
        self.server.remove(mine, token, 0)
        self.assertNotIn(mine, dict(rooms()))

    def test_matches_are_paged_newest_first_and_outlive_their_room(self):
        self.server.restart("expiry.finished_hours=0.01")
        room, black, white = duel(self.server, self.ana, self.bo, rated=False)
        for number in range(51):
            self.server.command(room, white if number else black, RESIGN)
            for token in (black, white) if number < 50 else ():
                self.server.command(room, token, "rematch")
            self.server.advance(0.05)
        wins = [each["wins"] for each in self.server.state(room)["players"]]
        self.assertEqual(wins, [50, 1])
        self.server.advance(120)
        page = self.ana.get("me/matches")
        last = self.ana.get(f"me/matches?after={page['next']}")
        self.assertEqual((len(page["matches"]), last["next"]), (50, None))
        (first,) = last["matches"]
        self.assertEqual((first["room"], first["replayable"]), (room, False))
        self.assertEqual(first["result"]["winners"], [1])
        self.assertEqual(first["result"]["standings"][0]["name"], "Bo")

    def test_a_match_whose_last_entry_is_lost_has_no_record(self):
        room, token, _ = duel(self.server, self.ana, self.bo)
        self.server.store.failing = True
        self.assertEqual(self.server.try_command(room, token, RESIGN).status, 503)
        self.server.store.failing = False
        self.assertEqual(self.ana.get("me/matches")["matches"], [])


class Erasure(PeopleTest):
    def test_the_export_has_what_is_stored(self):
        room = beat(self.ana, self.bo)
        token = self.ana.join(room)
        self.server.request("POST", f"/api/v1/rooms/{room}/chat", {"text": "gg"}, token)
        exported = self.ana.get("me/export")
        self.assertEqual([line["text"] for line in exported["chat"]], ["gg"])
        for part in "devices", "ratings", "seats", "matches":
            self.assertEqual(len(exported[part]), 1, part)

    def test_nothing_of_the_person_stays_and_the_rival_keeps_everything(self):
        self.server.restart(
            "webhooks.url=http://127.0.0.1/", "webhooks.secret=whsec_c2VjcmV0"
        )
        self.server.poster.status = 500
        finished = beat(self.bo, self.ana)
        running, token, white = duel(self.server, self.ana, self.bo)
        open_the_game(self.server, running, token, white)
        self.server.command(running, token, {"type": "rename", "name": "Stasya"})
        chat = f"/api/v1/rooms/{running}/chat"
        self.server.request("POST", chat, {"text": "my address"}, token)
        long = self.server.create("tally", listed=True)
        host, _ = self.bo.join(long), self.ana.join(long)
        for count in range(250):
            self.server.advance(0.01)
            self.server.command(long, host, "add")
            if count == 100:
                self.server.remove(long, host, 1)

        self.assertEqual(self.ana.call("DELETE", "me").status, 200)
        self.assertProblem(self.ana.call("GET", "me"), 401, "unknown_person")
        for trace in "Anastazija", "Stasya", "my address":
            self.assertNotIn(trace, self.stored())
        self.assertNotIn("Anastazija", str(self.server.state(finished)))
        self.server.advance(61)
        self.assertNotIn(self.ana.id, self.stored())

        me, matches = self.bo.get("me"), self.bo.get("me/matches")["matches"]
        self.assertEqual((me["ratings"][0]["games"], len(matches)), (2, 2))
        names = [each["name"] for each in matches[0]["result"]["standings"]]
        self.assertEqual(names, ["Bo", "(erased)"])
        store, games = self.server.store, self.server.games
        for room, game in (finished, "go"), (running, "go"), (long, "tally"):
            self.assertIsNone(problem_with(store, games[game], room))
        self.assertEqual([*faults(store)], [])
