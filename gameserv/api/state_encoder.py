"""A room's state as the JSON that each viewer gets."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, Protocol

from gameserv.api.deltas import Parts
from gameserv.api.room_fields import absent_players, have_same_fields, shared_fields
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.choices import CHOICES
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

_NOT_MINE = b'"mine":null}'
_YOU = b'{"player":%d,"last_id":%d}'
_PROGRESS = b',"seq":%d,"match":%d,"turn":"%d","seconds_left":%b,"absent":%b,"undo":%b'
_STATE = b'{"type":"state"%b%b,"you":%b,"view":%b%b}'
_ERROR = b',"error":"game_error"'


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
    _last_own: tuple[object, bytes] | None = None
    _last_legal: tuple[object, bytes, list[Any]] | None = None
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
        if (
            earlier is not None
            and earlier._presence == self._presence
            and have_same_fields(earlier._room_state.meta, room_state.meta)
        ):
            self._shared, self._absent = earlier._shared, earlier._absent
        else:
            self._shared = self._shared_part()
            self._absent = (
                [] if past else absent_players(room_state.meta, room.presence)
            )
        seconds_left = b"null"
        if room_state.due is not None:
            now = past.at if past else room.now()
            seconds_left = b"%.3f" % max(room_state.due - now, 0)
        self._progress = _PROGRESS % (
            room_state.seq,
            room_state.meta.match,
            room_state.turn,
            seconds_left,
            self._absences() if self._absent else b"[]",
            b"null" if room_state.undo is None else self._undo_request(),
        )
        if earlier is not None and earlier._room_state is room_state:
            self._public_view, self._failed = earlier._public_view, earlier._failed
            self._last_own, self._last_legal = earlier._last_own, earlier._last_legal

    def state(self, player: int | None, legal: bool, ack: int | None = None) -> bytes:
        you, view, more = self._own(player, legal)
        if ack is not None:
            more += b',"ack":%d' % ack
        state = _STATE % (self._shared, self._progress, you, view, more)
        if player is None and not legal and ack is None:
            self.for_spectators = state
        return state

    def parts(self, player: int | None, legal: bool) -> Parts:
        """The same state, in groups of members that change or are shared together."""
        you, view, more = self._own(player, legal)
        return self._shared, self._progress, b',"you":' + you, b',"view":' + view, more

    def _own(self, player: int | None, legal: bool) -> tuple[bytes, bytes, bytes]:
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
        view, more = b"{}", b""
        try:
            if self._failed or self._room.unviewable_match == room_state.meta.match:
                more = self._after_fault(player, legal)
            else:
                view = self._view(viewer)
                if legal:
                    more = self._offers(player)
        except BaseException as error:
            self._note(error)
            view, more = b"{}", self._after_fault(player, legal)
        return you, view, more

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
        left = max(room.server_settings.absence.seconds - passed, 0.001)
        claimable = playing and why_no_claim(rules, room_state, player) is None
        return {
            "player": player,
            "awaited": playing and is_awaited(rules.game, room_state, player),
            "seconds_left": 0 if player in meta.away else round(left, 3),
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
        if state is None:
            return b"{}"
        if player is not None and "own_view" not in rules.hooks:
            return self._encode_view(rules.game.view(state, player))
        if self._public_view is None:
            self._public_view = self._encode_view(rules.game.view(state, None))
        if player is None:
            return self._public_view
        mine = rules.game.own_view(state, player)
        # A crowd's game may hand many players the same object.
        if self._last_own is None or self._last_own[0] is not mine:
            shared = self._public_view.removesuffix(_NOT_MINE)
            self._last_own = mine, b'%b"mine":%b}' % (shared, self._encode_view(mine))
        return self._last_own[1]

    def _encode_view(self, view: object) -> bytes:
        encoded = codec.encode(view)
        if len(encoded) > (most := self._room.server_settings.limits.view_bytes) > 0:
            raise ViewTooLarge(
                f"a view has {len(encoded)} bytes, and limits.view_bytes is {most}"
            )
        return encoded

    def _offers(self, player: int | None) -> bytes:
        rules, room_state = self._room.rules, self._room_state
        channels = () if player is None else channels_of(rules, room_state, player)
        legal, choices = self._legal(allowed.legal(rules, room_state, player))
        may = allowed.may(rules, room_state, player, self._absent)
        return legal + self._optional(player, may, channels, choices)

    def _after_fault(self, player: int | None, legal: bool) -> bytes:
        """The room's own commands, which need none of the game's code."""
        rules, room_state = self._room.rules, self._room_state
        if not legal:
            return _ERROR
        playing = room_state.meta.status is PLAYING
        awaited = () if playing else (*allowed.legal(rules, room_state, player),)
        return (
            _ERROR + self._legal(awaited)[0] + self._optional(player, awaited, (), [])
        )

    def _legal(self, offered: Iterable[Any]) -> tuple[bytes, list[Any]]:
        # A crowd's game hands everybody the same tuple.
        if self._last_legal is None or self._last_legal[0] is not offered:
            commands = tagged(offered, MOST_COMMANDS + 1)
            fields = b',"legal":%b,"legal_truncated":%b' % (
                codec.encode(commands[:MOST_COMMANDS]),
                codec.encode(len(commands) > MOST_COMMANDS),
            )
            if not commands:
                return fields, []
            self._last_legal = offered, fields, choices_of(commands[:MOST_COMMANDS])
        return self._last_legal[1:]

    def _optional(
        self,
        player: int | None,
        may: Iterable[Any],
        channels: tuple[str, ...],
        choices: list[Any],
    ) -> bytes:
        meta, game = self._room_state.meta, self._room.rules.game
        commands = tagged(may, MOST_COMMANDS)
        choices = choices + choices_of(commands)
        return b',"may":%b%b,"channels":%b,"can_add_bot":%b' % (
            codec.encode(commands),
            b',"choices":' + codec.encode(choices) if choices else b"",
            codec.encode(channels),
            codec.encode(allowed.may_add_bot(game, meta, player)),
        )


def tagged(commands: Iterable[Any], most: int) -> list[dict[str, Any]]:
    return [codec.tagged(each) for each in islice(commands, most)]


def choices_of(commands: list[dict[str, Any]]) -> list[Any]:
    """What may stand in place of the examples in these tagged commands."""
    if CHOICES.isdisjoint(map(type, chain.from_iterable(map(dict.values, commands)))):
        return []
    return [
        {"command": command, "fields": fields}
        for command in commands
        if (
            fields := {
                n: v.described() for n, v in command.items() if type(v) in CHOICES
            }
        )
    ]
