from gameserv import Refusal
from gameserv.engine.room.roster import Hold
from tests.support.memory import ServerTest


class Registry(ServerTest):
    def listed(self):
        return self.server.run(self.server.rooms.directory.listed(None, 0, 10))

    def test_a_room_knows_its_number_in_the_list(self):
        self.server.create("tally")
        id = self.server.create("tally", listed=True)
        rooms = self.server.rooms
        number = self.server.run(
            rooms.directory.number_of(self.server.run(rooms.get(id)))
        )
        self.assertEqual([(n, room.id) for n, room in self.listed()], [(number, id)])

    def test_a_restart_frees_the_seats_of_connections_there_too(self):
        id = self.server.create("tally", listed=True)
        self.server.join(id)
        room = self.server.run(self.server.rooms.get(id))
        room.propose(lambda transaction: transaction.join("Bo", Hold.CONNECTION))
        self.server.settle()
        self.assertEqual(self.listed()[0][1].player_count, 2)
        self.server.restart()
        self.assertEqual(self.listed()[0][1].player_count, 1)

    def test_the_store_of_a_stopping_server_refuses(self):
        rooms = self.server.rooms
        self.server.run(rooms.close())
        use = rooms.db.run(lambda store: store.room("go"))
        self.assertRaises(Refusal, self.server.run, use)
