"""Ratings, updated once for each rated match by OpenSkill's Plackett-Luce model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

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
    sides: dict[tuple[int, object], list[str]] = defaultdict(list)
    for each in participants:
        if each.person and each.person in skills and each.departure != "removed":
            standing = each.standing
            side = standing.player if standing.team is None else standing.team
            sides[standing.rank, side].append(each.person)
    if len(sides) < 2:
        return {}
    teams = [
        [_MODEL.rating(skills[person].mu, skills[person].sigma) for person in side]
        for side in sides.values()
    ]
    rated = _MODEL.rate(teams, ranks=[rank for rank, _ in sides])
    return {
        person: Skill(after.mu, after.sigma, skills[person].games + 1)
        for side, team in zip(sides.values(), rated, strict=True)
        for person, after in zip(side, team, strict=True)
    }


def _rate_some(store: Store) -> None:
    # A conflict means that another node was first. The caller looks again.
    with suppress(StoreConflict):
        for match in tables.pending(store, _AT_ONCE):
            _rate(store, match)


def _rate(store: Store, match: MatchRecord) -> None:
    people = [each.person for each in match.participants if each.person]
    known = tables.in_game(store, match.game, people)
    before = {person: skill or NEWCOMER for person, skill in known.items()}
    after = skills_after(match.participants, before)
    store.execute(
        tables.mark_counted(match.number),
        *(
            statement
            for person in sorted(after)
            for statement in tables.change(
                person, match.game, match.number, before[person], after[person]
            )
        ),
    )
