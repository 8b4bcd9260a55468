from itertools import count

from gameserv.classic import KeyValueStore
from gameserv.store.base import StoreError
from tests.support.memory import ServerTest, one_server

SETTINGS = {
    "decks": ["1"],
    "password": "",
    "pickLimit": 1,
    "maxPlayers": 10,
    "maxRounds": 5,
    "maxPoints": 25,
}
MARKS = [
    *["you", "lobbies", "decks", "newHand", "unrevealedCardOwnerId", "cards"],
    *["winnerId", "winner", "kickReason", "sender"],
]
FACE_DOWN = "unrevealedCardOwnerId"


def mark_of(packet):
    marks = [key for key in MARKS if key in packet]
    assert len(marks) <= 1 and type(packet["success"]) is bool, packet
    assert ("players" in packet) == (marks == ["decks"]), packet
    return marks[0] if marks else "status"


class Client:
    """Keeps the latest packet of each kind, as the original client does."""

    ids = count()

    def __init__(self, server, name=None):
        self.socket = server.socket("/")
        self.latest, self._heard = {}, []
        if name:
            self.id = self.must(name=name, color="#2196F3")["you"]["id"]

    def read(self):
        packets = self.socket.take()
        for packet in packets:
            self.latest[mark_of(packet)] = packet
        self._heard += packets
        return packets

    def heard(self):
        """The kinds of all packets since the last call."""
        self.read()
        heard, self._heard = self._heard, []
        return [mark_of(packet) for packet in heard]

    def __getitem__(self, mark):
        self.read()
        return self.latest[mark]

    def ask(self, **request):
        id = f"0.{next(self.ids)}"
        self.socket.send({"requestId": id, **request})
        (reply,) = [packet for packet in self.read() if "requestId" in packet]
        assert reply["requestId"] == id
        return reply

    def must(self, **request):
        reply = self.ask(**request)
        assert reply["success"], reply
        return reply

    def answer(self):
        hand = [card["text"] for card in self["newHand"]["newHand"]]
        return hand[: self["decks"]["blackCard"]["blanks"]]

    def lobbies(self, page=1, size=-1):
        return self.must(pageNumber=page, pageSize=size)["lobbies"]


class ClassicTest(ServerTest):
    featured = "cardsity"

    def gather(self, players=4, **settings):
        self.all = [Client(self.server, f"Player {n}") for n in range(players)]
        self.host = self.all[0]
        self.lobby = self.host.must(name="Porch", **SETTINGS | settings)["id"]
        for client in self.all[1:]:
            client.must(lobbyId=self.lobby, password=settings.get("password"))
        self.forget()

    def begin(self, players=4, **settings):
        self.gather(players, **settings)
        self.host.must(startGame=True)
        self.cast()

    def cast(self):
        status = self.host["decks"]
        self.blanks = status["blackCard"]["blanks"]
        (self.czar,) = [c for c in self.all if c.id == status["czar"]["owner"]["id"]]
        self.others = [client for client in self.all if client is not self.czar]
        self.forget()

    def play(self, *clients):
        for client in clients:
            client.must(cards=client.answer())
        self.forget()

    def forget(self):
        for client in self.all:
            client.heard()

    def room(self):
        return self.server.request("GET", "/api/v1/rooms").json["rooms"][-1]["id"]

    def stored(self):
        return self.server.store.sql("SELECT body FROM entries")

    def assertRefused(self, client, *requests, saying=""):
        before = self.stored()
        for request in requests:
            reply = client.ask(**request)
            self.assertEqual(set(reply), {"requestId", "success", "message"}, request)
            self.assertIs(reply["success"], False, request)
            self.assertTrue(reply["message"] and saying in reply["message"], reply)
        self.assertEqual(self.stored(), before)


