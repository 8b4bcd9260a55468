import signal
from itertools import count

from tests.support.paths import BIN
from tests.support.players import play_by_rest
from tests.support.process import ProcessTest
from tests.support.tls import tls_on_loopback

QUICK = "cardsity.pause_seconds=0.01", "limits.messages_per_second=0"


class Client:
    """It knows the published description and no more."""

    def __init__(self, server, path, name):
        self.socket = server.socket(path, origin="https://elsewhere.test:8443")
        self.ids, self.pushes = count(), []
        self.id = self.ask(name=name, color="#2196F3")["you"]["id"]

    def ask(self, **request):
        id = str(next(self.ids))
        self.socket.send({"requestId": id, **request})
        while "requestId" not in (packet := self.socket.receive()):
            self.pushes.append(packet)
        assert packet["requestId"] == id and packet["success"], packet
        return packet

    def next(self, key):
        """The next push that has this key."""
        while key not in (
            p := self.pushes.pop(0) if self.pushes else self.socket.receive()
        ):
            pass
        return p


def open_lobby(server, path, deck="1"):
    host, *guests = clients = [Client(server, path, f"Guest {n}") for n in range(3)]
    limits = {"pickLimit": 0.5, "maxPlayers": 3, "maxRounds": 5, "maxPoints": 25}
    host.ask(name="Porch", password="pw", decks=[deck], **limits)
    for guest in guests:
        (lobby,) = guest.ask(pageNumber=1, pageSize=10)["lobbies"]
        guest.ask(lobbyId=lobby["id"], password="pw")
    host.ask(startGame=True)
    return clients


def play_round(clients):
    """Returns the winner's id and cards."""
    for client in clients:
        hand, status = client.next("newHand")["newHand"], client.next("players")
        if status["czar"]["owner"]["id"] == client.id:
            czar = client
        else:
            blanks = status["blackCard"]["blanks"]
            client.ask(cards=[card["text"] for card in hand[:blanks]])
    best = czar.next("cards")["cards"][:blanks]
    czar.ask(winnerId=best[0]["ownerId"])
    return best[0]["ownerId"], best


class Cardsity(ProcessTest):
    def assertWholeGame(self, clients):
        wins = [play_round(clients) for _ in range(5)]
        points = [sum(len(cards) for id, cards in wins if id == c.id) for c in clients]
        for client in clients:
            end = client.next("winner")
            self.assertEqual(
                [(w["id"], cards) for w, _, cards in end["cardHistory"]], wins
            )
            self.assertEqual(end["winner"]["points"], max(points))
        return wins

    def test_as_its_description_says_under_default_settings(self):
        server = self.serve("gameserv-cardsity")
        clients = open_lobby(server, "/")
        winner, cards = play_round(clients)
        clients.pop().ask(confirmLeave=True)
        for client in clients:
            ((who, _, best),) = client.next("winner")["cardHistory"]
            self.assertEqual((who["id"], best), (winner, cards))
        for root in "", "/cardsity":
            decks = server.request("GET", f"{root}/deck/list/json/").json["decks"]
            self.assertEqual([deck["id"] for deck in decks], [2, 1])
        server.stop(signal.SIGTERM)
        self.assertNotIn("#error", server.log)

    def test_a_whole_game_through_tls(self):
        listen, context = tls_on_loopback(self.folder)
        server = self.serve("gameserv-cardsity", *QUICK, listen=listen)
        server.tls = context
        self.assertWholeGame(open_lobby(server, "/"))

    def test_a_whole_game_with_a_deck_imported_while_the_server_runs(self):
        server = self.serve("gameserv", *QUICK)
        cards = "".join(f"white;Crêpe {n}\r\n" for n in range(50))
        file = self.folder / "ours.csv"
        file.write_bytes(f"Type;Text\r\nblack;_ or _?\r\n{cards}".encode("cp1252"))
        said = self.run_to_end(BIN / "gameserv", "deck", "import", file).stdout
        self.assertIn("Imported deck 3, ours: 1 black, 50 white\n", said)
        self.assertIn("white;Crêpe 0", said)
        clients = open_lobby(server, "/cardsity/", deck="3")
        self.run_to_end(BIN / "gameserv", "deck", "remove", "3")
        self.assertEqual(server.request("GET", "/cardsity/deck/3/json/").status, 404)
        wins = self.assertWholeGame(clients)
        self.assertEqual({c["text"][:5] for _, cards in wins for c in cards}, {"Crêpe"})

    def test_by_rest_alone_across_a_restart(self):
        server = self.serve("gameserv-cardsity", *QUICK)
        room, tokens = server.table("cardsity", 4, max_rounds=5, max_points=25)
        path = f"/cardsity/rooms/{room}/decks?name=Ours"
        big = "".join(f"Our card number {n}\n" for n in range(5000)).encode()
        self.assertEqual(server.request("POST", path, big, tokens[0]).status, 201)
        play_by_rest(server, room, tokens, moves=3)
        before = [server.state(room, token)["view"] for token in tokens]
        self.assertEqual(len(before[0]["answered"]), 2)
        server.stop()
        server = self.serve("gameserv-cardsity", *QUICK)
        self.assertEqual([server.state(room, t)["view"] for t in tokens], before)
        state = play_by_rest(server, room, tokens)
        view = state["view"]
        self.assertEqual((state["status"], len(view["history"])), ("over", 5))
        most = max(score["points"] for score in view["scores"])
        best = [score["player"] for score in view["scores"] if score["points"] == most]
        self.assertEqual(state["result"]["winners"], best)
