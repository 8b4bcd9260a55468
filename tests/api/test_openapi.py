from jsonschema import Draft202012Validator, ValidationError
from openapi_spec_validator import validate

from tests.support.memory import GAMES, ServerTest
from tests.support.people import Person, beat
from tests.support.receivers import Subscriber

KEY = "the key of the operator"


class OpenApi(ServerTest):
    settings = (f"admin.key={KEY}",)

    def setUp(self):
        super().setUp()
        self.document = self.server.request("GET", "/api/v1/openapi.json").json

    def check(self, value, schema):
        Draft202012Validator(
            schema | {"components": self.document["components"]}
        ).validate(value)

    def test_it_is_valid_openapi_3_1(self):
        validate(self.document)
        self.assertEqual(self.document["openapi"], "3.1.0")

    def test_real_answers_fit_it(self):
        room, (token, _) = self.server.table("go")
        self.server.create("booth", listed=True)
        ana = Person(self.server, bot=True)
        beat(ana, rival := Person(self.server, bot=True))
        for sender in ana, rival:
            sender.call("POST", "rooms", {"game": "go", "seats": [ana.id, rival.id]})
        beat(Person(self.server), Person(self.server))
        spare = ana.on_another_device().get("me/devices")["devices"]
        device = next(each["id"] for each in spare if each["current"])
        plan = {"name": "Cup", "format": "swiss", "game": "go", "bots": True}
        cup = ana.call("POST", "tournaments", plan).json["id"]
        for name in "AB":
            ana.call(
                "POST", f"tournaments/{cup}/entrants", {"name": name, "people": []}
            )
        # Only a browser can make a passkey.
        refused = {
            "socket": 400,
            "members": 404,  # on an open server
            "invitation_for_members": 404,
            "replace_subscription": 404,
            "sign_in": 403,
            "add_passkey": 403,
            "remove_passkey": 404,
            "dismiss": 404,
            "decline": 404,
            "withdraw_challenge": 404,
            "remove_person": 404,  # who has just erased herself
        }
        unknown = Subscriber("https://push.example/unknown").json
        bodies = {
            "create_person": {"name": "Cy"},
            "rename_person": {"name": "Cy"},
            "link": {"code": ana.call("POST", "me/links").json["code"]},
            "sign_in": {"credential": {}},
            "add_passkey": {"credential": {}},
            "subscribe": Subscriber("https://push.example/").json,
            "replace_subscription": dict.fromkeys(("old", "new"), unknown),
            "create_room": {"game": "go", "options": {"size": 13}},
            "quick_play": {"game": "go", "name": "Cy"},
            "join": {"name": "Cy"},
            "add_bot": {"level": None},
            "command": {"id": 1, "command": {"type": "pass"}},
            "report": {"player": 0},
            "chat": {"text": "hi"},
            "announce": {"text": "hi"},
            "change_name": {"name": "Cy"},
            "keep_keys": {"root": "http://localhost/", "keys": [ana.key]},
            "restore_keys": {"root": "http://localhost/"},
            "offer": {"options": {"size": 9}},
            "create_tournament": plan,
            "enter": {"name": "Cy"},
            "add_table": {"entrants": [0, 1]},
            "enter_result": {"ranks": {"0": 1, "1": 2}},
            "hand_over": {"person": ana.id},
            "block": {"person": rival.id},
            "add_television": {"code": ana.call("POST", "me/televisions").json["code"]},
            "ban": {"target": "192.0.2.1"},
        }
        names = {"room": room, "player": 1, "seq": 1, "name": "go", "passkey": "x"}
        files = dict.fromkeys(["preview_deck", "save_deck", "replace_deck"], b"A tuba.")
        names["deck"] = ana.call("POST", "me/decks?game=cardsity", b"Why?").json["id"]
        names |= {"person": ana.id, "device": device, "report": "x"}
        order = {"hint": -1, "remove_player": 1, "expel": 2, "close": 3, "erase": 4}
        order |= {"remove_person": 5, "offer": -1, "delete_deck": 1}
        order |= {
            "add_table": 1,
            "tournament": 2,
            "end_tournament": 2,
            "stop_tournament": 2,
        }
        names |= {"entrant": 2, "table": 0}
        page = {"Host": "localhost", "Origin": "http://localhost"}
        operations = [
            (described["operationId"], method, path, described)
            for path, methods in self.document["paths"].items()
            for method, described in methods.items()
        ]
        self.assertEqual(len(operations), len({name for name, *_ in operations}))
        operations.sort(key=lambda each: order.get(each[0], 0))
        for name, method, path, described in operations:
            names["player"] = 0 if name == "expel" else 1
            names["id"] = cup if "/tournaments/" in path else room
            answer = self.server.request(
                method.upper(),
                path.format(**names, target="192.0.2.1")
                + "?game=cardsity" * (name in files),
                bodies.get(name) or files.get(name),
                KEY if "/admin/" in path or name == "metrics" else token,
                {"Person-Key": ana.key} | (page if "/recovery/" in path else {}),
            )
            status = refused.get(name, int(min(described["responses"])))
            self.assertEqual(answer.status, status, name)
            content = described["responses"][str(answer.status)]["content"]
            media = answer.headers.get_content_type()
            value = answer.json if "json" in media else answer.body.decode()
            self.check(value, (content.get(media) or content["*/*"])["schema"])
            if name in bodies:
                body = described["requestBody"]["content"]["application/json"]
                self.check(bodies[name], body["schema"])
                wrong = [] if name in ("add_bot", "offer") else {}
                self.assertRaises(ValidationError, self.check, wrong, body["schema"])

    def test_each_games_schemas_fit_its_states(self):
        games = self.server.request("GET", "/api/v1/games").json["games"]
        self.assertEqual([game["name"] for game in games], list(GAMES))
        for game in games:
            room, tokens = self.server.table(game["name"], game["min_players"])
            if self.server.state(room)["status"] == "waiting":
                self.server.command(room, tokens[0], "start")
            state = self.server.state(room, tokens[0])
            self.check(state["options"], game["options"])
            self.check(state["view"], game["view"])
            for command in state["legal"]:
                self.check(command, game["commands"])
