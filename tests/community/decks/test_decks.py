import csv
import io

from hypothesis import example, given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal, Upload
from gameserv.engine.encoding import codec
from gameserv.games.cardsity.decks.library import Library
from gameserv.games.cardsity.decks.saved import Format
from gameserv.store.keyvalue import KeyValueStore
from tests.games.cardsity import files
from tests.support.effort import sized
from tests.support.memory import ServerTest
from tests.support.memory_cluster import Follower
from tests.support.people import Person

KEY = "the key of the operator"


def cards(word, count=60):
    answers = (f"{word} card {n}" for n in range(count))
    return "\n".join([f"{word} is ____.", *answers]).encode()


def without_warnings(deck):
    return {key: value for key, value in deck.items() if key != "warnings"}


class DeckTest(ServerTest):
    settings = (f"admin.key={KEY}",)

    def setUp(self):
        super().setUp()
        self.ana = Person(self.server)

    def try_save(self, body, name="Ours", by=None):
        path = f"me/decks?game=cardsity&name={name}"
        return (by or self.ana).call("POST", path, body)

    def save(self, *arguments, **named):
        answer = self.try_save(*arguments, **named)
        self.assertEqual(answer.status, 201, answer.body)
        return without_warnings(answer.json)

    def replace(self, deck, body, name="Ours"):
        return self.ana.call("POST", f"me/decks/{deck['id']}?name={name}", body)

    def delete(self, deck):
        return self.ana.call("DELETE", f"me/decks/{deck['id']}")

    def listed(self):
        return self.ana.get("me/decks")["decks"]

    def stored(self):
        return len(KeyValueStore(self.server.store, "cardsity").keys("saved/")) / 2

    def choose(self, room, token, *decks):
        command = {"type": "configure", "options": {"decks": decks}}
        return self.server.try_command(room, token, command)

    def dealt(self, room, host):
        """The first word of each card in the host's hand, once a match has begun."""
        self.server.command(room, host, "start")
        hand = self.server.state(room, host)["view"]["mine"]["hand"]
        return {card.split()[0] for card in hand}


class Keeping(DeckTest):
    def test_a_deck_is_saved_edited_and_deleted_on_any_device(self):
        first, second = self.save(cards("Old")), self.save(cards("Other"), "Other")
        self.assertEqual(first["counts"], {"black": 1, "white": 60})
        self.server.advance(1)
        self.ana = self.ana.on_another_device()
        before = self.listed()
        self.assertCountEqual(before, [first, second])
        edited = self.replace(before[0], b"A.\n" + b"x" * 1001, "%C5%BDuti").json
        self.assertEqual([each["code"] for each in edited["warnings"]], ["too_long"])
        edited = without_warnings(edited)
        self.assertEqual((edited["id"], edited["name"]), (before[0]["id"], "Žuti"))
        self.assertEqual((self.listed(), self.stored()), ([edited, before[1]], 2))
        self.assertProblem(self.replace(edited, b"type,text\nred,A"), 422, "invalid")
        self.assertEqual(self.listed()[0], edited)
        self.assertEqual(self.delete(edited).status, 200)
        self.assertProblem(self.delete(edited), 404, "not_found")
        self.assertProblem(self.replace(edited, cards("Late")), 404, "not_found")
        self.assertEqual((self.listed(), self.stored()), ([before[1]], 1))

    def test_a_room_keeps_the_cards_that_it_chose_for_as_long_as_it_has_them(self):
        deck = self.save(cards("Old"))
        made, (host, *_) = self.server.table("cardsity", 3, decks=[deck["version"]])
        edited = self.replace(deck, cards("New")).json
        later, (other, *_) = self.server.table("cardsity", 3)
        self.choose(later, other, edited["version"])
        spare, (third,) = self.server.table("cardsity", 1, decks=[1])
        self.choose(spare, third, self.save(cards("Spare"))["version"])
        for each in self.listed():
            self.delete(each)
        self.assertEqual(self.stored(), 3)
        self.choose(spare, third, 1)
        self.server.request("DELETE", f"/api/v1/admin/rooms/{spare}", token=KEY)
        self.server.advance(61)
        self.assertEqual(self.stored(), 2)
        self.assertEqual(self.dealt(made, host), {"Old"})
        self.assertEqual(self.dealt(later, other), {"New"})
        self.server.request("DELETE", f"/api/v1/admin/rooms/{made}", token=KEY)
        self.server.advance(61)
        self.assertEqual(self.stored(), 1)

    def test_a_tournament_keeps_its_deck_before_it_has_a_room(self):
        deck = self.save(cards("Old"))
        plan = {"name": "Cup", "format": "swiss", "game": "cardsity"}
        plan["options"] = {"decks": [deck["version"]]}
        path = f"tournaments/{self.ana.call('POST', 'tournaments', plan).json['id']}"
        self.delete(deck)
        for person in self.ana, Person(self.server, "Bo"), Person(self.server, "Cy"):
            person.call("POST", f"{path}/entrants", {"name": person.name})
        self.ana.call("POST", f"{path}/rounds", {})
        self.server.advance(2)
        (table,) = self.ana.get(path)["rounds"][0]["tables"]
        options = self.server.state(table["room"])["options"]
        self.assertEqual(options["decks"], [deck["version"]])

    def test_an_export_has_the_cards_and_an_erasure_takes_them_from_rooms_too(self):
        deck = self.save(cards("Old"))
        room, (host, *_) = self.server.table("cardsity", 3, decks=[deck["version"]])
        self.server.command(room, host, "start")
        self.replace(deck, b"Why?\nA tuba.")
        (exported,) = self.ana.get("me/export")["decks"]
        self.assertEqual(exported["content"]["cards"], ["A tuba."])
        self.save(cards("Bo's"), by=Person(self.server, "Bo"))
        self.ana.call("DELETE", "me")
        self.server.advance(61)
        self.assertEqual(self.stored(), 1)
        self.assertEqual(self.server.state(room)["view"]["phase"], "judging")


