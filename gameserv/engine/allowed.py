"""Which commands a player may send now."""

from collections.abc import Iterable
from typing import Any

from gameserv.engine import commands
from gameserv.engine.catalog import Rulebook
from gameserv.engine.game import RematchPolicy
from gameserv.engine.state import PLAYING, RoomState, Status


def legal(rules: Rulebook, room_state: RoomState, player: int | None) -> Iterable[Any]:
    """The commands that the room, or its game, awaits from a player."""
    meta = room_state.meta
    if player is None or player not in meta.players:
        return ()
    if meta.status is PLAYING:
        return rules.game.legal(room_state.state, player)
    setup = meta.setup(rules.game)
    if len(meta.players) < setup.min_players:
        return ()
    if meta.status is Status.WAITING:
        return (commands.Start(),) if player == meta.host else ()
    if setup.rematch is RematchPolicy.UNANIMOUS:
        return () if player in meta.agreed else (commands.Rematch(),)
    return (commands.Rematch(),) if player == meta.host else ()
