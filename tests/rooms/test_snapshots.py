from gameserv.engine.encoding import records
from gameserv.rooms.live import snapshots, writes
from gameserv.rooms.stored import archive
from tests.support.memory import ServerTest


class CrowdSnapshots(ServerTest):
    settings = ("limits.messages_per_second=0",)

    def setUp(self):
        super().setUp()
        self.patch(snapshots, "SLICE", 3)
        self.patch(writes, "SNAPSHOT_EVERY", 20)
        self.name, tokens = self.server.table("go", players=7)
        self.sockets = [self.server.hello(self.name, token) for token in tokens]
        self.room = self.server.run(self.server.rooms.get(self.name))

    def vote_until(self, seq):
        while (n := self.room.committed.seq) < seq:
            vote = {"type": "vote", "point": n % 81}
            self.sockets[n % 7].send({"type": "command", "id": n, "command": vote})

    def stored(self):
        return self.server.store.load(self.name, None, True)

    def test_it_rides_in_a_later_entry_with_the_bytes_of_one_made_at_once(self):
        self.vote_until(26)
        taken = self.room.committed
        self.vote_until(27)
        self.assertIsNone(self.stored().snapshot)
        self.vote_until(30)
        stored = self.stored()
        self.assertEqual(
            stored.snapshot, records.write_snapshot(self.room.rules, taken)
        )
        self.assertEqual([seq for seq, _ in stored.entries], [27, 28, 29, 30])
        self.assertEqual(archive.rebuild(self.room.rules, stored), self.room.committed)

    def test_it_holds_nothing_that_the_store_lost(self):
        self.vote_until(26)
        self.server.store.failing = True
        self.sockets[0].send({"type": "command", "id": 99, "command": {"type": "pass"}})
        self.server.store.failing = False
        self.vote_until(30)
        rebuilt = archive.rebuild(self.room.rules, self.stored())
        self.assertIsNotNone(self.stored().snapshot)
        self.assertEqual(rebuilt, self.room.committed)