class Transport(ClassicTest):
    def test_it_is_silent_until_asked_and_echoes_a_number_too(self):
        socket = self.server.socket("/cardsity/")
        self.assertEqual(socket.take(), [])
        socket.send({"requestId": 0, "name": "Jörg ü", "color": "#00ff00", "x": 1})
        you = {"id": 1, "lobbyId": 0, "name": "Jörg ü", "color": "#00ff00"}
        (reply,) = socket.take()
        self.assertEqual((reply["requestId"], reply["you"]), (0, you))

    def test_what_is_no_request_is_refused_and_what_is_no_json_closes(self):
        socket = self.server.socket("/")
        odd = [[], 7, None, "x", {}, {"requestId": None}, b"[" * 5000 + b"]" * 5000]
        socket.send(*odd)
        self.assertEqual([set(p) for p in socket.take()], [{"success", "message"}] * 7)
        for text in b"{", b"NaN", b"":
            socket = self.server.socket("/")
            socket.send(text)
            self.assertEqual((socket.take(), socket.close_code), ([], 1007))

    def test_half_an_emoji_does_not_cost_the_connection(self):
        self.gather(1)
        self.host.must(message="hi \ud83d")
        self.assertEqual(self.host["sender"]["message"], "hi ?")

    def test_logins(self):
        ada, other = Client(self.server, "Ada"), Client(self.server)
        names = ["Ada", "Al", "x" * 17, "Ada!", "Ada\n", 5, None]
        self.assertRefused(other, *({"name": n, "color": "#000000"} for n in names))
        self.assertRefused(other, {"name": "Bob", "color": "red"}, {"dance": 1})
        self.assertRefused(other, {"pageNumber": 1, "pageSize": 1}, saying="Log in")
        self.assertRefused(ada, {"name": "Eve", "color": "#000000"})
        self.assertRefused(ada, {"confirmLogout": False}, {"confirmLogout": 1})
        self.assertNotEqual(Client(self.server, "ada").id, ada.id)

    @one_server
    def test_a_logout_a_drop_and_a_restart_each_free_the_name(self):
        self.gather(1)
        self.host.must(confirmLogout=True)
        again = self.host.must(name="Player 0", color="#000000")["you"]
        self.assertEqual((again["lobbyId"], self.host.lobbies()), (0, []))
        self.host.socket.drop()
        third = Client(self.server, "Player 0")
        self.server.restart()
        ids = {self.host.id, again["id"], third.id, Client(self.server, "Player 0").id}
        self.assertEqual(len(ids), 4)

    def test_a_name_is_freed_once_a_failing_store_works_again(self):
        def fail(*_):
            raise StoreError("disk I/O error")

        ada = Client(self.server, "Ada")
        broken = self.patch(KeyValueStore, "remove", fail)
        ada.socket.drop()
        broken.restore()
        self.server.advance(5)
        self.assertGreater(Client(self.server, "Ada").id, ada.id)

    def test_a_drop_while_the_store_works_leaves_no_name_or_seat(self):
        self.gather(1)
        requests = [
            {"name": "Eve", "color": "#000000"},
            {"lobbyId": self.lobby},
            {"name": "Attic", **SETTINGS},
        ]
        for request in requests:
            eve = Client(self.server, None if "color" in request else "Eve")
            self.server.disk.held = True
            eve.socket.send({"requestId": 1, **request})
            eve.socket.drop()
            self.server.disk.release()
            self.server.settle()
        rows = Client(self.server, "Eve").lobbies()
        self.assertEqual([row["playerCount"] for row in rows], [1])

    def test_requests_in_one_packet_are_answered_in_order(self):
        client = Client(self.server)
        requests = [
            {"name": "Ada", "color": "#000000"},
            {"name": "Porch", **SETTINGS, "password": "pw"},
            {"startGame": True},
            {"message": "hi"},
            {"confirmLeave": True},
        ]
        client.socket.send(*({"requestId": n, **r} for n, r in enumerate(requests)))
        self.assertEqual(
            [(p.get("requestId"), p["success"]) for p in client.read()],
            [(0, True), (1, True), (2, False), (3, True), (None, True), (4, True)],
        )

    @one_server
    def test_too_many_requests_are_each_still_answered(self):
        self.server.restart("limits.messages_per_second=3")
        client = Client(self.server, "Ada")
        listing = {"pageNumber": 1, "pageSize": 1}
        client.socket.send(*({"requestId": n, **listing} for n in range(4)))
        self.assertEqual(
            [p["success"] for p in client.read()], [True, True, False, False]
        )

    @one_server
    def test_a_failed_commit_is_a_refusal_and_nobody_hears_of_it(self):
        self.begin()
        player, newcomer = self.others[0], Client(self.server, "Eve")
        self.server.store.failing = True
        self.assertRefused(player, {"cards": player.answer()}, {"confirmLeave": True})
        self.assertRefused(newcomer, {"name": "Attic", **SETTINGS})
        self.assertEqual(self.czar.heard(), [])
        self.server.store.failing = False
        player.must(cards=player.answer())
        newcomer.must(name="Attic", **SETTINGS)


