"""What each viewer may see of a round."""

from gameserv import evolve
from gameserv.games.booth import model as m
from gameserv.games.booth.model import PHASE_SECONDS, Phase, Side, Slot, State
from gameserv.games.booth.tiles import BOX

_EMPTY, _COVERED = Slot(), Slot(covered=True)


def seen_by(state: State, viewer: int | None) -> State:
    """The state with other players' picks covered. A station's tiles stay visible."""
    if not state.hides_picks or state.phase is not Phase.IN_PROGRESS:
        return state
    sides = (
        side if side.player in (None, viewer) else _covered(side)
        for side in state.sides
    )
    return evolve(state, sides=tuple(sides))


def view(state: State, player: int | None) -> m.View:
    seen = seen_by(state, player)
    any_covered = any(slot.covered for side in seen.sides for slot in side.slots)
    return m.View(
        state.phase,
        0 if state.awaits_rival else PHASE_SECONDS[state.phase] / state.speed,
        state.habitat,
        seen.sides,
        None if any_covered else seen.leader,
        state.previous,
        BOX,
        state.volume,
        state.brightness,
    )


def _covered(side: Side) -> Side:
    slots = [_EMPTY if slot == _EMPTY else _COVERED for slot in side.slots]
    return Side(side.joined, side.player, tuple(slots))
