from functools import partial

from gameserv.community.feature import faults
from gameserv.community.ratings import skill as ratings
from gameserv.community.ratings import tables
from gameserv.store.base import StoreConflict
from tests.community.people.test_identity import PeopleTest
from tests.support.people import (
    RESIGN,
    Person,
    beat,
    duel,
    everybody_moves,
    open_the_game,
)


class Ratings(PeopleTest):
    settings = ("admin.key=a-long-secret-key",)

    def test_a_win_moves_both_and_shows_everywhere(self):
        beat(self.ana, self.bo)
        self.assertEqual((self.ana.rating(), self.bo.rating()), (1605, 1395))
        (match,) = self.bo.get("me/matches")["matches"]
        self.assertEqual([each["change"] for each in match["ratings"]], [105, -105])
        board = self.bo.get("games/go/leaderboard")["people"]
        self.assertEqual([each["id"] for each in board], [self.ana.id, self.bo.id])
        self.assertTrue(board[0]["provisional"])
        for _ in range(9):
            beat(self.bo, self.ana)
        (rating,) = self.bo.get(f"people/{self.ana.id}/profile")["ratings"]
        past = [each["rating"] for each in rating["history"]]
        self.assertEqual((len(past), past), (10, sorted(past, reverse=True)))
        self.assertFalse(rating["provisional"])

    def test_a_match_counts_once_after_a_crash_and_in_a_race(self):
        beat(self.ana, self.bo)
        store = self.server.store
        (pending,) = tables.pending(store, 10)
        self.server.restart()
        self.server.advance(3)
        self.assertEqual(tables.pending(store, 10), [])
        self.assertRaises(StoreConflict, ratings._rate, store, pending)
        self.assertEqual(self.ana.get("me")["ratings"][0]["games"], 1)
        self.assertEqual([*faults(store)], [])
        store.sql("UPDATE ratings SET mu = 99")
        self.assertEqual([count for _, count in faults(store)], [2])

    def test_partners_gain_together_and_a_leaver_loses(self):
        people = [self.ana, self.bo, Person(self.server), Person(self.server)]
        room = self.server.create("bela", rated=True)
        tokens = [each.join(room) for each in people]
        everybody_moves(self.server, room, tokens)
        self.server.remove(room, tokens[1], 1)
        gained = [each.rating() > 1500 for each in people]
        self.assertEqual(gained, [True, False, True, False])

    def test_a_leaver_of_a_game_that_goes_on_loses_and_cannot_rejoin_it(self):
        people = [self.ana, self.bo, Person(self.server)]
        room = self.server.create("cardsity", rated=True)
        tokens = [each.join(room) for each in people]
        self.server.command(room, tokens[0], "start")
        everybody_moves(self.server, room, tokens)
        self.server.advance(15)
        self.server.remove(room, tokens[1], 1)
        self.assertProblem(self.bo.try_join(room), 409, "already_started")
        self.server.advance(300)
        self.assertLess(self.bo.rating(), 1500)
        self.assertGreater(self.ana.rating(), 1500)

    def test_it_seats_no_guest_or_bot_and_the_host_removes_nobody(self):
        room = self.server.create("go", options={"duel": True}, rated=True)
        host = self.ana.join(room)
        self.assertProblem(self.server.try_join(room), 403, "person_required")
        self.assertProblem(self.server.try_bot(room, host), 403, "rated")
        self.assertFalse(self.server.state(room, host)["can_add_bot"])
        self.bo.join(room)
        self.assertProblem(self.server.remove(room, host, 1), 403, "rated")
        self.server.hello(room, host)
        self.server.advance(121)
        self.assertProblem(self.server.try_bot(room, host, player=1), 403, "rated")
        self.assertNotIn("stand_in", str(self.server.state(room, host)["may"]))

    def test_casual_and_aborted_matches_do_not_count(self):
        room, *tokens = duel(self.server, self.ana, self.bo, rated=False)
        self.server.command(room, open_the_game(self.server, room, *tokens), RESIGN)
        room, *tokens = duel(self.server, self.ana, self.bo)
        open_the_game(self.server, room, *tokens)
        self.server.request(
            "DELETE", f"/api/v1/admin/rooms/{room}/players/1", None, "a-long-secret-key"
        )
        played = self.ana.get("me/matches")["matches"]
        self.assertEqual([each["rated"] for each in played], [False] * 2)
        self.assertIsNone(self.ana.rating())

    def test_quick_play_prefers_a_close_rating(self):
        strong, weak = Person(self.server), Person(self.server)
        beat(strong, weak), beat(self.ana, self.bo)
        rooms = {}
        for person in weak, strong:
            make = partial(
                self.server.create, "go", listed=True, options={"duel": True}
            )
            make(rated=False)
            person.join(rooms.setdefault(person, make(rated=True)))
        body = {"game": "go", "name": "x", "rated": True, "options": {"duel": True}}
        for person, rival in (self.ana, strong), (self.bo, weak):
            self.assertEqual(
                person.call("POST", "quick-play", body).json["id"], rooms[rival]
            )
        guest = self.server.request("POST", "/api/v1/quick-play", body)
        self.assertProblem(guest, 403, "person_required")
