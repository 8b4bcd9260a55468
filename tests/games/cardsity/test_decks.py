import re
import resource

from gameserv import Upload
from gameserv.games.cardsity.decks.library import Library
from gameserv.games.cardsity.decks.upload import read_upload
from gameserv.games.cardsity.model import Deck, Prompt
from gameserv.store.keyvalue import KeyValueStore
from tests.games.cardsity import files
from tests.support.memory import ServerTest

FILE = b"Ours is ____.\n" + b"".join(b"Our card %d\n" % n for n in range(60))


class DeckTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.key_values = KeyValueStore(self.server.store, "cardsity")
        self.library = Library(self.key_values)
        self.room, (self.host, self.guest, _) = self.server.table("cardsity", 3)
        self.path = f"/cardsity/rooms/{self.room}/decks"

    def get(self, path, **named):
        return self.server.request("GET", path, **named)

    def upload(self, body=FILE, query="?filename=ours.txt", token=None):
        return self.server.request("POST", self.path + query, body, token or self.host)

    def choose(self, *decks):
        command = {"type": "configure", "options": {"decks": decks}}
        return self.server.try_command(self.room, self.host, command)


class PublicDecks(DeckTest):
    def test_the_list(self):
        self.library.add(Deck("Ours", (), ("A card.",)))
        answer = self.get("/cardsity/deck/list/json/")
        self.assertEqual(answer.headers["Access-Control-Allow-Origin"], "*")
        self.assertEqual(
            [tuple(deck.values()) for deck in answer.json["decks"]],
            [(3, "Ours", False), (2, "Extra", True), (1, "Base", True)],
        )
        for id in "4", "x", "9" * 30:
            self.assertProblem(self.get(f"/cardsity/deck/{id}/json/"), 404, "not_found")

    def test_the_built_in_decks_are_large_and_share_no_card(self):
        texts = []
        for path in "/cardsity/deck/1/json/", "/cardsity/deck/2/json":
            deck = self.get(path).json
            black, white = deck["black_cards"], deck["white_cards"]
            self.assertGreaterEqual(len(black), 60)
            self.assertGreaterEqual(len(white), 250)
            self.assertEqual({card["blanks"] for card in black}, {1, 2, 3})
            for card in black:
                runs = len(re.findall("_{4,}", card["text"]))
                self.assertEqual(card["blanks"], runs or 1)
            texts += [card["text"] for card in black + white]
        self.assertEqual(len(texts), len(set(texts)))

    def test_chosen_decks_need_both_colours_and_equal_cards_merge(self):
        whites = self.library.add(Deck("W", (), ("a", "b"))).id
        both = self.library.add(Deck("B", (Prompt("?", 1),), ("b", "c"))).id
        self.assertProblem(self.choose(whites), 422, "invalid", field="options.decks")
        self.assertProblem(self.choose(1, 99), 422, "invalid", field="options.decks")
        self.choose(whites, both)
        self.server.command(self.room, self.host, "start")
        state = self.server.run(self.server.rooms.get(self.room)).committed.state
        self.assertCountEqual(state.drawn + state.pile, "abc")

    def test_a_running_game_outlives_its_deck_and_the_next_asks_for_another(self):
        id = self.upload().json["id"]
        self.choose(id)
        self.server.command(self.room, self.host, "start")
        self.library.remove(id)
        self.assertEqual(self.key_values.keys(""), [])
        self.server.restart()
        self.server.advance(1301)
        history = self.server.state(self.room)["view"]["history"]
        self.assertEqual([win["cards"][0][:8] for win in history], ["Our card"] * 10)
        again = self.server.try_command(self.room, self.host, "rematch")
        self.assertIn(f"no deck {id}", again.json["detail"])
        self.choose(1)
        self.server.command(self.room, self.host, "rematch")


