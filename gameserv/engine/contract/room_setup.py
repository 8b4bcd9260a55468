"""How a room seats its players and starts their matches."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from attrs import Factory, field, frozen

from gameserv.engine.contract.values import Map


class StartPolicy(Enum):
    """When a room's first match begins."""

    AT_ONCE = "at_once"
    WHEN_FULL = "when_full"
    BY_HOST = "by_host"


class RematchPolicy(Enum):
    """What begins the next match once one is over."""

    AUTOMATIC = "automatic"
    ON_ARRIVAL = "on_arrival"
    BY_HOST = "by_host"
    UNANIMOUS = "unanimous"


@frozen
class Role:
    """A part that players may pick before a match."""

    name: str
    count: int | None = None
    """How many have it in each team. With None it takes everybody else."""


def _as_tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(items)


@frozen(kw_only=True, cache_hash=True)
class Setup:
    """How a room seats and starts a game."""

    players: int = 2
    """The most players in the room."""
    min_players: int = field(
        default=Factory(lambda self: self.players, takes_self=True)
    )
    start: StartPolicy = StartPolicy.WHEN_FULL
    rematch: RematchPolicy = RematchPolicy.UNANIMOUS
    turn_seconds: float | None = None
    """A `Timeout` comes this long after each move, unless `deadline` names a time."""
    whole_turns: bool = False
    """Whether `turn_seconds` are for a whole turn, however many moves it has."""
    free_undo: bool = False
    """Whether a player may begin their own turn again, unless it showed them a secret.

    It implies `whole_turns`, or an undo would win time.
    """
    grace_seconds: float = 60
    """How long a seat that is held by a name alone outlasts its connection."""
    patience_seconds: float | None = None
    """How long an absent player with a token keeps the seat; by default for ever.

    For rooms that have no host to remove them. Phones lock, so allow at least 300.
    """
    skip_absent: bool = False
    """Whether the `Timeout` comes early when only players who are away are awaited."""
    teams: tuple[str, ...] = field(default=(), converter=_as_tuple)
    """The teams that players pick from before a match."""
    roles: tuple[Role, ...] = field(default=(), converter=_as_tuple)
    correspondence: bool = False
    """Whether a move may take an hour or more, so that being away is normal.

    The room also tells that from `turn_seconds` and from a running deadline.
    """

    @property
    def has_whole_turns(self) -> bool:
        return self.whole_turns or self.free_undo


class Seats(tuple[int, ...]):
    """The players in seat order, with the teams and roles that `Setup` declares."""

    teams: Map[int, str]
    roles: Map[int, str]

    def __new__(
        cls,
        players: Iterable[int] = (),
        teams: Map[int, str] | None = None,
        roles: Map[int, str] | None = None,
    ) -> "Seats":
        seats = super().__new__(cls, players)
        seats.teams, seats.roles = teams or Map(), roles or Map()
        return seats
