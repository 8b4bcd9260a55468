"""A host who cheats, in every game."""

from itertools import permutations

from gameserv import Game
from gameserv.games.go.rules import Go
from tests.store.writes import everything
from tests.support.memory import ServerTest
from tests.support.people import (
    RESIGN,
    Person,
    beat,
    duel,
    everybody_moves,
    open_the_game,
)

RATED = {
    "bela": (4, {}),
    "booth": (2, {}),
    "cardsity": (3, {}),
    "go": (2, {"duel": True}),
    "memory": (2, {}),
}
KEY = "a key that is long enough"


class TermsTest(ServerTest):
    settings = ("limits.messages_per_second=0", "limits.rooms_per_minute=0")

    def setUp(self):
        super().setUp()
        self.people = [Person(self.server, name) for name in ("Ana", "Bo", "Cy", "Di")]
        self.ana, self.bo, self.cy, _ = self.people

    def try_create(self, game, **fields):
        return self.server.request("POST", "/api/v1/rooms", {"game": game, **fields})

    def start(self, game, count=None, **options):
        """A running rated match, and its tokens."""
        usual, rated = RATED[game]
        room = self.server.create(game, options=rated | options, rated=True)
        tokens = [each.join(room) for each in self.people[: count or usual]]
        if self.server.state(room)["status"] == "waiting":
            self.server.command(room, tokens[0], "start")
        return room, tokens

    def leave(self, room, tokens, player):
        self.assertEqual(self.server.remove(room, tokens[player], player).status, 200)

    def result(self, room):
        return self.server.state(room)["result"]


class Options(TermsTest):
    def test_unfair_options_cannot_be_rated(self):
        for game, options in [
            ("go", {"duel": True, "handicap": 2}),
            ("go", {"duel": True, "clock_seconds": 0.001}),
            ("go", {"duel": True, "komi": -50}),
            ("go", {}),
            ("memory", {"pairs": 1}),
            ("memory", {"turn_seconds": 0}),
            ("memory", {"layout": "stack"}),
            ("bela", {"turn_seconds": 0.01}),
            ("cardsity", {"wait_for_players": True}),
        ]:
            asked = {"options": options, "rated": True}
            self.assertProblem(self.try_create(game, **asked), 422, "not_rateable")
            quick = self.ana.call(
                "POST", "quick-play", {"game": game, "name": "A", **asked}
            )
            self.assertProblem(quick, 422, "not_rateable")
        room = self.server.create("go", options={"duel": True}, rated=True)
        change = {"type": "configure", "options": {"handicap": 9}}
        refused = self.server.try_command(room, self.ana.join(room), change)
        self.assertProblem(refused, 422, "not_rateable")

    def test_rated_quick_play_takes_unnamed_options_as_their_defaults(self):
        options = {"duel": True, "clock_seconds": 60}
        trap = self.server.create("go", options=options, rated=True, listed=True)
        self.ana.join(trap)
        asked = {"game": "go", "name": "B", "rated": True, "options": {"duel": True}}
        found = self.bo.call("POST", "quick-play", asked).json["id"]
        self.assertNotEqual(found, trap)
        self.assertEqual(self.cy.call("POST", "quick-play", asked).json["id"], found)

    def test_a_password_does_not_hide_what_a_rated_join_agrees_to(self):
        for rated in True, False:
            options = {"duel": True, "clock_seconds": 60}
            room = self.server.create("go", options=options, rated=rated, password="x")
            shown = self.bo.get(f"rooms/{room}/invitation")["options"]
            self.assertEqual(shown and shown["clock_seconds"], 60 if rated else None)

    def test_options_that_changed_before_a_join_need_consent(self):
        room = self.server.create("go", options={"duel": True}, rated=True)
        host = self.ana.join(room)
        self.server.command(room, host, {"type": "configure", "options": {"size": 19}})
        guest = self.bo.join(room)
        state = self.server.state(room, guest)
        self.assertEqual(
            [state[key] for key in ("status", "changed_options", "unagreed", "legal")],
            ["waiting", ["size"], [1], [{"type": "start"}]],
        )
        self.assertProblem(
            self.server.try_command(room, host, "start"), 409, "not_agreed"
        )
        self.server.command(room, host, {"type": "configure", "options": {"size": 13}})
        late = self.server.try_command(room, guest, "start", turn=state["turn"])
        self.assertProblem(late, 409, "too_late")
        self.server.command(room, guest, "start")
        self.assertEqual(self.server.state(room)["status"], "playing")


