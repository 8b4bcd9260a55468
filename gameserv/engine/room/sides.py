"""Who plays with whom, and against whom."""

from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Joined
from gameserv.engine.room.state import RoomMeta, RoomState

Side = str | int | None


def side_of(rules: Rulebook, meta: RoomMeta, state: Any, player: int) -> Side:
    """The side of a player of the match; see `Game.side`."""
    if "side" in rules.hooks:
        return rules.game.side(state, player)
    if (team := meta.players[player].team) is not None:
        return team
    return None if Joined in rules.game.hears else player


def team_of(rules: Rulebook, meta: RoomMeta, state: Any, player: int) -> str | None:
    side = side_of(rules, meta, state, player)
    return side if isinstance(side, str) else None


def has_sides(rules: Rulebook, meta: RoomMeta, state: Any, count: int = 2) -> bool:
    """Whether so many sides play each other in the running match."""
    seen: set[Side] = {None}
    for player in meta.players.first():
        seen.add(side_of(rules, meta, state, player.id))
        if len(seen) > count:
            return True
    return False


def opponents_of(rules: Rulebook, meta: RoomMeta, state: Any, player: int) -> list[int]:
    """Everybody else in the running match who is not on the player's side."""
    own = side_of(rules, meta, state, player)
    return [
        other
        for other in meta.players.seats()
        if other != player
        and (own is None or side_of(rules, meta, state, other) != own)
    ]


def partners_of(rules: Rulebook, room_state: RoomState, player: int) -> set[int]:
    """Everybody else on the player's side, where there is a side against it."""
    meta, state = room_state.meta, room_state.state
    if not (opponents := opponents_of(rules, meta, state, player)):
        return set()
    return set(meta.players.seats()) - {player, *opponents}
