"""Who is awaited, and when a turn ends, so that moves meant for it are too late."""

from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.events import Undone
from gameserv.engine.room.fold import CORRESPONDENCE_SECONDS, awaits
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.state import PLAYING, Change, RoomMeta, RoomState


def awaited(game: Game[Any], room_state: RoomState) -> frozenset[int]:
    """The players whose move the match waits for. In a crowd they are not counted."""
    found = room_state.awaited
    if found is None:
        meta, state = room_state.meta, room_state.state
        counted = meta.status is PLAYING and meta.players.count <= SMALL_ROOM
        players = meta.players.seats() if counted else ()
        found = frozenset([each for each in players if awaits(game, state, each)])
        object.__setattr__(room_state, "awaited", found)
    return found


def newly_awaited(game: Game[Any], change: Change) -> frozenset[int]:
    if change.streamed:
        return frozenset()
    now = awaited(game, change.after)
    same_match = change.after.meta.match == change.before.meta.match
    return now - awaited(game, change.before) if same_match else now


def is_awaited(game: Game[Any], room_state: RoomState, player: int) -> bool:
    if room_state.meta.players.count > SMALL_ROOM:
        return awaits(game, room_state.state, player)
    return player in awaited(game, room_state)


def is_correspondence(game: Game[Any], meta: RoomMeta, room_state: RoomState) -> bool:
    """Whether a move may take so long that being away is normal."""
    setup, due = meta.setup(game), room_state.due
    seconds = max(setup.turn_seconds or 0, due - room_state.moved_at if due else 0)
    return setup.correspondence or seconds >= CORRESPONDENCE_SECONDS


def clock_decides(rules: Rulebook, room_state: RoomState) -> bool:
    """Whether a clock deals with a player who does not move."""
    if "clock_decides" in rules.hooks:
        return rules.game.clock_decides(room_state.state)
    return room_state.due is not None


def has_passed(entry: Entry) -> bool:
    """Whether a whole turn is over. By default it is when somebody new is awaited."""
    game, before = entry.game, entry.before
    if "turn" in entry.rules.hooks:
        return game.turn(before.state) != game.turn(entry.state)
    now = awaited(game, RoomState(meta=entry.meta, state=entry.state))
    return not now or not now <= awaited(game, before)


def ends_turn(
    entry: Entry, after: RoomState, mover: int | None, timed_out: bool
) -> bool:
    before, meta, game = entry.before, entry.meta, entry.game
    if meta is not before.meta and (
        meta.status is not before.meta.status
        or meta.match != before.meta.match
        or meta.options is not before.meta.options
    ):
        return True
    if not entry.moved or meta.status is not PLAYING:
        return False
    if entry.setup().has_whole_turns:
        return timed_out or has_passed(entry)
    if type(entry.events[-1]) is Undone:
        return True
    if "turn" in entry.rules.hooks:
        return game.turn(before.state) != game.turn(entry.state)
    if timed_out:
        return True
    was, now = awaited(game, before), awaited(game, after)
    # While nobody is awaited, players send optional commands, and those all count.
    return bool(was or now) and was & now <= {mover}
