"""What entrants and the organiser may do: each rule gives events, or a refusal."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from gameserv.community.tournaments import events as e
from gameserv.community.tournaments.standings import (
    active,
    has_more_rounds,
    records,
    status,
)
from gameserv.community.tournaments.state import (
    Member,
    Pairing,
    Result,
    Seating,
    Tournament,
)
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal

Action = Literal["enter", "withdraw", "organise", "pair", "end"]

MOST_ENTRANTS = 1000
_MOST_IN_ROUND_ROBIN, _MOST_IN_LEAGUE, _MOST_AT_NIGHT = 64, 32, 100
_MOST_TABLES = 10_000
_MOST_CHANGES = 20
"""Of the organiser, of one result, and of one person's mind about taking part."""


def may(state: Tournament, person: str | None) -> Iterator[Action]:
    own, is_over = state.entrant_of.get(person or ""), status(state) == "over"
    out = own is None or state.entrants[own].out
    if out and out != "removed" and not _why_closed(state):
        yield "enter"
    if out in (None, "absent") and not is_over:
        yield "withdraw"
    if person and person == state.organiser.person:
        yield "organise"
        if not why_no_round(state):
            yield "pair"
        if not is_over:
            yield "end"


def require_organiser(state: Tournament, person: str) -> None:
    if person != state.organiser.person:
        raise Refusal("forbidden", "Only the organiser may do that.")


def enter(state: Tournament, member: Member, partner: int | None) -> list[e.Event]:
    """Whoever comes back is the entrant that they were, with its byes and losses."""
    if member.bot and not state.plan.bots:
        raise Refusal("forbidden", "This tournament takes no bots.")
    own = state.entrant_of.get(member.person)
    if own is not None:
        entrant = state.entrants[own]
        if entrant.out == "removed":
            raise Refusal("removed", "The organiser has taken you out.")
        is_same = partner == own or (partner is None and len(entrant.members) == 1)
        if is_same or records(state)[own].rounds or not entrant.out:
            if partner not in (None, own):
                raise Refusal("already_entered", "You have entered already.")
            if entrant.out and (refusal := _why_closed(state)):
                raise refusal
            return _returned(state, own)
        entries = (
            each for each in state.entrants if member.person in _people(each.members)
        )
        if len(list(entries)) >= _MOST_CHANGES:
            raise _too_often()
    if refusal := _why_closed(state):
        raise refusal
    if partner is not None:
        _require_entrant(state, partner)
        if state.is_complete(partner) or state.entrants[partner].out:
            raise Refusal("team_full", "That entrant needs no partner.")
        return [e.Entered(member, partner)]
    if len(state.entrants) >= (most := most_entrants(state)):
        raise Refusal("tournament_full", f"This tournament takes {most} entrants.")
    return [e.Entered(member, len(state.entrants))]


def most_entrants(state: Tournament) -> int:
    if state.plan.format == "round_robin":
        return _MOST_IN_LEAGUE if state.plan.ends_at else _MOST_IN_ROUND_ROBIN
    return _MOST_AT_NIGHT if state.plan.format == "night" else MOST_ENTRANTS


def readmit(state: Tournament, number: int) -> list[e.Event]:
    """Even if that reopens a tournament which had run out of entrants."""
    _require_entrant(state, number)
    if state.ended:
        raise _over()
    if state.entrants[number].out == "withdrew":
        raise Refusal("forbidden", "One who has withdrawn must come back themselves.")
    return _returned(state, number)


def _returned(state: Tournament, number: int) -> list[e.Event]:
    entrant = state.entrants[number]
    if not entrant.out:
        return []
    if any(state.entrant_of[each] != number for each in _people(entrant.members)):
        raise Refusal("already_entered", "One of that team has entered with another.")
    if entrant.returns >= _MOST_CHANGES:
        raise _too_often()
    return [e.Returned(number)]


def withdraw(state: Tournament, person: str, number: int) -> list[e.Event]:
    _require_entrant(state, number)
    is_own = state.entrant_of.get(person) == number
    if not is_own:
        require_organiser(state, person)
    if status(state) == "over":
        raise _over()
    if state.entrants[number].out in ("removed", "withdrew"):
        return []
    return [e.Withdrew(number, "withdrew" if is_own else "removed")]


