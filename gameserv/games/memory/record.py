"""How each event changes the state. Events carry decisions that are already made."""

from typing import Any

from gameserv import evolve
from gameserv.games.memory import model as m
from gameserv.games.memory.model import State


def record(state: State, event: Any) -> State:
    match event:
        case m.Dragged(card, place):
            return _moved(state, card, place)
        case m.Flipped(player, card) | m.Peeked(player, card):
            cards = (*state.held.get(player, ()), card)
            return evolve(state, held=state.held.set(player, cards))
        case m.PutBack(player):
            return evolve(state, held=state.held.without(player))
        case m.Missed(player):
            return _attempted(state, player, points=0, combo=False)
        case m.Matched():
            return _matched(state, event)
        case m.TurnPassed(_, taker):
            return evolve(state, turn=taker)
        case m.ClockSet(due):
            return evolve(state, due=due)
        case m.ContestBegan():
            return evolve(state, contest=True)
        case m.Won(player):
            return evolve(state, winner=player)
        case m.Seated(player, colour):
            seats = state.seats.set(player, m.Seat(player, colour))
            return evolve(state, seats=seats, order=(*state.order, player))
        case m.Recoloured(player, colour):
            seat = evolve(state.seats[player], colour=colour)
            return evolve(state, seats=state.seats.set(player, seat))
        case m.AbsenceNoted(player, None):
            return evolve(state, absent_since=state.absent_since.without(player))
        case m.AbsenceNoted(player, since) if since is not None:
            return evolve(state, absent_since=state.absent_since.set(player, since))
        case m.Unseated():
            return _unseated(state, event)
    raise TypeError(event)


def _moved(state: State, card: int, place: m.Place) -> State:
    places = state.places
    return evolve(state, places=(*places[:card], place, *places[card + 1 :]))


def _matched(state: State, event: m.Matched) -> State:
    state = _attempted(state, event.player, event.points, event.combo)
    for card in event.cards:
        state = evolve(state, scored=state.scored.set(card, event.player))
    for player in event.outrun:
        state = evolve(state, held=state.held.without(player))
    for card, place in event.scattered.items():
        state = _moved(state, card, place)
    return state


def _attempted(state: State, player: int, points: int, combo: bool) -> State:
    number, seat = state.attempt_count + 1, state.seats[player]
    attempt = m.Attempt(number, player, state.held[player], points, combo)
    seat = evolve(
        seat,
        points=seat.points + points,
        misses=seat.misses + (not points),
        attempts=seat.attempts + 1,
    )
    return evolve(
        state,
        seats=state.seats.set(player, seat),
        held=state.held.without(player),
        attempts=state.attempts.set(player, attempt),
        attempt_count=number,
        last=attempt if points or not state.rush else state.last,
    )


def _unseated(state: State, event: m.Unseated) -> State:
    player = event.player
    if event.keeps_points:
        state = evolve(
            state,
            departed=state.departed.set(player, state.seats[player]),
            removed=state.removed | {player} if event.removed else state.removed,
        )
    return evolve(
        state,
        seats=state.seats.without(player),
        order=tuple(each for each in state.order if each != player),
        held=state.held.without(player),
        attempts=state.attempts.without(player),
        absent_since=state.absent_since.without(player),
    )
