"""When a turn ends, so that moves meant for it are too late."""

from gameserv.engine.room.entry import Entry
from gameserv.engine.room.events import Undone
from gameserv.engine.room.fold import awaits
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.state import PLAYING


def ends_turn(entry: Entry, mover: int | None, timed_out: bool) -> bool:
    before, meta = entry.before, entry.meta
    if meta is not before.meta and (
        meta.status is not before.meta.status or meta.match != before.meta.match
    ):
        return True
    if not entry.moved or meta.status is not PLAYING:
        return False
    if type(entry.events[-1]) is Undone:
        return True
    if turn := entry.rules.hooks.turn:
        return turn(before.state) != turn(entry.state)
    return timed_out or (meta.players.count <= SMALL_ROOM and _all_moved(entry, mover))


def _all_moved(entry: Entry, mover: int | None) -> bool:
    """Whether no other player is still awaited from before, and yet somebody was or is.

    While nobody is awaited, players send optional commands, and those all count.
    """
    game, before, after = entry.game, entry.before, entry.state
    players = entry.meta.players.seats()
    was_awaited = False
    for player in players:
        if player == mover or not before.meta.in_match(player):
            continue
        if awaits(game, before.state, player):
            if awaits(game, after, player):
                return False
            was_awaited = True
    return (
        was_awaited
        or (mover is not None and awaits(game, before.state, mover))
        or any(awaits(game, after, player) for player in players)
    )
