"""The steps of a round: joining, placing tiles, the phases, and who wins."""

from gameserv import Context, Refusal
from gameserv.games.booth import model as m
from gameserv.games.booth.model import Phase, Side, Slot, State
from gameserv.games.booth.tiles import TILES, Habitat, Part

SIDES = (1, 2)
_OPEN_TO_JOIN = (Phase.WAITING, Phase.JOINING)
_SCORES_FIXED = (Phase.TIME_UP, Phase.SCORING, Phase.WINNER)

Events = list[object]


def clear_up(state: State, context: Context) -> Events:
    """Only real tiles can be left on the readers, and only one dialect tracks them."""
    tracks = context.settings.dialect == "original" and context.standing
    return [
        *(
            m.SideHeld(number, False, None)
            if tracks and side.player is None
            else m.SideCleared(number)
            for number, side in zip(SIDES, state.sides, strict=True)
        ),
        *([] if context.standing or state.hides_picks else [m.PicksHidden()]),
        *([m.ContestBegan()] if context.contest else []),
        _begin(Phase.WAITING, context),
    ]


def next_phase(state: State, at: float, context: Context) -> Events:
    phases = list(Phase)
    began = m.PhaseBegan(
        phases[phases.index(state.phase) + 1], at, context.settings.speed
    )
    if began.phase is not Phase.WAITING:
        return [began]
    return [began, m.RoundFinished(_winners(state))]


def _winners(state: State) -> tuple[int, ...]:
    """A tie is shared only between two rivals, so nobody wins alone with no points.

    Two people on one screen are one player, who would win whichever side did.
    """
    if state.sides[0].player == state.sides[1].player:
        return ()
    if state.leader is not None:
        best = [state.sides[state.leader - 1]]
    else:
        best = list(state.sides) if _is_contested(state) else []
    return tuple(sorted(side.player for side in best if side.player is not None))


def _is_contested(state: State) -> bool:
    first, second = state.sides
    return first.joined and second.joined and first.player != second.player


def free_sides(state: State, player: int) -> list[int]:
    """The sides that a native player could take now."""
    if not _is_open(state, player) or (
        state.phase in _OPEN_TO_JOIN and _has_tiles(state)
    ):
        return []
    return [number for number in SIDES if not state.sides[number - 1].joined]


def _is_open(state: State, player: int | None) -> bool:
    """A room that waits for a rival also lets a late one in, until time is up."""
    playing = any(side.player == player for side in state.sides)
    if state.phase in _OPEN_TO_JOIN:
        return not (playing and state.contest)
    return state.waits_for_rival and not playing and state.phase not in _SCORES_FIXED


def join(state: State, player: int | None, number: int, context: Context) -> Events:
    if not _is_open(state, player):
        raise Refusal("wrong_phase", "A round is under way; join the next one.")
    between_rounds = state.phase in _OPEN_TO_JOIN
    if context.settings.dialect == "original" and between_rounds and _has_tiles(state):
        raise Refusal("tiles_left", "Take the last round's tiles off first.")
    side = state.sides[number - 1]
    if side.joined:
        _require_holder(side, player)
        return []
    held = m.SideHeld(number, True, player)
    if state.phase is Phase.WAITING:
        return [*_new_round(context), held, _begin(Phase.JOINING, context)]
    if state.awaits_rival and any(each.joined for each in state.sides):
        return [held, _begin(Phase.INSTRUCTIONS, context)]
    return [held]


def play_alone(state: State, player: int | None, context: Context) -> Events:
    _require_no_contest(state)
    if not state.awaits_rival:
        raise Refusal("wrong_phase", "The round is not waiting for a second player.")
    if not any(side.joined and side.player == player for side in state.sides):
        raise Refusal("not_joined", "Take a side first.")
    return [_begin(Phase.INSTRUCTIONS, context)]


