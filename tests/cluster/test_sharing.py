"""All that spans nodes, while every one of them is well."""

import gc

from gameserv.store.schema import tables
from tests.cluster.nodes import ADD, ClusterTest, answers, command
from tests.games.cardsity.test_classic import SETTINGS
from tests.games.cardsity.test_classic import Client as CardsityClient
from tests.support.people import Person, beat
from tests.support.socketio import Client as BelaClient


class Rooms(ClusterTest):
    settings = ("bots.think_seconds=0", "admin.key=" + "k" * 32)

    def test_what_one_node_acknowledged_the_next_shows_even_if_the_news_is_lost(self):
        room = self.one.create("tally")
        self.three.state(room)
        self.cut_off(self.three)
        token = self.two.join(room)
        seq = self.two.command(room, token, ADD)
        asking = self.three.begin("GET", f"/api/v1/rooms/{room}", token=token)
        self.assertIsNone(asking.answer())
        self.mend()
        self.cluster.advance(1)
        state = asking.answer().json
        self.assertEqual((state["view"], state["seq"] >= seq), ({"total": 1}, True))

    def test_a_resend_through_another_node_is_done_once(self):
        room, [token] = self.one.table("tally", 1)
        seqs = {node.command(room, token, ADD, 7) for node in self.cluster.nodes}
        self.assertEqual((len(seqs), self.noted(room).count("add")), (1, 1))

    def test_a_person_plays_is_rated_once_and_is_erased_through_any_node(self):
        ana, bo = Person(self.one, "Anastazija"), Person(self.two, "Bo")
        room = beat(ana, bo)
        ana.server = self.three
        token = ana.on_another_device().join(room)
        said = self.two.request(
            "POST", f"/api/v1/rooms/{room}/chat", {"text": "gg"}, token
        )
        self.assertEqual((said.json["id"], said.json["player"]), (1, 0))
        self.cluster.advance(3)
        self.assertEqual((ana.rating(), bo.rating()), (1605, 1395))
        self.assertEqual(ana.get("me/export")["matches"][0]["room"], room)
        self.assertEqual(ana.call("DELETE", "me").status, 200)
        for node in self.cluster.nodes:
            self.assertNotIn("Anastazija", str(node.state(room)))
        self.assertNotIn(
            "Anastazija", str([[*self.one.store.dump(t)] for t in tables()])
        )
        self.assertEqual(len(bo.get("games/go/leaderboard")["people"]), 1)

    def test_presence_and_chat(self):
        room, (ana, bo) = self.one.table("tally")
        first, second = self.two.hello(room, ana), self.three.hello(room, ana)
        other = self.one.hello(room, bo)

        def connected():
            return [
                n.state(room)["players"][0]["connected"] for n in self.cluster.nodes
            ]

        first.send({"type": "chat", "text": "Hello"})
        for socket in first, second, other:
            self.assertEqual(socket.take()[-1]["text"], "Hello")
        first.drop()
        self.assertEqual(connected(), [True] * 3)
        second.drop()
        self.assertEqual(connected(), [False] * 3)
        self.assertEqual(self.noted(room).count("Dropped"), 1)

    def test_a_change_crosses_the_relay_once_for_each_node(self):
        room, [token] = self.one.table("tally", 1)
        crowd = [node.hello(room) for node in (self.two, self.three) for _ in range(20)]
        self.cluster.bus.packets.clear()
        self.one.command(room, token, {"type": "add", "amount": 771})
        carrying = [to for to, packet in self.cluster.bus.packets if b":771" in packet]
        self.assertCountEqual(
            carrying, [self.two.relay.channel, self.three.relay.channel]
        )
        self.assertEqual({each.take()[-1]["view"]["total"] for each in crowd}, {771})

    def test_no_password_or_token_crosses_the_relay(self):
        room = self.one.create("fingers")
        token = self.two.join(room)
        self.two.command(room, token, {"type": "configure", "password": "sesame"})
        self.assertEqual(self.three.try_join(room).status, 403)
        self.three.join(room, password="sesame")
        sent = b"".join(packet for _, packet in self.cluster.bus.packets)
        self.assertIn(b"scrypt", sent)
        for secret in "sesame", token.partition(".")[2]:
            self.assertNotIn(secret.encode(), sent)

    def test_a_bot_moves_once_for_a_player_on_another_node(self):
        room, [token] = self.one.table("fingers", 1)
        self.three.hello(room)
        self.two.bot(room, token)
        self.two.command(room, token, "start")
        self.cluster.advance(1)
        moves = [each for each in self.events(room) if each["type"] == "room.move"]
        self.assertEqual([move["player"] for move in moves], [1])

    def test_the_lobby_and_quick_play(self):
        seats = [
            node.request("POST", "/api/v1/quick-play", {"game": "bela", "name": "Ana"})
            for node in self.cluster.nodes
        ]
        self.assertEqual([seat.json["player"] for seat in seats], [0, 1, 2])
        [listed] = self.three.request("GET", "/api/v1/rooms").json["rooms"]
        self.assertEqual(
            (listed["id"], listed["player_count"]), (seats[0].json["id"], 3)
        )

    def test_nodes_that_open_a_standing_room_at_once_share_one(self):
        self.one.disk.held = self.two.disk.held = True
        voters = [node.socket("/go/ws") for node in (self.one, self.two)]
        self.one.disk.release()
        self.two.disk.release()
        self.cluster.advance(0.1)
        for voter in voters:
            voter.send({"type": "submit move", "move": 40})
        self.cluster.advance(10)
        for voter in voters:
            self.assertEqual([m["move"] for m in voter.take()], [40, 40])
        self.assertEqual(self.three.state("go")["player_count"], 2)

    def test_the_operator_closes_a_standing_room_through_any_node(self):
        voters = [node.socket("/go/ws") for node in self.cluster.nodes]
        voters[1].send({"type": "submit move", "move": 40})
        closed = self.three.request("DELETE", "/api/v1/admin/rooms/go", token="k" * 32)
        self.assertLess(closed.status, 300)
        self.assertEqual([voter.close_code for voter in voters], [1000] * 3)
        for node in self.two, self.one, self.three:
            self.assertEqual(node.state("go")["player_count"], 0)

    def test_answers_keep_their_order_while_the_relay_loses_every_third_packet(self):
        room, [token] = self.one.table("tally", 1)
        socket = self.two.hello(room, token)
        bus = self.cluster.bus
        bus.loses = lambda *_: len(bus.packets) % 3 == 0
        for id in range(1, 21):
            socket.send(
                command(id, {"type": "add", "amount": -1 if id % 4 == 0 else 1})
            )
        self.cluster.advance(3)
        expected = [(id, "negative") if id % 4 == 0 else id for id in range(1, 21)]
        self.assertEqual(answers(socket), expected)
        self.assertEqual(self.noted(room).count("add"), 15)

    def test_an_idle_room_leaves_the_memory_of_both_nodes(self):
        room = self.one.create("fingers")
        self.two.state(room)
        for _ in range(4):
            for node in self.one, self.two:
                node.run(node.rooms.checkpoints.save_the_resting())
                gc.collect()
                node.rooms.cache.age()
                node.rooms.leadership.unsubscribe_from_unloaded()
            self.cluster.settle()
        gc.collect()
        self.assertEqual(self.one.rooms.cache.all() + self.two.rooms.cache.all(), [])
        self.assertEqual(self.two.try_join(room).status, 201)
        self.assertTrue(self.one.leads(room))


