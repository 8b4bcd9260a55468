"""Players who are away, the bots that stand in for them, and their return."""

from gameserv.engine.contract.game import Returned
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events, seating
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.roster import SMALL_ROOM, Hold
from gameserv.engine.room.state import RoomMeta


def can_be_away(meta: RoomMeta, player: int) -> bool:
    """Whether this player's absence is counted. In a crowd only the host's is."""
    seated = meta.players.get(player)
    return (
        seated is not None
        and seated.hold in (Hold.TOKEN, Hold.NAME)
        and (meta.players.count <= SMALL_ROOM or player == meta.host)
        and seated.bot is None
    )


def mark_away(entry: Entry, player: int) -> None:
    if can_be_away(entry.meta, player) and player not in entry.meta.away:
        entry.emit(events.AwayChanged(player, True))
        seating.replace_absent_host(entry)


def mark_back(entry: Entry, player: int) -> None:
    """The player is here again, so any stand-in goes."""
    meta = entry.meta
    if player in meta.away:
        entry.emit(events.AwayChanged(player, False))
    elif player in meta.players.bots and meta.players[player].hold is not Hold.BOT:
        entry.emit(events.StandInChanged(player, None))
    seating.replace_absent_host(entry)


def stand_in(entry: Entry, by: int, player: int, level: str, connected: bool) -> None:
    """The host may ask as soon as the player drops, and others once they are away."""
    if player not in entry.meta.away:
        entry.require_host(by, "add a bot, unless it is for a player who is away")
    seating.require_room_for_bot(entry.meta)
    entry.require_seated(player)
    if player in entry.meta.players.bots:
        raise Refusal("already_bot", "A bot plays that seat already.")
    if connected or player == by:
        raise Refusal("player_connected", "That player is here, and can play.")
    entry.emit(events.StandInChanged(player, level))
    seating.replace_absent_host(entry)
    tell(entry, player, Returned())


def tell(entry: Entry, player: int | None, notice: object) -> bool:
    """Give the game a notice about presence. Returns whether it hears that."""
    heard = (player is None or entry.meta.in_match(player)) and entry.hears(
        type(notice)
    )
    if heard:
        entry.decide(player, notice)
    return heard