class RatedMatches(TermsTest):
    def test_leaving_loses_once_all_have_moved_and_no_rematch_comes_unasked(self):
        for game in RATED:
            room, tokens = self.start(game)
            self.assertEqual(Person(self.server).try_join(room).status, 409, game)
            everybody_moves(self.server, room, tokens)
            self.leave(room, tokens, 0)
            if game == "cardsity":  # which plays its round to the end
                self.server.advance(200)
            result = self.result(room)
            self.assertTrue(result["rated"], game)
            self.assertNotIn(0, result["winners"], game)
            (match, *_) = self.ana.get("me/matches")["matches"]
            changes = {each["player"]: each["change"] for each in match["ratings"]}
            self.assertLess(changes[0], 0, game)
            tokens[0] = self.ana.join(room)
            for token in tokens[1:]:
                self.server.command(room, token, "rematch")
            self.assertEqual(self.server.state(room)["status"], "over", game)

    def test_a_match_in_which_a_side_never_moved_changes_nothing(self):
        for game in RATED:
            room, tokens = self.start(game)
            for player in range(1, len(tokens)):
                self.leave(room, tokens, player)
            self.assertFalse(self.result(room)["rated"], game)
        room, tokens = self.start("go", clock_seconds=60)
        self.server.command(room, tokens[0], {"type": "vote", "point": 0})
        self.server.restart()
        self.server.advance(61)
        self.assertEqual(self.result(room)["reason"], "timeout")
        self.assertEqual([each.rating() for each in self.people], [None] * 4)

    def test_who_has_moved_outlasts_a_restart(self):
        room, black, white = duel(self.server, self.ana, self.bo)
        open_the_game(self.server, room, black, white)
        self.server.restart()
        self.server.command(room, white, RESIGN)
        self.assertGreater(self.ana.rating(), 1500)

    def test_the_host_of_a_booth_has_no_way_out(self):
        room, (host, guest) = self.start("booth")
        self.server.command(room, host, {"type": "join", "side": 1})
        for command in "play_alone", "quick_start", {"type": "join", "side": 2}:
            self.assertNotEqual(
                self.server.try_command(room, host, command).status, 200
            )
        self.server.command(room, guest, {"type": "join", "side": 2})
        self.assertProblem(
            self.server.try_command(room, host, "reset"), 403, "forbidden"
        )
        while not self.server.state(room, host)["legal"]:
            self.server.advance(1)
        joker = {"type": "place", "side": 1, "slot": 0, "part": "Avi"}
        self.assertProblem(
            self.server.try_command(room, host, joker), 409, "illegal_move"
        )

    def test_the_partner_of_a_leaver_gains_nothing_by_losing(self):
        room, tokens = self.start("go", 4, duel=False, teams=True)
        everybody_moves(self.server, room, tokens)
        self.leave(room, tokens, 0)
        self.server.command(room, tokens[2], RESIGN)
        lost, won = [self.ana, self.cy], [self.bo, self.people[3]]
        self.assertLess(max(each.rating() for each in lost), 1500)
        self.assertGreater(min(each.rating() for each in won), 1500)

    def test_the_leaderboard_has_the_provisional_last_and_nobody_who_is_banned(self):
        for number in range(10):
            beat(*[self.ana, self.bo][:: 1 if number % 2 else -1])
        beat(self.cy, self.people[3])
        self.server.store.sql(
            "INSERT INTO bans VALUES (?, 'person', '', 0, NULL, NULL)", self.bo.id
        )
        board = self.ana.get("games/go/leaderboard")["people"]
        self.assertEqual([each["name"] for each in board], ["Ana", "Cy", "Di"])
        self.assertGreater(board[1]["rating"], board[0]["rating"])

    def test_a_match_that_expires_has_a_record_and_a_webhook(self):
        self.server.restart(
            "expiry.abandoned_hours=0.01",
            "webhooks.url=http://hooks.test/",
            "webhooks.secret=whsec_" + "c2VjcmV0" * 4,
        )
        duel(self.server, self.ana, self.bo)
        self.server.advance(120)
        (match,) = self.ana.get("me/matches")["matches"]
        self.assertEqual(
            (match["result"]["reason"], match["rated"]), ("aborted", False)
        )
        self.assertIn(b'"match.ended"', self.server.poster.posts[-1][2])