def why_no_round(state: Tournament) -> Refusal | None:
    if any(state.pending()) and not state.plan.ends_at:
        return Refusal("round_open", "A table of this round has no result yet.")
    if not has_more_rounds(state) or len(state.tables) >= _MOST_TABLES:
        return Refusal("no_more_rounds", "This tournament has no more rounds.")
    if len(active(state)) < 2:
        return Refusal("too_few_entrants", "A round needs two entrants.")
    return None


def require_pairable(
    state: Tournament,
    seating: Seating,
    tables: Sequence[Sequence[int]],
    busy: Collection[int] = (),
) -> None:
    """For tables that the organiser makes by hand."""
    named = [each for table in tables for each in table]
    free = set(active(state)).difference(busy)
    if len(set(named)) < len(named) or not free.issuperset(named):
        raise ValidationError("entrants", "must each be in, and have no other table")
    if any(not 2 <= len(table) <= seating.table_size for table in tables):
        raise ValidationError("entrants", f"must be 2 to {seating.table_size} a table")


def add_table(state: Tournament, entrants: tuple[int, ...]) -> list[e.Event]:
    """In the latest round: for a latecomer, or to play a void table again."""
    if state.ended or len(state.tables) >= _MOST_TABLES:
        raise _over()
    if not state.rounds:
        raise Refusal("not_started", "No round has begun yet.")
    round = state.rounds[-1]
    busy = [
        entrant
        for table in state.tables_of(round)
        if not (table.result and table.result.kind == "void")
        for entrant in table.entrants
    ]
    require_pairable(state, round.seating, [entrants], busy)
    return [e.Paired((Pairing(entrants, "hand"),))]


def rule(state: Tournament, number: int, result: Result) -> list[e.Event]:
    table = state.tables.get(number)
    if table is None:
        raise Refusal("not_found", "There is no such table.")
    seated = set(table.entrants)
    if result.kind != "void" and set(result.ranks) != seated:
        named = ", ".join(map(str, sorted(seated)))
        raise ValidationError("ranks", f"must rank exactly the entrants {named}")
    if not seated.issuperset(result.scores):
        raise ValidationError("scores", "must name only entrants of this table")
    if result == table.result:
        return []
    if len(table.replaced) >= _MOST_CHANGES:
        raise _too_often()
    return [e.Ruled(number, result)]


def hand_over(state: Tournament, person: str) -> list[e.Event]:
    """Only to one who has entered, so that nobody is handed a stranger's tournament."""
    members = (member for each in state.entrants for member in each.members)
    if (heir := next((m for m in members if m.person == person), None)) is None:
        raise ValidationError("person", "must be the id of somebody who has entered")
    if state.handovers >= _MOST_CHANGES:
        raise _too_often()
    return [] if person == state.organiser.person else [e.HandedOver(heir)]


def end(state: Tournament) -> list[e.Event]:
    return [] if state.ended else [e.Ended()]


def erase(state: Tournament, person: str) -> list[e.Event]:
    """An organiser's role passes to the first entrant who can take it."""
    events: list[e.Event] = [e.Erased()]
    if status(state) == "over":
        return events
    if (own := state.entrant_of.get(person)) is not None:
        events.append(e.Withdrew(own, "removed"))
    if person == state.organiser.person:
        members = (m for each in state.entrants if not each.out for m in each.members)
        heir = next((m for m in members if m.person not in ("", person)), None)
        events.append(e.HandedOver(heir) if heir else e.Ended())
    return events


def _why_closed(state: Tournament) -> Refusal | None:
    if status(state) == "over":
        return _over()
    is_past_first = len(state.rounds) > any(state.pending())
    if state.plan.format == "knockout" and is_past_first:
        return Refusal("entries_closed", "A knockout takes nobody after round 1.")
    return None


def _people(members: Sequence[Member]) -> list[str]:
    return [each.person for each in members if each.person]


def _require_entrant(state: Tournament, number: int) -> None:
    if number >= len(state.entrants):
        raise Refusal("not_found", "There is no such entrant.")


def _over() -> Refusal:
    return Refusal("tournament_over", "This tournament is over.")


def _too_often() -> Refusal:
    return Refusal(
        "too_many_changes", f"That may change {_MOST_CHANGES} times at most."
    )
