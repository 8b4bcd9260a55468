"""The booth's phases, and who may touch which tile when."""

from collections.abc import Iterable, Iterator
from typing import Any

from gameserv import (
    Attended,
    Began,
    Context,
    Game,
    Joined,
    Left,
    Random,
    Refusal,
    Rematch,
    Setup,
    Start,
    Timeout,
    evolve,
)
from gameserv.games.booth import model as m
from gameserv.games.booth.model import PHASE_SECONDS, Phase, Side, Slot, State
from gameserv.games.booth.tiles import BOX, TILES, Habitat

_SIDES = (1, 2)
_OPEN_TO_JOIN = (Phase.WAITING, Phase.JOINING)
_SCORES_FIXED = (Phase.TIME_UP, Phase.SCORING, Phase.WINNER)
_SETUP = Setup(players=2, min_players=1, start=Start.AT_ONCE, rematch=Rematch.BY_HOST)

Events = list[object]


class Booth(Game[State]):
    """Half a minute to build the oddest animal that suits the habitat."""

    title = "Animal booth"
    setup = _SETUP
    # Visitors seldom say that they leave, and must not fill the standing room.
    standing = evolve(
        _SETUP, players=100_000, rematch=Rematch.AUTOMATIC, patience_seconds=3600
    )
    classic = "gameserv.games.booth.classic.wire:BoothWire"
    bot = "gameserv.games.booth.bot:BoothBot"
    port = 3000

    Settings = m.Settings
    View = m.View
    commands = (
        m.Join,
        m.Place,
        m.Remove,
        m.SetVolume,
        m.SetBrightness,
        m.Reset,
        m.QuickStart,
    )
    hears = (Attended, Began, Joined, Left)
    anytime = (m.SetVolume, m.SetBrightness)
    events = (
        m.PhaseBegan,
        m.HabitatDrawn,
        m.SideCleared,
        m.SideHeld,
        m.SlotChanged,
        m.Adjusted,
        m.Locked,
        m.RoundFinished,
    )

    def start(self, options: object, seats: tuple[int, ...], random: Random) -> State:
        return State(random.choice(list(Habitat)))

    def carry(self, finished: State, fresh: State) -> State:
        return evolve(finished, winners=None, previous=finished.sides)

    def legal(self, state: State, player: int) -> Iterable[m.Join | m.Place]:
        if state.locked:
            return []
        sides = list(zip(_SIDES, state.sides, strict=True))
        own = [(number, side) for number, side in sides if side.player == player]
        if state.phase in _OPEN_TO_JOIN and not own and not _tiles_lie(state):
            return [m.Join(number) for number, side in sides if not side.joined]
        if state.phase is not Phase.IN_PROGRESS:
            return []
        return [
            m.Place(number, slot, part)
            for number, side in own
            for slot, parts in enumerate(BOX)
            if side.slots[slot].part is None
            for part in parts
        ]

    def deadline(self, state: State) -> float | None:
        if state.phase is Phase.WAITING:
            return None
        return state.phase_began + PHASE_SECONDS[state.phase] / state.speed

    def result(self, state: State) -> Iterable[int] | None:
        return state.winners

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterable[object]:
        locked = context.standing and bool(context.settings.key)
        match command:
            case Attended():
                return [] if locked == state.locked else [m.Locked(locked)]
            case Began():
                return _clear_up(state, context)
            case Timeout():
                return _next_phase(state, self.deadline(state) or context.now, context)
            case Left():
                return _release(state, player)
        if player is not None and locked:
            raise Refusal("forbidden", "This booth is played at its own stations only.")
        match command:
            case m.Join(side):
                return _join(state, player, side, context)
            case m.Place():
                return [_place(state, player, command)]
            case m.Remove(side, slot):
                return _remove(state, player, side, slot, context)
            case m.SetVolume(volume):
                return [m.Adjusted(volume, state.brightness)]
            case m.SetBrightness(brightness):
                return [m.Adjusted(state.volume, brightness)]
            case m.Reset():
                _require_control(state, player, context)
                return [*map(m.SideCleared, _SIDES), _begin(Phase.WAITING, context)]
            case m.QuickStart():
                _require_control(state, player, context)
                return _quick_start(state, player, context)
        return []

    def evolve(self, state: State, event: Any) -> State:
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
            case m.RoundFinished(winners):
                return evolve(state, winners=winners)
        raise TypeError(event)

    def view(self, state: State, player: int | None) -> m.View:
        return m.View(
            state.phase,
            PHASE_SECONDS[state.phase] / state.speed,
            state.habitat,
            state.sides,
            state.leader,
            state.previous,
            BOX,
            state.volume,
            state.brightness,
        )


