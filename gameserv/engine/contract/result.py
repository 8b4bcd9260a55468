"""How a match ended: as a game reports it, and as the room stores it."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Literal

from attrs import field, frozen

from gameserv.engine.contract.values import Map

Departure = Literal["resigned", "away", "left", "removed"]


class Reason(Enum):
    """Why a match ended."""

    PLAYED = "played"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"
    ABANDONED = "abandoned"
    ABORTED = "aborted"


def _players(winners: Iterable[int] | None) -> tuple[int, ...] | None:
    return None if winners is None else tuple(winners)


@frozen
class Result:
    """What a game's `result` may return in place of a list of winners.

    `ranks` decides the order if given, else `winners`, else the highest score.
    """

    winners: tuple[int, ...] | None = field(default=None, converter=_players)
    scores: Mapping[int, float] = field(default=Map(), kw_only=True)
    """By default, what the game's `score` says."""
    ranks: Mapping[int, int] = field(default=Map(), kw_only=True)
    """Lower is better, and everybody of rank 1 wins."""
    teams: Mapping[int, str] = field(default=Map(), kw_only=True)
    """By default, what the game's `side` says."""
    reason: Reason | None = field(default=None, kw_only=True)
    """By default the room tells it from what ended the match."""


def as_result(reported: Result | Iterable[int]) -> Result:
    """A game's `result` may return just the winners."""
    return reported if isinstance(reported, Result) else Result(reported)


@frozen
class Standing:
    """One player's place in a finished match."""

    player: int
    name: str
    rank: int
    score: float | None = None
    team: str | None = None
    departure: Departure | None = None
    """Why the player did not play to the end. "away" is a lost claim."""


@frozen
class MatchResult:
    winners: tuple[int, ...]
    forfeit: bool
    reason: Reason
    standings: tuple[Standing, ...]
    rated: bool = False
