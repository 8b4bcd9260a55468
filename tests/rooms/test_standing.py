from gameserv.community.moderation import orders as admin
from gameserv.engine.catalog import installed_games
from tests.support.memory import ServerTest


class StandingRooms(ServerTest):
    def test_a_seat_is_freed_an_hour_after_its_holder_was_last_there(self):
        server = self.server
        ids = [name for name, rules in installed_games().items() if rules.game.standing]
        tokens = {id: server.join(id) for id in ids}

        def counts():
            return {id: server.state(id)["player_count"] for id in ids}

        server.advance(3500)
        self.assertEqual(counts(), dict.fromkeys(ids, 1))
        server.state("go", tokens["go"])
        server.advance(200)
        self.assertEqual(counts(), dict.fromkeys(ids, 0) | {"go": 1})

    def test_a_hello_that_comes_after_the_closing_is_turned_away(self):
        server = self.server
        server.hello("go").reading = False  # so the audience outlasts its room
        late = server.socket("/api/v1/rooms/go/ws")
        server.run(admin.close_room(server.rooms, "go"))
        late.send({"type": "hello"})
        self.assertEqual([each.get("code") for each in late.take()], ["no_such_room"])
        self.assertFalse(late.connected)
