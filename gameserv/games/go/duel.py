"""The rules of a duel: moves at once, a game clock, and agreed dead stones."""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from gameserv import (
    Began,
    Context,
    Forfeited,
    Left,
    Reason,
    Refusal,
    Timeout,
)
from gameserv.games.go import clocks, moves, scoring
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK
from gameserv.games.go.dead import dead_stones
from gameserv.games.go.model import PASS, Clock, Marking, State

_MOST_CHANGES = 100
"""After this many changes to the marks, play resumes."""
_COUNTING_SECONDS = 20


@frozen
class FindDeadStones:
    size: int
    stones: str

    def __call__(self) -> m.Proposal:
        return m.Proposal(dead_stones(self.size, self.stones))


def may(state: State) -> Iterator[m.Resume | m.Mark]:
    if state.phase is m.Phase.MARKING:
        yield m.Resume()
        for point, group in state.position.groups.items():
            if point == group.stones[0]:
                yield m.Mark(point)


def decide(
    state: State, player: int | None, command: Any, context: Context
) -> list[object]:
    match command:
        case Began():
            return _start_time(state, context)
        case Timeout():
            return _time_out(state, context)
        case m.Proposal(dead) if state.phase is m.Phase.COUNTING:
            return [m.DeadProposed(dead), _marking_deadline(state, context)]
        case Left() | Forfeited() if player is not None:
            return [*_stop_time(state, context), _forfeit(state.teams[player], command)]
        case m.Vote() | m.Pass() | m.Mark() | m.Accept() | m.Resume():
            if player is None:
                raise Refusal("forbidden", "Only a player may do that.")
            if isinstance(command, m.Vote | m.Pass):
                return _move(state, player, command, context)
            return _negotiate(state, state.teams[player], command, context)
    return []


def _move(
    state: State, player: int, command: m.Vote | m.Pass, context: Context
) -> list[object]:
    if state.marking is not None:
        raise Refusal("marking", "Both have passed. Accept the dead stones, or resume.")
    choice = moves.checked_choice(state, player, command)
    turn, time = state.position.turn, state.time
    if time is not None and not time.left(turn, context.now):
        return _time_out(state, context)
    events: list[object] = [moves.play(state, choice)]
    stops = choice == PASS and state.after_pass
    if time is not None:
        time = clocks.after_move(time, turn, state.options.byoyomi, context.now)
        events.append(m.TimeSet(time.stop(context.now) if stops else time))
    if not stops:
        return events
    if not state.markings_left:
        return [*events, scoring.count(state)]
    due = context.now + _COUNTING_SECONDS
    return [*events, m.CountingBegan(), m.ClockSet(Clock.MARKING, due)]


def _negotiate(
    state: State, team: int, command: m.Mark | m.Accept | m.Resume, context: Context
) -> list[object]:
    marking = state.marking
    if marking is None:
        raise Refusal("not_marking", "Dead stones are marked after two passes.")
    if isinstance(command, m.Resume):
        # Under Japanese rules, whoever asks to play on lets the other move first.
        return _resume(state, context, -team if state.options.is_japanese else None)
    if marking.counting:
        raise Refusal("counting", "The server is still looking for dead stones.")
    if isinstance(command, m.Mark):
        return _toggle(state, marking, command.point, context)
    if team in marking.accepted:
        return []
    if not marking.accepted:
        return [m.Accepted(team)]
    return [m.Accepted(team), scoring.count(state, marking.dead)]


def _toggle(
    state: State, marking: Marking, point: int, context: Context
) -> list[object]:
    if point not in state.position.groups:
        raise Refusal("no_stone", "There is no stone on that point.")
    if marking.changes >= _MOST_CHANGES:
        return _resume(state, context)
    dead = set(marking.dead).symmetric_difference(state.position.groups[point].stones)
    return [m.DeadMarked(tuple(sorted(dead))), _marking_deadline(state, context)]


def _time_out(state: State, context: Context) -> list[object]:
    marking = state.marking
    if marking is None:
        lost = m.Resigned(state.position.turn, Reason.TIMEOUT)
        return [*_stop_time(state, context), lost]
    if marking.counting:
        return [m.DeadProposed(None), _marking_deadline(state, context)]
    # Marks that a player has touched count only if both accept them.
    if marking.proposal is not None and not marking.changes:
        return [scoring.count(state, marking.dead)]
    return _resume(state, context)


def _forfeit(team: int, command: Left | Forfeited) -> m.Resigned | m.Aborted:
    if isinstance(command, Forfeited):
        return m.Resigned(team, command.reason)
    return m.Aborted() if command.removed else m.Resigned(team, Reason.ABANDONED)


def _resume(state: State, context: Context, turn: int | None = None) -> list[object]:
    return [m.Resumed(turn), *_start_time(state, context, turn)]


def _marking_deadline(state: State, context: Context) -> m.ClockSet:
    """Players of a slow game are not at the board, so they get longer."""
    seconds = context.settings.marking_seconds
    if (time := clocks.clock_for(state.options)) is not None:
        seconds = max(seconds, time.increment, time.remaining[BLACK] / 10)
    return m.ClockSet(Clock.MARKING, context.now + seconds)


def _start_time(
    state: State, context: Context, turn: int | None = None
) -> list[object]:
    if state.time is None:
        return []
    return [m.TimeSet(state.time.start(turn or state.position.turn, context.now))]


def _stop_time(state: State, context: Context) -> list[object]:
    return [] if state.time is None else [m.TimeSet(state.time.stop(context.now))]
