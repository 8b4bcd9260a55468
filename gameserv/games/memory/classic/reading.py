"""What classic clients send, as options and commands. The rest is passed over."""

import re
from collections.abc import Callable
from typing import Any, TypeGuard, TypeVar

from attrs import frozen

from gameserv import Refusal
from gameserv.classic import codec, commands
from gameserv.classic.http import natural
from gameserv.games.memory import model as m
from gameserv.games.memory.classic.messages import harmless
from gameserv.games.memory.colours import is_colour

T = TypeVar("T")

_LONGEST_CHAT = 500
_LONGEST_NAME = 32
_LINE_BREAKERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@frozen
class Chat:
    text: str


_FAR = 1e9

Request = m.Flip | m.Drag | m.Recolour | commands.Rename | Chat


def read_options(argument: Callable[[str], str | None]) -> m.Options:
    """The options in a query. Enums are numbered in the order declared."""

    def number(name: str, default: int) -> float:
        text = argument(name) or ""
        # A float, since `int` refuses thousands of digits.
        return float(text) if re.fullmatch(r"[+-]?[0-9]+", text) else default

    def choice(name: str, choices: list[T]) -> T:
        index = number(name, 0)
        return choices[int(index) if 0 <= index < len(choices) else 0]

    card_set, most = choice("ct", list(m.CardSet)), number("m", 0)
    return m.Options(
        pairs=int(min(max(number("n", 10), 1), m.MOST_PAIRS[card_set])),
        mode=choice("t", list(m.Mode)),
        max_players=int(most) if 0 < most <= m.MOST_PLAYERS else 0,
        card_set=card_set,
        layout=choice("cl", list(m.Layout)),
        rotation=choice("cr", list(m.Rotation)),
        turn_seconds=0,
    )


def read_frame(frame: bytes, state: m.State, original: bool) -> list[Request]:
    raw = _parse(frame)
    if not isinstance(raw, dict):
        return []
    requests = (_request(key, value, state, original) for key, value in raw.items())
    return [request for request in requests if request is not None]


def _request(key: str, value: Any, state: m.State, original: bool) -> Request | None:
    match key, value:
        case "wantFlip", _:
            card = natural(value) if isinstance(value, str) else value
            return m.Flip(card) if _is_card(card, state) else None
        case "moveCard", str():
            return _drag(_parse(value.replace("'", '"')), state, original)
        case "moveCard", _:
            return _drag(value, state, original)
        case "chat", str() if value[:_LONGEST_CHAT].strip():
            return Chat(value[:_LONGEST_CHAT])
        case "wantChangeName", str():
            name = _LINE_BREAKERS.sub(" ", value).strip()[:_LONGEST_NAME]
            return commands.Rename(harmless(name)) if name else None
        case "wantChangeColor", str() if is_colour(value):
            return m.Recolour(value)
    return None


def _drag(raw: Any, state: m.State, original: bool) -> m.Drag | None:
    if not isinstance(raw, dict) or not _is_card(raw.get("id"), state):
        return None
    # The parser has already refused whatever is not finite.
    if any(type(raw.get(key)) not in (int, float) for key in ("x", "y", "phi")):
        return None
    x, y, angle = float(raw["x"]), float(raw["y"]), float(raw["phi"])
    if not original:
        # Far off the board either way, but finite even in its units.
        x, y = (max(-_FAR, min(each, _FAR)) for each in (x, y))
        x, y = x * state.board.width, y * state.board.height
    return m.Drag(raw["id"], x, y, angle)


def _is_card(raw: Any, state: m.State) -> TypeGuard[int]:
    return type(raw) is int and 0 <= raw < len(state.places)


def _parse(text: bytes | str) -> Any:
    try:
        return codec.parse(text)
    except Refusal:
        return None
