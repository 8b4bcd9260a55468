"""Who may list a person's matches and opponents, and what never expires."""

from gameserv.engine.room.terms import Terms
from tests.support.memory import ServerTest
from tests.support.people import RESIGN, Person, beat, duel, open_the_game


class HistoryTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.ana, self.bo = Person(self.server), Person(self.server, "Bo")

    def finish(self, room, *tokens):
        self.server.command(room, open_the_game(self.server, room, *tokens), RESIGN)
        return room

    def casual(self, rival):
        return self.finish(*duel(self.server, self.ana, rival, rated=False))

    def at_a_table(self):
        rules, seats = self.server.games["go"], (self.ana.id, self.bo.id)
        options, terms = rules.read_options({"duel": True}), Terms(False, seats, False)
        room = self.server.run(self.server.rooms.create(rules, options, terms=terms)).id
        return self.finish(room, self.ana.join(room), self.bo.join(room))


class Lists(HistoryTest):
    def test_only_members_see_casual_matches(self):
        rated, casual = beat(self.ana, self.bo), self.casual(self.bo)
        table, path = self.at_a_table(), f"people/{self.ana.id}/matches"
        found = self.server.request("GET", f"/api/v1/{path}").json["matches"]
        self.assertEqual([each["room"] for each in found], [table, rated])
        self.assertEqual(found[1], self.ana.get("me/matches")["matches"][2])
        self.server.restart("site.invitation=a code for the club")
        found = self.bo.get(path)["matches"]
        self.assertEqual([each["room"] for each in found], [table, casual, rated])
        self.assertEqual(self.bo.call("GET", "people/nobody/matches").status, 404)

    def test_whoever_follows_a_profile_to_a_room_reads_no_earlier_chat(self):
        def lines(room, **how):
            path = f"/api/v1/rooms/{room}/chat"
            return len(self.server.request("GET", path, **how).json["messages"])

        rated, casual = (
            duel(self.server, self.ana, self.bo, rated=each) for each in (True, False)
        )
        for room, token, _ in rated, casual:
            path = f"/api/v1/rooms/{room}/chat"
            self.server.request("POST", path, {"text": "Call me"}, token=token)
        self.assertEqual(lines(rated[0], token=rated[2]), 1)
        self.assertEqual([lines(rated[0]), lines(casual[0])], [0, 1])
        self.server.restart("site.invitation=a code for the club")
        self.assertEqual(lines(casual[0], headers={"Person-Key": self.bo.key}), 0)

    def test_an_opponents_nickname_hides_them_unless_it_was_rated(self):
        cy, di, ed = (Person(self.server, name) for name in ("Cy", "Di", "Ed"))
        cy.name = di.name = "Nick"
        for rival in self.bo, cy, ed, self.bo:
            self.casual(rival)
        beat(self.ana, di)
        ed.call("POST", "me", {"name": "Edward Real"})
        self.assertEqual(
            self.ana.get("me/opponents")["opponents"],
            [
                {"id": di.id, "name": "Di", "bot": False},
                {"id": self.bo.id, "name": "Bo", "bot": False},
            ],
        )


class Expiry(HistoryTest):
    settings = ("expiry.finished_hours=0.01", "expiry.abandoned_hours=0.01")

    def exist(self, *rooms):
        query = "SELECT 1 FROM rooms WHERE id = ?"
        return [bool(self.server.store.sql(query, room)) for room in rooms]

    def test_rated_and_tournament_matches_stay_unless_the_operator_says(self):
        rated, table = beat(self.ana, self.bo), self.at_a_table()
        unplayed = self.server.create("go", options={"duel": True}, rated=True)
        rooms = rated, table, self.casual(self.bo), unplayed
        self.server.advance(120)
        self.assertEqual(self.exist(*rooms), [True, True, False, False])
        record = self.server.request("GET", f"/go/rooms/{rated}/game.sgf")
        self.assertEqual(record.status, 200)
        self.server.restart("expiry.contest_hours=0.01")
        self.server.advance(120)
        self.assertEqual(self.exist(rated, table), [False, False])

    def test_only_people_who_never_played_and_stay_away_are_erased(self):
        self.casual(self.bo)
        idle, watcher = Person(self.server, "Idle"), Person(self.server, "Watcher")
        for days, status in (89, 200), (2, 404):
            self.server.clock.advance(days * 86400)
            self.server.advance(1)
            self.assertEqual(watcher.get("me")["name"], "Watcher")
            answer = watcher.call("GET", f"people/{idle.id}/profile")
            self.assertEqual(answer.status, status)
        self.assertEqual(self.bo.get("me")["name"], "Bo")