class Lobbies(ClassicTest):
    def test_the_status_of_a_new_lobby(self):
        ada = Client(self.server, "Ada")
        asked = SETTINGS | {"decks": [], "password": "pw", "pickLimit": 0.5}
        reply = ada.must(name="Porch", **asked)
        owner = {"id": ada.id, "lobbyId": 1, "name": "Ada", "color": "#2196F3"}
        nobody = {"id": 0, "lobbyId": 0, "name": "", "color": ""}
        expected = {
            "requestId": reply["requestId"],
            "success": True,
            "id": 1,
            "name": "Porch",
            "password": "pw",
            "decks": [{"id": 1, "name": "Base"}],
            "players": [{"owner": owner, "points": 0}],
            "currentRound": 0,
            "blackCard": {"text": "", "blanks": 1},
            "czar": {"owner": nobody, "points": 0},
            "pickLimit": 30000,
            "maxPlayers": 10,
            "maxRounds": 5,
            "maxPoints": 25,
            "maxJokerRequests": 2,
            "winnerBecomesCzar": False,
            "jokerCardsToDeck": False,
        }
        self.assertEqual((reply, ada.heard()), (expected, ["you", "decks"]))

    def test_a_bad_setting_is_refused_by_its_name(self):
        self.gather(1)
        outsider = Client(self.server, "Eve")
        bad = {
            "password": ["a b", "x" * 17, 5],
            "pickLimit": [0.4, 6, "1", True, None],
            "maxPlayers": [2, 16, 3.5],
            "maxRounds": [4, 21],
            "maxPoints": [4, 26],
            "maxJokerRequests": [-1, 11, None],
            "winnerBecomesCzar": [1],
            "jokerCardsToDeck": ["yes"],
            "decks": [["9"], ["x"], [1], "1", ["1"] * 11],
        }
        for key, values in bad.items():
            for settings in (SETTINGS | {key: value} for value in values):
                self.assertRefused(self.host, settings, saying=key)
                self.assertRefused(outsider, {"name": "Attic", **settings}, saying=key)
        self.assertRefused(
            outsider, {"name": "A", **SETTINGS}, {"name": "Abc", "decks": []}
        )

    def test_pages(self):
        for n in range(3):
            client = Client(self.server, f"Host {n}")
            self.server.create("go", listed=True)
            self.server.create("cardsity")
            made = client.must(name=f"Lobby {n}", **SETTINGS | {"password": "pw"})
        pages = [(0, 2), (1, 2), (2, 2), (3, 2), (5, -1), (1, 0)]
        self.assertEqual([len(client.lobbies(*p)) for p in pages], [2, 2, 1, 0, 3, 0])
        last = client.must(pageNumber=2, pageSize=2)
        row = {"id": made["id"], "name": "Lobby 2", "hostName": "Host 2"}
        row |= {"playerCount": 1, "maxPlayers": 10, "password": True}
        self.assertEqual((last["lobbies"], last["totalRows"]), ([row], 3))
        self.assertRefused(client, {"pageNumber": -1, "pageSize": 2})
        # Those numbers belong to another game's room, and to an unlisted one.
        absent = [made["id"] - 2, made["id"] - 1, 0, -1, 2**64 - 1]
        eve = Client(self.server, "Eve")
        self.assertRefused(eve, *({"lobbyId": n} for n in absent), saying="not exist")

    def test_joining(self):
        self.gather(2, password="pw", maxPlayers=3)
        eve, late = Client(self.server, "Eve"), Client(self.server, "Late")
        join = {"lobbyId": self.lobby, "password": "pw"}
        self.assertRefused(eve, *(join | {"password": p} for p in ["PW", "", None, 5]))
        self.assertRefused(self.host, join, {"name": "Attic", **SETTINGS})
        self.assertRefused(eve, {"message": "hi"}, {"confirmLeave": True}, SETTINGS)
        eve.heard()
        self.assertEqual(eve.must(**join)["players"][2]["owner"]["lobbyId"], self.lobby)
        self.assertEqual((eve.heard(), self.all[1].heard()), (["decks"], ["decks"]))
        self.assertRefused(late, join, saying="full")
        self.host.must(startGame=True)
        eve.must(confirmLeave=True)
        self.assertRefused(late, join, saying="begun")

    def test_an_open_lobby_takes_any_password_and_shows_none(self):
        self.gather(1)
        reply = Client(self.server, "Eve").must(
            lobbyId=self.lobby, password="any thing"
        )
        self.assertEqual(reply["password"], "")

    def test_an_update_keeps_what_it_does_not_name(self):
        self.gather(4, decks=["2", "1", "2"], maxJokerRequests=0, jokerCardsToDeck=True)
        self.assertRefused(self.all[1], SETTINGS, {"startGame": True}, saying="host")
        self.assertRefused(
            self.host, SETTINGS | {"maxPlayers": 3}, {"startGame": False}
        )
        self.forget()
        self.host.must(**SETTINGS | {"decks": [], "maxRounds": 7})
        self.assertEqual(self.host.heard(), ["status", "decks"])
        status = self.all[3]["decks"]
        self.assertEqual([deck["name"] for deck in status["decks"]], ["Extra", "Base"])
        keys = "maxRounds", "maxJokerRequests", "jokerCardsToDeck"
        self.assertEqual([status[key] for key in keys], [7, 0, True])

    @one_server
    def test_the_next_host_knows_the_password_and_the_store_never_does(self):
        self.gather(2, password="first-secret")
        self.host.must(**SETTINGS | {"password": "later-secret"})
        self.host.must(confirmLeave=True)
        self.assertEqual(self.all[1]["decks"]["password"], "later-secret")
        self.assertNotIn(b"-secret", self.server.store._db.serialize())
        self.assertRefused(
            self.host, {"lobbyId": self.lobby, "password": "first-secret"}
        )
        self.all[1].must(**SETTINGS | {"password": None})
        self.assertEqual(self.host.must(lobbyId=self.lobby)["password"], "")

    def test_chat_reaches_the_members_alone(self):
        self.gather(2)
        outsider = Client(self.server, "Eve")
        self.assertRefused(self.host, *({"message": m} for m in ["", "a\nb", "x" * 65]))
        self.forget()
        self.host.must(message="ä" * 64)
        self.assertEqual(self.host.heard(), ["status", "sender"])
        self.assertEqual(self.all[1]["sender"]["sender"]["id"], self.host.id)
        self.assertEqual(outsider.heard(), ["you"])

    def test_kicking(self):
        self.gather(3)
        host, target, other = self.all
        outsider = Client(self.server, "Eve")
        self.assertRefused(other, {"playerId": target.id}, {"playerId": other.id})
        self.assertRefused(host, {"playerId": host.id}, {"playerId": outsider.id})
        self.assertRefused(host, {"playerId": target.id, "message": "x" * 65})
        for reason in "Too loud", "", None:
            self.forget()
            host.must(playerId=target.id, message=reason)
            host.must(message="Better")
            self.assertEqual(target.heard(), ["kickReason"])
            self.assertEqual(target["kickReason"]["kickReason"], reason or "")
            self.assertEqual(other.heard(), ["decks", "sender"])
            target.must(lobbyId=self.lobby)

    def test_the_next_seat_is_host_and_an_empty_lobby_disappears(self):
        self.gather(2)
        self.assertRefused(self.host, {"confirmLeave": False}, {"startGame": True})
        self.forget()
        self.host.must(confirmLeave=True)
        self.assertEqual(self.host.heard(), ["status"])
        self.assertEqual(self.host.lobbies()[0]["hostName"], "Player 1")
        self.all[1].socket.drop()
        self.assertEqual(self.host.lobbies(), [])
        self.assertRefused(self.host, {"lobbyId": self.lobby})

    @one_server
    def test_a_restart_leaves_no_ghosts_in_either_list(self):
        self.gather(2)
        self.server.join(self.room())
        self.server.restart()
        (room,) = self.server.request("GET", "/api/v1/rooms").json["rooms"]
        self.assertEqual((room["player_count"], room["host"]), (1, "Ana"))
        self.assertNotIn("fleeting", room)
        Client(self.server, "Eve").must(name="Attic", **SETTINGS)
        self.server.restart()
        rows = Client(self.server, "Eve").lobbies()
        self.assertEqual([row["id"] for row in rows], [self.lobby])


