"""The shapes of the native API. The OpenAPI document is generated from them."""

from typing import Annotated, Any, Literal

from attrs import field, frozen

from gameserv.engine.contract.result import MatchResult
from gameserv.engine.contract.values import Between, Length
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.quick import quick_frozen
from gameserv.engine.room.commands import Name, Password
from gameserv.engine.room.forfeits import ClaimEffect
from gameserv.engine.room.listing import Listing
from gameserv.engine.room.names import clean_name
from gameserv.engine.room.state import Status
from gameserv.rooms.live.chat import ChatMessage

# As far as JavaScript counts exactly.
CommandId = Annotated[int | None, Between(0, 2**53 - 1), "Raise it with each command"]
JoinKey = Annotated[
    str | None,
    Length(16, 128),
    "A secret that you make up. It finds the same seat again",
]
Object = dict[str, Any]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValidationError("text", "must not be blank")
    return text


@frozen
class NewRoom:
    game: str
    options: Annotated[Any, "See the game's `options`; each has a default"] = None
    listed: bool = False
    password: Password = None
    rated: Annotated[bool, "It seats only people, and its matches change ratings"] = (
        False
    )
    key: Annotated[
        str | None,
        Length(16, 128),
        "A secret that you make up. It gives the same room again",
    ] = None
    seats: Annotated[
        tuple[Annotated[str, Length(1, 64)], ...],
        Length(0, 100),
        "People's ids in seat order. Nobody else may sit",
    ] = ()

    def __attrs_post_init__(self) -> None:
        if len(set(self.seats)) < len(self.seats):
            raise ValidationError("seats", "must name each person once")


@frozen
class NewPlayer:
    name: Name = field(converter=clean_name)
    password: Password = None
    key: JoinKey = None


@frozen
class NewBot:
    player: Annotated[int | None, "An absent player to stand in for"] = None
    level: Annotated[str | None, "Of the game's `bot_levels`; by default the first"] = (
        None
    )


@quick_frozen
class Command:
    command: Annotated[Any, "One of the game's `commands`"]
    id: CommandId = None
    turn: Annotated[
        str | None, Length(0, 40), "A state's `turn`. Once that ends, it is `too_late`"
    ] = None


@frozen
class Chat:
    text: Annotated[str, Length(1, 500)] = field(converter=_not_blank)
    channel: Annotated[str | None, Length(1, 100), "Of the state's `channels`"] = None


@frozen
class Signal:
    """A message to other players that is not stored."""

    signal: Annotated[Any, "One of the game's `signals`"]


@frozen
class Hello:
    """The first message on a WebSocket. Without a token it makes a spectator."""

    token: str | None = None
    password: Password = None
    key: Annotated[str | None, "A spectator's, on a server for members"] = None
    legal: Annotated[bool, "Whether states carry `legal` and `may`"] = False
    deltas: Annotated[bool, "Whether a `patch` may stand for the next state"] = False
    log: Annotated[int | None, Between(0), "Send the game's log after this `seq`"] = (
        None
    )


@frozen
class Ping:
    """Answered with a `pong`: a browser cannot see the protocol's own."""


FROM_CLIENT = Hello, Command, Chat, Signal, Ping


@frozen
class Done:
    pass


@frozen
class Health:
    status: Literal["ok"] = "ok"


@frozen
class GameInfo:
    name: str
    title: str
    summary: str
    has_table: Annotated[bool, "Whether it brings its own browser table"]
    has_log: Annotated[bool, "Whether it tells what happens in each move"]
    has_decks: Annotated[bool, "Whether people can save decks for it"]
    min_players: int
    max_players: int
    bot_levels: Annotated[tuple[str, ...], "The default first; empty if it has none"]
    options: Annotated[Object, "A JSON Schema"]
    commands: Annotated[Object, "A JSON Schema"]
    view: Annotated[Object, "A JSON Schema"]
    signals: Annotated[Object | None, "A JSON Schema; null if the game has none"]


@frozen
class Games:
    games: tuple[GameInfo, ...]


@frozen
class RoomMade:
    id: str
    url: Annotated[str, "The page to share"]


@frozen
class RoomPage:
    rooms: tuple[Listing, ...]
    next: Annotated[str | None, "Pass it as `after` for more; null on the last page"]


@frozen
class Seat:
    player: int
    token: Annotated[str, "Send it as `Authorization: Bearer`; it is shown only once"]


@frozen
class BotSeat:
    player: int
    notice: Annotated[str | None, "Why the bot plays at another level than asked"]


@frozen
class Invitation:
    game: str
    locked: Annotated[bool, "Whether the room has a password"]
    url: Annotated[str, "The page to share"]
    qr: Annotated[tuple[str, ...], "The QR code of `url`, row by row; 1 is dark"]
    local_only: Annotated[bool, "Whether `url` works on the server's machine alone"]
    closed: Annotated[str | None, "The code that a new player would be refused with"]
    rated: bool
    options: Annotated[Object | None, "Null in a locked, unrated room"]
    expected: Annotated[bool, "Whether a seat is reserved for you"]
    yours: Annotated[bool, "Whether the person of `Person-Key` has a seat here"]


@frozen
class Committed:
    seq: int


