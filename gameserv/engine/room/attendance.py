"""Players who are away, the bots that stand in for them, and their return."""

import math

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Returned
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events, hosts
from gameserv.engine.room.admission import why_no_bot
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.roster import SMALL_ROOM, Hold
from gameserv.engine.room.sides import has_sides, partners_of
from gameserv.engine.room.state import PLAYING, Change, RoomMeta, RoomState
from gameserv.engine.room.turns import awaited, clock_decides, is_correspondence

STALL_SECONDS = 600
"""With no clock, a rated player who thinks for longer is treated as absent."""


def can_be_away(meta: RoomMeta, player: int) -> bool:
    """Whether this player's absence is counted. In a crowd only the host's is."""
    seated = meta.players.get(player)
    return (
        seated is not None
        and seated.hold in (Hold.TOKEN, Hold.NAME)
        and (meta.players.count <= SMALL_ROOM or player == meta.host)
        and seated.bot is None
    )


def restarts_absence(change: Change) -> bool:
    """An absence keeps nobody waiting before they have come, or the match begins."""
    before, after = change.before.meta, change.after.meta
    arrival = not after.match and after.next_player != before.next_player
    return arrival or after.match != before.match


def mark_away(entry: Entry, player: int) -> None:
    if can_be_away(entry.meta, player) and player not in entry.meta.away:
        entry.emit(events.AwayChanged(player, True))
        hosts.settle(entry)


def warn_stallers(entry: Entry, seconds: float) -> None:
    """Or a loser could stay connected until the winner gives up and goes."""
    meta, before = entry.meta, entry.before
    if (
        meta.status is PLAYING
        and not clock_decides(entry.rules, before)
        and not is_correspondence(entry.game, meta, before)
        and has_sides(entry.rules, meta, entry.state)
        and (players := awaited(entry.game, before))
    ):
        entry.emit(events.Stalled(tuple(sorted(players)), entry.at + seconds))


def mark_back(entry: Entry, player: int) -> None:
    """The player is here again, so any stand-in goes."""
    meta = entry.meta
    if meta.stalling.get(player, math.inf) <= entry.at:
        return  # only a move brings them back
    if player in meta.away:
        entry.emit(events.AwayChanged(player, False))
    elif player in meta.players.bots and meta.players[player].hold is not Hold.BOT:
        entry.emit(events.StandInChanged(player, None))
    hosts.settle(entry)


def why_no_stand_in(
    rules: Rulebook, room_state: RoomState, by: int, player: int
) -> Refusal | None:
    """The host or a partner may ask as soon as the player drops, and others later."""
    meta = room_state.meta
    if is_correspondence(rules.game, meta, room_state):
        return Refusal("clock_decides", "Being away is normal with so long for a move.")
    if not (
        player in meta.away
        or by == meta.host
        or (meta.status is PLAYING and by in partners_of(rules, room_state, player))
    ):
        why = "Only the host or a partner may call a bot before the player is away."
        return Refusal("not_host", why)
    return why_no_bot(meta, stand_in=True)


def stand_in(entry: Entry, by: int, player: int, level: str, connected: bool) -> None:
    entry.require_seated(player)
    if refusal := why_no_stand_in(entry.rules, entry.room_state(), by, player):
        raise refusal
    if player in entry.meta.players.bots:
        raise Refusal("already_bot", "A bot plays that seat already.")
    if connected or player == by:
        raise Refusal("player_connected", "That player is here, and can play.")
    entry.emit(events.StandInChanged(player, level))
    hosts.settle(entry)
    tell(entry, player, Returned())


def tell(entry: Entry, player: int | None, notice: object) -> bool:
    """Give the game a notice about presence. Returns whether it hears that."""
    heard = (player is None or entry.meta.in_match(player)) and entry.hears(
        type(notice)
    )
    if heard:
        entry.decide(player, notice)
    return heard
