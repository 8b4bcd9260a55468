"""The commands on a PostgreSQL store, which `migrate-store` fills."""

import signal
from contextlib import closing
from pathlib import Path

from gameserv.store.lock import StoreLock
from gameserv.store.postgres.store import PostgresStore
from gameserv.store.sqlite import SqliteStore
from tests.community.moderation.test_serving import ServingTest
from tests.compatibility.stored import newest_release, read, read_json
from tests.store.writes import everything
from tests.support.paths import BIN
from tests.support.postgres import PASSWORD, new_database, sql
from tests.support.process import until


class OnPostgres(ServingTest):
    def setUp(self):
        super().setUp()
        Path("gameserv.db").write_bytes(read(newest_release(), "sqlite.db"))
        SqliteStore("gameserv.db").close()  # which migrates it
        rooms = read_json(newest_release(), "rooms")
        self.games = {r["state"]["game"]: r for r in rooms if r["about"] == "playing"}
        self.url = new_database()

    def command(self, line, status=0):
        printed = super().command(f"{line} --store {self.url}", status)
        self.assertNotIn(PASSWORD, printed)
        return printed

    def migrate(self, status=0):
        return self.command(f"migrate-store gameserv.db {self.url}", status)

    def test_everything_moves_and_is_tended_with_and_without_a_node(self):
        self.assertIn("Sound rooms: 28 of 28\nSound people: 3", self.migrate())
        with (
            closing(SqliteStore("gameserv.db")) as old,
            closing(PostgresStore(self.url)) as new,
        ):
            self.assertEqual(everything(new), everything(old))
            self.assertEqual(new.clock(), old.clock())
        self.assertIn("is not empty", self.migrate(1))
        self.assertIn(self.games["cardsity"]["id"], self.command("deck list"))
        self.assertIn("pg_dump", self.command("backup copy", 1))
        go, bela, cardsity, memory = (
            self.games[game]["id"] for game in ("go", "bela", "cardsity", "memory")
        )
        migrated = set(self.stored())
        self.assertIn("the next one to start", self.command(f"rooms close {cardsity}"))
        self.assertIn("the next one to start", self.command(f"rooms remove {bela} 3"))

        server = self.start(
            BIN / "twistd", "-n", "gameserv", "--listen", "0", "--store", self.url
        )
        until(lambda: len(server.state(bela)["players"]) == 3, "the removal")
        until(lambda: cardsity not in self.command("deck list"), "the closing")
        socket = server.hello(go, self.games["go"]["tokens"][0])
        self.assertEqual(socket.receive()["seq"], self.games["go"]["state"]["seq"])
        self.command(f"rooms close {go}")
        error = socket.receive(lambda message: message["type"] == "error")
        self.assertEqual(error["code"], "no_such_room")
        server.join(memory)
        waiting = server.create("bela")
        server.stop(signal.SIGKILL)
        self.command(f"rooms close {waiting}")
        self.assertEqual(self.stored().keys(), migrated - {cardsity, go})
        self.command("verify")

    def test_a_move_that_fails_leaves_no_store(self):
        with StoreLock(Path("gameserv.db")):
            self.assertIn("stop the server", self.migrate(1))
        fill = PostgresStore.fill

        def lossy(store, table, rows):
            fill(store, table, rows[1:] if table == "shelf" else rows)

        self.patch(PostgresStore, "fill", lossy)
        self.assertIn("the copy of shelf differs", self.migrate(1))
        self.assertIn("there is no store in postgresql:", self.command("verify", 1))
        tables = "SELECT * FROM pg_tables WHERE schemaname = 'gameserv'"
        self.assertEqual(sql(self.url, tables), [])
