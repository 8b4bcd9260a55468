"""Which entries of a room alert its players."""

from collections.abc import Iterator
from secrets import token_hex
from weakref import WeakKeyDictionary

from gameserv.community.notifications.sending import CHANNEL, LONGEST_LIFE, Alert, alert
from gameserv.engine.encoding import codec
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.state import Change, RoomState
from gameserv.engine.room.turns import awaited, is_correspondence, newly_awaited
from gameserv.rooms.live.room import Room
from gameserv.store.sql import NOW, Statement, sql

QUIET_SECONDS = 3600
"""A player who ignores a turn alert gets no other from that room for so long."""
OPEN_PAGE_SECONDS = 300
"""In a slow game, a page on which nobody moves for so long may be a forgotten one."""
_SHORTEST_LIFE = 60
_SEAT = "room = ? AND player = ?"
_NOT_ALERTED = f"{_SEAT} AND coalesce(alerted, 0) + ? < ?"


class Occasions:
    def __init__(self) -> None:
        self._unalerted: WeakKeyDictionary[Room, set[int]] = WeakKeyDictionary()
        """The seats that are known to have no alert, so that a move stores nothing."""

    def of(self, room: Room, change: Change) -> Iterator[Statement]:
        yield from self._turns(room, change)
        before, after = change.before, change.after
        if after.meta.players.count > SMALL_ROOM:
            return
        if (asker := _asker(after)) is not None and _asker(before) is None:
            for player, person in _unaware(room, change):
                if player != asker:
                    yield alert(person, _about(room, "undo.asked"), _life(after))
        if after.meta is not before.meta and MatchEnded in map(type, change.events):
            # A host who begins and ends match after match must not ring every phone.
            news = before.meta.match <= 1 or after.at - before.moved_at > QUIET_SECONDS
            for player, person in _unaware(room, change):
                if news or player in before.movers:
                    yield alert(person, _about(room, "match.ended"))

    def _turns(self, room: Room, change: Change) -> Iterator[Statement]:
        before, meta, game = change.before.meta, change.after.meta, room.rules.game
        unalerted = self._unalerted.setdefault(room, set())
        now = awaited(game, change.after)
        for player in (now | awaited(game, change.before)) - unalerted:
            if room.presence.connected(player):  # so they have seen their last alert
                unalerted.add(player)
                query = f"UPDATE seats SET alerted = NULL WHERE {_SEAT}"
                yield sql(query, room.id, player)
        for player in newly_awaited(game, change) | (now & (meta.away - before.away)):
            seated = meta.players[player]
            if not seated.person or seated.bot is not None:
                continue
            # Whoever joins in this entry is not yet counted as present.
            here = room.presence.connected(player) or player not in before.players
            if not here or is_correspondence(game, meta, change.after):
                unalerted.discard(player)
                wait = OPEN_PAGE_SECONDS if here else 0
                yield from _turn_alert(room, player, change.after, wait)


def _asker(room_state: RoomState) -> int | None:
    return room_state.undo.asker if room_state.undo else None


def _unaware(room: Room, change: Change) -> Iterator[tuple[int, str]]:
    """The players of the match who may not have seen this entry, and their people."""
    before = change.before
    slow = is_correspondence(room.rules.game, before.meta, before)
    sender = change.receipt.player if change.receipt else None
    for each in change.after.meta.players:
        if (
            each.person
            and each.id != sender
            and before.meta.in_match(each.id)
            and (slow or not room.presence.connected(each.id))
        ):
            yield each.id, each.person


def _about(room: Room, type: str) -> Alert:
    return Alert(type, room.rules.title, room.id, room.rules.name)


def _life(after: RoomState) -> float:
    if after.due is None:
        return LONGEST_LIFE
    return min(max(after.due - after.at, _SHORTEST_LIFE), LONGEST_LIFE)


def _turn_alert(
    room: Room, player: int, after: RoomState, wait: float
) -> Iterator[Statement]:
    """Its messages name the seat, so they are dropped once that player has moved."""
    body = codec.encode(_about(room, "turn.began"))
    seat = room.id, player, QUIET_SECONDS, NOW
    yield sql(
        f"DELETE FROM outbox WHERE {_SEAT} "
        f"AND EXISTS (SELECT 1 FROM seats WHERE {_NOT_ALERTED})",
        *(room.id, player, *seat),
    )
    yield sql(
        "INSERT INTO outbox SELECT ? || d.id, ?, room, player, d.id, ?, "
        "?, ? + ?, ? + ?, 0 FROM seats JOIN devices d ON d.person = seats.person "
        f"JOIN subscriptions s ON s.device = d.id WHERE {_NOT_ALERTED}",
        *(token_hex(8), CHANNEL, body),
        *(NOW, NOW, float(_life(after)), NOW, float(wait), *seat),
    )
    if not wait:  # the page that an alert was waiting for has closed
        query = f"UPDATE outbox SET due = ? WHERE {_SEAT} AND attempts = 0"
        yield sql(query, NOW, room.id, player)
    yield sql(f"UPDATE seats SET alerted = ? WHERE {_NOT_ALERTED}", NOW, *seat)
