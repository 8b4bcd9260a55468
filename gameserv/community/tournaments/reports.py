"""From the way that a table's room ended to the table's result."""

from collections.abc import Iterable, Sequence

from attrs import frozen

from gameserv.community.tournaments import events as e
from gameserv.community.tournaments.duties import cap_of
from gameserv.community.tournaments.state import Result, Table, Tournament
from gameserv.engine.contract.result import Reason, Standing
from gameserv.engine.contract.values import Map
from gameserv.engine.room import events as room_events
from gameserv.engine.room.state import Change, RoomMeta, Status

PAGE = "t/"
CALLED_OFF = "Not enough players came to this table."
_LAST = 10**6


@frozen
class Finish:
    """How one reserved seat did. It names nobody, so that erasure need not find it."""

    seat: int
    rank: int = 1
    score: float | None = None
    team: str | None = None


@frozen
class Report:
    address: str
    finishes: tuple[Finish, ...] | None
    """None if the room ended with no verdict, as when an operator closed it."""
    is_walkover: bool = False

    @property
    def tournament(self) -> str:
        return self.address.removeprefix(PAGE).partition("#")[0]


def address_of(id: str, table: Table) -> str:
    """For a room's `report_to`. It is also a link to the tournament's page."""
    return f"{PAGE}{id}#{table.number}.{table.attempt}"


def report_in(change: Change) -> Report | None:
    meta = change.after.meta
    address = meta.terms.report_to
    for event in change.events:
        match event:
            case room_events.MatchEnded(reason=Reason.ABORTED, standings=standings):
                # Whoever walked off or was expelled must not gain a second try.
                stayed = [each for each in standings if not each.departure]
                if len(stayed) == len(standings) or len(meta.terms.seats) > 2:
                    return Report(address, None)
                return Report(address, finishes(meta, meta.terms.seats, stayed), True)
            case room_events.MatchEnded(standings=standings):
                return Report(address, finishes(meta, meta.terms.seats, standings))
            case room_events.Closed(reason) if meta.status is Status.WAITING:
                if reason != CALLED_OFF:
                    return Report(address, None)
                seated = [Standing(each.id, "", 1) for each in meta.players]
                return Report(address, finishes(meta, meta.terms.seats, seated), True)
    return None


def finishes(
    meta: RoomMeta, seats: Sequence[str], standings: Iterable[Standing]
) -> tuple[Finish, ...]:
    people = {each.player: each.person for each in meta.left}
    people |= {each.id: each.person for each in meta.players}
    return tuple(
        Finish(seats.index(person), each.rank, each.score, each.team)
        for each in standings
        if (person := people.get(each.player)) and person in seats
    )


def heard(state: Tournament, report: Report, room: str, now: float) -> list[e.Event]:
    """Nothing if it was heard before. Who did not come is not paired again."""
    number, attempt = map(int, report.address.partition("#")[2].split("."))
    table = state.tables[number]
    if not table.live or table.attempt != attempt:
        return []
    # A crash may have come between opening the room and storing its id.
    opened = [] if table.room else [e.Opened(number, attempt, room)]
    if report.finishes is None or table.result:
        return [*opened, e.Reported(number, None)]
    result = _result(state, table, report, now)
    absent = [] if state.plan.ends_at else result.absent
    return [
        *opened,
        e.Reported(number, result),
        *(
            e.Withdrew(each, "absent")
            for each in absent
            if not state.entrants[each].out
        ),
    ]


def _result(state: Tournament, table: Table, report: Report, now: float) -> Result:
    lineup, best = state.lineup(table), {}
    for finish in sorted(report.finishes or (), key=lambda each: -each.rank):
        if (entrant := lineup[finish.seat][0]) is not None:
            best[entrant] = finish
    if report.is_walkover:
        staying = [each for each in table.entrants if not state.entrants[each].out]
        won = [each for each in staying if each in best or len(staying) == 1]
        ranks = Map((each, 1 if each in won else 2) for each in table.entrants)
        absent = tuple(each for each in table.entrants if each not in won)
        return Result(ranks, kind="walkover", absent=absent)
    places = {n: best[n].rank if n in best else _LAST for n in table.entrants}
    teams = {n: each.team for n, each in best.items() if each.team}
    return Result(
        Map(
            (n, 1 + len({p for p in places.values() if p < places[n]})) for n in places
        ),
        Map((n, each.score) for n, each in best.items() if each.score is not None),
        "capped" if now >= cap_of(state, table) else "played",
        tuple(each for each in table.entrants if each not in best),
        Map(teams if 1 < len(set(teams.values())) < len(teams) else {}),
    )
