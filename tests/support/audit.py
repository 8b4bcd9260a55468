"""Holds what a `Party` was told against the journal of any `Store`."""

from collections import Counter, defaultdict

from attrs import Factory, define

from gameserv.engine.catalog import installed_games
from gameserv.engine.encoding import codec, records
from gameserv.engine.room.events import HostChanged, Opened, PlayerJoined
from gameserv.engine.room.state import RoomState
from tests.support.party import lasting

_NEWS_OF_PRESENCE = {
    "cardsity": ("connection_noted",),
    "go": ("clock_set",),
    "memory": ("absence_noted", "clock_set"),
}
"""How an entry begins when a game answers a drop or a return."""


@define
class Audit:
    faults: list = Factory(list)
    """Each broken promise, in words."""
    counts: Counter = Factory(Counter)
    """What was checked: moves, resends, states, timeouts, and those of each game."""


def audit(record, store, late_seconds=3):
    """Nothing may write meanwhile. A timeout may be `late_seconds` overdue."""
    found, games = Audit(list(record.surprises)), installed_games()
    moves, sightings, joins = defaultdict(list), defaultdict(list), defaultdict(list)
    for move in record.moves:
        moves[move.room].append(move)
    for room, *sighting in record.sightings:
        sightings[room].append(sighting)
    for room, *join in record.joins:
        joins[room].append(join)
    for id, game in record.rooms.items():
        room = _Room(found, id, games[game], late_seconds)
        if room.read(store):
            room.check_joins(joins[id])
            room.check_moves(moves[id])
            room.check_sightings(sightings[id])
            room.check_timeouts(store.clock())
    return found


class _Room:
    def __init__(self, found, id, rules, late_seconds):
        self._found, self._id, self._rules = found, id, rules
        self._late_seconds = late_seconds
        self._tables, self._first_events, self._receipts = [], [], {}

    def read(self, store):
        stored, table = store.load(self._id, None, False), RoomState()
        if stored is None:
            self._fault("the room is lost")
            return False
        for seq, body in stored.entries:
            if seq != table.seq + 1:
                self._fault(f"entry {table.seq + 1} is lost")
                return False
            change = records.read_change(self._rules, table, codec.parse(body))
            table, events = change.after, change.events
            self._tables.append(table)
            self._first_events.append(type(events[0]) if events else None)
            for receipt in table.receipts.values():
                if receipt.seq == seq:
                    self._receipts[seq] = receipt.player, receipt.id
        return True

    def check_joins(self, joins):
        players = self._tables[-1].meta.players
        for player, name in joins:
            if player not in players or players[player].name != name:
                self._fault(f"the join of player {player} is lost")

    def check_moves(self, moves):
        places = defaultdict(list)
        for seq, key in self._receipts.items():
            places[key].append(seq)
        for move in moves:
            stored = places.pop((move.player, move.id), [])
            if len(stored) > 1:
                self._fault(f"{move} is doubled, at {stored}")
            elif move.seq is not None and stored != [move.seq]:
                self._fault(f"{move} is lost: the journal has it at {stored}")
            elif move.refusal and stored and not move.overtaken:
                self._fault(f"{move} was refused, but is stored at {stored}")
            self._count("moves", move.seq is not None)
            self._count("resends", move.tries > 1)
        for (player, id), stored in places.items():
            self._fault(f"player {player} never sent the move {id} at {stored}")

    def check_sightings(self, sightings):
        for player, seq, seen in sightings:
            if seq >= len(self._tables) or seen != self._state(player, seq):
                self._fault(f"player {player} saw a state {seq} that was undone")
            self._count("states")

    def check_timeouts(self, now):
        fired = set()
        for before, after in zip(self._tables, self._tables[1:], strict=False):
            due = before.due
            if after.seq in self._receipts:
                if due is not None and after.at > due + self._late_seconds:
                    self._fault(f"the timeout before {after.seq} never fired")
            elif self._is_timeout(after.seq):
                if due is None or after.at < due or due in fired:
                    self._fault(f"the timeout at {after.seq} fired early or twice")
                fired.add(due)
                self._count("timeouts")
        due = self._tables[-1].due
        if due is not None and now > due + self._late_seconds:
            self._fault("the last timeout never fired")

    def _is_timeout(self, seq):
        """Of an entry that no command caused."""
        first = self._first_events[seq]
        news = _NEWS_OF_PRESENCE.get(self._rules.name, ())
        ours = (Opened, PlayerJoined, HostChanged)
        return first not in ours and codec.tag_of(first) not in news

    def _state(self, player, seq):
        table, view = self._tables[seq], {}
        lobby, receipt = table.meta, table.receipts.get(player)
        if table.state is not None:
            viewer = player if lobby.in_match(player) else None
            view = self._rules.game.view(table.state, viewer)
        state = {
            "status": lobby.status,
            "you": {"player": player, "last_id": receipt.id if receipt else 0},
            "view": view,
            "player_count": len(lobby.players),
        }
        return lasting(codec.parse(codec.encode(state)))

    def _count(self, what, number=1):
        self._found.counts[what] += number
        self._found.counts[self._rules.name, what] += number

    def _fault(self, what):
        self._found.faults.append(f"{self._rules.name} {self._id}: {what}")
