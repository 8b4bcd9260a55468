"""A server to throw bad input at, in which nothing changes by itself."""

import sqlite3
from contextlib import closing

from hypothesis import Phase, given, settings

from tests.support.process import PATIENCE, ProcessTest
from tests.support.seeded import seeded

_SETTINGS = (
    "store.sync=normal",
    "limits.messages_per_second=0",
    "limits.rooms_per_minute=0",
    "limits.unknown_rooms_per_minute=0",
    "limits.password_attempts_per_minute=0",
    "limits.hello_seconds=0",
    "cardsity.uploads_per_minute=0",
    "go.round_seconds=9999",
    "go.idle_seconds=0",
    "booth.speed=0.001",
    "bela.pause_seconds=0",
    "bots.think_seconds=9999",
    "log.exception_text=true",
)


class FuzzTest(ProcessTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve("gameserv", *_SETTINGS)
        self.store = sqlite3.connect(self.folder / "gameserv.db", PATIENCE)
        self.addCleanup(self.store.close)
        self._first_room = self._log_read = 0

    def forget_rooms(self):
        """Those so far may change as their players go, so `stored` leaves them out."""
        self._first_room = self._one("SELECT coalesce(max(number), 0) + 1 FROM rooms")

    def stored(self):
        """A count that grows with any change to a room."""
        return self._one(
            "SELECT count(*) FROM entries WHERE room IN "
            f"(SELECT id FROM rooms WHERE number >= {self._first_room})"
        )

    def throw(self, strategy, examples, check):
        # The server's state is no part of an example, so none could be shrunk.
        @settings(seeded(examples), phases=[Phase.generate])
        @given(strategy)
        def run(example):
            if not failures:
                try:
                    check(example)
                    self._check_log()
                except Exception as error:
                    error.add_note(f"After {example!r:.1000}")
                    failures.append(error)

        failures = []
        run()
        if failures:
            raise failures[0]

    def _check_log(self):
        with self.server.log_file.open() as log:
            log.seek(self._log_read)
            self.assertNotRegex(log.read(), "#error|#critical|Traceback")
            self._log_read = log.tell()

    def _one(self, query):
        with closing(self.store.execute(query)) as rows:
            return rows.fetchone()[0]