class Tricks(TermsTest):
    def claims(self, room, token):
        may = self.server.state(room, token)["may"]
        return [each["player"] for each in may if each["type"] == "claim"]

    def test_with_no_clock_a_loser_cannot_stall_by_staying(self):
        for game, count in ("go", 2), ("bela", 3):
            room, tokens = self.start(game, count)
            everybody_moves(self.server, room, tokens)
            sockets = [self.server.hello(room, token) for token in tokens]
            self.server.advance(590)
            self.assertEqual(self.server.state(room)["absent"], [])
            self.server.advance(70)
            (absent,) = sockets[0].take()[-1]["absent"]
            loser = absent["player"]
            staller, rival = tokens[loser], tokens[loser - 1]
            self.assertEqual((absent["stalling"], self.claims(room, rival)), (True, []))
            self.server.command(room, staller, {"type": "rename", "name": "Slow"})
            self.server.restart()
            sockets = [self.server.hello(room, token) for token in tokens]
            self.server.advance(125)
            sockets[loser].drop()
            self.server.hello(room, staller)
            self.server.command(room, rival, {"type": "claim", "player": loser})
            self.assertTrue(self.result(room)["rated"], game)
            self.assertNotIn(loser, self.result(room)["winners"])

    def test_a_move_ends_stalling_and_other_rooms_have_none(self):
        rooms = [
            duel(self.server, self.ana, self.bo, **terms)
            for terms in ({}, {"rated": False}, {"clock_seconds": 1800})
        ]
        for room, *tokens in rooms:
            for token in tokens:
                self.server.hello(room, token)
        self.server.advance(721)
        self.assertEqual([self.claims(e[0], e[2]) for e in rooms], [[0], [], []])
        room, black, white = rooms[0]
        open_the_game(self.server, room, black, white)
        state = self.server.state(room)
        self.assertEqual((state["absent"], self.claims(room, white)), ([], []))
        self.assertTrue(state["players"][0]["host"])

    def test_a_silent_partner_neither_loses_the_match_nor_calls_it_off(self):
        room, tokens = self.start("go", 4, duel=False, teams=True)
        sockets = {n: self.server.hello(room, tokens[n]) for n in (0, 1, 3)}
        self.server.advance(130)
        for player, point in (0, 0), (1, 1), (3, 1):
            self.server.command(room, tokens[player], {"type": "vote", "point": point})
        claim = {"type": "claim", "player": 2}
        for token in tokens[:2]:
            refused = self.server.try_command(room, token, claim)
            self.assertProblem(refused, 409, "partner_present")
        sockets[0].drop()
        self.server.advance(160)
        self.server.command(room, tokens[1], claim)
        result = self.result(room)
        self.assertEqual((result["winners"], result["rated"]), ([1, 3], True))

    def test_a_setting_is_no_move(self):
        room, tokens = self.start("memory")
        self.server.command(room, tokens[0], {"type": "flip", "card": 0})
        self.server.command(room, tokens[1], {"type": "recolour", "colour": "#123"})
        self.leave(room, tokens, 1)
        self.assertFalse(self.result(room)["rated"])

    def test_in_rated_memory_one_can_resign_but_not_shuffle(self):
        room, tokens = self.start("memory")
        drag = {"type": "drag", "card": 0, "x": 0, "y": 0}
        refused = self.server.try_command(room, tokens[1], drag)
        self.assertProblem(refused, 403, "forbidden")
        for _ in "12":
            everybody_moves(self.server, room, tokens)
        self.server.command(room, tokens[0], RESIGN)
        self.assertLess(self.ana.rating(), 1500)

    def test_new_partners_need_consent_again(self):
        room, tokens = self.start("bela")
        self.server.command(room, tokens[0], RESIGN)
        for token in tokens[1:]:
            self.server.command(room, token, "rematch")
        self.server.command(room, tokens[0], {"type": "arrange", "seats": [0, 2, 1, 3]})
        self.server.command(room, tokens[0], "rematch")
        self.assertEqual(self.server.state(room)["rematch"]["agreed"], [0])

    def test_a_game_that_does_not_say_rates_only_its_defaults(self):
        self.patch(Go, "rates", Game.rates)
        self.assertEqual(self.try_create("go", rated=True).status, 201)
        odd = self.try_create("go", rated=True, options={"handicap": 9})
        self.assertProblem(odd, 422, "not_rateable")


