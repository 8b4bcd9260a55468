"""A long past costs a starting server nothing."""

import signal
import sqlite3
from contextlib import closing

import psutil

from tests.support.players import play_by_rest
from tests.support.process import ProcessTest

USUAL = 2**22
"""Bytes of journal."""
_COPY = """
    WITH RECURSIVE copies (n) AS (SELECT ? UNION SELECT n + 1 FROM copies WHERE n < ?)
    INSERT INTO {table} ({key}, {rest})
    SELECT 'copy' || n, {rest} FROM copies, {table} WHERE {key} = ?
"""


class History(ProcessTest):
    def test_ten_times_as_much_is_neither_read_nor_held(self):
        server = self.serve("gameserv", "limits.messages_per_second=0")
        self.room, tokens = server.table("memory", 1, pairs=3)
        last = play_by_rest(server, self.room, tokens, 30)
        server.stop(signal.SIGTERM)

        self.copies, costs = 0, []
        for size in USUAL, 10 * USUAL:
            self.grow_to(size)
            server = self.serve()
            self.assertEqual(server.state(f"copy{self.copies}")["seq"], last["seq"])
            process = psutil.Process(server.process.pid)
            costs.append((process.io_counters().read_chars, process.memory_info().rss))
            server.stop(signal.SIGTERM)
        for usual, tenfold in zip(*costs, strict=True):
            self.assertLess(tenfold, usual + USUAL)

    def grow_to(self, size):
        with closing(sqlite3.connect(self.folder / "gameserv.db")) as db, db:
            query = "SELECT sum(length(body)) FROM entries WHERE room = ?"
            [(each,)] = db.execute(query, [self.room])
            first, self.copies = self.copies + 1, size // each
            for table, key, rest in (
                ("rooms", "id", "game, status, seen"),
                ("entries", "room", "seq, body"),
            ):
                copy = _COPY.format(table=table, key=key, rest=rest)
                db.execute(copy, [first, self.copies, self.room])
