"""A server for members: what strangers, members and televisions can reach."""

import re
from pkgutil import resolve_name

from gameserv.engine.catalog import installed_games
from gameserv.engine.errors import CannotStart
from gameserv.ops.settings import read_settings
from tests.support.memory import MemoryServer, ServerTest
from tests.support.people import Person, beat

CODE = "Žuti limun & 42"
ADMIN = "an-operators-key-0123456789"
OPEN_TO_STRANGERS = {
    "GET /healthz",
    "POST /api/v1/people/link",
    "POST /api/v1/people/passkey",
    "POST /api/v1/people/passkey/options",
    "POST /api/v1/push/replacements",
    "POST /api/v1/recovery/keep",
    "POST /api/v1/recovery/restore",
    "POST /api/v1/televisions",
}
WIRE_VALUES = {"side": "1", "slot": "0", "name": "volume", "part": "motor"}


class ClubTest(ServerTest):
    settings = (f"site.invitation={CODE}", f"admin.key={ADMIN}")

    def setUp(self):
        super().setUp()
        self.ana, self.bo = self.member("Ana"), self.member("Bo")
        self.room = self.create(self.ana, "cardsity")
        self.token = self.ana.join(self.room)

    def apply(self, name, code, **origin):
        body = {"name": name, "invitation": code}
        return self.server.request("POST", "/api/v1/people", body, **origin)

    def member(self, name):
        return Person(self.server, name, self.apply(name, CODE).json)

    def create(self, person, game):
        return person.call("POST", "rooms", {"game": game}).json["id"]

    def operator(self, method, path, body=None):
        return self.server.request(method, f"/api/v1/admin/{path}", body, ADMIN)

    def routes(self, room):
        """Each method, with its path as declared and as filled in."""
        for path, methods in self.ana.get("openapi.json")["paths"].items():
            filled = path.replace("{room}", room).replace("{person}", self.ana.id)
            for method in methods:
                yield method.upper(), path, re.sub(r"\{\w+\}", "1", filled)

    def answers(self, room, **credentials):
        """The code of each route's answer to somebody on another machine."""
        found = {}
        for method, path, filled in self.routes(room):
            self.server.advance(0.01)
            answer = self.server.request(
                method, filled, {"name": "Eve"}, address="10.0.0.9", **credentials
            )
            found[f"{method} {path}"] = answer.status, answer.json.get("code")
        return found


class Strangers(ClubTest):
    def test_every_route_is_closed_but_for_the_ways_in(self):
        other_token = self.bo.join(self.create(self.bo, "go"))
        for room, credentials in (
            (self.room, {}),
            ("nosuchroom", {}),
            (self.room, {"headers": {"Person-Key": "x" * 32}}),
            (self.room, {"token": other_token}),
            ("nosuchroom", {"token": other_token}),
        ):
            answers = self.answers(room, **credentials)
            self.assertGreater(len(answers), 60)
            for route, answer in answers.items():
                if "/admin/" in route or route == "GET /metrics":
                    self.assertEqual(answer, (401, "unknown_token"), route)
                else:
                    refused = answer == (403, "invitation_required")
                    self.assertEqual(refused, route not in OPEN_TO_STRANGERS, route)

    def test_the_operators_key_opens_only_the_operators_routes(self):
        self.assertEqual(self.operator("GET", "people").status, 200)
        answer = self.server.request("GET", f"/api/v1/rooms/{self.room}", token=ADMIN)
        self.assertProblem(answer, 403, "invitation_required")

    def test_every_route_of_every_classic_wire_is_closed(self):
        for name, rules in installed_games().items():
            server = MemoryServer(*self.settings, featured=name)
            wire = resolve_name(rules.game.classic)
            for rule in wire.app.url_map.iter_rules():
                path = re.sub(
                    r"<(?:[^>]*:)?(\w+)>",
                    lambda m, name=name: WIRE_VALUES.get(m[1], name),
                    rule.rule,
                )
                for full in path, f"/{name}{path}":
                    self.assertEqual(server.socket(full).status, 403, full)
                    for method in rule.methods or ["GET", "POST"]:
                        if path != "/" and method != "HEAD":  # that is the front page
                            answer = server.request(method, full)
                            self.assertProblem(answer, 403, "invitation_required")

    def test_decks_take_a_members_key_or_the_rooms_token(self):
        path = f"/cardsity/rooms/{self.room}/decks"
        self.assertEqual(self.server.request("GET", path, token=self.token).status, 200)
        public, key = "/cardsity/deck/list/json", {"Person-Key": self.bo.key}
        self.assertEqual(self.server.request("GET", public, headers=key).status, 200)
        answer = self.server.request("GET", public, token=self.token)
        self.assertProblem(answer, 403, "invitation_required")

    def test_a_socket_shows_nothing_without_a_token_or_a_key(self):
        for hello in {}, {"key": "x" * 32}, {"password": ADMIN}:
            socket = self.server.hello(self.room, **hello)
            self.assertEqual(
                [e["code"] for e in socket.take()], ["invitation_required"]
            )
            self.assertEqual(socket.close_code, 1008)
        for hello in {"token": self.token}, {"key": self.bo.key}:
            (state,) = self.server.hello(self.room, **hello).take()
            self.assertEqual(state["players"][0]["name"], "Ana")
        self.assertEqual(self.server.socket("/api/v1/rooms/nosuch/ws").status, 403)

    def test_pages_tell_nothing_of_rooms_or_the_code(self):
        real = self.server.request("GET", f"/r/{self.room}")
        unreal = self.server.request("GET", "/r/nosuchroom")
        self.assertEqual((real.status, real.body), (unreal.status, unreal.body))
        for path in "/", "/web/", "/admin", "/web/app.webmanifest":
            answer = self.server.request("GET", path)
            self.assertEqual(answer.status, 200)
            self.assertNotRegex(answer.body.decode(), "limun|ws://")