class Flows(ClassicTest):
    def test_a_round(self):
        self.gather(3)
        self.host.must(startGame=True)
        self.assertEqual(self.host.heard(), ["status", "newHand", "decks"])
        self.cast()
        first, last = self.others
        self.assertRefused(self.host, {"startGame": True}, SETTINGS)
        self.assertRefused(
            self.czar, {"winnerId": first.id}, {"cards": self.czar.answer()}
        )
        answers = {client.id: client.answer() for client in self.others}
        self.forget()
        first.must(cards=answers[first.id])
        self.assertEqual(first.heard(), ["status", *[FACE_DOWN] * self.blanks])
        last.must(cards=answers[last.id])
        self.assertEqual(self.czar.heard(), [*[FACE_DOWN] * 2 * self.blanks, "cards"])
        shown = self.czar["cards"]["cards"]
        order = [card["ownerId"] for card in shown[:: self.blanks]]
        self.assertCountEqual(order, answers)
        self.assertEqual(
            shown, [{"text": t, "ownerId": id} for id in order for t in answers[id]]
        )
        self.assertEqual(first["cards"]["cards"], shown)
        self.assertRefused(self.czar, {"winnerId": self.czar.id}, {"winnerId": 99})
        self.assertRefused(first, {"winnerId": first.id})
        self.forget()
        self.czar.must(winnerId=last.id)
        self.assertEqual(self.czar.heard(), ["status", "winnerId", "decks"])
        status = first["decks"]
        points = {p["owner"]["id"]: p["points"] for p in status["players"]}
        self.assertEqual((status["currentRound"], points[last.id]), (1, self.blanks))
        self.server.advance(9.9)
        self.assertEqual(self.czar.heard(), [])
        self.server.advance(0.2)
        self.assertEqual(self.czar.heard(), ["newHand", "decks"])

    def test_timeouts_play_a_whole_game_and_it_can_be_played_again(self):
        self.begin(3, pickLimit=0.5)
        self.server.advance(5 * 70 - 1)
        scores = self.host["decks"]["players"]
        self.server.advance(2)
        judged = ["cards", "winnerId", "decks"]
        self.assertEqual(
            self.host.heard(),
            [*[*judged, "newHand", "decks"] * 4, *judged, "winner", "decks"],
        )
        end, status = self.host["winner"], self.host["decks"]
        self.assertEqual(end["winner"], max(scores, key=lambda p: p["points"]))
        self.assertEqual(len(end["cardHistory"]), 5)
        for who, black, whites in end["cardHistory"]:
            self.assertEqual(
                [w["ownerId"] for w in whites], [who["id"]] * black["blanks"]
            )
        self.assertEqual([p["points"] for p in status["players"]], [0, 0, 0])
        self.assertEqual(
            (status["currentRound"], status["czar"]["owner"]["id"]), (0, 0)
        )
        Client(self.server, "Eve").must(lobbyId=self.lobby)
        self.host.must(**SETTINGS | {"maxRounds": 6, "pickLimit": 0.5})
        self.host.must(startGame=True)
        self.server.advance(6 * 70 + 1)
        self.assertEqual(len(self.host["winner"]["cardHistory"]), 6)

    def test_a_joker_is_told_to_its_writer_alone(self):
        self.begin(maxJokerRequests=1)
        self.assertRefused(self.czar, {"text": ""}, {"text": "x" * 65})
        self.forget()
        self.czar.must(text="Mine")
        self.assertEqual(self.czar.heard(), ["status", "newHand"])
        update = self.czar["newHand"]
        self.assertEqual(
            update["newHand"][10:], [{"text": "Mine", "ownerId": self.czar.id}]
        )
        self.assertIs(update["isCausedByJokerRequest"], True)
        self.assertEqual(update["jokerRequestsRemaining"], 0)
        self.assertEqual(self.others[0].heard(), [])
        self.assertRefused(self.czar, {"text": "More"})

    def test_eight_answers_at_one_instant_all_count(self):
        self.begin(9)
        commits = self.server.store.commits
        for client in self.others:
            play = {"requestId": 1, "cards": client.answer()}
            client.socket.send(play, play, settle=False)
        self.server.settle()
        for client in self.others:
            replies = [p["success"] for p in client.read() if "requestId" in p]
            self.assertEqual(replies, [True, False])
        self.assertEqual(len(self.czar["cards"]["cards"]), 8 * self.blanks)
        self.assertEqual(self.server.store.commits, commits + 1)

    def test_a_departure_is_told_before_what_it_sets_off(self):
        self.begin()
        *quick, slow = self.others
        self.play(*quick)
        slow.socket.drop()
        self.assertEqual(self.czar.heard(), ["decks", "cards"])
        quick[0].heard()
        self.czar.must(confirmLogout=True)
        self.assertEqual(self.czar.heard(), ["status"])
        self.assertEqual(quick[0].heard(), ["decks", "winnerId", "decks"])
        self.assertEqual(quick[0]["decks"]["czar"]["owner"]["id"], self.czar.id)

    def test_a_czar_left_alone_sees_the_end_and_who_won_before(self):
        self.begin(3, winnerBecomesCzar=True)
        winner = self.others[0]
        self.play(*self.others)
        self.czar.must(winnerId=winner.id)
        winner.must(confirmLeave=True)
        self.server.advance(10)
        self.assertEqual(self.czar["winner"]["cardHistory"][0][0]["id"], winner.id)
        winner.must(lobbyId=self.lobby)
        host_id = self.czar["decks"]["players"][0]["owner"]["id"]
        self.host = next(client for client in self.all if client.id == host_id)
        self.host.must(startGame=True)
        self.cast()
        for client in self.others:
            client.socket.drop()
        rounds = [p.get("currentRound", "end") for p in self.czar.read()]
        self.assertEqual(rounds, [1, 1, "end", 0])


