import signal
import time
from contextlib import closing
from random import Random

from attrs import evolve

from gameserv.engine.encoding import codec
from gameserv.store.sqlite import SqliteStore
from tests.support.audit import audit
from tests.support.effort import sized, tell
from tests.support.party import SETTINGS, TABLES, Party
from tests.support.process import ProcessTest


class Tampered:
    """A store in which `change` has been at the entries of one room."""

    def __init__(self, store, room, change=list, later=0):
        self._store, self._room, self._change, self._later = store, room, change, later

    def clock(self):
        return self._store.clock() + self._later

    def load(self, room, upto, snapshots):
        stored = self._store.load(room, upto, snapshots)
        if room != self._room:
            return stored
        entries = self._change([codec.parse(body) for _, body in stored.entries])
        for entry in entries:  # or the room would not load, and the audit not run
            entry.pop("checksum", None)
        return evolve(stored, entries=list(enumerate(map(codec.encode, entries))))


class Kills(ProcessTest):
    def test_nothing_acknowledged_is_lost(self):
        random, port, kills = Random(1), self.reserve_port(), sized(5, 200)
        server = self.serve("gameserv", *SETTINGS, listen=port)
        with Party(server.url) as party:
            for _ in range(kills):
                # Some kills fall while rooms are loaded and moves are sent again.
                if random.random() < 0.7:
                    party.await_moves()
                time.sleep(random.uniform(0, 0.6))
                server.stop(signal.SIGKILL)
                server = self.serve("gameserv", *SETTINGS, listen=port)
            party.await_moves(10)
        server.stop(signal.SIGTERM)

        with closing(SqliteStore(str(self.folder / "gameserv.db"))) as store:
            found = audit(party.record, store)
            self.assertEqual(found.faults, [])
            for game in TABLES:
                self.assertGreater(found.counts[game, "moves"], 9, game)
                self.assertGreater(found.counts[game, "states"], 9, game)
                self.assertGreater(found.counts[game, "timeouts"], 0, game)
            self.assertGreater(found.counts["resends"], 0)
            totals = {k: n for k, n in found.counts.items() if isinstance(k, str)}
            tell(f"{kills} kills, {len(party.record.rooms)} rooms: {totals}")
            self.check_that_the_audit_can_fail(party.record, store)

    def check_that_the_audit_can_fail(self, whole, store):
        """On a room of one vote: opened, joined twice, voted, timed out."""
        vote = next(
            move
            for move in whole.moves
            if move.seq == 3
            and (move.room, 0, "Drifter") in whole.joins
            and len(store.load(move.room, None, False).entries) == 5
        )
        record = evolve(whole, rooms={vote.room: "go"}, moves=[vote])

        def finds(fault, change=list, later=0, record=record):
            found = audit(record, Tampered(store, vote.room, change, later))
            self.assertIn(fault, "\n".join(found.faults))

        def delayed(entry):
            return entry | {"at": entry["at"] + 60, "receipt": [0, 2, ""]}

        finds("the join of player 0 is lost", lambda e: e[:1])
        finds("is lost: the journal has it at []", lambda e: e[:3])
        finds("is doubled, at [3, 4]", lambda e: [*e[:4], e[3]])
        finds("fired early or twice", lambda e: [*e, e[4]])
        finds("fired early or twice", lambda e: [*e[:4], e[4] | {"at": e[3]["at"]}])
        finds("the last timeout never fired", lambda e: e[:4], later=60)
        finds("the timeout before 4 never fired", lambda e: [*e[:4], delayed(e[3])])
        finds("never sent the move 1", record=evolve(record, moves=[]))
        refused = evolve(vote, seq=None, refusal="occupied", overtaken=False)
        finds("was refused, but is stored", record=evolve(record, moves=[refused]))

        room, player, seq, seen = next(iter(whole.sightings))
        record = evolve(whole, rooms={room: whole.rooms[room]})
        other = seen.replace('"last_id": ', '"last_id": 9')
        for sighting in (room, player, seq, other), (room, player, 10**9, seen):
            finds("was undone", record=evolve(record, sightings={sighting}))