class Uploads(DeckTest):
    settings = ("cardsity.uploads_per_minute=3",)

    def test_an_upload_joins_the_rooms_decks_and_is_not_public(self):
        answer = self.upload()
        id = answer.json["id"]
        expected = {"id": id, "name": "ours", "black": 1, "white": 60}
        expected |= {"official": False, "room": self.room}
        self.assertEqual((answer.status, answer.json), (201, expected))
        self.assertEqual(self.server.state(self.room)["options"]["decks"], [1, 2, id])
        self.assertEqual(self.get(f"/cardsity/deck/{id}/json/").status, 404)
        self.assertEqual(len(self.get("/cardsity/deck/list/json/").json["decks"]), 2)
        self.choose(1)
        self.assertEqual(
            self.get(self.path, token=self.guest).json["decks"][2], expected
        )
        other, (token,) = self.server.table("cardsity", 1)
        offered = self.get(f"/cardsity/rooms/{other}/decks", token=token).json["decks"]
        self.assertEqual([deck["id"] for deck in offered], [1, 2])

    def test_a_collection_is_in_memory_once_and_a_match_stores_little_of_it(self):
        answer = self.upload(files.collection("full"), "?name=Gro%C3%9F").json
        self.assertEqual((answer["name"], answer["white"]), ("Groß", 24_830))
        options = {"decks": [answer["id"]]}
        ids = [
            self.room,
            *(self.server.create("cardsity", options=options) for _ in "ab"),
        ]
        rooms = [self.server.run(self.server.rooms.get(id)) for id in ids]
        supplies = [room.supplies[room.committed.meta.options] for room in rooms]
        self.assertEqual(len({id(each.decks[answer["id"]]) for each in supplies}), 1)
        self.server.command(self.room, self.host, "start")
        ((stored,),) = self.server.store.sql("SELECT sum(length(body)) FROM entries")
        self.assertLess(stored, 25_000)

    def test_a_dry_run_shows_what_was_read_and_adds_nothing(self):
        body = b"Ours is ____.\nA tuba.\n" + b"x" * 1001
        for query in "?dry_run=true", "?dry_run":
            answer = self.upload(body, query)
            preview = answer.json
            self.assertEqual(
                (answer.status, preview["black"], preview["white"]), (200, 1, 1)
            )
        sample = {
            "black": [{"text": "Ours is ____.", "blanks": 1}],
            "white": ["A tuba."],
        }
        self.assertEqual(preview["sample"], sample)
        self.assertEqual(
            [(each["code"], each["count"]) for each in preview["warnings"]],
            [("too_long", 1), ("few_prompts", 10), ("few_answers", 32)],
        )
        self.assertProblem(self.upload(body, "?dry_run=perhaps"), 422, "invalid")
        self.assertEqual(self.key_values.keys(""), [])
        self.assertEqual(self.server.state(self.room)["options"]["decks"], [1, 2])

    def test_several_files_a_named_encoding_and_chosen_packs(self):
        book = files.xlsx(One=[["A tuba."]], Two=[["A harp."], ["x" * 1001]])
        table = "pack,prompt\nTwo,Čuj me.".encode("cp1250")
        body, headers = files.form(("white.xlsx", book), ("žuti.csv", table))
        path = f"{self.path}?encoding=cp1250&pack=Two"
        answer = self.server.request(
            "POST", path, body, self.host, headers=headers
        ).json
        deck = Deck("Two", (Prompt("Čuj me.", 1),), ("A harp.",))
        self.assertEqual(self.library.deck(answer["id"]), deck)
        (example,) = answer["warnings"][0]["examples"]
        self.assertIn("white.xlsx, sheet 'Two', line 2", example)
        cut = self.server.request("POST", path, body[:-20], self.host, headers=headers)
        self.assertProblem(cut, 422, "invalid")

    def test_the_host_removes_an_upload_and_the_room_stays_playable(self):
        def remove(id, token=self.host):
            return self.server.request("DELETE", f"{self.path}/{id}", token=token)

        black, white = self.upload(b"Why?").json["id"], self.upload(b"A.").json["id"]
        public = self.library.add(Deck("Public", (), ("A card.",))).id
        self.choose(black, white)
        self.assertProblem(remove(black, self.guest), 403, "not_host")
        for id in 1, public, "x":
            self.assertProblem(remove(id), 404, "not_found")
        self.assertEqual(remove(black).json, {"chosen": [1, 2, white]})
        self.assertProblem(remove(black), 404, "not_found")
        self.assertEqual(remove(white).json, {"chosen": [1, 2]})
        self.assertEqual(
            [each.id for each in self.library.everything()], [1, 2, public]
        )

    def test_the_preview_has_every_card_and_the_host_moves_some_across(self):
        text = "Name the worst gift, Đuro.\nWhy not?\nWho rang?\nA tuba.".encode()
        cards = self.upload(text, "?dry_run").json["cards"]
        self.assertEqual(
            [card["type"] for card in cards], ["black"] * 2 + ["white"] * 2
        )
        body, headers = files.form(
            ("a.txt", text), black=cards[2]["text"], white=cards[0]["text"]
        )
        added = self.server.request("POST", self.path, body, self.host, headers=headers)
        prompts = Prompt("Who rang?", 1), Prompt("Name the worst gift, Đuro.", 1)
        self.assertEqual(
            self.library.deck(added.json["id"]),
            Deck("a", prompts, ("Why not?", "A tuba.")),
        )

    def test_another_host_cannot_delete_a_deck(self):
        named = self.upload().json["id"]
        unnamed = self.library.add(Deck("Ours", (), ("A card.",)), self.room).id
        yours = self.get(self.path, token=self.host).json["yours"]
        self.assertCountEqual(yours, [named, unnamed])
        self.server.remove(self.room, self.host, 0)
        self.assertEqual(self.get(self.path, token=self.guest).json["yours"], [])
        for id in yours:
            answer = self.server.request(
                "DELETE", f"{self.path}/{id}", token=self.guest
            )
            self.assertProblem(answer, 403, "forbidden")

    def test_a_system_that_refuses_the_memory_limit_reads_decks(self):
        def refuse(*_):
            raise ValueError("current limit exceeds maximum limit")

        self.patch(resource, "setrlimit", refuse)
        deck, _ = read_upload(Upload(FILE, "", {}))
        self.assertEqual(len(deck.cards), 60)

    def test_what_is_refused_stores_nothing(self):
        self.assertProblem(self.upload(token=self.guest), 403, "not_host")
        self.assertProblem(self.upload(token="0.x"), 401, "unknown_token")
        self.assertProblem(self.get(self.path), 401, "unknown_token")
        self.assertProblem(self.get("/cardsity/rooms/go/decks"), 404, "no_such_room")
        self.assertProblem(self.upload(b"x" * (5 * 2**20 + 1)), 413, "too_large")
        bad = self.upload(b"type,text\ngreen,A frog.")
        self.assertProblem(bad, 422, "invalid")
        self.assertIn("line 2", bad.json["detail"])
        self.server.store.failing = True
        self.assertProblem(self.upload(), 503, "unavailable")
        self.server.store.failing = False
        self.upload(b"")
        self.assertProblem(self.upload(), 429, "too_fast")
        self.choose(*[1] * 10)
        self.assertProblem(self.upload(), 409, "too_many_decks")
        self.server.command(self.room, self.host, "start")
        self.assertProblem(self.upload(), 409, "already_started")
        self.assertEqual(self.key_values.keys(""), [])