def reset(state: State, player: int | None, context: Context) -> Events:
    _require_control(state, player, context)
    return [*map(m.SideCleared, SIDES), _begin(Phase.WAITING, context)]


def quick_start(state: State, player: int | None, context: Context) -> Events:
    _require_control(state, player, context)

    def holder(side: Side) -> int | None:
        return player if player is None or side.player is None else side.player

    return [
        *_new_round(context),
        *(m.SideHeld(n, True, holder(state.sides[n - 1])) for n in SIDES),
        _begin(Phase.IN_PROGRESS, context),
    ]


def place(state: State, player: int | None, place: m.Place) -> m.SlotChanged:
    side = state.sides[place.side - 1]
    if state.phase is not Phase.IN_PROGRESS:
        raise Refusal("wrong_phase", "Tiles count only while the round is in progress.")
    if not side.joined:
        raise Refusal("not_joined", f"Side {place.side} has not joined this round.")
    _require_holder(side, player)
    if state.contest and place.part is Part.AVI:
        raise Refusal("illegal_move", "That tile is a joker, and this round counts.")
    slot = Slot(spoiled=True)
    if place.part is not None and TILES[place.part].slot == place.slot:
        slot = Slot(place.part, score=TILES[place.part].score(state.habitat))
    return m.SlotChanged(place.side, place.slot, slot)


def remove(
    state: State, player: int | None, number: int, slot: int, context: Context
) -> Events:
    side = state.sides[number - 1]
    if state.phase is not Phase.IN_PROGRESS and context.settings.dialect != "original":
        raise Refusal("wrong_phase", "Tiles count only while the round is in progress.")
    _require_holder(side, player)
    emptied = Slot(score=side.slots[slot].score if state.phase in _SCORES_FIXED else 0)
    return [] if emptied == side.slots[slot] else [m.SlotChanged(number, slot, emptied)]


def leave(state: State, player: int | None, removed: bool, context: Context) -> Events:
    """Leaving gives up a side. A removal must not hand the round to the rival."""
    held = [number for number in SIDES if state.sides[number - 1].player == player]
    if not held or state.phase in _SCORES_FIXED:
        return []
    if not removed or state.phase in _OPEN_TO_JOIN or not _is_contested(state):
        return [m.SideCleared(number) for number in held]
    return [] if context.standing else _finish((), context)


def rivals(state: State) -> tuple[int, ...]:
    """The two players who compete in a room. The standing booth is open to all."""
    players = tuple(side.player for side in state.sides if side.player is not None)
    return players if state.hides_picks and len(set(players)) == 2 else ()


def resign(state: State, player: int | None, context: Context) -> Events:
    return _finish(tuple(each for each in rivals(state) if each != player), context)


def _finish(winners: tuple[int, ...], context: Context) -> Events:
    return [_begin(Phase.WAITING, context), m.RoundFinished(winners)]


def _new_round(context: Context) -> Events:
    habitat = context.random.choice(list(Habitat))
    return [*map(m.SideCleared, SIDES), m.HabitatDrawn(habitat)]


def _begin(phase: Phase, context: Context) -> m.PhaseBegan:
    return m.PhaseBegan(phase, context.now, context.settings.speed)


def _has_tiles(state: State) -> bool:
    return any(slot.part or slot.spoiled for side in state.sides for slot in side.slots)


def _require_holder(side: Side, player: int | None) -> None:
    if side.player != player:
        raise Refusal("not_your_side", "That side is not yours.")


def _require_no_contest(state: State) -> None:
    if state.contest:
        raise Refusal("forbidden", "This round counts, so both rivals play all of it.")


def _require_control(state: State, player: int | None, context: Context) -> None:
    """Anybody may restart the standing booth. In a room, another's round is safe."""
    _require_no_contest(state)
    in_charge = context.standing or (player is not None and player == context.host)
    if not in_charge and any(side.player not in (None, player) for side in state.sides):
        raise Refusal("not_host", "Only the host may end another player's round.")