class TheCode(ClubTest):
    def test_it_may_be_typed_as_phones_do(self):
        self.assertEqual(self.apply("Cy", " Z\u030cuti LIMUN & 42 ").status, 201)
        for wrong in None, "", " ", "Žuti limun":
            self.assertProblem(self.apply("Eve", wrong), 403, "invitation_required")
        answer = self.ana.call("POST", "people", {"name": "Eve"})
        self.assertProblem(answer, 403, "invitation_required")

    def test_a_guesser_is_stopped_and_others_are_not(self):
        for guess in range(60):
            self.apply("Eve", str(guess), address="10.0.0.9")
        self.assertProblem(self.apply("Eve", CODE, address="10.0.0.9"), 429, "too_fast")
        self.assertEqual(self.apply("Cy", CODE).status, 201)

    def test_changing_it_keeps_the_members(self):
        self.server.restart("site.invitation=another long code")
        self.assertProblem(self.apply("Eve", CODE), 403, "invitation_required")
        self.assertEqual(self.ana.on_another_device().get("me")["name"], "Ana")

    def test_the_people_of_an_open_server_become_members(self):
        server = MemoryServer()
        ana, bo = Person(server), Person(server, "Bo")
        room = beat(ana, bo)
        server.restart(*self.settings)
        self.assertEqual(len(bo.get("members")["members"]), 2)
        record = f"/go/rooms/{room}/game.sgf"
        answer = server.request("GET", record, headers={"Person-Key": bo.key})
        self.assertEqual(answer.body[:2], b"(;")

    def test_the_operator_gets_a_link_that_has_it_in_the_fragment(self):
        self.assertEqual(
            self.operator("GET", "invitation").json["url"],
            "http://table.test/#invitation=%C5%BDuti%20limun%20%26%2042",
        )


class FormerMembers(ClubTest):
    def test_one_who_is_removed_stops_watching(self):
        socket = self.server.hello(self.room, key=self.bo.key)
        self.operator("DELETE", f"people/{self.bo.id}")
        self.server.advance(10)
        self.assertEqual(socket.take()[-1]["code"], "invitation_required")
        self.assertProblem(self.bo.call("GET", "games"), 403, "invitation_required")

    def test_one_who_is_banned_reads_only_their_own_data(self):
        socket = self.server.hello(self.room, key=self.bo.key)
        self.operator("POST", "bans", {"target": self.bo.id})
        self.server.advance(3)
        self.assertEqual(socket.take()[-1]["code"], "banned")
        (again,) = self.server.hello(self.room, key=self.bo.key).take()
        self.assertEqual(again["code"], "banned")
        for path in "members", f"rooms/{self.room}":
            self.assertProblem(self.bo.call("GET", path), 403, "banned")
        self.assertEqual(self.bo.get("me/export")["name"], "Bo")