class WithNativePlayers(ClassicTest):
    def test_they_share_a_lobby_its_chat_and_its_game(self):
        self.gather(2, password="pw")
        room = self.room()
        token = self.server.join(room, "Ana ✨", password="pw")
        native = self.server.hello(room, token)
        ana = self.host["decks"]["players"][2]["owner"]
        self.assertNotIn(ana["id"], [0, *(client.id for client in self.all)])
        native.send({"type": "chat", "text": "hello"})
        self.assertEqual(self.host["sender"]["sender"], ana)
        self.host.must(message="hi")
        self.assertEqual(native.take()[-1]["text"], "hi")
        self.host.must(startGame=True)
        self.forget()
        self.server.command(room, token, {"type": "rename", "name": "Anna"})
        self.assertEqual(self.host.heard(), [])
        self.server.advance(60)
        view = self.server.state(room, token)["view"]
        self.assertEqual(
            [card for answer in view["answers"] for card in answer["cards"]],
            [card["text"] for card in self.host["cards"]["cards"]],
        )
        self.host.must(playerId=ana["id"], message="Bye")
        self.assertEqual(native.take()[-1]["code"], "kicked")

    def test_when_everybody_votes_they_answer_and_are_not_waited_for(self):
        options = {"judge": "everybody"}
        room = self.server.create("cardsity", listed=True, options=options)
        token = self.server.join(room)
        self.all = [Client(self.server, name) for name in ("Eve", "Fay")]
        for client in self.all:
            client.must(lobbyId=client.lobbies()[0]["id"])
        self.server.command(room, token, "start")
        self.play(*self.all)
        for _ in "answer", "vote":
            self.server.command(room, token, self.server.state(room, token)["legal"][0])
        winner = self.all[0]["winnerId"]["winnerId"]
        self.assertIn(winner, [client.id for client in self.all])

    def test_a_native_host_is_listed_first_and_his_password_survives_an_update(self):
        room = self.server.create("cardsity", listed=True)
        token = self.server.join(room)
        eve = Client(self.server, "Eve")
        eve.must(lobbyId=eve.lobbies()[0]["id"])
        self.server.command(room, token, {"type": "arrange", "seats": [1, 0]})
        self.server.command(room, token, {"type": "configure", "password": "a b"})
        self.assertEqual(eve["decks"]["players"][0]["owner"]["name"], "Ana")
        self.server.remove(room, token, 0)
        eve.must(**SETTINGS | {"password": eve["decks"]["password"]})
        self.assertEqual(self.server.try_join(room).status, 403)
        self.server.join(room, password="a b")
