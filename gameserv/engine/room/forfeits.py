"""Resigning, and claiming a match against a player who is away."""

from typing import Literal

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Forfeited, Left
from gameserv.engine.contract.result import Reason, Result
from gameserv.engine.errors import Refusal
from gameserv.engine.room import matches
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.sides import has_sides, opponents_of, partners_of, side_of
from gameserv.engine.room.standings import match_ended
from gameserv.engine.room.state import RoomState
from gameserv.engine.room.turns import clock_decides, is_awaited, is_correspondence

ClaimEffect = Literal["win", "end", "abort"]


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
    if clock_decides(rules, room_state):
        return Refusal("clock_decides", "A clock is running, and it decides.")
    if is_correspondence(rules.game, meta, room_state):
        return Refusal("clock_decides", "Being away is normal with so long for a move.")
    if absent in meta.players.bots:
        return Refusal("already_bot", "A bot plays that seat.")
    if not is_awaited(rules.game, room_state, absent):
        return Refusal("not_awaited", "The game is not waiting for that player.")
    present = partners_of(rules, room_state, absent) - meta.away - meta.players.bots
    if present and not meta.terms.rated:
        return Refusal("partner_present", "Their partner is here, and can call a bot.")
    if any(is_awaited(rules.game, room_state, each) for each in present):
        return Refusal("partner_present", "Their partner is here, and can still move.")
    return None


def claim_effect(rules: Rulebook, room_state: RoomState, absent: int) -> ClaimEffect:
    """With more than two sides, whoever leads may win, and not whoever claims."""
    meta = room_state.meta
    side = {absent}
    if meta.terms.is_contest:  # or a silent partner would be a way out of any loss
        side |= partners_of(rules, room_state, absent)
    if side.isdisjoint(room_state.movers) and meta.players.count <= SMALL_ROOM:
        return "abort"
    return "end" if has_sides(rules, meta, room_state.state, 3) else "win"


def resign(entry: Entry, player: int) -> None:
    entry.require_playing()
    if not may_resign(entry.rules, entry.room_state(), player):
        raise Refusal("no_sides", "You cannot resign this match, but you can leave.")
    entry.forfeited = {player: "resigned"}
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
    entry.forfeited = {absent: "away"}
    if claim_effect(entry.rules, entry.room_state(), absent) == "abort":
        entry.emit(match_ended(entry, Result(), Reason.ABORTED))
    else:
        _forfeit(entry, absent, Reason.ABANDONED)


def _forfeit(entry: Entry, player: int, reason: Reason) -> None:
    opponents = opponents_of(entry.rules, entry.meta, entry.state, player)
    losers = set(entry.meta.players.seats()) - set(opponents)
    if entry.hears(Forfeited):
        entry.decide(player, Forfeited(reason))
        matches.end_if_decided(entry, reason, losers)
    else:
        entry.emit(match_ended(entry, Result(), reason, losers))
