"""The booth's side of the game contract: setup, and what each player may send."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from gameserv import (
    Attended,
    Began,
    Context,
    Forfeited,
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
from gameserv.games.booth import rounds, views
from gameserv.games.booth.model import PHASE_SECONDS, Phase, Slot, State
from gameserv.games.booth.record import record
from gameserv.games.booth.tiles import BOX, Habitat, Part

_SETUP = Setup(players=2, min_players=1, start=Start.AT_ONCE, rematch=Rematch.BY_HOST)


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

    Options = m.Options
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
        m.PlayAlone,
    )
    hears = (Attended, Began, Joined, Left, Forfeited)
    anytime = (m.SetVolume, m.SetBrightness)
    events = (
        m.PhaseBegan,
        m.HabitatDrawn,
        m.SideCleared,
        m.SideHeld,
        m.SlotChanged,
        m.Adjusted,
        m.Locked,
        m.PicksHidden,
        m.ContestBegan,
        m.RoundFinished,
    )

    def rates(self, options: m.Options) -> bool:
        return True

    def start(
        self, options: m.Options, seats: tuple[int, ...], random: Random
    ) -> State:
        habitat = random.choice(list(Habitat))
        return State(habitat, waits_for_rival=options.wait_for_rival)

    def carry(self, finished: State, fresh: State) -> State:
        return evolve(
            finished,
            winners=None,
            previous=finished.sides,
            waits_for_rival=fresh.waits_for_rival,
        )

    def legal(self, state: State, player: int) -> Iterable[m.Join | m.Place]:
        if state.locked:
            return []
        if not _own_sides(state, player):
            return map(m.Join, rounds.free_sides(state, player))
        return [
            command
            for number, slot, held in _own_slots(state, player)
            if held.part is None
            for command in _changes(number, slot, None)
        ]

    def may(self, state: State, player: int) -> Iterator[object]:
        if state.locked or state.winners is not None or not _own_sides(state, player):
            return
        if state.awaits_rival and not state.contest:
            yield m.PlayAlone()
        yield from map(m.Join, rounds.free_sides(state, player))
        for number, slot, held in _own_slots(state, player):
            if held.part is not None:
                yield from _changes(number, slot, held.part)

    def turn(self, state: State) -> float | None:
        return state.phase_began if state.phase is Phase.IN_PROGRESS else None

    def deadline(self, state: State) -> float | None:
        if state.phase is Phase.WAITING or state.awaits_rival:
            return None
        return state.phase_began + PHASE_SECONDS[state.phase] / state.speed

    def side(self, state: State, player: int) -> int | None:
        return player if player in rounds.rivals(state) else None

    def score(self, state: State, player: int) -> int | None:
        """Of two sides on one screen, the better one counts."""
        totals = (state.sides[n - 1].total for n in _own_sides(state, player))
        return max(totals, default=None)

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
                return rounds.clear_up(state, context)
            case Timeout():
                # Counted from when it was due, so late timers do not stretch a round.
                due = self.deadline(state) or context.now
                return rounds.next_phase(state, due, context)
            case Left():
                return rounds.leave(state, player, command.removed, context)
            case Forfeited():
                return rounds.resign(state, player, context)
        if player is not None and locked:
            raise Refusal("forbidden", "This booth is played at its own stations only.")
        match command:
            case m.Join(side):
                return rounds.join(state, player, side, context)
            case m.PlayAlone():
                return rounds.play_alone(state, player, context)
            case m.Place():
                return [rounds.place(state, player, command)]
            case m.Remove(side, slot):
                return rounds.remove(state, player, side, slot, context)
            case m.SetVolume(volume):
                return [m.Adjusted(volume, state.brightness)]
            case m.SetBrightness(brightness):
                return [m.Adjusted(state.volume, brightness)]
            case m.Reset():
                return rounds.reset(state, player, context)
            case m.QuickStart():
                return rounds.quick_start(state, player, context)
        return []

    def evolve(self, state: State, event: Any) -> State:
        return record(state, event)

    def log(
        self, before: State, event: Any, after: State, player: int | None
    ) -> Iterator[dict[str, Any]]:
        match event:
            case m.PhaseBegan(m.Phase.IN_PROGRESS):
                yield {"type": "habitat", "habitat": after.habitat}
            case m.PhaseBegan(m.Phase.WINNER):
                for number, side in enumerate(after.sides, 1):
                    if side.joined:
                        yield {"type": "total", "side": number, "points": side.total}

    def view(self, state: State, player: int | None) -> m.View:
        return views.view(state, player)


@cache
def _changes(side: int, slot: int, held: Part | None) -> tuple[Any, ...]:
    """What may be done to a slot that holds this part."""
    others = [m.Place(side, slot, part) for part in BOX[slot] if part is not held]
    return (*others,) if held is None else (m.Remove(side, slot), *others)


def _own_sides(state: State, player: int) -> list[int]:
    return [n for n in rounds.SIDES if state.sides[n - 1].player == player]


def _own_slots(state: State, player: int) -> Iterator[tuple[int, int, Slot]]:
    """The side, number and content of each slot that the player may change now."""
    if state.phase is Phase.IN_PROGRESS:
        for number in _own_sides(state, player):
            for slot, held in enumerate(state.sides[number - 1].slots):
                yield number, slot, held
