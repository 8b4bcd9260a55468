"""The state that the native API would send, for a room with no server."""

from typing import Any

from twisted.internet.task import Clock

from gameserv.api.play_routes import all_legal
from gameserv.api.state_encoder import StateEncoder
from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.room.state import RoomState
from gameserv.ops.settings import Settings
from gameserv.rooms.live.presence import Presence


def native_state(
    rules: Rulebook, room_state: RoomState, player: int | None, whole: bool = False
) -> Any:
    """`whole` leaves `legal` uncut. This raises whatever the game's code raises."""
    encoder = StateEncoder(_OfflineRoom(rules, room_state))
    state = codec.parse(encoder.state(player, legal=True))
    if whole and state["legal_truncated"]:
        state |= codec.parse(codec.encode(all_legal(rules, room_state, player)))
    return state


class _OfflineRoom:
    """A room where all are present and no time passes between moves."""

    server_settings = Settings()
    unviewable_match: int | None = None

    def __init__(self, rules: Rulebook, room_state: RoomState) -> None:
        self.rules = rules
        self.committed = room_state
        self.presence = Presence(Clock(), lambda player: None)
        for player in room_state.meta.players:
            self.presence.attach(player.id)

    def now(self) -> float:
        return self.committed.at

    def report(self, error: BaseException) -> None:
        raise error
