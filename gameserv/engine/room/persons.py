"""Seats that belong to people, and the stricter rules of a rated room."""

from gameserv.engine.errors import Refusal
from gameserv.engine.room.roster import Player
from gameserv.engine.room.state import PLAYING, RoomMeta


def seat_key(person: str) -> str:
    """A person's seat is found like that of a join key."""
    return f"person:{person}"


def require_admissible(meta: RoomMeta, player: Player) -> None:
    person = player.person
    if person and person in meta.barred.values():
        raise Refusal("removed", "You were removed from this room.")
    if not meta.rated:
        return
    if not person:
        raise Refusal("person_required", "A rated room needs your Person-Key.")
    if meta.status is PLAYING and any(
        e.played and e.person == person for e in meta.left
    ):
        raise Refusal("already_started", "You have left this match. Wait for the next.")


def rated(message: str) -> Refusal:
    return Refusal("rated", message)
