"""A tournament as one immutable value. Entrants and tables are known by number."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

from attrs import frozen

from gameserv.engine.contract.values import Map

Format = Literal["round_robin", "swiss", "knockout", "night"]
Why = Literal["draw", "schedule", "level", "nearest", "mixed", "repeat", "hand"]
Out = Literal["withdrew", "absent", "removed"]


@frozen
class Seating:
    """A game, and how entrants fill its seats."""

    game: str
    options: dict[str, Any]
    table_size: int
    fewest: int
    """Entrants that a match needs. Bots make up for any that are lacking."""
    layout: tuple[int, ...] = ()
    """With partners: for each seat, which of the table's entrants has it."""


@frozen
class Plan:
    """What the organiser announced. It never changes."""

    name: str
    format: Format
    seating: Seating | None = None
    """A night has one for each round instead."""
    team_size: int = 1
    rounds: int | None = None
    lives: int = 1
    best_of: int = 1
    rated: bool = False
    wait_seconds: float = 300
    round_seconds: float | None = None
    break_seconds: float | None = None
    ends_at: float | None = None
    """It makes a round robin a league."""
    listed: bool = False
    bots: bool = False
    """Whether people who are programs may enter."""
    largest_table: int | None = None
    """At a night."""


@frozen
class Member:
    name: str
    person: str = ""
    bot: bool = False
    erased: bool = False

    @property
    def has_device(self) -> bool:
        """Erasure must not change this, since the fold depends on it."""
        return bool(self.person) or self.erased


@frozen
class Entrant:
    members: tuple[Member, ...]
    out: Out | None = None
    returns: int = 0

    @property
    def name(self) -> str:
        return " & ".join(each.name for each in self.members)

    @property
    def has_devices(self) -> bool:
        return all(each.has_device for each in self.members)


@frozen
class Result:
    ranks: Annotated[Map[int, int], "By entrant; lower is better"] = Map()
    scores: Map[int, float] = Map()
    kind: Literal["played", "capped", "walkover", "entered", "void"] = "played"
    absent: Annotated[tuple[int, ...], "Who did not come"] = ()
    teams: Annotated[Map[int, str], "Where the game made partners of entrants"] = Map()

    @cached_property
    def opponents(self) -> dict[int, list[int]]:
        teams, entrants = self.teams.as_dict(), list(self.ranks)
        return {
            one: [e for e in entrants if teams.get(e, e) != teams.get(one, one)]
            for one in entrants
        }

    @cached_property
    def points(self) -> dict[int, float]:
        """The share of its opponents that each entrant beat."""
        return {
            one: sum(self.against(one, each) for each in others) / (len(others) or 1)
            for one, others in self.opponents.items()
        }

    def against(self, one: int, other: int) -> float:
        if one in self.absent or self.ranks[one] > self.ranks[other]:
            return 0
        return 1 if self.ranks[one] < self.ranks[other] else 0.5


VOID = Result(kind="void")


@frozen
class Pairing:
    entrants: tuple[int, ...]
    """In seat order."""
    why: Why


@frozen
class Table:
    number: int
    round: int
    entrants: tuple[int, ...]
    why: Why
    paired_at: float
    live: bool
    """Whether it has a room that is still in play, or is due to get one."""
    room: str | None = None
    attempt: int = 0
    """How many rooms it has had before this one."""
    opened_at: float = 0
    done: frozenset[str] = frozenset()
    """The duties that are done for this room."""
    problem: str | None = None
    matches: tuple[Result, ...] = ()
    result: Result | None = None
    replaced: tuple[Result, ...] = ()


@frozen
class Round:
    seating: Seating
    tables: tuple[int, ...] = ()
    byes: tuple[int, ...] = ()


@frozen(eq=False)
class Tournament:
    plan: Plan
    organiser: Member
    secret: str
    """It seeds the draw, and keeps others from guessing the keys of its rooms."""
    version: int = 0
    changed_at: float = 0
    entrants: tuple[Entrant, ...] = ()
    entrant_of: Map[str, int] = Map()
    """By person."""
    rounds: tuple[Round, ...] = ()
    tables: Map[int, Table] = Map()
    unsettled: frozenset[int] = frozenset()
    """The tables that are live, or have no result."""
    handovers: int = 0
    ended: bool = False

    def is_complete(self, entrant: int) -> bool:
        """One name with no device may stand for a whole team."""
        members = self.entrants[entrant].members
        return len(members) == self.plan.team_size or not members[0].has_device

    def tables_of(self, round: Round) -> list[Table]:
        return [self.tables[each] for each in round.tables]

    def pending(self) -> Iterator[Table]:
        """The tables with no result, in order."""
        tables = (self.tables[each] for each in sorted(self.unsettled))
        return (each for each in tables if each.result is None)

    def lineup(self, table: Table) -> list[tuple[int | None, str]]:
        """Each seat's entrant and person. Seats rotate through a series."""
        seating = self.rounds[table.round].seating
        turn = len(table.matches) % len(table.entrants)
        order = table.entrants[turn:] + table.entrants[:turn]
        people = [
            iter([(each, member.person) for member in self.entrants[each].members])
            for each in order
        ]
        places = seating.layout or range(max(len(order), seating.fewest))
        empty = None, ""
        return [next(people[e], empty) if e < len(order) else empty for e in places]
