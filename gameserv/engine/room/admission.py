"""Who may take a seat in a room."""

from typing import Any

from gameserv.engine.contract.game import Game, Joined
from gameserv.engine.errors import Refusal
from gameserv.engine.room.roster import Hold, Player
from gameserv.engine.room.state import PLAYING, RoomMeta

MOST_BOTS = 20
"""In one room. Each costs the server a view at every move."""


def seat_key(person: str) -> str:
    """A person's seat is found like that of a join key."""
    return f"person:{person}"


def why_no_seat(
    game: Game[Any],
    meta: RoomMeta,
    person: str | None = None,
    bot: bool = False,
    outside_bot: bool = False,
) -> Refusal | None:
    """Why a newcomer cannot join now. The host may add a bot to a closed room."""
    terms, taken = meta.terms, len(meta.players)
    if bot:
        taken += len(missing_people(meta))
    elif terms.seats and not (person and person in terms.seats):
        return Refusal("reserved", "The seats here are reserved; you can watch.")
    elif not meta.joinable and not terms.seats:
        return Refusal("not_joinable", "The host has closed this room to new players.")
    if taken >= (most := meta.setup(game).players):
        return Refusal("room_full", f"This room is full with {most}.")
    if meta.status is PLAYING and (terms.need_consent or Joined not in game.hears):
        return Refusal("already_started", "The match has begun; you can watch it.")
    return None if bot else _why_kept_apart(meta, outside_bot)


def _why_kept_apart(meta: RoomMeta, outside_bot: bool) -> Refusal | None:
    """No bot moves a human's rating, or joins one who waits for a stranger."""
    terms, players = meta.terms, meta.players
    if not outside_bot:
        if terms.rated and players.has_outside_bots():
            return Refusal("bots_only", "This rated room is for bots; you can watch.")
    elif (terms.rated or (meta.listed and not terms.seats)) and players.has_humans():
        why = "A bot cannot join humans in a rated or a public room."
        return Refusal("humans_only", why)
    return None


def why_no_bot(meta: RoomMeta, stand_in: bool = False) -> Refusal | None:
    """Why a built-in bot cannot play here. It is rated only against outside ones."""
    if meta.terms.rated and (stand_in or not meta.players.has_outside_bots()):
        return Refusal("rated", "A rated room takes no bots.")
    if len(meta.players.bots) >= MOST_BOTS:
        return Refusal("too_many_bots", f"A room takes {MOST_BOTS} bots at most.")
    return None


def missing_people(meta: RoomMeta) -> list[str]:
    """Those whose reserved seat is empty."""
    seated = meta.players.by_key
    return [each for each in meta.terms.seats if each and seat_key(each) not in seated]


def require_admissible(game: Game[Any], meta: RoomMeta, player: Player) -> None:
    if player.key_hash and player.key_hash in meta.barred.values():
        raise Refusal("removed", "You were removed from this room.")
    if meta.terms.rated and player.is_human and not (player.person or meta.terms.seats):
        raise Refusal("person_required", "A rated room needs your Person-Key.")
    is_bot = player.hold is Hold.BOT
    if refusal := why_no_seat(game, meta, player.person, is_bot, player.outside_bot):
        raise refusal
