"""What the list of rooms says of one."""

from itertools import islice
from typing import Annotated, Any

from attrs import fields, frozen

from gameserv.engine.catalog import Rulebook
from gameserv.engine.room.roster import Hold
from gameserv.engine.room.state import RoomMeta, Status

_PLAYERS_LOOKED_AT = 20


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
    joinable: Annotated[bool, "False if the host has stopped new joins"] = True
    rated: bool = False
    bot: Annotated[bool, "Whether an outside bot sits there"] = False


@frozen
class StoredListing(Listing):
    fleeting: bool = False
    """Whether connections hold seats, so that a restart makes it untrue."""

    def shown(self) -> Listing:
        return Listing(*(getattr(self, field.name) for field in fields(Listing)))


def listing_of(id: str, rules: Rulebook, meta: RoomMeta) -> StoredListing:
    # In a crowd, one join must not cost a look at everybody.
    first_players = list(islice(meta.players, _PLAYERS_LOOKED_AT))
    return StoredListing(
        id,
        rules.name,
        meta.status,
        len(meta.players),
        meta.setup(rules.game).players,
        bool(meta.password_hash),
        None if meta.host is None else meta.players[meta.host].name,
        meta.options,
        meta.joinable and not meta.terms.seats,
        meta.terms.rated,
        any(player.outside_bot for player in first_players),
        any(player.hold is Hold.CONNECTION for player in first_players),
    )
