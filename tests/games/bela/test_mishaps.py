"""Tables that must not stick, whoever vanishes and whatever the store loses."""

from twisted.trial.unittest import SynchronousTestCase

from tests.games.bela.tables import A_SUIT_EACH, cards, stacked_server
from tests.games.bela.test_rooms_dialect import NAMES, RoomsClient
from tests.support.memory import MemoryServer
from tests.support.socketio import Client


def arrive(server, name):
    client = Client(server, 4)
    client.emit("newUser", name)
    return client


def enter(server, name):
    client = RoomsClient(server)
    client.do("JOIN_ROOM", username=name, roomId="porch", roomCapacity=3)
    return client


def kinds(client):
    return [kind for kind, _ in client.heard()]


class Mishaps(SynchronousTestCase):
    def after_trumps(self, hands):
        server = stacked_server(self, hands)
        clients = [arrive(server, name) for name in NAMES]
        server.advance(2)
        clients[0].emit("calledTrump", "H")
        return server, clients

    def test_a_native_player_who_vanishes_loses_the_seat_at_a_classic_table(self):
        server = MemoryServer()
        arrive(server, "Ana")
        (room,) = server.request("GET", "/api/v1/rooms").json["rooms"]
        server.join(room["id"], "Ghost")
        server.advance(320)
        self.assertEqual(server.state(room["id"])["player_count"], 2)
        server.advance(20)
        self.assertEqual(server.state(room["id"])["player_count"], 1)

    def test_an_agreement_to_a_rematch_outlasts_a_failing_store(self):
        server, clients = self.after_trumps(A_SUIT_EACH)
        clients[0].emit("calledScale", cards(A_SUIT_EACH[0]))
        server.advance(5)
        clients[0].heard()
        server.store.failing = True
        for client, name in zip(clients, NAMES, strict=True):
            client.emit("newUser", name)
        server.store.failing = False
        server.advance(4)
        self.assertIn("callTrump", kinds(clients[0]))

    def test_a_drop_that_the_store_lost_frees_the_name_later(self):
        server = MemoryServer()
        _, bo = enter(server, "Ana"), enter(server, "Bo")
        server.store.failing = True
        bo.drop()
        self.assertEqual(enter(server, "Bo").actions(), ["NO_ROOM"])
        server.store.failing = False
        server.advance(2)
        self.assertEqual(enter(server, "Bo").actions(), ["INFO_WAITING"])
