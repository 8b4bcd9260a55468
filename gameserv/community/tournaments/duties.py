"""What the server has yet to do for a tournament, and when. The state alone says it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gameserv.community.tournaments.rules import why_no_round
from gameserv.community.tournaments.state import Table, Tournament

OVERTIME_SECONDS = 600
"""After the time cap, for a game that ends itself."""
_ALERT_SECONDS = 10
"""Whoever has the page open has sat down by then."""
IDLE_SECONDS = 90 * 86400


class Duty(NamedTuple):
    at: float
    name: str
    table: Table | None = None


def cap_of(state: Tournament, table: Table) -> float:
    return state.plan.ends_at or table.paired_at + (
        state.plan.round_seconds or math.inf
    )


def wait_of(state: Tournament, table: Table) -> float:
    """When the table stops waiting for those who have not come."""
    usual = table.opened_at + state.plan.wait_seconds
    return state.plan.ends_at or min(usual, cap_of(state, table))


def next_round_at(state: Tournament) -> float | None:
    pause = state.plan.break_seconds
    if pause is None or not state.rounds or why_no_round(state):
        return None
    return state.changed_at + pause


def duties(state: Tournament) -> Iterator[Duty]:
    for number in state.unsettled:
        if (table := state.tables[number]).live:
            yield from (e for e in _at_table(state, table) if e.name not in table.done)
    if (at := next_round_at(state)) is not None:
        yield Duty(at, "pair")
    last = state.changed_at + IDLE_SECONDS
    if state.plan.ends_at:  # the last results may still be on their way
        last = max(state.plan.ends_at, state.changed_at) + 2 * OVERTIME_SECONDS
    if not state.ended:
        yield Duty(last, "end")
    elif not state.rounds:
        yield Duty(state.changed_at + 86400, "delete")


def _at_table(state: Tournament, table: Table) -> Iterator[Duty]:
    if table.room is None:
        yield Duty(0, "open", table)
    elif table.result and state.plan.rated:
        # A rated match plays on, or an organiser could void their own loss.
        yield Duty(0, "call off", table)
        yield Duty(state.changed_at + IDLE_SECONDS, "close", table)
    elif table.result:
        yield Duty(0, "close", table)
    else:
        for entrant in table.entrants:
            if state.entrants[entrant].out:
                yield Duty(0, f"free {entrant}", table)
        if not (state.plan.ends_at and table.round):  # a league opens many at once
            yield Duty(table.opened_at + _ALERT_SECONDS, "alert", table)
        yield Duty(wait_of(state, table), "wait", table)
        if (cap := cap_of(state, table)) < math.inf:
            yield Duty(cap, "cap", table)
            yield Duty(cap + OVERTIME_SECONDS, "stop", table)
