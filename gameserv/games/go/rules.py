"""Who may vote, when a round ends, and what it plays."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from gameserv import (
    Attended,
    Context,
    Deserted,
    Game,
    Joined,
    Left,
    Map,
    Random,
    Refusal,
    Rematch,
    Setup,
    Start,
    Timeout,
    evolve,
)
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, KOMI, WHITE, Position
from gameserv.games.go.model import PASS, Clock, State

_OBJECTIONS = {
    "off_board": "That point is not on the board.",
    "occupied": "There is a stone on that point.",
    "suicide": "A stone there would have no liberty.",
    "superko": "A stone there would bring back an earlier board.",
}
_SETUP = Setup(
    players=100_000, min_players=1, start=Start.AT_ONCE, rematch=Rematch.BY_HOST
)


class Go(Game[State]):
    """Surround more of the board, one on one or as a crowd that votes."""

    title = "Go"
    setup = _SETUP
    standing = evolve(_SETUP, rematch=Rematch.AUTOMATIC, patience_seconds=3600)
    classic = "gameserv.games.go.classic.wire:GoWire"
    bot = "gameserv.games.go.bot:GoBot"
    open_past = True

    Options = m.Options
    Settings = m.Settings
    View = m.View
    commands = (m.Vote, m.Pass)
    hears = (Joined, Left, Attended, Deserted)
    events = (
        m.Voted,
        m.TeamJoined,
        m.VoterLeft,
        m.ClockSet,
        m.StonePlayed,
        m.Passed,
        m.Scored,
        m.Resigned,
    )

    def start(
        self, options: m.Options, seats: tuple[int, ...], random: Random
    ) -> State:
        state = State(options, Position.empty(options.size))
        for player in seats if options.teams else ():
            state = self.evolve(state, m.TeamJoined(player, _smaller_team(state)))
        return state

    def carry(self, finished: State, fresh: State) -> State:
        return evolve(fresh, previous_score=finished.score)

    def legal(self, state: State, player: int) -> Iterable[m.Vote | m.Pass]:
        if player in state.votes or not _on_turn(state, player):
            return ()
        return _ballot(state.position.open_points)

    def deadline(self, state: State) -> float | None:
        return state.due

    def result(self, state: State) -> Iterable[int] | None:
        if state.winner is None:
            return None
        return [player for player, team in state.teams.items() if team == state.winner]

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterator[object]:
        events = _first_events(state, player, command, context)
        voting = state.clock is Clock.ROUND and not state.options.teams
        if voting and isinstance(command, (m.Vote, m.Pass)):
            # One more vote in a crowd ends no turn and sets no clock.
            yield from events
            return
        for event in events:
            state = self.evolve(state, event)
            yield event
        if state.options.teams and 0 < len(state.votes) == _size(state):
            for event in _end_turn(state, context):
                state = self.evolve(state, event)
                yield event
        clock = _clock_wanted(state, context)
        if clock is not state.clock:
            yield _set(clock, context)

    def evolve(self, state: State, event: Any) -> State:
        match event:
            case m.Voted(player, choice):
                return evolve(state, votes=state.votes.set(player, choice))
            case m.TeamJoined(player, team):
                sizes = _add(state.team_sizes, team, 1)
                return evolve(
                    state, teams=state.teams.set(player, team), team_sizes=sizes
                )
            case m.VoterLeft(player):
                return evolve(
                    state,
                    votes=state.votes.without(player),
                    teams=state.teams.without(player),
                    team_sizes=_add(state.team_sizes, state.teams.get(player), -1),
                )
            case m.ClockSet(clock, due):
                return evolve(state, clock=clock, due=due)
            case m.StonePlayed(team, point, captured):
                state = evolve(
                    state, captures=_add(state.captures, team, len(captured))
                )
                position = state.position.placed(point, captured)
                return _next_turn(state, position, m.LastMove(team, point, captured))
            case m.Passed(team):
                return _next_turn(
                    state, state.position.passed(), m.LastMove(team, PASS)
                )
            case m.Scored(score, owners):
                return evolve(state, score=score, owners=owners, winner=score.winner)
            case m.Resigned(team):
                return evolve(state, winner=-team, votes=Map())
        raise TypeError(event)

    def view(self, state: State, player: int | None) -> m.View:
        position = state.position
        return m.View(
            position.size,
            position.colours,
            position.turn,
            position.open_points if state.winner is None else (),
            state.clock,
            state.moves,
            state.last,
            state.captures,
            state.team_sizes,
            state.score,
            state.owners,
            state.winner,
            state.previous_score,
            None if player is None else self.own_view(state, player),
        )

    def own_view(self, state: State, player: int) -> m.Mine:
        return _mine(state.teams.get(player), state.votes.get(player))


def _first_events(
    state: State, player: int | None, command: Any, context: Context
) -> list[object]:
    """What a command does by itself, before the turn and the clock are looked at."""
    if isinstance(command, Timeout):
        return _end_turn(state, context)
    if isinstance(command, (Attended, Deserted)):
        return []
    if player is None:
        raise Refusal("forbidden", "Only a player may vote.")
    if isinstance(command, Joined):
        return (
            [m.TeamJoined(player, _smaller_team(state))] if state.options.teams else []
        )
    if isinstance(command, Left):
        return _depart(state, player)
    if not _on_turn(state, player):
        raise Refusal("not_your_turn", "The other colour is on turn.")
    if isinstance(command, m.Pass):
        return [m.Voted(player, PASS)]
    if objection := state.position.objection(command.point):
        raise Refusal(objection, _OBJECTIONS[objection])
    return [m.Voted(player, command.point)]


def _depart(state: State, player: int) -> list[object]:
    team = state.teams.get(player)
    if team is None:
        return [m.VoterLeft(player)] if player in state.votes else []
    if _size(state, team) == 1 and _size(state, -team) and state.moves:
        return [m.VoterLeft(player), m.Resigned(team)]
    if _size(state, team) == 1 and _size(state, -team) > 1:
        # Or all who stay would be of one colour, with nobody to play against.
        mover = max(other for other in state.teams if other != player)
        return [m.VoterLeft(player), m.VoterLeft(mover), m.TeamJoined(mover, team)]
    return [m.VoterLeft(player)]


def _end_turn(state: State, context: Context) -> list[object]:
    position = state.position
    if state.votes:
        tally = Counter(state.votes.values())
        most = max(tally.values())
        choice = context.random.choice(sorted(c for c in tally if tally[c] == most))
    elif state.clock is Clock.SILENCE or not position.open_points:
        choice = PASS
    else:
        return [m.ClockSet(None, None)]  # all who voted have left
    if choice != PASS:
        return [m.StonePlayed(position.turn, choice, position.captures(choice))]
    if state.last is None or state.last.move != PASS:
        return [m.Passed(position.turn)]
    owners = position.owners()
    black, white = owners.count(BLACK), owners.count(WHITE) + KOMI
    score = m.Score(black, white, BLACK if black > white else WHITE)
    return [m.Passed(position.turn), m.Scored(score, owners)]


def _clock_wanted(state: State, context: Context) -> Clock | None:
    options, position = state.options, state.position
    if state.winner is not None:
        return None
    if state.votes:
        return Clock.ROUND
    if not context.attended:
        return None
    if state.clock is Clock.ROUND or not position.open_points:
        return Clock.ROUND
    silence_counts = options.silence_passes or not options.teams
    if silence_counts and context.settings.idle_seconds and not position.is_empty:
        return Clock.SILENCE
    return None


def _set(clock: Clock | None, context: Context) -> m.ClockSet:
    if clock is None:
        return m.ClockSet(None, None)
    settings: m.Settings = context.settings
    seconds = settings.round_seconds if clock is Clock.ROUND else settings.idle_seconds
    return m.ClockSet(clock, context.now + seconds)


def _next_turn(state: State, position: Position, last: m.LastMove) -> State:
    return evolve(
        state,
        position=position,
        last=last,
        moves=state.moves + 1,
        votes=Map(),
        clock=None,
        due=None,
    )


_vote_for = cache(m.Vote)
_mine = cache(m.Mine)


@lru_cache(maxsize=256)
def _ballot(points: tuple[int, ...]) -> tuple[m.Vote | m.Pass, ...]:
    # The pass comes first, so that it survives when a long list is cut.
    return (m.Pass(), *map(_vote_for, points))


def _on_turn(state: State, player: int) -> bool:
    return not state.options.teams or state.teams.get(player) == state.position.turn


def _size(state: State, team: int | None = None) -> int:
    """The size of a team; by default, of the one on turn."""
    sizes = state.team_sizes
    return sizes.black if (team or state.position.turn) == BLACK else sizes.white


def _smaller_team(state: State) -> int:
    return WHITE if _size(state, WHITE) < _size(state, BLACK) else BLACK


def _add(sides: m.Sides, team: int | None, count: int) -> m.Sides:
    return m.Sides(
        sides.black + count * (team == BLACK), sides.white + count * (team == WHITE)
    )
