"""Noticing that edited rules replay a stored match differently.

`evolve` runs again at each replay, so an entry stores a checksum of the state after it.
"""

import re
from functools import cache
from typing import Any, get_args, get_origin
from zlib import crc32

import attrs

from gameserv.engine.contract.choices import is_offered
from gameserv.engine.contract.game import Game, Move, rewound
from gameserv.engine.contract.result import Reason, as_result
from gameserv.engine.encoding import codec
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.standings import named_winners
from gameserv.engine.room.state import PLAYING, Change

RULES_CHANGED = "the rules have changed since it was played"
_WHOLE = re.compile(rb"\.0\b")


class RulesChanged(ValueError):
    def __init__(self, seq: int, difference: str) -> None:
        super().__init__(f"{RULES_CHANGED}: at entry {seq}, {difference}")


def checksum_of(change: Change) -> int | None:
    """None where it would cost too much: for a drag, or one vote of a crowd.

    The next entry that has one covers those too.
    """
    before, after = change.before, change.after
    if after.state is before.state or change.streamed:
        return None
    if after.meta.players.count > SMALL_ROOM and after.turn == before.turn:
        return None
    return crc32(_without_points(codec.encode_sparsely(after.state)))


@cache
def layout_of(kind: type) -> tuple[int, int]:
    """Checksums of the fields' names and of their defaults, at any depth.

    A state's own checksum leaves out the fields that have their default.
    """
    names, defaults, kinds = [], [], [kind]
    for each in kinds:  # which grows
        inner = get_args(each)
        if isinstance(held := get_origin(each) or each, type) and attrs.has(held):
            fields = attrs.fields(held)
            names.append([field.name for field in fields])
            defaults.append([_default_of(field.default) for field in fields])
            inner = (*inner, *(field.type for field in fields))
        kinds += [found for found in inner if found not in kinds]
    return crc32(codec.encode(names)), crc32(_without_points(codec.encode(defaults)))


def _default_of(default: Any) -> Any:
    is_plain = default is not attrs.NOTHING and not hasattr(default, "factory")
    return default if is_plain else None


def check_state(
    change: Change, checksum: int, layout: list[int] | None, sparse: bool
) -> None:
    """Fields that the state's class has got since, at its end, make no difference."""
    state = change.after.state
    kind: type = type(state)
    names, defaults = layout_of(kind)
    same_fields = layout is not None and layout[0] == names
    if same_fields and layout != [names, defaults]:
        raise RulesChanged(change.seq, "a field of the state has another default")
    fields = codec.sparse_fields_of(kind)(state) if sparse else codec.fields_of(state)
    for last in (*reversed(attrs.fields(kind)), None):
        body = _without_points(codec.encode_sparsely(fields))
        # Format 2 summed every field as it was written. Where that differs, a new
        # field cannot be told from a new rule, and the match must open.
        if crc32(body) == checksum or (not sparse and body != codec.encode(fields)):
            return
        if same_fields or last is None or last.default is attrs.NOTHING:
            raise RulesChanged(change.seq, "the same move gives another state")
        fields.pop(last.name, None)


def _without_points(body: bytes) -> bytes:
    """A `float` field may hold 1, which is 1.0 once it has been stored and read."""
    return _WHOLE.sub(b"", body)


def check_rulings(game: Game[Any], change: Change) -> None:
    """The default `decide` stores no ruling, so `verify` asks for each again."""
    moves = any(type(event) is Move for event in change.events)
    default = moves and type(game).decide is Game.decide
    if default and (difference := _other_ruling(game, change)):
        raise RulesChanged(change.seq, difference)


def _other_ruling(game: Game[Any], change: Change) -> str | None:
    state = change.before.state
    for event in change.events:
        if type(event) is Move:
            player, command = event.player, event.command
            if not (
                is_offered(command, game.legal(state, player))
                or is_offered(command, game.may(state, player))
            ):
                return f"player {player}'s move is not legal any more"
            state = game.evolve(state, rewound(event))
        elif type(event) is MatchEnded:
            return _other_ending(game.result(state), event)
    ends = change.after.meta.status is PLAYING and game.result(state) is not None
    return "the match would end, but it went on" if ends else None


def _other_ending(reported: Any, ended: MatchEnded) -> str | None:
    if reported is None:
        return "the match ended, but it would go on"
    result = as_result(reported)
    # None where the scores decide, which the checksum covers.
    winners = named_winners(result, result.reason or Reason.PLAYED)
    if winners is None or set(winners) == set(ended.winners):
        return None
    return f"the winners were {sorted(ended.winners)}, but would be {sorted(winners)}"
