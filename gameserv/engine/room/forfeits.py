"""Resigning, and claiming a match against a player who is away."""

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Forfeited, Left
from gameserv.engine.contract.result import Reason, Result
from gameserv.engine.errors import Refusal
from gameserv.engine.room import matches
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.sides import has_sides, opponents_of, side_of
from gameserv.engine.room.standings import match_ended
from gameserv.engine.room.state import RoomState
from gameserv.engine.room.turns import is_awaited


def may_resign(rules: Rulebook, room_state: RoomState, player: int) -> bool:
    meta, state, hears = room_state.meta, room_state.state, rules.game.hears
    if side_of(rules, meta, state, player) is None or not has_sides(rules, meta, state):
        return False
    # Such a game plays on without a leaver, so one player must not end it for all.
    plays_on = Left in hears and Forfeited not in hears
    return not (plays_on and has_sides(rules, meta, state, 3))


def why_no_claim(rules: Rulebook, room_state: RoomState, absent: int) -> Refusal | None:
    """Why the running match cannot be claimed, even once this player is away."""
    meta, state = room_state.meta, room_state.state
    if side_of(rules, meta, state, absent) is None:
        return Refusal("no_sides", "This match has no sides, so nobody can claim it.")
    if (
        rules.game.clock_decides(state)
        if "clock_decides" in rules.hooks
        else room_state.due is not None
    ):
        return Refusal("clock_decides", "A clock is running, and it decides.")
    if absent in meta.players.bots:
        return Refusal("already_bot", "A bot plays that seat.")
    if not is_awaited(rules.game, room_state, absent):
        return Refusal("not_awaited", "The game is not waiting for that player.")
    return None


def resign(entry: Entry, player: int) -> None:
    entry.require_playing()
    if not may_resign(entry.rules, entry.room_state(), player):
        raise Refusal("no_sides", "You cannot resign this match, but you can leave.")
    _forfeit(entry, player, Reason.RESIGNED)


def claim(entry: Entry, player: int, absent: int) -> None:
    entry.require_playing()
    entry.require_seated(absent)
    if absent == player:
        raise Refusal("player_connected", "You cannot claim against yourself.")
    if refusal := why_no_claim(entry.rules, entry.room_state(), absent):
        raise refusal
    if absent not in entry.meta.away:
        raise Refusal("too_early", "That player has not been absent for long enough.")
    _forfeit(entry, absent, Reason.ABANDONED)


def _forfeit(entry: Entry, player: int, reason: Reason) -> None:
    opponents = opponents_of(entry.rules, entry.meta, entry.state, player)
    losers = set(entry.meta.players.seats()) - set(opponents)
    if entry.hears(Forfeited):
        entry.decide(player, Forfeited(reason))
        matches.end_if_decided(entry, reason, losers)
    else:
        entry.emit(match_ended(entry, Result(), reason, losers))