class ReservedSeats(TermsTest):
    def test_each_gets_their_place_whoever_comes_first(self):
        ids = [each.id for each in self.people]
        for order in list(permutations(self.people))[::5]:
            room = self.server.create("bela", seats=ids, password="unknown to them")
            self.assertProblem(
                self.server.try_join(room, password="unknown to them"), 403, "reserved"
            )
            for person in order:
                (invited,) = person.get("me")["invitations"]
                self.assertEqual((invited["id"], invited["game"]), (room, "bela"))
                token = person.join(room)
                self.assertEqual(person.get("me")["invitations"], [])
            state = self.server.state(room, token)
            self.assertEqual(
                [each["name"] for each in state["players"]], ["Ana", "Bo", "Cy", "Di"]
            )
            self.assertEqual(state["status"], "playing")

    def test_the_host_can_neither_start_early_nor_move_anybody(self):
        room = self.server.create("memory", seats=[e.id for e in self.people[:3]])
        host, _ = self.bo.join(room), self.ana.join(room)
        self.assertProblem(self.people[3].try_join(room), 403, "reserved")
        self.assertProblem(
            self.server.try_command(room, host, "start"), 409, "not_agreed"
        )
        arrange = {"type": "arrange", "seats": [0, 1]}
        self.assertProblem(
            self.server.try_command(room, host, arrange), 403, "reserved"
        )

    def test_erasure_gives_up_a_seat_and_leaves_no_trace_of_it(self):
        room = self.server.create("memory", seats=[e.id for e in self.people])
        self.ana.join(room)
        for each in self.ana, self.bo:
            each.call("DELETE", "me")
        self.server.advance(61)
        stored = repr(everything(self.server.store))
        self.assertEqual(
            [e.id in stored for e in self.people[:3]], [False, False, True]
        )
        self.server.restart()
        self.assertEqual(self.server.state(room)["reserved"], 2)

    def test_wrong_seats_are_refused(self):
        ana, bo, cy = (each.id for each in self.people[:3])
        for seats in [ana, ana], [ana, "nobody"], [ana, bo, cy]:
            answer = self.try_create("go", options={"duel": True}, seats=seats)
            self.assertProblem(answer, 422, "invalid", field="seats")

    def test_the_same_key_gives_the_same_room(self):
        self.server.disk.held = True
        body = {"game": "memory", "key": KEY}
        both = [self.server.begin("POST", "/api/v1/rooms", body) for _ in range(2)]
        self.server.disk.release()
        self.server.settle()
        self.server.settle()
        (room,) = {each.answer().json["id"] for each in both}
        self.server.restart()
        self.assertEqual(self.server.create("memory", key=KEY), room)
        self.assertNotEqual(self.server.create("memory", key=KEY + "2"), room)


