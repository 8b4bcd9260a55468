"""Ratings, updated once for each rated match by OpenSkill's Plackett-Luce model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Any

from attrs import evolve
from openskill.models import PlackettLuce

from gameserv.community.people.tables.matches import MatchRecord, Participant
from gameserv.community.ratings import tables
from gameserv.community.ratings.tables import Skill
from gameserv.store.access import StoreAccess
from gameserv.store.base import Store, StoreConflict

PROVISIONAL_GAMES = 10

_MODEL = PlackettLuce(limit_sigma=True)
_AT_ONCE = 50
NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma, 0)


def shown(mu: float) -> int:
    """On the scale that players know. Sigma is left out, so a loss never raises it."""
    return round(1500 + 40 * (mu - _MODEL.mu))


def is_provisional(skill: Skill) -> bool:
    return skill.games < PROVISIONAL_GAMES


async def rate_pending(db: StoreAccess) -> None:
    """Count the rated matches that have ended. Several nodes may do so at once."""
    while await db.read(lambda store: tables.pending(store, 1)):
        await db.run(_rate_some)


def skills_after(
    participants: Sequence[Participant], skills: Mapping[str, Skill]
) -> dict[str, Skill]:
    """A player whom the operator removed neither gains nor loses."""
    sides: dict[object, list[Participant]] = defaultdict(list)
    for each in participants:
        if each.person in skills and each.standing.departure != "removed":
            sides[each.standing.team or each.standing.player].append(each)
    if len(sides) < 2:
        return {}
    teams = [[skills[each.person or ""] for each in side] for side in sides.values()]
    ranks = [min(each.standing.rank for each in side) for side in sides.values()]
    found, as_ranked = {}, _rate_teams(teams, ranks)
    for number, side in enumerate(sides.values()):
        for place, each in enumerate(side):
            before, after = teams[number][place], as_ranked[number][place]
            lost = ranks[number] == max(ranks) > min(ranks)
            if each.standing.departure == "left":  # and lost, whatever their side did
                last = [*ranks[:number], max(ranks) + 1, *ranks[number + 1 :]]
                after, lost = _rate_teams(teams, last)[number][place], True
            # Of those who tie for last, the model lets the weakest gain.
            mu = min(after.mu, before.mu) if lost else after.mu
            found[each.person or ""] = Skill(mu, after.sigma, before.games + 1)
    return found


def _rate_teams(teams: list[list[Skill]], ranks: list[int]) -> list[list[Any]]:
    """The model adds up a team, so a smaller one is filled with its own average."""
    size, filled = max(map(len, teams)), []
    for team in teams:
        mean = fmean(each.mu for each in team), fmean(each.sigma for each in team)
        known = [(each.mu, each.sigma) for each in team]
        filled.append([_MODEL.rating(*e) for e in known + [mean] * (size - len(team))])
    return _MODEL.rate(filled, ranks=[*ranks])


def _rate_some(store: Store) -> None:
    # A conflict means that another node was first. The caller looks again.
    with suppress(StoreConflict):
        for match in tables.pending(store, _AT_ONCE):
            _rate(store, match)


def _rate(store: Store, match: MatchRecord) -> None:
    people = [each.person for each in match.participants if each.person]
    known = tables.in_game(store, match.game, people)
    before = {person: skill or NEWCOMER for person, skill in known.items()}
    # Each seat of a built-in bot is rated as a person would be, under a made-up id.
    levels = {
        _seat_id(each): each.level
        for each in match.participants
        if each.level is not None
    }
    stored = tables.of_levels(store, match.game) if levels else {}
    before |= {seat: stored.get(level, NEWCOMER) for seat, level in levels.items()}
    participants = [
        each if each.level is None else evolve(each, person=_seat_id(each))
        for each in match.participants
    ]
    after = skills_after(participants, before)
    by_level = defaultdict(list)
    for seat in sorted(levels.keys() & after.keys()):
        by_level[levels[seat]].append(after.pop(seat))
    store.execute(
        tables.mark_counted(match.number),
        *(
            statement
            for person in sorted(after)
            for statement in tables.change(
                person, match.game, match.number, before[person], after[person]
            )
        ),
        # Only a person's change makes a second count of the match conflict.
        *(
            tables.set_level(match.game, level, _mean(skills))
            for level, skills in by_level.items()
            if after
        ),
    )


def _seat_id(participant: Participant) -> str:
    return f"seat {participant.standing.player}"


def _mean(skills: Sequence[Skill]) -> Skill:
    """A level that had several seats in one match."""
    mu, sigma = fmean(e.mu for e in skills), fmean(e.sigma for e in skills)
    return Skill(mu, sigma, skills[0].games)
