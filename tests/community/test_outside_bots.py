"""People who are programs: their mark, their offers and their own ratings."""

from gameserv.community.feature import faults
from tests.community.people.test_identity import PeopleTest
from tests.support.people import RESIGN, Person, beat, duel

DUEL = {"duel": True}


class BotTest(PeopleTest):
    settings = ("admin.key=a-long-secret-key",)

    def setUp(self):
        super().setUp()
        self.robo = Person(self.server, "Robo", bot=True)
        self.tin = Person(self.server, "Tin", bot=True)


class Seats(BotTest):
    def quick_play(self, person):
        body = {"game": "go", "name": person.name, "options": DUEL}
        return person.call("POST", "quick-play", body).json["id"]

    def test_the_mark_shows_under_any_name_and_after_a_restart(self):
        room = self.server.create("go", options=DUEL, listed=True)
        self.robo.name = "Ana"
        self.robo.call("POST", "me", {"name": "A human", "bot": False})
        self.robo.on_another_device().join(room)
        self.server.restart()
        (seat,) = self.server.state(room)["players"]
        marks = [seat[each] for each in ("bot", "outside_bot", "stand_in")]
        self.assertEqual((marks, seat["label"]), ([True, True, False], "Bot Ana"))
        self.assertTrue(self.ana.get("rooms")["rooms"][0]["bot"])
        self.assertTrue(self.robo.get("me")["bot"])
        self.assertTrue(self.ana.get(f"people/{self.robo.id}/profile")["bot"])
        self.assertFalse(self.ana.get("me")["bot"])

    def test_nobody_moves_for_one_that_vanishes_and_its_match_can_be_claimed(self):
        room, _, ana = duel(self.server, self.robo, self.ana, rated=False)
        before = self.server.state(room, ana)["view"]
        for _ in range(10):
            self.server.advance(20)
            state = self.server.state(room, ana)
        self.assertEqual(state["view"], before)
        self.server.command(room, ana, {"type": "claim", "player": 0})
        self.assertEqual(self.server.state(room)["status"], "over")

    def test_a_challenger_is_the_host_even_if_the_bot_sits_down_first(self):
        room = self.server.create("go", options=DUEL, seats=[self.ana.id, self.robo.id])
        token = self.robo.join(room)
        self.ana.join(room)
        hosts = [e["name"] for e in self.server.state(room)["players"] if e["host"]]
        self.assertEqual(hosts, ["Anastazija"])
        self.server.remove(room, token, 0)
        self.assertEqual(self.server.state(room)["left"][0]["label"], "Bot Robo")

    def test_quick_play_keeps_bots_and_humans_apart(self):
        for first, second in (self.robo, self.ana), (self.bo, self.tin):
            rooms = [self.quick_play(each) for each in (first, second)]
            self.assertNotEqual(*rooms)
        seated = [[e["name"] for e in self.server.state(r)["players"]] for r in rooms]
        self.assertEqual(seated, [["Anastazija", "Bo"], ["Robo", "Tin"]])

    def test_a_bot_cannot_sit_down_with_a_human_who_waits_in_quick_play(self):
        room = self.quick_play(self.ana)
        self.assertProblem(self.robo.try_join(room), 403, "humans_only")


class Ratings(BotTest):
    def board(self, game="go"):
        board = self.ana.get(f"games/{game}/leaderboard")
        bots = {e["name"]: (e["rating"], e["games"]) for e in board["bots"]}
        return [each["name"] for each in board["people"]], bots

    def test_a_rated_room_seats_no_bot_beside_a_human(self):
        for first, second, code in (
            (self.ana, self.robo, "humans_only"),
            (self.robo, self.ana, "bots_only"),
        ):
            room = self.server.create("go", options=DUEL, rated=True)
            first.join(room)
            self.assertProblem(second.try_join(room), 403, code)
        seats = [self.ana.id, self.robo.id]
        body = {"game": "go", "options": DUEL, "rated": True, "seats": seats}
        self.assertProblem(self.ana.call("POST", "rooms", body), 422, "not_rateable")

    def test_bots_have_their_own_leaderboard(self):
        beat(self.robo, self.tin)
        beat(self.bo, self.ana)
        humans, bots = self.board()
        self.assertEqual(humans, ["Bo", "Anastazija"])
        self.assertEqual([*bots.items()][:2], [("Robo", (1605, 1)), ("Tin", (1395, 1))])
        self.assertEqual(bots["search"], (1500, 0))

    def test_a_level_gains_once_from_a_bot_that_resigns_or_leaves(self):
        ratings = [1500]
        for leaves in False, True:
            room = self.server.create("bela", options={"players": 4}, rated=True)
            token = self.robo.join(room)
            for level in "standard", "expert", "standard":
                self.server.bot(room, token, level=level)
            for _ in range(20):
                self.server.advance(1)
                if legal := self.server.state(room, token)["legal"]:
                    self.server.command(room, token, legal[-1])
            if leaves:
                self.server.remove(room, token, 0)
            else:
                self.server.command(room, token, RESIGN)
            self.server.restart()
            _, bots = self.board("bela")
            self.assertEqual(
                {bots[e][1] for e in ("Robo", "standard", "expert")}, {len(ratings)}
            )
            self.assertGreater(bots["standard"][0], ratings[-1])
            self.assertLess(bots["expert"][0], 1500)
            ratings.append(bots["standard"][0])
        self.assertEqual([*faults(self.server.store)], [])

    def test_no_bot_stands_in_for_a_rated_one(self):
        room, token, _ = duel(self.server, self.robo, self.tin)
        self.server.advance(40)
        self.assertProblem(self.server.try_bot(room, token, player=1), 403, "rated")


class Offers(BotTest):
    def online(self, game="go"):
        return self.ana.get(f"games/{game}/bots")["bots"]

    def offer(self, person, game="go", **options):
        return person.call("POST", f"me/offers/{game}", {"options": options})

    def test_a_bot_is_online_until_its_offer_lapses(self):
        self.offer(self.robo, size=13)
        self.server.advance(20)
        self.offer(self.robo, size=9)
        self.server.advance(20)
        listed = {"id": self.robo.id, "name": "Robo", "options": {"size": 9}}
        self.assertEqual((self.online(), self.online("bela")), ([listed], []))
        self.server.advance(11)
        self.assertEqual(self.online(), [])

    def test_going_offline_a_ban_and_erasure_end_it_at_once(self):
        third = Person(self.server, "Third", bot=True)
        for each in self.robo, self.tin, third:
            self.offer(each)
        self.assertEqual(third.get("me/export")["offers"], {"go": {}})
        self.robo.call("DELETE", "me/offers")
        third.call("DELETE", "me")
        ban = {"target": self.tin.id}
        self.server.request("POST", "/api/v1/admin/bans", ban, "a-long-secret-key")
        self.assertEqual(self.online(), [])

    def test_bad_offers(self):
        self.assertProblem(self.offer(self.ana), 403, "forbidden")
        self.assertProblem(self.offer(self.robo, "chess"), 404, "not_found")
        self.assertProblem(self.offer(self.robo, size=1), 422, "invalid")