@frozen
class Choice:
    """A number from `low` to `high`; or, with `items`, a list of so many of those."""

    low: int
    high: int
    items: tuple[Any, ...] = ()


@frozen
class Choices:
    command: Annotated[Object, "As it stands in `legal` or `may`, with an example"]
    fields: dict[str, Choice]


@frozen
class Legal:
    legal: Annotated[tuple[Object, ...], "Commands ready to send, 10,000 at most"]
    legal_truncated: bool
    choices: tuple[Choices, ...]


@frozen
class LogLine:
    seq: int
    match: int
    entry: Annotated[Object, "The game's own, with a `type`"]


@frozen
class Log:
    after: Annotated[int, "Later than you asked for, if older lines are not kept"]
    seq: Annotated[int, "Pass it as `after` for the next lines"]
    lines: Annotated[tuple[LogLine, ...], "Oldest first"]


@frozen
class Said:
    id: Annotated[int, "Grows with each message in the room"]
    player: int
    name: str
    text: str
    channel: str | None

    @classmethod
    def of(cls, line: ChatMessage) -> "Said":
        return cls(line.id, line.player, line.name, line.text, line.channel)


@frozen
class ChatLog:
    messages: Annotated[tuple[Said, ...], "Of the last 100, oldest first"]


@frozen
class You:
    player: int
    last_id: Annotated[int, "Of your last accepted command; 0 before the first"]
    missed: Annotated[
        tuple[int, int] | None,
        "Until your next command: from which `seq` to which a bot played for you",
    ] = None


@frozen
class PlayerInfo:
    player: int
    name: str
    label: Annotated[str, "The name, made distinct if another here looks the same"]
    connected: bool
    bot: Annotated[bool, "A bot, or a person for whom one stands in"]
    stand_in: Annotated[bool, "Whether a bot plays for this person"]
    host: bool
    team: str | None
    role: str | None
    muted: Annotated[bool, "Whether the host has stopped their chat"]
    person: Annotated[
        str | None, "A person's id, in a rated room or under their profile's name"
    ]
    wins: Annotated[int, "Of the matches in this room"]
    outside_bot: Annotated[bool, "Present if its person is a program"] = False
    moves_at_random: Annotated[bool, "Present while its bot fails"] = False


@frozen
class LeaverInfo:
    player: int
    name: str
    label: str
    removed_by: Annotated[
        Literal["host", "operator"] | None, "Null if they chose to go"
    ]
    by: Annotated[int | None, "The host who removed them"]


@frozen
class AbsenceInfo:
    player: int
    awaited: bool
    seconds_left: Annotated[float, "Until the others may act; 0 once they may"]
    stalling: Annotated[bool, "Whether they have been warned for not moving"]
    claimable: Annotated[bool, "Whether the match can then be claimed"]
    claim: Annotated[ClaimEffect | None, "What a claim does to the match"]


@frozen
class RematchInfo:
    by: Annotated[Literal["all", "host"], "Who must ask for it"]
    agreed: tuple[int, ...]


@frozen
class UndoRequest:
    player: int
    agreed: tuple[int, ...]


@frozen
class State:
    """A room as one viewer may see it."""

    type: Literal["state"]
    seq: int
    game: str
    status: Status
    options: Object
    you: Annotated[You | None, "Null for a spectator"]
    players: Annotated[
        tuple[PlayerInfo, ...],
        "The first 100, or the first 10 of more than 1,000, in seat order",
    ]
    player_count: int
    view: Annotated[Any, "See the game's `view`; empty before the first match"]
    seconds_left: float | None
    result: MatchResult | None
    match: Annotated[int, "How many matches have begun"]
    turn: Annotated[str, "Opaque. Send it with a move that must not come late"]
    min_players: int
    max_players: int
    joinable: Annotated[bool, "False if the host has stopped new joins"]
    rated: bool
    hints: Annotated[bool, "Whether a player who is awaited can get a hint"]
    reserved: Annotated[int | None, "If seats are reserved: how many are still empty"]
    hosted: Annotated[bool, "False where the options are fixed and there is one match"]
    report_to: Annotated[str, "What opened the room; empty for a player"]
    moved_to: Annotated[str, "The page where its players have gone on; or empty"]
    unagreed: Annotated[tuple[int, ...], "Who has yet to agree to the first match"]
    changed_options: Annotated[tuple[str, ...], "Since the opening or the last start"]
    has_seat: Annotated[bool, "Whether a new player could join now"]
    locked: Annotated[bool, "Whether the room has a password"]
    left: Annotated[tuple[LeaverInfo, ...], "Who has gone since the match began"]
    absent: tuple[AbsenceInfo, ...]
    rematch: RematchInfo | None
    undo: UndoRequest | None
    may: Annotated[tuple[Object, ...], "Commands that are allowed, not awaited"] = ()
    choices: Annotated[tuple[Choices, ...], "Present if a command has any"] = ()
    channels: Annotated[tuple[str, ...], "Chat channels that you may write to"] = ()
    can_add_bot: bool = False
    error: Annotated[str | None, "Present if the game failed to give a view"] = None
    legal: Annotated[tuple[Object, ...], "Commands ready to send, 100 at most"] = ()
    legal_truncated: bool = False
    ack: Annotated[int | None, "On a WebSocket: the command that this answers"] = None
