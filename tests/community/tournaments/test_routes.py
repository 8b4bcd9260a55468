"""Evenings and leagues through the API, on a server in memory."""

import csv
import io
from itertools import count

from gameserv.community.feature import faults
from gameserv.community.tournaments.director import GRACE_SECONDS
from tests.store.writes import everything
from tests.support.memory import ServerTest
from tests.support.people import RESIGN, Person, everybody_moves
from tests.support.receivers import Subscriber

DAY = 86400
DEAD = []
"""A dead server's coroutines would log an error if they were collected."""


class TournamentTest(ServerTest):
    settings = ("limits.messages_per_second=0", "limits.rooms_per_minute=0")

    def setUp(self):
        super().setUp()
        self.organiser = Person(self.server, "Org")

    def try_create(self, format="swiss", game="go", **plan):
        body = {"name": "Cup", "format": format, "game": game, **plan}
        return self.organiser.call("POST", "tournaments", body)

    def create(self, people, *arguments, **plan):
        made = self.try_create(*arguments, **plan)
        self.assertEqual(made.status, 201, made.body)
        self.path = f"tournaments/{made.json['id']}"
        self.people = [Person(self.server, f"P{n}") for n in range(people)]
        size = plan.get("team_size", 1)
        for n, person in enumerate(self.people):
            partner = {"entrant": n // size} if n % size else {}
            self.assertEqual(self.enter(person, **partner).json, {"entrant": n // size})

    def enter(self, person, **fields):
        body = {"name": person.name, **fields}
        return person.call("POST", f"{self.path}/entrants", body)

    def organise(self, path, body=None, method="POST"):
        return self.organiser.call(method, f"{self.path}/{path}", body)

    def round(self, **body):
        answer = self.organise("rounds", body)
        self.assertEqual(answer.status, 201, answer.body)
        return answer.json["tables"]

    def get(self, person=None):
        return (person or self.organiser).get(self.path)

    def table(self, number=0):
        return [t for each in self.get()["rounds"] for t in each["tables"]][number]

    def points(self):
        return {each["entrant"]: each["points"] for each in self.get()["standings"]}

    def sit(self, table):
        return [self.people[n].join(table["room"]) for n in table["entrants"]]

    def play(self, table, loser=1):
        self.server.command(table["room"], self.sit(table)[loser], RESIGN)
        self.server.advance(2)

    def rule(self, table, *ranks):
        body = {"ranks": dict(zip(table["entrants"], ranks, strict=True))}
        return self.organise(f"tables/{table['table']}/result", body)

    def leap(self, seconds):
        """At once, and then long enough for what has become due."""
        self.server.clock.advance(seconds)
        self.server.advance(4)


class Evenings(TournamentTest):
    def test_a_swiss_from_entry_to_standings(self):
        self.create(3, rounds=2, rated=True)
        self.assertEqual(self.get()["status"], "waiting")
        (table,) = self.round()
        (bye,) = self.get()["rounds"][0]["byes"]
        black, white = table["entrants"]
        room = table["room"]
        self.assertEqual(
            self.get(self.people[white])["you"], {"entrant": white, "room": room}
        )
        self.assertEqual(
            self.people[white].get("me")["tournaments"][0]["you"]["room"], room
        )
        self.assertProblem(self.organise("rounds"), 409, "round_open")
        self.assertProblem(self.people[bye].try_join(room), 403, "reserved")
        tokens = [self.people[n].join(room) for n in (white, black)]
        players = self.server.state(room)["players"]
        self.assertEqual(
            [(each["name"], each["team"], each["host"]) for each in players],
            [(f"P{black}", "black", False), (f"P{white}", "white", False)],
        )
        everybody_moves(self.server, room, tokens)
        self.server.command(room, tokens[0], RESIGN)
        self.server.advance(1)
        self.assertTrue(self.server.state(room)["result"]["rated"])
        self.assertEqual(self.points(), {black: 1, white: 0, bye: 1})
        self.rule(*self.round(), 1, 1)
        self.assertEqual(self.get()["status"], "over")
        self.assertProblem(self.organise("rounds"), 409, "no_more_rounds")
        self.assertProblem(self.enter(self.organiser), 409, "tournament_over")

    def test_naming_only_the_game_gives_a_match(self):
        for game in "bela", "booth", "cardsity", "go", "memory", "highcard":
            self.create(3, game=game)
            (table,) = self.round()
            self.sit(table)
            self.assertEqual(self.server.state(table["room"])["status"], "playing")

    def test_plans_that_cannot_be_played_name_the_field(self):
        for field, plan in [
            ("options", {"options": {"duel": False, "teams": False}}),
            ("table_size", {"table_size": 3}),
            ("table_size", {"game": "bela", "table_size": 2}),
            ("team_size", {"game": "memory", "team_size": 2}),
            ("game", {"game": None}),
            ("lives", {"lives": 2}),
            ("ends_at", {"format": "round_robin", "ends_at": 5}),
        ]:
            self.assertProblem(self.try_create(**plan), 422, "invalid", field=field)
        unfair = self.try_create(rated=True, options={"handicap": 3})
        self.assertProblem(unfair, 422, "not_rateable")

    def test_partners_sit_on_one_side_and_a_bot_joins_one_whose_partner_is_late(self):
        for options in {}, {"pick_teams": True}:
            self.create(5, game="bela", team_size=2, options=options, rated=True)
            self.assertProblem(self.enter(self.organiser, entrant=0), 409, "team_full")
            (table,) = self.round()
            tokens = [self.people[n].join(table["room"]) for n in (3, 0, 1)]
            self.leap(300)
            players = self.server.state(table["room"])["players"]
            teams = {"P2" if e["bot"] else e["name"]: e["team"] for e in players}
            self.assertEqual((teams["P0"], teams["P2"]), (teams["P1"], teams["P3"]))
            live = self.organiser.get(f"{self.path}/live")["tables"]
            self.assertEqual(live[0]["scores"], {"0": 0, "1": 0})
            self.server.command(table["room"], tokens[0], RESIGN)
            self.server.advance(1)
            self.assertEqual(self.points(), {0: 1, 1: 0, 2: 0})

    def test_a_no_show_gives_a_walkover_and_is_paired_only_once_back(self):
        self.create(4, rated=True)
        half, empty = self.round()
        came, late = half["entrants"]
        self.people[came].join(half["room"])
        self.leap(290)
        self.assertIsNone(self.table()["result"])
        self.leap(10)
        self.assertEqual(self.table()["result"]["kind"], "walkover")
        self.assertEqual(self.points(), {n: n == came for n in range(4)})
        self.assertIsNone(self.people[came].rating())
        self.assertProblem(self.organise("rounds"), 409, "too_few_entrants")
        self.assertEqual(self.enter(self.people[late]).json, {"entrant": late})
        self.organise(f"entrants/{empty['entrants'][0]}")
        self.assertEqual(len(self.round()), 1)

    def test_at_a_larger_table_a_bot_takes_the_seat_and_the_cap_ranks_by_score(self):
        self.create(4, game="memory", table_size=4, round_seconds=400, rated=True)
        (table,) = self.round()
        for person in self.people[:3]:
            person.join(table["room"])
        self.leap(300)
        state = self.server.state(table["room"])
        self.assertEqual((state["status"], state["player_count"]), ("playing", 4))
        self.leap(100)
        result = self.table()["result"]
        self.assertEqual((result["kind"], result["absent"]), ("capped", [3]))
        self.assertEqual(self.points()[3], 0)
        self.assertAlmostEqual(sum(self.points().values()), 2)

    def test_at_the_cap_bela_finishes_the_deal(self):
        self.create(4, game="bela", team_size=2, round_seconds=100)
        (table,) = self.round()
        room = table["room"]
        tokens = [each.join(room) for each in self.people]
        self.leap(100)
        self.assertEqual(self.server.state(room)["status"], "playing")
        for _ in range(100):
            for token in tokens:
                if legal := self.server.state(room, token)["legal"]:
                    self.server.command(room, token, legal[0])
            self.server.advance(1)
            if result := self.table()["result"]:
                break
        self.assertEqual(result["kind"], "capped")
        self.assertGreaterEqual(sum(result["scores"].values()), 162)
        self.assertEqual(
            result["ranks"][max(result["scores"], key=result["scores"].get)], 1
        )

    def test_leaving_and_entering_again_earns_nothing(self):
        self.create(3)
        (table,) = self.round()
        (bye,) = self.get()["rounds"][0]["byes"]
        stays, leaves = table["entrants"]
        for entrant in bye, leaves:
            self.people[entrant].call("DELETE", f"{self.path}/entrants/{entrant}")
            self.server.advance(2)
            self.assertEqual(
                self.enter(self.people[entrant]).json, {"entrant": entrant}
            )
        self.assertEqual(self.points(), {bye: 1, stays: 1, leaves: 0})
        self.round()
        self.assertNotEqual(self.get()["rounds"][1]["byes"], [bye])

    def test_only_whoever_has_not_sat_down_gets_an_alert(self):
        self.create(2)
        phones = [Subscriber(f"https://push.example/{n}") for n in range(2)]
        for person, phone in zip(self.people, phones, strict=True):
            person.call("POST", "me/push", phone.json)
        (table,) = self.round()
        self.people[0].join(table["room"])
        self.server.advance(20)
        ((url, _, body),) = self.server.poster.posts
        self.assertEqual(url, "https://push.example/1")
        self.assertIn(f"t/{self.get()['id']}", str(phones[1].read(body)))

    def test_bots_enter_only_where_the_plan_says_so(self):
        made = self.server.request("POST", "/api/v1/people", {"name": "B", "bot": True})
        bot = Person(self.server, "B", made.json)
        self.create(0)
        self.assertProblem(self.enter(bot), 403, "forbidden")
        self.create(1, bots=True)
        self.enter(bot)
        self.assertEqual(
            [each["bot"] for each in self.get()["entrants"]], [False, True]
        )

    def test_a_series_changes_seats_and_stops_once_it_is_won(self):
        self.create(2, "knockout", best_of=3)
        (table,) = self.round()
        winner, loser = table["entrants"]
        self.play(table)
        second = self.table()
        self.play(second)
        players = self.server.state(second["room"])["players"]
        self.assertEqual(
            [each["name"] for each in players], [f"P{loser}", f"P{winner}"]
        )
        self.assertEqual(
            self.table()["result"]["scores"], {str(winner): 2, str(loser): 0}
        )
        self.assertEqual(self.get()["status"], "over")

    def test_later_rounds_can_begin_by_themselves(self):
        self.create(4, "knockout", break_seconds=90)
        for table in self.round():
            self.play(table)
        self.assertProblem(self.enter(self.organiser), 409, "entries_closed")
        self.leap(90)
        self.assertIsNotNone(self.table(2)["room"])


class Organisers(TournamentTest):
    def test_real_cards_and_corrections_that_everybody_sees(self):
        self.create(0, "round_robin")
        names = ["=1+1", "007", 'Đuro, "Ž"', "a;@b"]
        for name in names:
            self.organise("entrants", {"name": name, "people": []})
        first, second = self.round(tables=[[3, 0]])
        self.assertEqual(
            (first["entrants"], first["why"], first["room"]), ([3, 0], "hand", None)
        )
        self.rule(first, 1, 2)
        self.rule(first, 2, 1)
        self.rule(second, 1, 2)
        self.organise("tables/1/result", method="DELETE")
        self.assertEqual(self.points(), {0: 1, 1: 0, 2: 0, 3: 0})
        self.assertEqual(self.table()["replaced"][0]["ranks"], {"3": 1, "0": 2})
        wrong = self.organise("tables/0/result", {"ranks": {"0": 1, "1": 2}})
        self.assertProblem(wrong, 422, "invalid", field="ranks")
        text = self.organiser.call("GET", f"{self.path}/standings.csv").body
        rows = list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))
        self.assertEqual(
            [row["name"] for row in rows], ["'=1+1", "a;'@b", "'007", names[2]]
        )

    def test_a_ruling_closes_the_room_and_stands(self):
        self.create(2)
        (table,) = self.round()
        self.sit(table)
        self.rule(table, 2, 1)
        self.server.advance(3)
        self.assertEqual(self.people[0].try_join(table["room"]).status, 404)
        self.assertEqual(
            (self.table()["result"]["kind"], self.table()["replaced"]), ("entered", [])
        )

    def test_voiding_a_table_spares_nobody_a_rated_loss(self):
        self.create(2, rated=True)
        (table,) = self.round()
        everybody_moves(self.server, table["room"], tokens := self.sit(table))
        self.organise("tables/0/result", method="DELETE")
        self.server.command(table["room"], tokens[0], RESIGN)
        self.server.advance(2)
        self.assertTrue(self.server.state(table["room"])["result"]["rated"])
        self.assertEqual(self.points(), {0: 0, 1: 0})

    def test_a_round_that_nobody_could_reach_can_be_played_again(self):
        for format in "knockout", "round_robin":
            self.create(2, format)
            self.round()
            self.leap(300)
            self.organise("tables/0/result", method="DELETE")
            for entrant in 0, 1:
                self.assertEqual(self.organise(f"entrants/{entrant}").status, 200)
            self.play(self.organise("tables", {"entrants": [0, 1]}).json)
            self.assertEqual(
                (self.get()["status"], self.points()), ("over", {0: 1, 1: 0})
            )

    def test_nobody_is_drawn_in_against_their_will(self):
        self.create(1)
        self.people[0].call("DELETE", f"{self.path}/entrants/0")
        self.organise("entrants/0", method="DELETE")
        self.assertProblem(self.organise("entrants/0"), 403, "forbidden")
        stranger = {"person": Person(self.server).id}
        self.assertProblem(self.organise("organiser", stranger), 422, "invalid")

    def test_a_latecomer_can_be_given_the_entrant_with_the_bye(self):
        self.create(3)
        (table,) = self.round()
        (bye,) = self.get()["rounds"][0]["byes"]
        self.enter(self.organiser)
        busy = self.organise("tables", {"entrants": [3, table["entrants"][0]]})
        self.assertProblem(busy, 422, "invalid")
        added = self.organise("tables", {"entrants": [3, bye]}).json
        self.assertEqual(self.get()["you"], {"entrant": 3, "room": added["room"]})
        self.assertEqual(self.points()[bye], 0)

    def test_only_the_organiser_organises(self):
        self.create(3)
        ana, bo, _ = self.people
        self.organise("entrants/1", method="DELETE")
        self.assertProblem(self.enter(bo), 403, "removed")
        self.organise("organiser", {"person": ana.id})
        for method, path, body in [
            ("POST", "rounds", {}),
            ("POST", "end", {}),
            ("POST", "entrants", {"name": "X", "people": []}),
            ("POST", "entrants/1", {}),
            ("DELETE", "entrants/2", {}),
            ("POST", "organiser", {"person": bo.id}),
            ("POST", "tables", {"entrants": [0, 2]}),
            ("POST", "tables/0/result", {"ranks": {}}),
            ("DELETE", "tables/0/result", {}),
        ]:
            self.assertProblem(self.organise(path, body, method), 403, "forbidden")
        self.assertEqual(self.get(ana)["may"], ["withdraw", "organise", "pair", "end"])

    def test_a_watcher_is_answered_at_the_next_change(self):
        self.create(1, listed=True)
        self.assertEqual(
            self.people[0].get("tournaments")["tournaments"][0]["name"], "Cup"
        )
        waiting = self.server.begin(
            "GET", f"/api/v1/{self.path}?after={self.get()['version']}"
        )
        self.server.advance(5)
        self.assertIsNone(waiting.answer())
        self.organise("end")
        self.server.advance(1)
        self.assertEqual(waiting.answer().json["status"], "over")
        self.assertEqual(self.people[0].get("tournaments")["tournaments"], [])

    def test_entrants_and_tables_are_bounded(self):
        self.create(32, "round_robin", ends_at=self.server.store.wall_clock() + DAY)
        self.assertProblem(self.enter(self.organiser), 409, "tournament_full")
        self.server.restart("limits.rooms_per_minute=1", "limits.rooms_per_address=2")
        self.server.advance(60)
        self.path, league = f"tournaments/{self.try_create().json['id']}", self.path
        for person in self.people:
            self.enter(person)
        self.assertTrue(all(table["room"] for table in self.round()))
        self.path = league
        self.assertProblem(self.organise("rounds"), 429, "too_fast")

    def test_export_and_erasure(self):
        self.create(2, rounds=2)
        (table,) = self.round()
        self.play(table)
        self.round()
        ana, bo = self.people
        self.organise("organiser", {"person": ana.id})
        (exported,) = ana.get("me/export")["tournaments"]
        self.assertEqual((exported["entered_as"], len(exported["tables"])), (["P0"], 2))
        ana.call("DELETE", "me")
        self.leap(61)
        stored = repr(everything(self.server.store))
        self.assertEqual([each for each in (ana.id, '"P0"') if each in stored], [])
        state = self.get(bo)
        self.assertEqual(
            (state["entrants"][0]["name"], state["organiser"]), ("(erased)", "P1")
        )
        self.assertEqual(self.table(1)["result"]["ranks"], {"0": 2, "1": 1})
        self.assertEqual(list(faults(self.server.store)), [])


class Leagues(TournamentTest):
    def test_its_tables_wait_until_the_end_and_start_when_both_are_there(self):
        self.create(3, "round_robin", ends_at=self.server.store.wall_clock() + 60 * DAY)
        self.round()
        first, second, _ = (self.table(n) for n in range(3))
        early, late = (self.people[n] for n in first["entrants"])
        early.join(first["room"])
        self.people[second["entrants"][1]].join(second["room"])
        for _ in range(2):
            self.leap(25 * DAY)
        token = late.join(first["room"])
        self.assertEqual(self.server.state(first["room"], token)["status"], "waiting")
        early.join(first["room"])
        self.server.command(first["room"], token, RESIGN)
        self.leap(11 * DAY)
        self.assertEqual(self.get()["status"], "over")
        kinds = [self.table(n)["result"]["kind"] for n in range(3)]
        self.assertEqual(kinds, ["played", "walkover", "walkover"])
        self.assertEqual(sum(self.points().values()), 2)


class Nights(TournamentTest):
    def test_a_rooms_party_goes_on_and_its_points_add_up(self):
        self.people = [
            self.organiser,
            *(Person(self.server, f"P{n}") for n in (1, 2, 3, 4)),
        ]
        room = self.server.create("go", options={"duel": True})
        tokens = [each.join(room) for each in self.people[:2]]
        self.assertProblem(
            self.try_create("night", None, room=room), 409, "already_started"
        )
        self.server.command(room, tokens[0], RESIGN)
        body = {"name": "Mine", "format": "night", "room": room}
        self.assertProblem(
            self.people[1].call("POST", "tournaments", body), 403, "not_host"
        )
        id, again = (
            self.try_create("night", None, room=room).json["id"] for _ in range(2)
        )
        self.assertEqual(again, id)
        self.path = f"tournaments/{id}"
        self.assertEqual(self.points(), {0: 0, 1: 1})
        (table,) = self.round(game="cardsity")
        self.sit(table)
        players = self.server.state(table["room"])["players"]
        self.assertEqual([each["bot"] for each in players], [False, False, True])
        self.rule(table, 1, 1)
        for person in self.people[2:]:
            self.enter(person)
        for game, sizes in ("bela", [4]), ("go", [2, 2]), ("memory", [5]):
            tables = self.round(game=game)
            self.assertEqual([len(each["entrants"]) for each in tables], sizes)
            for table in tables:
                self.rule(table, *[1] * len(table["entrants"]))
        self.assertEqual(self.points(), {0: 2, 1: 3, 2: 1.5, 3: 1.5, 4: 1.5})
        self.assertEqual(
            len({n for each in self.get()["rounds"] for n in each["byes"]}), 2
        )


class Crashes(TournamentTest):
    def die_after(self, writes):
        """The store takes so many more transactions. Then nothing more is done."""
        store, server, left = self.server.store, self.server, iter(range(writes))

        def counted(write):
            def call(*arguments):
                server.disk.held |= next(left, None) is None
                return write(*arguments)

            return call

        store.execute, store.commit = counted(store.execute), counted(store.commit)

    def revive(self):
        """Returns whether it had died."""
        died = self.server.disk.held
        DEAD.append(self.server.disk)
        del self.server.store.execute, self.server.store.commit
        self.server.restart()
        self.server.advance(3)
        return died

    def test_after_any_write_no_table_opens_twice_and_each_result_counts_once(self):
        for writes in count():
            self.setUp()
            self.create(4)
            self.die_after(writes)
            key = {"Person-Key": self.organiser.key}
            self.server.begin("POST", f"/api/v1/{self.path}/rounds", {}, headers=key)
            died = self.revive()
            tables = self.get()["rounds"][0]["tables"]
            stored = self.server.store.sql("SELECT id FROM rooms")
            self.assertEqual(sorted(stored), sorted((each["room"],) for each in tables))
            for table in tables:
                self.server.command(table["room"], self.sit(table)[1], RESIGN)
            self.die_after(writes)
            self.server.advance(1)
            died |= self.revive()
            self.assertEqual(
                self.points(),
                {n: n == t["entrants"][0] for t in tables for n in t["entrants"]},
            )
            self.assertEqual(self.server.store.sql("SELECT * FROM outbox"), [])
            if not died:
                break
        self.assertGreater(writes, 3)

    def test_an_outage_makes_nobody_late(self):
        self.create(2)
        (table,) = self.round()
        self.server.restart()
        self.server.advance(GRACE_SECONDS - 5)
        self.play(table)
        self.assertEqual(self.table()["result"]["kind"], "played")
