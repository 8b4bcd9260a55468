"""What the list of rooms says of one."""

from typing import Annotated, Any

from attrs import frozen

from gameserv.catalog import Rulebook
from gameserv.rooms.table import Lobby, Status


@frozen
class Listing:
    id: str
    game: str
    status: Status
    player_count: int
    max_players: int
    locked: Annotated[bool, "Whether it has a password"]
    host: Annotated[str | None, "The host's name; null in a locked room"]
    options: Annotated[Any, "Null in a locked room"]


def listing_of(id: str, rules: Rulebook, lobby: Lobby) -> Listing:
    return Listing(
        id,
        rules.name,
        lobby.status,
        len(lobby.players),
        lobby.setup(rules.game).players,
        bool(lobby.password_hash),
        None if lobby.host is None else lobby.players[lobby.host].name,
        lobby.options,
    )