class Televisions(ClubTest):
    def connect(self, code, path="televisions"):
        return self.server.request("POST", f"/api/v1/{path}", {"code": code})

    def setUp(self):
        super().setUp()
        self.code = self.bo.call("POST", "me/televisions").json["code"]

    def test_the_digits_work_once_and_sign_nobody_in(self):
        self.assertRegex(self.code, r"^\d{8}$")
        self.assertProblem(self.connect(self.code, "people/link"), 403, "unknown_code")
        self.assertEqual(self.connect(f"{self.code[:4]}-{self.code[4:]}").status, 201)
        self.assertProblem(self.connect(self.code), 403, "unknown_code")

    def test_it_only_watches_and_until_it_is_removed(self):
        key = self.connect(self.code).json["key"]
        answers = self.answers(self.room, headers={"Person-Key": key})
        for route, (status, _) in answers.items():
            if route not in OPEN_TO_STRANGERS and re.search(r"^[PD]|/me\b", route):
                self.assertIn(status, (401, 403), route)
        for path in "rooms/{room}", "rooms/{room}/invitation", "games":
            self.assertEqual(answers[f"GET /api/v1/{path}"], (200, None))
        socket = self.server.hello(self.room, key=key)
        self.assertEqual(socket.take()[0]["type"], "state")
        (tv,) = [e for e in self.bo.get("me/devices")["devices"] if e["label"] == "TV"]
        self.bo.call("DELETE", f"me/devices/{tv['id']}")
        self.server.advance(10)
        self.assertEqual(socket.take()[-1]["code"], "invitation_required")


class Online(ClubTest):
    def online(self):
        members = self.ana.get("members")["members"]
        return {each["name"] for each in members if each["online"]}

    def test_a_request_counts_for_a_while_and_a_socket_while_it_is_open(self):
        self.assertEqual(self.online(), {"Ana"})
        token = self.bo.join(self.room)
        self.server.advance(25)
        self.assertEqual(self.online(), {"Ana", "Bo"})
        self.server.advance(20)
        self.assertEqual(self.online(), {"Ana"})
        socket = self.server.hello(self.room, token)
        self.server.advance(60)
        self.assertEqual(self.online(), {"Ana", "Bo"})
        socket.drop()
        self.server.advance(31)
        self.assertEqual(self.online(), {"Ana"})

    def test_an_open_server_lists_nobody(self):
        answer = Person(MemoryServer()).call("GET", "members")
        self.assertProblem(answer, 404, "not_found")


class TheSite(ServerTest):
    settings = ('site.name=Klub "Ž" <b>', "site.welcome=Hi & {bye}")

    def test_its_words_are_text_in_the_pages_and_the_manifest(self):
        for path in "/", "/r/nosuchroom", "/room/x":
            page = self.server.request("GET", path).body.decode()
            self.assertIn("<title>Klub &quot;Ž&quot; &lt;b&gt;</title>", page)
            self.assertIn('<link rel="manifest"', page)
            self.assertIn('content="Hi &amp; {bye}"', page)
        manifest = self.server.request("GET", "/web/app.webmanifest").json
        self.assertEqual(manifest["name"], 'Klub "Ž" <b>')
        self.assertEqual(manifest["description"], "Hi & {bye}")

    def test_it_serves_the_games_that_it_names(self):
        games = installed_games()

        def served(*assignments):
            site = read_settings(games, assignments=assignments).site
            return list(site.served(games))

        self.assertEqual(served(), list(games))
        self.assertEqual(served("site.games=go,bela"), ["go", "bela"])
        error = self.assertRaises(CannotStart, served, "site.games=chess")
        self.assertIn("'chess', which is not installed", str(error))
        error = self.assertRaises(
            CannotStart, served, "site.invitation=x", "web.client_dir=."
        )
        self.assertIn("cannot be used with site.invitation", str(error))
