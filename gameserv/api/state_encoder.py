"""A room's table as the `State` that each viewer gets."""

from itertools import islice
from typing import Any, Protocol

from gameserv.engine import allowed, codec
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.roster import Hold
from gameserv.engine.state import RoomMeta, RoomState, Status
from gameserv.rooms.presence import Presence

MOST_PLAYERS = 100
THRONG, MOST_OF_A_THRONG = 1000, 10
"""Past so many players, a hundred names would be most of what each is sent."""
MOST_LEGAL = 100

_NOT_MINE = b'"mine":null}'
_YOU = b'{"player":%d,"last_id":%d}'
_OWN_PART = b',"seq":%d,"seconds_left":%b,"you":%b,"view":%b%b}'


class ShownRoom(Protocol):
    """What an encoder needs of a room. The arena has one with no server behind it."""

    rules: Rulebook
    committed: RoomState
    presence: Presence

    def now(self) -> float: ...

    def report(self, error: BaseException) -> None: ...


class StateEncoder:
    """Encodes what all viewers share once, and splices each one's own part in."""

    def __init__(
        self,
        room: ShownRoom,
        past: RoomState | None = None,
        earlier: "StateEncoder | None" = None,
    ) -> None:
        """`earlier` lends what a move leaves alone."""
        room_state = past or room.committed
        self._room = room
        self._room_state: RoomState = room_state
        self._presence: int = room.presence.version
        self._meta_part: bytes
        if (
            earlier is not None
            and earlier._presence == self._presence
            and (
                earlier._room_state.meta is room_state.meta
                or _look_alike(earlier._room_state.meta, room_state.meta)
            )
        ):
            self._meta_part = earlier._meta_part
        else:
            self._meta_part = codec.encode(_meta_fields(room, room_state.meta))[:-1]
        self._seconds_left = b"null"
        if room_state.due is not None:
            now = past.at if past else room.now()
            self._seconds_left = b"%.3f" % max(room_state.due - now, 0)
        self._public_view: bytes | None = None
        self._last_own: tuple[object, bytes] | None = None
        self._last_legal: tuple[object, bytes] | None = None
        if (
            earlier is not None and earlier._room_state is room_state
        ):  # a crowd's next slice
            self._public_view = earlier._public_view
            self._last_own, self._last_legal = earlier._last_own, earlier._last_legal
        self.for_spectators: bytes | None = None
        """Their state without `legal`, once one of them has been given it."""

    def state(self, player: int | None, legal: bool, ack: int | None = None) -> bytes:
        room_state = self._room_state
        you, viewer = b"null", None
        if seated := room_state.meta.players.get(player):
            receipt = room_state.receipts.get(player)
            you = _YOU % (player, receipt.id if receipt else 0)
            if seated.first_match <= room_state.meta.match:
                viewer = player
        more = b"" if ack is None else b',"ack":%d' % ack
        try:
            view = self._view(viewer)
            if legal:
                more += self._legal(player)
        except Exception as error:
            self._room.report(error)
            raise Refusal(
                "internal_error", "The game failed to show this state."
            ) from None
        own = _OWN_PART % (room_state.seq, self._seconds_left, you, view, more)
        state = self._meta_part + own
        if player is None and not more:
            self.for_spectators = state
        return state

    def _view(self, player: int | None) -> bytes:
        rules, state = self._room.rules, self._room_state.state
        if state is None:
            return b"{}"
        if player is not None and not rules.has_own_view:
            return codec.encode(rules.game.view(state, player))
        if self._public_view is None:
            self._public_view = codec.encode(rules.game.view(state, None))
        if player is None:
            return self._public_view
        mine = rules.game.own_view(state, player)
        # A crowd's game may hand many players the same object.
        if self._last_own is None or self._last_own[0] is not mine:
            shared = self._public_view.removesuffix(_NOT_MINE)
            self._last_own = mine, b'%b"mine":%b}' % (shared, codec.encode(mine))
        return self._last_own[1]

    def _legal(self, player: int | None) -> bytes:
        offered = allowed.legal(self._room.rules, self._room_state, player)
        # A crowd's game hands everybody the same tuple.
        if self._last_legal is None or self._last_legal[0] is not offered:
            commands = [codec.tagged(each) for each in islice(offered, MOST_LEGAL + 1)]
            fields = b',"legal":%b,"legal_truncated":%b' % (
                codec.encode(commands[:MOST_LEGAL]),
                codec.encode(len(commands) > MOST_LEGAL),
            )
            if not commands:
                return fields
            self._last_legal = offered, fields
        return self._last_legal[1]


def _look_alike(one: RoomMeta, other: RoomMeta) -> bool:
    """Whether `_lobby_fields` gives the same, as from one match to the next."""
    return (
        one.status is other.status is Status.PLAYING
        and one.players is other.players
        and one.options is other.options
        and one.host == other.host
    )


def _meta_fields(room: ShownRoom, meta: RoomMeta) -> dict[str, Any]:
    connected = room.presence.connected
    most = MOST_OF_A_THRONG if meta.players.count > THRONG else MOST_PLAYERS
    over = meta.status is Status.OVER
    return {
        "type": "state",
        "game": room.rules.name,
        "status": meta.status,
        "options": meta.options,
        "players": [
            {
                "player": player.id,
                "name": player.name,
                "connected": player.hold is Hold.BOT or connected(player.id),
                "bot": player.bot is not None,
                "host": player.id == meta.host,
            }
            for player in islice(meta.players, most)
        ],
        "player_count": len(meta.players),
        "result": {"winners": meta.winners, "forfeit": meta.forfeit} if over else None,
    }
