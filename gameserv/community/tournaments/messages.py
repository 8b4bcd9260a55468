"""The shapes of the routes about tournaments."""

from typing import Annotated, Any

from attrs import field, frozen

from gameserv.community.tournaments.rules import MOST_ENTRANTS, Action
from gameserv.community.tournaments.seating import LARGEST_TABLE, LARGEST_TEAM
from gameserv.community.tournaments.standings import MOST_ROUNDS, Place, Status
from gameserv.community.tournaments.state import Format, Out, Result, Why
from gameserv.engine.contract.values import Between, Length, Map
from gameserv.engine.room.commands import Name
from gameserv.engine.room.names import clean_name

_MONTH = 30 * 86400

Number = Annotated[int, Between(0, 10**6)]
Entrants = Annotated[tuple[Number, ...], Length(2, LARGEST_TABLE), "In seat order"]
Options = Annotated[Any, "See the game's `options`; each has a default"]


@frozen
class NewTournament:
    name: Annotated[str, Length(1, 80)] = field(converter=clean_name)
    format: Format
    game: Annotated[str | None, "A night needs none"] = None
    options: Options = None
    rounds: Annotated[int | None, Between(1, MOST_ROUNDS)] = None
    table_size: Annotated[int | None, Between(2, LARGEST_TABLE), "In entrants"] = None
    team_size: Annotated[int, Between(1, LARGEST_TEAM), "People in an entrant"] = 1
    lives: Annotated[int, Between(1, 5), "In a knockout"] = 1
    best_of: Annotated[int, Between(1, 9), "Matches at each table"] = 1
    rated: bool = False
    wait_seconds: Annotated[
        float | None, Between(1, _MONTH), "How long a table waits for a player"
    ] = None
    round_seconds: Annotated[float | None, Between(1, _MONTH), "The time cap"] = None
    break_seconds: Annotated[
        float | None, Between(1, _MONTH), "Later rounds begin by themselves after this"
    ] = None
    ends_at: Annotated[float | None, "Unix time. It makes a round robin a league"] = (
        None
    )
    listed: bool = False
    bots: Annotated[bool, "Whether people who are programs may enter"] = False
    room: Annotated[
        str | None, Length(1, 64), "For a night: your room, whose players come along"
    ] = None


@frozen
class TournamentMade:
    id: str
    url: str


@frozen
class NewEntrant:
    name: Name = field(converter=clean_name)
    entrant: Annotated[Number | None, "Whose partner you become"] = None
    people: Annotated[
        tuple[str, ...] | None, Length(0, 0), "Empty, to enter somebody with no device"
    ] = None


@frozen
class Entry:
    entrant: int


@frozen
class NewRound:
    game: Annotated[str | None, "For a night"] = None
    options: Options = None
    tables: Annotated[
        tuple[Entrants, ...], Length(0, MOST_ENTRANTS), "By hand; the rest are paired"
    ] = ()


@frozen
class NewTable:
    entrants: Entrants


@frozen
class NewResult:
    ranks: Annotated[Map[int, Number], "By entrant; lower is better"]
    scores: Map[int, Annotated[float, Between(-1e9, 1e9)]] = Map()


@frozen
class NewOrganiser:
    person: Annotated[str, Length(1, 64), "A person's id"]


@frozen
class EntrantInfo:
    entrant: int
    name: str
    people: Annotated[tuple[str, ...], "The ids of those who have a device"]
    needs_partner: bool
    bot: bool
    out: Annotated[Out | None, "Why it is paired no more"]


@frozen
class TableInfo:
    table: int
    room: Annotated[str | None, "Null where it is played with no devices"]
    entrants: Annotated[tuple[int, ...], "In seat order"]
    result: Result | None
    why: Why
    matches: Annotated[tuple[Result, ...], "Of a series, so far"]
    replaced: Annotated[tuple[Result, ...], "What the organiser has changed"]
    waits_until: Annotated[float | None, "When whoever has not come is given up"]
    capped_at: float | None
    problem: Annotated[str | None, "Why its room could not be opened"]


@frozen
class RoundInfo:
    round: Annotated[int, "From 1"]
    game: str
    tables: tuple[TableInfo, ...]
    byes: tuple[int, ...]


@frozen
class You:
    entrant: int
    room: Annotated[str | None, "Where you play next"]


@frozen
class TournamentInfo:
    id: str
    version: Annotated[int, "It grows with each change"]
    name: str
    format: Format
    status: Status
    game: Annotated[str | None, "Of a night, the latest"]
    options: Any
    table_size: int | None
    team_size: int
    planned_rounds: int | None
    lives: int
    best_of: int
    rated: bool
    bots: bool
    wait_seconds: float
    round_seconds: float | None
    ends_at: float | None
    next_round_at: float | None
    most_entrants: int
    organiser: Annotated[str, "Their name"]
    entrants: tuple[EntrantInfo, ...]
    rounds: tuple[RoundInfo, ...]
    standings: tuple[Place, ...]
    now: Annotated[float, "The server's Unix time"]
    you: You | None
    may: tuple[Action, ...]


@frozen
class TournamentSummary:
    id: str
    name: str
    format: Format
    status: Status
    game: str | None
    round: int
    entrant_count: int
    organising: bool
    you: You | None


@frozen
class TournamentList:
    tournaments: tuple[TournamentSummary, ...]


@frozen
class TournamentLink:
    url: str
    qr: tuple[str, ...]
    local_only: bool


@frozen
class LiveTable:
    table: int
    playing: bool
    missing: Annotated[tuple[int, ...], "The entrants that have yet to sit down"]
    scores: Map[int, float]


@frozen
class LiveTables:
    tables: tuple[LiveTable, ...]


@frozen
class TableShape:
    table_size: int
    team_size: int


@frozen
class TableShapes:
    options: Annotated[Any, "The defaults in a tournament"]
    shapes: tuple[TableShape, ...]
