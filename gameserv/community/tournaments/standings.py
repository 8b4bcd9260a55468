"""What follows from the results: each entrant's record, and the standings."""

import math
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Literal

from attrs import Factory, define, frozen

from gameserv.community.tournaments.state import Result, Tournament

Status = Literal["waiting", "playing", "over"]

MOST_ROUNDS = 200
_BYE_POINTS = {"swiss": 1, "knockout": 1, "night": 0.5, "round_robin": 0}
_DIGITS = 12
"""Sums of thirds must tie, whatever their order."""


@define
class Record:
    points: float = 0
    score: float = 0
    byes: int = 0
    rounds: int = 0
    """In which it had a table or a bye."""
    losses: int = 0
    lasted: float = math.inf
    """In a knockout, the round in which it lost its last life."""
    met: list[int] = Factory(list)
    """Whom it was paired with, once for each table."""
    seats: list[int] = Factory(list)
    results: list[Result] = Factory(list)


@frozen
class Tiebreaks:
    """In the order in which they count."""

    head_to_head: Annotated[float, "Among those level on points, if all have met"]
    buchholz: Annotated[float, "The sum of the opponents' points"]
    score: Annotated[float, "The sum of the game's own scores"]


@frozen
class Place:
    entrant: int
    rank: int
    points: float
    tiebreaks: Tiebreaks
    played: int
    lives: Annotated[int | None, "In a knockout, how many are left"]


@lru_cache(maxsize=8)
def records(state: Tournament) -> list[Record]:
    """By entrant. Callers share the list, so must not change it."""
    found = [Record() for _ in state.entrants]
    for number, each_round in enumerate(state.rounds):
        for entrant in each_round.byes:
            found[entrant].byes += 1
            found[entrant].rounds += 1
            found[entrant].points += _BYE_POINTS[state.plan.format]
        tables = state.tables_of(each_round)
        is_final = len(tables) == 1 and not each_round.byes
        for table in tables:
            result = table.result
            for seat, entrant in enumerate(table.entrants):
                record = found[entrant]
                record.rounds += 1
                record.met += [each for each in table.entrants if each != entrant]
                record.seats.append(seat)
                if result is None or entrant not in result.points:
                    continue
                record.results.append(result)
                record.points += (points := result.points[entrant])
                record.score += result.scores.get(entrant, 0)
                enough = max(0.5, *result.points.values()) if is_final else 0.5
                record.losses += points < enough
                if (
                    state.plan.format == "knockout"
                    and record.losses >= state.plan.lives
                ):
                    record.lasted = min(record.lasted, number)
    for record in found:
        record.points = round(record.points, _DIGITS)
    return found


def active(state: Tournament) -> list[int]:
    """Those who would be paired now."""
    return [
        number
        for number, record in enumerate(records(state))
        if not state.entrants[number].out
        and state.is_complete(number)
        and record.lasted == math.inf
    ]


def planned_rounds(state: Tournament) -> int | None:
    """None where the results decide how many there are."""
    if state.plan.rounds or state.plan.format != "swiss":
        return state.plan.rounds
    records_ = records(state)
    count = len({*active(state), *(n for n, e in enumerate(records_) if e.rounds)})
    return max(min(max((count - 1).bit_length(), 3), count - 1 + count % 2), 1)


def has_more_rounds(state: Tournament) -> bool:
    if state.ended or len(state.rounds) >= (planned_rounds(state) or MOST_ROUNDS):
        return False
    if not state.rounds or state.plan.format in ("swiss", "night"):
        return True
    field = active(state)
    if state.plan.format == "knockout":
        return len(field) > 1
    if len(field) < 2:  # the others may only be late
        return any(each.out == "absent" for each in state.entrants)
    everybody, known = set(field), records(state)
    return bool(state.plan.rounds) or any(
        everybody - {each, *known[each].met} for each in field
    )


def status(state: Tournament) -> Status:
    if not state.rounds and not state.ended:
        return "waiting"
    return "playing" if any(state.pending()) or has_more_rounds(state) else "over"


def standings(state: Tournament) -> list[Place]:
    """Best first. One who left without ever being paired is not listed."""
    known, plan = records(state), state.plan
    listed = [n for n, e in enumerate(state.entrants) if known[n].rounds or not e.out]
    lasted = {each: _lasted(state, each) for each in listed}
    level = defaultdict(set)
    for each in listed:
        level[lasted[each], known[each].points].add(each)
    tiebreaks = {}
    for group in level.values():
        head_to_head = _head_to_head(known, group)
        for each in group:
            faced = (
                e for result in known[each].results for e in result.opponents[each]
            )
            tiebreaks[each] = Tiebreaks(
                round(head_to_head.get(each, 0), _DIGITS),
                round(sum(known[e].points for e in faced), _DIGITS - 3),
                round(known[each].score, _DIGITS),
            )

    def merit(entrant: int) -> tuple[float, ...]:
        points, by = known[entrant].points, tiebreaks[entrant]
        if plan.format == "night":  # scores of different games do not compare
            return (points,)
        return lasted[entrant], points, by.head_to_head, by.buchholz, by.score

    places: list[Place] = []
    for _, tied in groupby(sorted(listed, key=merit, reverse=True), merit):
        rank = len(places) + 1
        for each in tied:
            record, lives = known[each], None
            if plan.format == "knockout":
                lives = max(plan.lives - record.losses, 0)
            played = len(record.results)
            places.append(
                Place(each, rank, record.points, tiebreaks[each], played, lives)
            )
    return places


def _lasted(state: Tournament, entrant: int) -> float:
    record = records(state)[entrant]
    if state.plan.format != "knockout":
        return 0
    if state.entrants[entrant].out or not record.rounds:
        return min(record.lasted, record.rounds - 0.5)
    return record.lasted


def _head_to_head(known: list[Record], level: set[int]) -> dict[int, float]:
    won: Counter[int] = Counter()
    for one in level:
        meetings = [
            (result, other)
            for result in known[one].results
            for other in result.opponents[one]
            if other in level
        ]
        if len({other for _, other in meetings}) < len(level) - 1:
            return {}
        won.update({one: sum(result.against(one, other) for result, other in meetings)})
    return dict(won)