def _clear_up(state: State, context: Context) -> Events:
    """Only real tiles can be left lying, and only one dialect minds them."""
    drivers = context.settings.dialect == "original" and context.standing
    return [
        *(
            m.SideHeld(number, False, None)
            if drivers and side.player is None
            else m.SideCleared(number)
            for number, side in zip(_SIDES, state.sides, strict=True)
        ),
        _begin(Phase.WAITING, context),
    ]


def _next_phase(state: State, due: float, context: Context) -> Events:
    phases = list(Phase)
    # Counted from when it was due, so that late timers do not stretch a round.
    began = m.PhaseBegan(
        phases[phases.index(state.phase) + 1], due, context.settings.speed
    )
    if began.phase is not Phase.WAITING:
        return [began]
    winners = {
        side.player
        for number, side in zip(_SIDES, state.sides, strict=True)
        if side.player is not None and state.leader in (number, None)
    }
    return [began, m.RoundFinished(tuple(sorted(winners)))]


def _join(state: State, player: int | None, number: int, context: Context) -> Events:
    if state.phase not in _OPEN_TO_JOIN:
        raise Refusal("wrong_phase", "A round is under way; join the next one.")
    if context.settings.dialect == "original" and _tiles_lie(state):
        raise Refusal("tiles_left", "Take the last round's tiles off first.")
    side = state.sides[number - 1]
    if side.joined:
        _require_holder(side, player)
        return []
    held = m.SideHeld(number, True, player)
    if state.phase is Phase.JOINING:
        return [held]
    return [*_new_round(context), held, _begin(Phase.JOINING, context)]


def _quick_start(state: State, player: int | None, context: Context) -> Events:
    def holder(side: Side) -> int | None:
        return player if player is None or side.player is None else side.player

    return [
        *_new_round(context),
        *(m.SideHeld(n, True, holder(state.sides[n - 1])) for n in _SIDES),
        _begin(Phase.IN_PROGRESS, context),
    ]


def _place(state: State, player: int | None, place: m.Place) -> m.SlotChanged:
    side = state.sides[place.side - 1]
    if state.phase is not Phase.IN_PROGRESS:
        raise Refusal("wrong_phase", "Tiles count only while the round is in progress.")
    if not side.joined:
        raise Refusal("not_joined", f"Side {place.side} has not joined this round.")
    _require_holder(side, player)
    slot = Slot(spoiled=True)
    if place.part is not None and TILES[place.part].slot == place.slot:
        slot = Slot(place.part, score=TILES[place.part].score(state.habitat))
    return m.SlotChanged(place.side, place.slot, slot)


def _remove(
    state: State, player: int | None, number: int, slot: int, context: Context
) -> Events:
    side = state.sides[number - 1]
    if state.phase is not Phase.IN_PROGRESS and context.settings.dialect != "original":
        raise Refusal("wrong_phase", "Tiles count only while the round is in progress.")
    _require_holder(side, player)
    emptied = Slot(score=side.slots[slot].score if state.phase in _SCORES_FIXED else 0)
    return [] if emptied == side.slots[slot] else [m.SlotChanged(number, slot, emptied)]


def _release(state: State, player: int | None) -> Iterator[m.SideCleared]:
    for number, side in zip(_SIDES, state.sides, strict=True):
        if side.player == player and state.phase not in _SCORES_FIXED:
            yield m.SideCleared(number)


def _new_round(context: Context) -> Events:
    habitat = context.random.choice(list(Habitat))
    return [*map(m.SideCleared, _SIDES), m.HabitatDrawn(habitat)]


def _begin(phase: Phase, context: Context) -> m.PhaseBegan:
    return m.PhaseBegan(phase, context.now, context.settings.speed)


def _tiles_lie(state: State) -> bool:
    return any(slot.part or slot.spoiled for side in state.sides for slot in side.slots)


def _require_holder(side: Side, player: int | None) -> None:
    if side.player != player:
        raise Refusal("not_your_side", "That side is not yours.")


def _require_control(state: State, player: int | None, context: Context) -> None:
    """The standing booth can always be reset; a room's, not over a player's head."""
    in_charge = context.standing or (player is not None and player == context.host)
    if not in_charge and any(side.player not in (None, player) for side in state.sides):
        raise Refusal("not_host", "Only the host may end another player's round.")


def _with_side(state: State, number: int, side: Side) -> State:
    sides = (side, state.sides[1]) if number == 1 else (state.sides[0], side)
    return evolve(state, sides=sides)
