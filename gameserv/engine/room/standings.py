"""From what a game reports to the ranked standings that a room stores."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

from gameserv.engine.contract.result import (
    Departure,
    MatchResult,
    Reason,
    Result,
    Standing,
)
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.sides import has_sides, team_of
from gameserv.engine.room.state import RoomMeta, Status


class _Row(NamedTuple):
    player: int
    name: str
    score: float | None
    team: str | None
    lost: bool
    """Whether the player left or forfeited, and so comes last."""
    departure: Departure | None


def match_ended(
    entry: Entry, result: Result, reason: Reason, losers: Iterable[int] = ()
) -> MatchEnded:
    """The event for `result`. `losers` come last whatever their score."""
    winners = named_winners(result, reason)
    rows = _rows(entry, result, winners or (), frozenset(losers))
    if winners is None:
        winners = _best(rows)
    won = frozenset(winners)

    def place(row: _Row) -> tuple[float, ...]:
        if reason is Reason.ABORTED or row.player in won:
            return (0,)
        if row.player in result.ranks:
            return 1, result.ranks[row.player]
        return 2 + row.lost, _by_score(row)

    groups = (list(group) for _, group in groupby(sorted(rows, key=place), place))
    standings = tuple(_ranked(groups, 1 if won else 2))
    rated = reason is not Reason.ABORTED and _is_rated(entry, standings)
    return MatchEnded(winners, reason is Reason.ABANDONED, reason, standings, rated)


def _is_rated(entry: Entry, standings: tuple[Standing, ...]) -> bool:
    """Only if every side has moved, so that nobody wins against an empty chair."""
    meta = entry.meta
    if not (meta.terms.rated and entry.game.rates(meta.options)):
        return False
    if meta.players.bots and not meta.terms.hosted:  # in the seat of a no-show
        return False
    sides = {each.team or each.player for each in standings}
    moved = {e.team or e.player for e in standings if e.player in entry.movers}
    # A table that wins or loses together says nothing about who is better.
    return (
        len(sides) > 1
        and moved == sides
        and (
            len({each.rank for each in standings}) > 1
            or has_sides(entry.rules, meta, entry.state)
        )
    )


def result_of(meta: RoomMeta) -> MatchResult | None:
    if meta.status is not Status.OVER:
        return None
    return MatchResult(
        meta.winners, meta.forfeit, meta.reason, meta.standings, meta.rated_result
    )


def score_of(entry: Entry, player: int) -> float | None:
    return _finite(entry.game.score(entry.state, player))


def _finite(score: float | None) -> float | None:
    if score is not None and (isinstance(score, bool) or not math.isfinite(score)):
        raise ValueError("a score must be a finite number, or None")
    return score


def named_winners(result: Result, reason: Reason) -> tuple[int, ...] | None:
    if reason is Reason.ABORTED:
        return ()
    if result.ranks:
        return tuple(player for player, rank in result.ranks.items() if rank == 1)
    return result.winners


def _rows(
    entry: Entry, result: Result, winners: Iterable[int], losers: frozenset[int]
) -> list[_Row]:
    meta, players = entry.meta, entry.meta.players
    shown: Iterable[int] = (player.id for player in players.first())
    if players.count > SMALL_ROOM:
        best = sorted(result.scores, key=result.scores.__getitem__, reverse=True)
        candidates = chain(islice(winners, SMALL_ROOM), best[:SMALL_ROOM], shown)
        shown = islice(filter(meta.in_match, dict.fromkeys(candidates)), SMALL_ROOM)
    rows = [
        _Row(
            player,
            players[player].name,
            score_of(entry, player),
            team_of(entry.rules, meta, entry.state, player),
            player in losers,
            entry.forfeited.get(player),
        )
        for player in shown
    ]
    rows += [
        _Row(
            e.player, e.name, e.score, e.team, True, "removed" if e.removed else "left"
        )
        for e in meta.left
        if e.played
    ]
    if not result.scores and not result.teams:
        return rows
    return [
        row._replace(
            score=_finite(result.scores.get(row.player, row.score)),
            team=result.teams.get(row.player, row.team),
        )
        for row in rows
    ]


def _by_score(row: _Row) -> float:
    return math.inf if row.score is None else -row.score


def _best(rows: list[_Row]) -> tuple[int, ...]:
    stayed = [row for row in rows if not row.lost]
    best = min(map(_by_score, stayed), default=None)
    return tuple(row.player for row in stayed if _by_score(row) == best)


def _ranked(groups: Iterable[list[_Row]], rank: int) -> Iterator[Standing]:
    """A team takes one place, so two pairs rank 1, 1, 2, 2 and a tie 1, 1, 3."""
    for group in groups:
        for row in group:
            yield Standing(
                row.player, row.name, rank, row.score, row.team, row.departure
            )
        rank += len({row.player if row.team is None else row.team for row in group})