class Absence(TermsTest):
    def hosts(self, room):
        return [e["player"] for e in self.server.state(room)["players"] if e["host"]]

    def test_being_away_is_normal_with_days_for_a_move(self):
        for game, count, options in [
            ("go", 2, {"duel": True, "days_per_move": 3}),
            ("bela", 4, {"turn_seconds": 86400}),
            ("memory", 2, {"turn_seconds": 3600}),
        ]:
            room, tokens = self.server.table(game, count, **options)
            if game == "bela":
                self.server.command(room, tokens[0], "start")
            self.server.hello(room, tokens[1])
            self.server.advance(10)
            turn = self.server.state(room)["turn"]
            self.server.advance(600)
            state = self.server.state(room, tokens[1])
            self.assertEqual((state["absent"], self.hosts(room)), ([], [0]), game)
            self.assertNotIn("stand_in", [each["type"] for each in state["may"]])
            stand_in = {"type": "stand_in", "player": 0}
            self.assertEqual(
                self.server.try_command(room, tokens[1], stand_in).status, 409
            )
            self.assertEqual(state["turn"], turn, game)

    def test_half_a_turn_of_slow_memory_changes_nothing_about_that(self):
        room, tokens = self.server.table("memory", 2, turn_seconds=86400)
        self.server.hello(room, tokens[1])
        self.server.advance(200)
        self.server.command(room, tokens[0], {"type": "flip", "card": 0})
        self.server.hello(room, tokens[0])
        self.server.connections[0].drop()
        self.server.advance(200)
        self.server.command(room, tokens[0], {"type": "recolour", "colour": "#123"})
        self.assertEqual(self.server.state(room)["absent"], [])
        self.assertProblem(
            self.server.try_bot(room, tokens[0], player=1), 409, "clock_decides"
        )

    def test_a_host_who_sent_the_link_and_left_loses_nothing(self):
        room, (host,) = self.server.table("go", 1, duel=True)
        self.server.advance(3000)
        guest = self.server.join(room, "Bo")
        self.server.hello(room, guest)
        claim = {"type": "claim", "player": 0}
        self.server.advance(100)
        self.assertEqual(self.hosts(room), [0])
        self.assertProblem(
            self.server.try_command(room, guest, claim), 409, "too_early"
        )
        self.server.advance(21)
        self.assertEqual(self.hosts(room), [1])
        self.assertProblem(self.server.remove(room, guest, 0), 403, "not_host")
        self.assertEqual(self.server.state(room)["absent"][0]["claim"], "abort")
        self.server.command(room, guest, claim)
        result = self.result(room)
        self.assertEqual((result["reason"], result["winners"]), ("aborted", []))
        self.server.hello(room, host)
        self.assertEqual(self.hosts(room), [0])

    def test_a_partner_stops_a_claim_and_can_call_a_bot_at_once(self):
        room, tokens = self.server.table("bela", 4)
        self.server.command(room, tokens[0], "start")
        everybody_moves(self.server, room, tokens)
        while not self.server.state(room, tokens[1])["legal"]:
            for token in tokens[0], *tokens[2:]:
                for command in self.server.state(room, token)["legal"][:1]:
                    self.server.command(room, token, command)
            self.server.advance(1)
        sockets = [self.server.hello(room, token) for token in tokens]
        sockets[1].drop()
        stand_in = {"type": "stand_in", "player": 1}
        offered = [
            stand_in in self.server.state(room, tokens[n])["may"] for n in (2, 3)
        ]
        self.assertEqual(offered, [False, True])
        self.server.advance(121)
        claim = self.server.try_command(room, tokens[0], {"type": "claim", "player": 1})
        self.assertProblem(claim, 409, "partner_present")
        began = self.server.command(room, tokens[3], stand_in)
        self.assertTrue(self.server.state(room)["players"][1]["stand_in"])
        self.server.advance(5)
        state = self.server.hello(room, tokens[1]).take()[-1]
        self.assertEqual(state["you"]["missed"], [began, state["seq"]])

    def test_a_result_keeps_its_cause(self):
        room, black, white = duel(self.server, self.ana, self.bo)
        open_the_game(self.server, room, black, white)
        self.server.hello(room, white)
        self.server.advance(121)
        self.server.command(room, white, {"type": "claim", "player": 0})
        self.server.remove(room, black, 0)
        for result in (
            self.result(room),
            self.bo.get("me/matches")["matches"][0]["result"],
        ):
            self.assertEqual(
                [e["departure"] for e in result["standings"]], [None, "away"]
            )


class Removal(TermsTest):
    def test_a_guests_key_stays_removed_or_muted(self):
        room, (host,) = self.server.table("memory", 1)
        guest = self.server.join(room, "Bo", key=KEY)
        self.server.command(room, host, {"type": "mute", "player": 1})
        self.server.remove(room, guest, 1)
        guest = self.server.join(room, "Bo", key=KEY)
        said = self.server.request(
            "POST", f"/api/v1/rooms/{room}/chat", {"text": "x"}, guest
        )
        self.assertProblem(said, 403, "muted")
        self.server.remove(room, host, 2)
        self.server.restart()
        self.assertProblem(self.server.try_join(room, key=KEY), 403, "removed")
        told = self.server.request("GET", f"/api/v1/rooms/{room}", token=guest)
        self.assertProblem(told, 401, "unknown_token", removed=True)
