"""Who may flip, what two cards are worth, and when a turn passes."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from gameserv import (
    Attended,
    Began,
    Context,
    Dropped,
    Game,
    Joined,
    Left,
    Map,
    Random,
    Refusal,
    Rematch,
    Result,
    Returned,
    Setup,
    Start,
    Timeout,
    evolve,
)
from gameserv.games.memory import model as m
from gameserv.games.memory import views
from gameserv.games.memory.board import board_for, clamp, lay_out, scatter
from gameserv.games.memory.colours import colour_for, is_colour
from gameserv.games.memory.model import State
from gameserv.games.memory.record import record

ABSENCE_SECONDS = 300
"""How long a room with no turn limit waits for a disconnected player."""

_SETUP = Setup(
    players=m.MOST_PLAYERS, min_players=1, start=Start.AT_ONCE, rematch=Rematch.BY_HOST
)


class Memory(Game[State]):
    """Find the pairs, in turns or all in a rush, on a table anybody can shuffle."""

    title = "Memory"
    setup = _SETUP
    standing = evolve(_SETUP, rematch=Rematch.ON_ARRIVAL, patience_seconds=3600)
    classic = "gameserv.games.memory.classic.wire:MemoryWire"
    bot = "gameserv.games.memory.bot:MemoryBot"
    id_length = 6

    Options = m.Options
    Settings = m.Settings
    View = m.View
    commands = (m.Flip, m.Drag, m.Recolour)
    hears = (Began, Joined, Left, Dropped, Returned, Attended)
    anytime = (m.Drag, m.Recolour, Joined, Left, Dropped, Returned)
    events = (
        m.Seated,
        m.Unseated,
        m.Recoloured,
        m.AbsenceNoted,
        m.Flipped,
        m.Peeked,
        m.PutBack,
        m.Missed,
        m.Matched,
        m.TurnPassed,
        m.Dragged,
        m.ClockSet,
        m.Won,
        m.ContestBegan,
    )

    def setup_for(self, options: m.Options) -> Setup:
        return evolve(
            _SETUP,
            players=options.max_players or m.MOST_PLAYERS,
            start=Start.BY_HOST if options.wait_for_host else Start.AT_ONCE,
            skip_absent=options.turn_seconds > 0,
            correspondence=options.mode is m.Mode.CLASSIC
            and options.turn_seconds >= 3600,
        )

    def rates(self, options: m.Options) -> bool:
        """Few pairs are luck, no clock lets a loser stall, and a heap needs drags."""
        timed = options.mode is not m.Mode.CLASSIC or options.turn_seconds >= 5
        is_skill = options.pairs >= 5 and options.max_players != 1
        return timed and is_skill and options.is_grid

    def start(
        self, options: m.Options, seats: tuple[int, ...], random: Random
    ) -> State:
        faces = [*range(options.pairs)] * 2
        random.shuffle(faces)
        board = board_for(options)
        state = State(options, board, tuple(faces), lay_out(options, board, random))
        for player in seats:
            for event in _join(state, player):
                state = record(state, event)
        return state

    def carry(self, finished: State, fresh: State) -> State:
        kept = {player: seat.colour for player, seat in finished.seats.items()}
        for player in fresh.order:
            colour = kept.get(player) or colour_for(player, kept.values())
            fresh = record(fresh, m.Recoloured(player, colour))
        return evolve(fresh, absent_since=finished.absent_since)

    def legal(self, state: State, player: int) -> Iterable[m.Flip]:
        if not state.may_play(player):
            return ()
        return _flips(len(state.places), state.scored, state.held.get(player, ()))

    def deadline(self, state: State) -> float | None:
        return state.due

    def clock_decides(self, state: State) -> bool:
        """Nobody waits for long: a turn passes by itself, and a rush has no turns."""
        return True

    def merge_key(self, command: Any) -> int | type | None:
        if isinstance(command, m.Drag):
            return command.card
        return m.Recolour if isinstance(command, m.Recolour) else None

    def may(self, state: State, player: int) -> Iterable[m.Drag | m.Recolour]:
        """One example of each, which changes nothing."""
        place, recolour = state.places[0], m.Recolour(state.seats[player].colour)
        return (
            (recolour,) if _is_fixed(state) else (m.Drag(0, place.x, place.y), recolour)
        )

    def turn(self, state: State) -> int | None:
        return state.turn

    def side(self, state: State, player: int) -> int | None:
        """A room that deals at once is open: people come and go, and nobody resigns."""
        return player if state.options.wait_for_host or state.contest else None

    def score(self, state: State, player: int) -> int:
        seat: m.Seat | None = state.seats.get(player) or state.departed.get(player)
        return seat.points if seat else 0

    def result(self, state: State) -> Result | None:
        if state.winner is None:
            return None
        # Otherwise a host could win by removing the leader.
        seats = [*state.seats.values(), *(state.departed[p] for p in state.removed)]
        keys = sorted({_standing(seat) for seat in seats})
        ranks = {key: rank for rank, key in enumerate(keys, 1)}
        return Result(ranks={seat.player: ranks[_standing(seat)] for seat in seats})

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterable[object]:
        if isinstance(command, m.Drag):
            return [_drag(state, command)]
        events = list(_events(state, player, command, context))
        for event in events:
            state = record(state, event)
        afresh = any(isinstance(each, m.TurnPassed | m.Matched) for each in events)
        due = _due(state, afresh, context)
        return events if due == state.due else [*events, m.ClockSet(due)]

    def evolve(self, state: State, event: Any) -> State:
        return record(state, event)

    def log(
        self, before: State, event: Any, after: State, player: int | None
    ) -> Iterator[dict[str, Any]]:
        """It has no faces, since remembering them is the game."""
        match event:
            case m.Matched(finder, cards, points):
                yield {
                    "type": "pair",
                    "player": finder,
                    "cards": cards,
                    "count": points,
                }
            case m.Missed(flipper) if after.options.mode is m.Mode.CLASSIC:
                yield {"type": "miss", "player": flipper}

    def view(self, state: State, player: int | None) -> m.View:
        return views.view(state, player)

    def own_view(self, state: State, player: int) -> m.Mine:
        return views.own_view(state, player)


_flip_of = cache(m.Flip)


@lru_cache(maxsize=256)
def _flips(
    count: int, scored: Map[int, int], held: tuple[int, ...]
) -> tuple[m.Flip, ...]:
    # Players who are handed the very same tuple share its encoding.
    return tuple(
        _flip_of(card)
        for card in range(count)
        if card not in scored and card not in held
    )


def _events(
    state: State, player: int | None, command: Any, context: Context
) -> Iterable[object]:
    """What a command does, apart from the clock."""
    if isinstance(command, Began) and context.contest:
        return [m.ContestBegan()]
    if isinstance(command, Began | Attended):
        return ()
    if isinstance(command, Timeout) and state.turn is not None:
        return _give_up_turn(state, state.turn, _after(state, state.turn))
    if player is None:
        raise Refusal("forbidden", "Only a player may do that.")
    match command:
        case m.Flip(card):
            return _flip(state, player, card, context.random)
        case m.Recolour(colour) if is_colour(colour):
            return [m.Recoloured(player, colour)]
        case m.Recolour():
            problem = "command.colour must be #rgb or #rrggbb."
            raise Refusal("invalid", problem, field="command.colour")
        case Joined():
            return _join(state, player)
        case Left():
            return _leave(state, player, command.removed)
        case Dropped() if (
            _unlimited(state, context) and player not in state.absent_since
        ):
            return [m.AbsenceNoted(player, context.now)]
        case Returned() if player in state.absent_since:
            return [m.AbsenceNoted(player, None)]
    return ()


def _join(state: State, player: int) -> Iterator[object]:
    others = (seat.colour for seat in state.seats.values())
    yield m.Seated(player, colour_for(player, others))
    if not state.rush and state.turn is None:
        yield m.TurnPassed(None, player)


def _leave(state: State, player: int, removed: bool) -> Iterator[object]:
    if state.turn == player:
        taker = _after(state, player)
        yield from _give_up_turn(state, player, None if taker == player else taker)
    yield m.Unseated(player, state.seats[player].points > 0, removed)


def _give_up_turn(state: State, player: int, taker: int | None) -> Iterator[object]:
    for card in state.held.get(player, ()):
        yield m.PutBack(player, card)
    yield m.TurnPassed(player, taker)


def _after(state: State, player: int) -> int:
    return state.order[(state.order.index(player) + 1) % len(state.order)]


def _is_fixed(state: State) -> bool:
    """Or a player could win by shuffling the cards that the others remember."""
    return state.contest and state.winner is None and state.options.is_grid


def _drag(state: State, drag: m.Drag) -> m.Dragged:
    if _is_fixed(state):
        raise Refusal("forbidden", "This match counts, so the cards stay in place.")
    _require_card(state, drag.card)
    angle = state.places[drag.card].angle if drag.angle is None else drag.angle
    return m.Dragged(drag.card, clamp(state.board, drag.x, drag.y, angle))


def _require_card(state: State, card: int) -> None:
    count = len(state.places)
    if not 0 <= card < count:
        raise Refusal("no_such_card", f"The cards are numbered 0 to {count - 1}.")


def _flip(state: State, player: int, card: int, random: Random) -> Iterator[object]:
    held = state.held.get(player, ())
    if not state.may_play(player):
        raise Refusal("not_your_turn", "It is another player's turn.")
    _require_card(state, card)
    if card in state.scored:
        raise Refusal("card_scored", "That card has been won already.")
    if card in held:
        raise Refusal("card_held", "That is your first card; flip another.")
    yield (m.Peeked if state.rush else m.Flipped)(player, card, state.faces[card])
    if not held:
        return
    if state.faces[held[0]] == state.faces[card]:
        yield from _match(state, player, (held[0], card), random)
        return
    yield m.Missed(player)
    if not state.rush:
        yield m.TurnPassed(player, _after(state, player))


def _match(
    state: State, player: int, cards: tuple[int, int], random: Random
) -> Iterator[object]:
    previous, count = state.attempts.get(player), len(state.places)
    combo = state.rush and previous is not None and previous.points > 0
    points = 2 if combo else 1
    scattered = Map(
        (card, scatter(state.board, random))
        for card in range(count)
        if combo and random.randrange(3) == 0
    )
    outrun = tuple(
        other
        for other, (card,) in state.held.items()
        if other != player and card in cards
    )
    matched = m.Matched(player, cards, points, combo, scattered, outrun)
    yield matched
    if len(state.scored) + len(cards) == count:
        seats = record(state, matched).seats
        yield m.Won(min(seats.values(), key=_standing).player)


def _standing(seat: m.Seat) -> tuple[int, int]:
    """Lower is better: most points, then fewest misses."""
    return -seat.points, seat.misses


def _due(state: State, afresh: bool, context: Context) -> float | None:
    """When the turn is to pass by itself. `afresh` says that an attempt begins."""
    idle = state.absent_since.keys() | {p for p in context.away if p in state.seats}
    others_wait = len(state.seats) > len(idle | {state.turn})
    if state.turn is None or state.winner is not None or not others_wait:
        return None
    if _unlimited(state, context) and state.turn not in state.absent_since:
        return None
    if state.due is not None and not afresh:
        return state.due
    # An abandoned table would otherwise pass its turn round for ever.
    if not context.attended:
        return None
    if _unlimited(state, context):
        return max(state.absent_since[state.turn] + ABSENCE_SECONDS, context.now)
    return context.now + state.options.turn_seconds


def _unlimited(state: State, context: Context) -> bool:
    """With no turn limit, only a player who has long been gone is passed over."""
    return context.standing or not state.options.turn_seconds
