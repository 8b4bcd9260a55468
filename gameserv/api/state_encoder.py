"""A room's state as the JSON that each viewer gets."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Protocol

from gameserv.api.deltas import Parts
from gameserv.api.members import MemberEncoder, Members, joined, remembered
from gameserv.api.offers import encode_commands
from gameserv.api.room_fields import absent_players, have_same_fields, shared_fields
from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.errors import LoggableError
from gameserv.engine.room import allowed
from gameserv.engine.room.audiences import channels_of
from gameserv.engine.room.forfeits import claim_effect, why_no_claim
from gameserv.engine.room.state import PLAYING, RoomState
from gameserv.engine.room.turns import is_awaited, is_correspondence
from gameserv.ops.settings import Settings
from gameserv.rooms.live.presence import Presence
from gameserv.rooms.live.watchdog import GameTimeout

MOST_COMMANDS = 100
_FEW_PLAYERS = 10

_NOT_MINE = b'"mine":null}'
_YOU = b'{"player":%d,"last_id":%d}'
_STATE = (
    b'{"type":"state"%b,"seq":%b,"match":%b,"turn":%b,"seconds_left":%b,"absent":%b,'
    b'"undo":%b,"you":%b,"view":%b%b}'
)
_BOOLEANS = b"false", b"true"
_NONE_LEGAL: Members = {"legal": b"[]", "legal_truncated": b"false"}


class ViewTooLarge(LoggableError):
    pass


class ShownRoom(Protocol):
    """What an encoder needs of a room. The arena has one with no server behind it."""

    rules: Rulebook
    committed: RoomState
    presence: Presence
    server_settings: Settings
    unviewable_match: int | None

    def now(self) -> float: ...

    def report(self, error: BaseException) -> None: ...


class StateEncoder:
    """Encodes what all viewers share once, and splices each one's own part in."""

    _failed = False
    _public_view: bytes | None = None
    _public_members: bytes | Members | None = None
    _members: MemberEncoder | None = None
    _last_own: tuple[object, bytes] | None = None
    _last_legal: tuple[object, Members, list[Any]] | None = None
    for_spectators: bytes | None = None
    """Their state without `legal`, once one of them has been given it."""

    def __init__(
        self,
        room: ShownRoom,
        past: RoomState | None = None,
        earlier: "StateEncoder | None" = None,
    ) -> None:
        """Parts that a move leaves alone are taken from `earlier`."""
        room_state = past or room.committed
        self._room = room
        self._room_state: RoomState = room_state
        self._presence: int = room.presence.version
        self._shared: bytes
        self._absent: list[int]
        self._adds_bots: int | None
        """The host, if they may add a bot."""
        meta = room_state.meta
        if (
            earlier is not None
            and earlier._presence == self._presence
            and have_same_fields(earlier._room_state.meta, meta)
        ):
            self._shared, self._absent = earlier._shared, earlier._absent
            self._adds_bots = earlier._adds_bots
        else:
            self._shared = self._shared_part()
            self._absent = [] if past else absent_players(meta, room.presence)
            adds = allowed.may_add_bot(room.rules.game, meta, meta.host)
            self._adds_bots = meta.host if adds else None
        seconds_left = b"null"
        if room_state.due is not None:
            now = past.at if past else room.now()
            seconds_left = b"%.3f" % max(room_state.due - now, 0)
        self._progress = (
            b"%d" % room_state.seq,
            b"%d" % meta.match,
            b'"%d"' % room_state.turn,
            seconds_left,
            self._absences() if self._absent else b"[]",
            b"null" if room_state.undo is None else self._undo_request(),
        )
        if earlier is not None:
            self._members = earlier._members
            if earlier._room_state is room_state:
                self._public_view, self._failed = earlier._public_view, earlier._failed
                self._public_members = earlier._public_members
                self._last_own = earlier._last_own
                self._last_legal = earlier._last_legal

    def state(self, player: int | None, legal: bool, ack: int | None = None) -> bytes:
        you, view, offers = self._own(player, legal, self._view)
        more = joined(offers) if offers else b""
        if ack is not None:
            more += b',"ack":%d' % ack
        state = _STATE % (self._shared, *self._progress, you, view, more)
        if player is None and not legal and ack is None:
            self.for_spectators = state
        return state

    def parts(self, player: int | None, legal: bool) -> Parts:
        """The same state, in the form that `patch_between` compares."""
        you, view, offers = self._own(player, legal, self._view_members)
        seq, match, turn, seconds_left, absent, undo = self._progress
        return self._shared, {
            "seq": seq,
            "match": match,
            "turn": turn,
            "seconds_left": seconds_left,
            "absent": absent,
            "undo": undo,
            "you": you,
            "view": view,
            **offers,
        }

    def _own(
        self,
        player: int | None,
        legal: bool,
        encode_view: Callable[[int | None], bytes | Members],
    ) -> tuple[bytes, bytes | Members, Members]:
        """If the game fails, the view is empty, so that players can still leave."""
        room_state = self._room_state
        you, viewer = b"null", None
        if seated := room_state.meta.players.get(player):
            receipt = room_state.receipts.get(player)
            you = _YOU % (player, receipt.id if receipt else 0)
            missed = seated.stood_in
            if (
                missed
                and seated.bot is None
                and (receipt.seq if receipt else 0) < missed[1]
            ):
                you = you[:-1] + b',"missed":[%d,%d]}' % missed
            if seated.first_match <= room_state.meta.match:
                viewer = player
        else:
            player = None
        try:
            if self._failed or self._room.unviewable_match == room_state.meta.match:
                return you, b"{}", self._after_fault(player, legal)
            view = b"{}" if room_state.state is None else encode_view(viewer)
            return you, view, self._offers(player) if legal else {}
        except BaseException as error:
            self._note(error)
            return you, b"{}", self._after_fault(player, legal)

    def _note(self, error: BaseException) -> None:
        self._room.report(error)
        # Trying these again for each viewer would hold up every other room.
        if isinstance(error, ViewTooLarge):
            self._failed = True
        elif isinstance(error, GameTimeout):
            self._room.unviewable_match = self._room_state.meta.match

    def _shared_part(self) -> bytes:
        room, room_state = self._room, self._room_state
        given = room.rules, room_state, room.presence, room.committed.meta
        try:
            fields = shared_fields(*given)
        except BaseException as error:
            self._note(error)
            fields = shared_fields(*given, teams=False)
        return b"," + codec.encode(fields)[1:-1]

    def _absences(self) -> bytes:
        room_state = self._room_state
        try:
            if is_correspondence(self._room.rules.game, room_state.meta, room_state):
                return b"[]"
            return codec.encode(list(map(self._absence, self._absent)))
        except BaseException as error:
            self._note(error)
            return b"[]"

    def _absence(self, player: int) -> dict[str, Any]:
        room, room_state = self._room, self._room_state
        rules, meta = room.rules, room_state.meta
        playing = meta.status is PLAYING and room.unviewable_match != meta.match
        passed = room.presence.absent_seconds(player) or 0
        left = room.server_settings.absence.seconds - passed
        if (until := meta.stalling.get(player)) is not None:
            left = min(left, until - room.now())
        claimable = playing and why_no_claim(rules, room_state, player) is None
        return {
            "player": player,
            "awaited": playing and is_awaited(rules.game, room_state, player),
            "seconds_left": 0 if player in meta.away else round(max(left, 0.001), 3),
            "stalling": until is not None,
            "claimable": claimable,
            "claim": claim_effect(rules, room_state, player) if claimable else None,
        }

    def _undo_request(self) -> bytes:
        undo = self._room_state.undo
        if undo is None or undo.asker is None:
            return b"null"
        return codec.encode({"player": undo.asker, "agreed": sorted(undo.agreed)})

    def _view(self, player: int | None) -> bytes:
        rules, state = self._room.rules, self._room_state.state
        if player is not None and "own_view" not in rules.hooks:
            return self._encode_view(rules.game.view(state, player))
        if self._public_view is None:
            self._public_view = self._encode_view(rules.game.view(state, None))
        if player is None:
            return self._public_view
        shared = self._public_view.removesuffix(_NOT_MINE)
        return b'%b"mine":%b}' % (shared, self._mine(player))

    def _view_members(self, player: int | None) -> bytes | Members:
        rules, state = self._room.rules, self._room_state.state
        if player is not None and "own_view" not in rules.hooks:
            return self._encode_members(rules.game.view(state, player))
        if self._public_members is None:
            self._public_members = self._encode_members(rules.game.view(state, None))
        if player is None:
            return self._public_members
        if isinstance(self._public_members, bytes):
            return self._view(player)
        return {**self._public_members, "mine": self._mine(player)}

    def _mine(self, player: int) -> bytes:
        mine = self._room.rules.game.own_view(self._room_state.state, player)
        # A crowd's game may hand many players the same object.
        if self._last_own is None or self._last_own[0] is not mine:
            self._last_own = remembered(mine), self._encode_view(mine)
        return self._last_own[1]

    def _encode_view(self, view: object) -> bytes:
        encoded = codec.encode(view)
        self._check_size(len(encoded))
        return encoded

    def _encode_members(self, view: object) -> bytes | Members:
        encoder = self._members = self._members or MemberEncoder()
        members = encoder.encode(view)
        self._check_size(encoder.size)
        return members

    def _check_size(self, size: int) -> None:
        if size > (most := self._room.server_settings.limits.view_bytes) > 0:
            raise ViewTooLarge(
                f"a view has {size} bytes, and limits.view_bytes is {most}"
            )

    def _offers(self, player: int | None) -> Members:
        rules, room_state = self._room.rules, self._room_state
        channels = () if player is None else channels_of(rules, room_state, player)
        legal = allowed.legal(rules, room_state, player)
        may = allowed.may(rules, room_state, player, self._absent)
        return self._encode_offers(player, legal, may, channels)

    def _after_fault(self, player: int | None, legal: bool) -> Members:
        """The room's own commands, which need none of the game's code."""
        rules, room_state = self._room.rules, self._room_state
        error: Members = {"error": b'"game_error"'}
        if not legal:
            return error
        playing = room_state.meta.status is PLAYING
        awaited = () if playing else (*allowed.legal(rules, room_state, player),)
        return error | self._encode_offers(player, awaited, awaited, ())

    def _encode_offers(
        self,
        player: int | None,
        legal: Iterable[Any],
        may: Iterable[Any],
        channels: tuple[str, ...],
    ) -> Members:
        awaited, choices = self._legal(legal) if legal else (_NONE_LEGAL, [])
        optional, more_choices = encode_commands(list(islice(may, MOST_COMMANDS)))
        offers = {**awaited, "may": optional}
        if choices or more_choices:
            offers["choices"] = codec.encode(choices + more_choices)
        offers["channels"] = codec.encode(channels) if channels else b"[]"
        offers["can_add_bot"] = _BOOLEANS[
            player is not None and player == self._adds_bots
        ]
        return offers

    def _legal(self, offered: Iterable[Any]) -> tuple[Members, list[Any]]:
        # A crowd's game hands everybody the same tuple.
        if self._last_legal is None or self._last_legal[0] is not offered:
            commands = list(islice(offered, MOST_COMMANDS + 1))
            text, choices = encode_commands(commands[:MOST_COMMANDS])
            fields: Members = {
                "legal": text,
                "legal_truncated": _BOOLEANS[len(commands) > MOST_COMMANDS],
            }
            is_shared = self._room_state.meta.players.count > _FEW_PLAYERS
            kept = remembered(offered) if is_shared and type(offered) is tuple else None
            self._last_legal = kept, fields, choices
        return self._last_legal[1:]
