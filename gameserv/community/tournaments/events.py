"""What happens in a tournament, and the fold. These names and fields are stored."""

from collections import Counter
from collections.abc import Iterable

from attrs import evolve, frozen

from gameserv.community.tournaments.state import (
    VOID,
    Entrant,
    Member,
    Out,
    Pairing,
    Plan,
    Result,
    Round,
    Seating,
    Table,
    Tournament,
)
from gameserv.engine.contract.values import Map

MOST_DECIDERS = 2
"""Extra matches for a tie in a knockout."""


@frozen
class Created:
    member: Member
    plan: Plan
    secret: str


@frozen
class HandedOver:
    member: Member


@frozen
class Entered:
    member: Member
    entrant: int
    """A new number, or that of the partner."""


@frozen
class Withdrew:
    entrant: int
    why: Out


@frozen
class Returned:
    entrant: int


@frozen
class RoundBegan:
    seating: Seating
    byes: tuple[int, ...] = ()


@frozen
class Paired:
    """Tables for the latest round."""

    pairings: tuple[Pairing, ...]


@frozen
class Opened:
    table: int
    attempt: int
    room: str | None
    problem: str | None = None


@frozen
class Tended:
    table: int
    attempt: int
    duty: str


@frozen
class Reported:
    """The table's room has ended. With no result, the match is played again."""

    table: int
    result: Result | None


@frozen
class Ruled:
    """The organiser's word on a result."""

    table: int
    result: Result


@frozen
class Ended:
    pass


@frozen
class Erased:
    """Earlier events have lost a person, so a state folded from them is stale."""


Event = (
    Created
    | HandedOver
    | Entered
    | Withdrew
    | Returned
    | RoundBegan
    | Paired
    | Opened
    | Tended
    | Reported
    | Ruled
    | Ended
    | Erased
)


def fold(state: Tournament | None, events: Iterable[Event], at: float) -> Tournament:
    for event in events:
        if isinstance(event, Created):
            state = Tournament(event.plan, event.member, event.secret)
        assert state is not None
        state = evolve(
            _apply(state, event, at), version=state.version + 1, changed_at=at
        )
    assert state is not None
    return state


def _apply(state: Tournament, event: Event, at: float) -> Tournament:
    match event:
        case HandedOver(member):
            return evolve(state, organiser=member, handovers=state.handovers + 1)
        case Entered(member, number):
            if member.person:
                known = state.entrant_of.set(member.person, number)
                state = evolve(state, entrant_of=known)
            if number == len(state.entrants):
                return evolve(state, entrants=(*state.entrants, Entrant((member,))))
            members = (*state.entrants[number].members, member)
            return _with_entrant(state, number, members=members)
        case Withdrew(number, why):
            return _with_entrant(state, number, out=why)
        case Returned(number):
            returns = state.entrants[number].returns + 1
            return _with_entrant(state, number, out=None, returns=returns)
        case RoundBegan(seating, byes):
            return evolve(state, rounds=(*state.rounds, Round(seating, byes=byes)))
        case Paired(pairings):
            return _paired(state, pairings, at)
        case Opened() | Tended() | Reported() | Ruled():
            table = _table_after(state.plan, state.tables[event.table], event, at)
            return _with_tables(state, [table])
        case Ended():
            voided = [evolve(each, result=VOID) for each in state.pending()]
            return evolve(_with_tables(state, voided), ended=True)
    return state


def _with_entrant(state: Tournament, number: int, **changes: object) -> Tournament:
    entrants = list(state.entrants)
    entrants[number] = evolve(entrants[number], **changes)  # type: ignore[arg-type]
    return evolve(state, entrants=tuple(entrants))


def _with_tables(state: Tournament, changed: Iterable[Table]) -> Tournament:
    tables, unsettled = state.tables, set(state.unsettled)
    for table in changed:
        tables = tables.set(table.number, table)
        if table.live or table.result is None:
            unsettled.add(table.number)
        else:
            unsettled.discard(table.number)
    return evolve(state, tables=tables, unsettled=frozenset(unsettled))


def _paired(state: Tournament, pairings: Iterable[Pairing], at: float) -> Tournament:
    *earlier, round = state.rounds
    tables = [
        Table(
            *(number, len(earlier), each.entrants, each.why, at),
            live=all(state.entrants[e].has_devices for e in each.entrants),
        )
        for number, each in enumerate(pairings, len(state.tables))
    ]
    seated = {entrant for table in tables for entrant in table.entrants}
    round = evolve(
        round,
        tables=(*round.tables, *(each.number for each in tables)),
        byes=tuple(each for each in round.byes if each not in seated),
    )
    return _with_tables(evolve(state, rounds=(*earlier, round)), tables)


def _table_after(plan: Plan, table: Table, event: Event, at: float) -> Table:
    match event:
        case Opened(_, table.attempt, room, problem):
            live = table.live and room is not None
            return evolve(table, room=room, live=live, problem=problem, opened_at=at)
        case Tended(_, table.attempt, duty):
            live = table.live and duty != "close"
            return evolve(table, done=table.done | {duty}, live=live)
        case Ruled(_, result):
            replaced = (*table.replaced, table.result) if table.result else ()
            return evolve(table, result=result, replaced=replaced)
        case Reported() if table.result is not None:
            return evolve(table, live=False)
        case Reported(_, played):
            matches = (*table.matches, played) if played else table.matches
            table = evolve(table, matches=matches)
            if outcome := _outcome(plan, table, played):
                return evolve(table, result=outcome, live=False)
            return evolve(table, room=None, attempt=table.attempt + 1, done=frozenset())
    return table


def _outcome(plan: Plan, table: Table, last: Result | None) -> Result | None:
    """The result of a table's series, or None if it needs another match."""
    if last is None or last.kind == "walkover":
        return last
    totals: Counter[int] = Counter()
    for each in table.matches:
        totals.update(each.points)
    won = {each: round(float(totals[each]), 9) for each in table.entrants}
    first, second = sorted(won.values(), reverse=True)[:2]
    left = plan.best_of - len(table.matches)
    is_open = left > 0 and (len(won) > 2 or first - second <= left)
    is_tied = plan.format == "knockout" and len(set(won.values())) == 1
    if last.kind != "capped" and (is_open or (is_tied and left > -MOST_DECIDERS)):
        return None
    if len(table.matches) == 1:
        return last
    ranks = {e: 1 + sum(other > won[e] for other in won.values()) for e in won}
    return Result(Map(ranks), Map(won), last.kind)
