"""What a client may ask. A request has no type, and is known by its keys."""

import json
import re
from typing import Annotated, Any, NoReturn

from attrs import fields_dict, frozen

from gameserv import Between, Length, Refusal
from gameserv.classic import codec
from gameserv.classic.codec import ValidationError
from gameserv.classic.http import natural
from gameserv.games.cardsity import model as m

_LETTERS = "A-Za-z0-9_äöü-"
_ABSENT: Any = object()
_OPTIONS = {
    "maxPlayers": "max_players",
    "maxRounds": "max_rounds",
    "maxPoints": "max_points",
    "maxJokerRequests": "jokers",
    "winnerBecomesCzar": "winner_becomes_czar",
    "jokerCardsToDeck": "jokers_to_deck",
}


def _match(pattern: str, value: str, field: str, rule: str) -> None:
    if not re.fullmatch(pattern, value):
        raise ValidationError(field, f"must be {rule}")


def _check_name(name: str) -> None:
    rule = "3 to 16 of the letters a-z, ä, ö and ü, digits, spaces, _ and -"
    _match(f"[ {_LETTERS}]{{3,16}}", name, "name", rule)


def _check_line(message: str) -> None:
    if message and message.splitlines() != [message]:
        raise ValidationError("message", "must not have a line break")


def _check_true(value: bool, field: str) -> None:
    if not value:
        raise ValidationError(field, "must be true")


def checked_password(password: str) -> str:
    rule = "up to 16 of the letters a-z, ä, ö and ü, digits, _ and -"
    _match(f"[{_LETTERS}]{{0,16}}", password, "password", rule)
    return password


@frozen
class Login:
    name: str
    color: str

    def __attrs_post_init__(self) -> None:
        _check_name(self.name)
        _match("#[0-9A-Fa-f]{6}", self.color, "color", "# and six hex digits")


@frozen
class Logout:
    confirmLogout: bool

    def __attrs_post_init__(self) -> None:
        _check_true(self.confirmLogout, "confirmLogout")


@frozen
class List:
    pageNumber: Annotated[int, Between(0)]
    pageSize: Annotated[int, Between(-1)]


@frozen(kw_only=True)
class Update:
    """The ranges that both wires share are left to the room's `Options`."""

    decks: Annotated[tuple[str, ...], Length(0, m.MOST_DECKS)]
    password: str | None
    pickLimit: Annotated[float, Between(0.5, 5)]
    maxPlayers: int
    maxRounds: int
    maxPoints: int
    maxJokerRequests: int = _ABSENT
    winnerBecomesCzar: bool = _ABSENT
    jokerCardsToDeck: bool = _ABSENT

    def options(self) -> dict[str, Any]:
        """The room's options that this names, checked."""
        options = {
            option: value
            for key, option in _OPTIONS.items()
            if (value := getattr(self, key)) is not _ABSENT
        }
        options["pick_seconds"] = self.pickLimit * 60
        if self.decks:
            ids = [natural(deck) for deck in self.decks]
            if None in ids:
                raise ValidationError("decks", "must be the numbers of decks")
            options["decks"] = list(dict.fromkeys(ids))
        try:
            codec.structure(options, m.Options)
        except ValidationError as error:
            keys = {option: key for key, option in _OPTIONS.items()}
            raise ValidationError(
                keys.get(error.field, error.field), error.problem
            ) from None
        return options


@frozen(kw_only=True)
class Create(Update):
    name: str

    def __attrs_post_init__(self) -> None:
        _check_name(self.name)


@frozen
class Join:
    lobbyId: int
    password: str | None = None


@frozen
class Start:
    startGame: bool

    def __attrs_post_init__(self) -> None:
        _check_true(self.startGame, "startGame")


@frozen
class Kick:
    playerId: int
    message: Annotated[str | None, Length(0, 64)] = None


@frozen
class Pick:
    winnerId: int


@frozen
class Chat:
    message: Annotated[str, Length(1, 64)]

    def __attrs_post_init__(self) -> None:
        _check_line(self.message)


@frozen
class Leave:
    confirmLeave: bool

    def __attrs_post_init__(self) -> None:
        _check_true(self.confirmLeave, "confirmLeave")


# The first that fits: Create has Update's keys too, and Kick has Chat's.
_MARKS: dict[type, set[str]] = {
    Login: {"name", "color"},
    Logout: {"confirmLogout"},
    List: {"pageNumber", "pageSize"},
    Create: {"name", "decks"},
    Join: {"lobbyId"},
    Update: {"decks"},
    Start: {"startGame"},
    Kick: {"playerId"},
    m.Play: {"cards"},
    m.Joker: {"text"},
    Pick: {"winnerId"},
    Chat: {"message"},
    Leave: {"confirmLeave"},
}
_FIELDS = {kind: tuple(fields_dict(kind)) for kind in _MARKS}


def parse(message: bytes) -> Any:
    """Raises ValueError for what is not JSON."""
    try:
        return codec.parse(message)
    except Refusal:
        pass
    # A browser that cuts an emoji in two sends JSON which only this parser reads.
    try:
        packet = json.loads(message.decode(), parse_constant=_not_json)
    except RecursionError:
        return None
    whole = json.dumps(packet, ensure_ascii=False).encode(errors="replace")
    return json.loads(whole, parse_constant=lambda _: None)


def _not_json(word: str) -> NoReturn:
    raise ValueError(word)


def read(packet: dict[str, Any]) -> Any:
    keys = set(packet)
    for kind, marks in _MARKS.items():
        if marks <= keys:
            known = {key: packet[key] for key in _FIELDS[kind] if key in keys}
            return codec.structure(known, kind)
    raise Refusal("unknown_request", "The server does not know that request.")