class OnPostgres(Keeping):
    def setUp(self):
        self.server = Follower(self, *self.settings)
        self.ana = Person(self.server)


class Guards(DeckTest):
    def test_a_stand_in_host_can_play_with_a_deck_but_not_read_or_delete_it(self):
        deck, bo = self.save(cards("Old")), Person(self.server, "Bo")
        version = deck["version"]
        room = self.server.create("cardsity", options={"decks": [version]})
        host, stand_in = self.ana.join(room), bo.join(room)
        self.server.remove(room, host, 0)
        path = f"/cardsity/rooms/{room}/decks"
        offered = self.server.request("GET", path, token=stand_in).json
        self.assertEqual((offered["decks"][2]["name"], offered["yours"]), ("Ours", []))
        for answer in (
            self.server.request("DELETE", f"{path}/{version}", token=stand_in),
            self.server.request("GET", f"/cardsity/deck/{version}/json/"),
            *(bo.call(m, f"me/decks/{deck['id']}") for m in ("GET", "POST", "DELETE")),
        ):
            self.assertProblem(answer, 404, "not_found")
        library = Library(KeyValueStore(self.server.store, "cardsity"))
        self.assertRaises(Refusal, library.remove, version)
        self.assertEqual((self.listed(), bo.get("me/decks")["decks"]), ([deck], []))
        self.delete(deck)
        for name in "Cy", "Di":
            self.server.join(room, name)
        self.server.restart()
        self.assertEqual(self.dealt(room, stand_in), {"Old"})

    def test_a_banned_person_can_only_read(self):
        deck = self.save(cards("Old"))
        ban = {"target": self.ana.id}
        self.server.request("POST", "/api/v1/admin/bans", ban, KEY)
        for answer in (
            self.try_save(cards("New")),
            self.ana.call("POST", "me/decks/preview?game=cardsity", cards("New")),
            self.replace(deck, cards("New")),
            self.delete(deck),
        ):
            self.assertProblem(answer, 403, "banned")
        self.assertEqual(self.listed(), [deck])
        self.assertEqual(self.ana.call("GET", f"me/decks/{deck['id']}").status, 200)

    def test_a_person_with_a_deck_does_not_expire_for_never_playing(self):
        deck, idle = self.save(cards("Old")), Person(self.server, "Bo")
        self.server.store.wall_clock = lambda: 2e9
        self.server.advance(3601)
        self.assertProblem(idle.call("GET", "me"), 401, "unknown_person")
        self.assertEqual(self.listed(), [deck])

    def test_the_quotas(self):
        large = self.save(cards("Large", 200))
        self.server.restart(
            "limits.decks_per_person=2",
            "limits.deck_megabytes_per_person=0.002",
            "limits.deck_megabytes=0.007",
        )
        self.assertEqual(self.ana.get("me/decks")["quota"], {"decks": 2, "size": 2000})
        self.assertProblem(self.try_save(b"A."), 409, "saved_decks_too_large")
        self.assertEqual(self.replace(large, cards("Large", 190)).status, 200)
        self.replace(large, b"A.")
        self.save(b"B.")
        self.assertProblem(self.try_save(b"C."), 409, "too_many_saved_decks", most=2)
        self.assertEqual(self.replace(large, cards("Some", 100)).status, 200)
        others = [
            self.try_save(cards("Some", 100), by=Person(self.server)) for _ in range(4)
        ]
        self.assertEqual([each.status for each in others], [201, 201, 201, 507])

    def test_what_is_refused_or_previewed_stores_nothing(self):
        self.server.restart("limits.deck_files_per_minute=3")
        call = self.ana.call
        anonymous = self.server.request("POST", "/api/v1/me/decks?game=cardsity", b"A.")
        self.assertProblem(anonymous, 401, "unknown_person")
        for query in "", "?game=go", "?game=nothing":
            answer = call("POST", f"me/decks{query}", b"A.")
            self.assertProblem(answer, 422, "invalid", field="game")
        self.assertProblem(self.try_save(b"x" * (5 * 2**20 + 1)), 413, "too_large")
        self.assertProblem(call("POST", "me", b" " * 70_000), 413, "too_large")
        preview = call("POST", "me/decks/preview?game=cardsity", cards("A", 7000))
        self.assertEqual(len(preview.json["cards"]), 7001)
        bad = self.try_save(b"type,text\ngreen,A frog.")
        self.assertProblem(bad, 422, "invalid", reason="type", place="line 2")
        # Each quote is doubled in a download.
        quotes = "\n".join(f"{n}a" + 'a"""' * 240 for n in range(3200)).encode()
        book = files.xlsx(white=[[line] for line in quotes.decode().split("\n")])
        self.assertProblem(self.try_save(book), 422, "invalid", reason="too_many_cards")
        self.assertProblem(self.try_save(b"A."), 429, "too_fast")
        self.assertEqual(self.stored(), 0)

    def test_a_download_is_text_in_a_spreadsheet_and_has_a_safe_name(self):
        texts = ["=1+1", "+a", "-b", "@c", "d;=1"]
        deck = self.save(codec.encode({"white": texts}), "a%22/%C5%BE")
        path = f"me/decks/{deck['id']}"
        answer = self.ana.call("GET", path)
        self.assertEqual(
            answer.headers["Content-Disposition"],
            "attachment; filename*=UTF-8''a%22%2F%C5%BE.csv",
        )
        _, *rows = csv.reader(io.StringIO(answer.body.decode()))
        self.assertEqual([r[1] for r in rows], ["'=1+1", "'+a", "'-b", "'@c", "d;=1"])
        wrong = self.ana.call("GET", f"{path}?format=exe")
        self.assertProblem(wrong, 422, "invalid", field="format")


PIECES = [*"a_=-'\",;|?* \\n#Č", "____", "&lt;b&gt;", "&amp;", "(pick 2)", "black"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


class RoundTrip(SynchronousTestCase):
    @settings(max_examples=sized(60, 3000), derandomize=True, deadline=None)
    @given(st.lists(st.tuples(TEXTS, st.integers(0, 3)), max_size=4), st.lists(TEXTS))
    @example([("(pick 2) (pick 2) a", 0)], [])
    @example([("_a_ _", 0), ("__a__", 0), ("_ _a_ _", 2)], [])
    def test_a_download_reads_as_the_same_deck(self, black, white):
        def read(body, suffix):
            query = {"filename": [f"Ours.{suffix}"]}
            return Format().read(Upload(body, "", query))[:2]

        prompts = [{"text": text} | ({"pick": n} if n else {}) for text, n in black]
        document = {"black": prompts, "white": [*white, "A tuba."]}
        summary, content = read(codec.encode(document), "json")
        for suffix in Format.media:
            again = read(Format().write(content, suffix), suffix)
            self.assertEqual(again, (summary, content))