class Cardsity(ClusterTest):
    featured = "cardsity"

    def test_a_name_is_taken_on_every_node_until_its_own_dies(self):
        CardsityClient(self.one, "Ana")
        other = CardsityClient(self.two)
        self.assertFalse(other.ask(name="Ana", color="#2196F3")["success"])
        self.die(self.one)
        other.must(name="Ana", color="#2196F3")

    def test_a_deck_uploaded_through_one_node_is_dealt_by_another(self):
        room = self.one.create("cardsity", listed=True)
        token = self.two.join(room)
        guests = [CardsityClient(self.three, name) for name in ("Bob", "Cyd")]
        for guest in guests:
            guest.must(lobbyId=guest.lobbies()[0]["id"])
        text = "Why _?\n" + "".join(f"Card {n}\n" for n in range(60))
        path = f"/rooms/{room}/decks?name=Ours"
        deck = self.two.request("POST", path, text.encode(), token).json["id"]
        self.two.command(
            room, token, {"type": "configure", "options": {"decks": [deck]}}
        )
        self.assertEqual(guests[0]["decks"]["decks"], [{"id": deck, "name": "Ours"}])
        self.two.command(room, token, "start")
        hand = guests[0]["newHand"]["newHand"]
        self.assertEqual({card["text"][:4] for card in hand}, {"Card"})

    def test_a_number_too_large_for_the_relay_is_only_refused(self):
        lobby = CardsityClient(self.one, "Ana").must(name="Porch", **SETTINGS)["id"]
        guest = CardsityClient(self.two, "Bob")
        guest.must(lobbyId=lobby)
        self.assertFalse(guest.ask(winnerId=10**30)["success"])
        guest.must(confirmLeave=True)


class Bela(ClusterTest):
    def arrive(self, node, name):
        client = BelaClient(node)
        client.emit("newUser", name)
        return client

    def test_tables_fill_in_turn_from_all_nodes(self):
        self.arrive(self.one, "First")
        self.one.disk.held = True
        for number in range(7):
            self.arrive(self.cluster.nodes[1 + number % 2], f"Guest {number}")
        self.one.disk.release()
        self.cluster.advance(1)
        tables = self.one.request("GET", "/api/v1/rooms").json["rooms"]
        self.assertEqual([table["player_count"] for table in tables], [4, 4])

    def test_a_seat_is_not_taken_over_until_its_node_has_died(self):
        for name in "Ana", "Bo", "Cy":
            self.arrive(self.one, name)
        self.arrive(self.two, "Do")
        impostor = self.arrive(self.three, "Do")
        self.cluster.advance(11)
        self.assertIsNone(dict(impostor.heard())["hand"]["hand"])

        self.two.kill()
        back = self.arrive(self.three, "Do")
        self.cluster.expire(self.two)
        self.cluster.advance(1)
        self.assertEqual(len(dict(back.heard())["hand"]["hand"]), 8)
