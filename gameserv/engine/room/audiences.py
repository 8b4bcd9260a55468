"""Who receives a signal or a line of chat."""

from collections.abc import Iterable
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Chat
from gameserv.engine.errors import Refusal
from gameserv.engine.room.sides import opponents_of
from gameserv.engine.room.state import PLAYING, RoomState, Status


def channels_of(rules: Rulebook, room_state: RoomState, player: int) -> tuple[str, ...]:
    """The chat channels that the player may write to, besides the room's own."""
    meta = room_state.meta
    if meta.status is not PLAYING or player not in meta.players:
        return ()
    return tuple(rules.game.channels(room_state.state, player))


def audience_of(
    rules: Rulebook, room_state: RoomState, player: int, message: Any
) -> tuple[int, ...] | None:
    """The players who get this `Chat` or signal, or None for everybody."""
    status, is_chat = room_state.meta.status, isinstance(message, Chat)
    channel = message.channel if is_chat else None
    if channel is not None and channel not in channels_of(rules, room_state, player):
        raise Refusal("no_such_channel", "You cannot write to that channel now.")
    if status is not PLAYING:
        if is_chat:
            return None
        code = "not_started" if status is Status.WAITING else "game_over"
        raise Refusal(code, "Signals can be sent only during a match.")
    audience = rules.game.audience(room_state.state, player, message)
    if audience is None and channel is not None:
        audience = _channel_members(rules, room_state, player, channel)
    return None if audience is None else tuple(sorted({player, *audience}))


def _channel_members(
    rules: Rulebook, room_state: RoomState, player: int, channel: str
) -> Iterable[int]:
    kind, _, number = channel.partition(":")
    if kind == "player":
        return [int(number)]
    meta = room_state.meta
    opponents = opponents_of(rules, meta, room_state.state, player)
    return set(meta.players.seats()) - set(opponents)
