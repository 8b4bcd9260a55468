"""How each event changes the state."""

from typing import Any

from gameserv import evolve
from gameserv.games.booth import model as m
from gameserv.games.booth.model import Side, State


def record(state: State, event: Any) -> State:
    match event:
        case m.PhaseBegan(phase, at, speed):
            return evolve(state, phase=phase, phase_began=at, speed=speed)
        case m.HabitatDrawn(habitat):
            return evolve(state, habitat=habitat)
        case m.SideCleared(side):
            return _with_side(state, side, Side())
        case m.SideHeld(side, joined, player):
            held = evolve(state.sides[side - 1], joined=joined, player=player)
            return _with_side(state, side, held)
        case m.SlotChanged(side, slot, now_holds):
            old = state.sides[side - 1]
            slots = (*old.slots[:slot], now_holds, *old.slots[slot + 1 :])
            return _with_side(state, side, evolve(old, slots=slots))
        case m.Adjusted(volume, brightness):
            return evolve(state, volume=volume, brightness=brightness)
        case m.Locked(locked):
            return evolve(state, locked=locked)
        case m.ContestBegan():
            return evolve(state, contest=True, waits_for_rival=True)
        case m.PicksHidden():
            return evolve(state, hides_picks=True)
        case m.RoundFinished(winners):
            return evolve(state, winners=winners)
    raise TypeError(event)


def _with_side(state: State, number: int, side: Side) -> State:
    sides = (side, state.sides[1]) if number == 1 else (state.sides[0], side)
    return evolve(state, sides=sides)
