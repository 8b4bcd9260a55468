"""The rules of a crowd or two teams: who may vote, and when a round ends."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from gameserv import Context, Forfeited, Joined, Left, Refusal, Timeout
from gameserv.games.go import model as m
from gameserv.games.go import moves, scoring
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.evolution import apply
from gameserv.games.go.model import PASS, Clock, State

_SMALL_ROOM = 20
"""Up to this many players, a crowd's round ends once all have voted."""
_MOST_IN_TALLY = 6
_MOST_TOLD_OF_EACH_VOTE = 50
_TURNOUT_STEPS = 5
"""News of a vote goes to everybody, so a larger room gets it this often a round."""
_MOST_TOLD_OF_TURNOUT = 1000
"""In a still larger room, even that would cost more than the votes themselves."""
_VOTES = m.Vote, m.Pass


def smaller_team(state: State) -> int:
    return WHITE if state.team_sizes.white < state.team_sizes.black else BLACK


def decide(
    state: State, player: int | None, command: Any, context: Context
) -> Iterator[object]:
    events = _first_events(state, player, command, context)
    may_end_early = _may_end_early(state, command, context)
    if state.clock is Clock.ROUND and not may_end_early and isinstance(command, _VOTES):
        # One more vote in a large crowd ends no turn and sets no clock.
        yield from events
        yield from _turnout(
            state, len(state.votes) + (player not in state.votes), context
        )
        return
    for event in events:
        state = apply(state, event)
        yield event
    if may_end_early and state.votes and _all_have_voted(state, context):
        for event in _end_turn(state, context):
            state = apply(state, event)
            yield event
    yield from _turnout(state, len(state.votes), context)
    clock = _clock_wanted(state, context)
    if clock is not state.clock:
        yield _set(clock, context)


def _first_events(
    state: State, player: int | None, command: Any, context: Context
) -> list[object]:
    """What a command does by itself, before the turn and the clock are looked at."""
    match command:
        case m.Vote() | m.Pass():
            if player is None:
                raise Refusal("forbidden", "Only a player may vote.")
            return [m.Voted(player, moves.checked_choice(state, player, command))]
        case m.Mark() | m.Accept() | m.Resume():
            raise Refusal("not_marking", "Dead stones are marked only in a duel.")
        case Timeout():
            return _end_turn(state, context)
        case Joined() if player is not None and state.options.teams:
            return [m.TeamJoined(player, smaller_team(state))]
        case Left() if player is not None:
            return _depart(state, player, command.removed, context.contest)
        case Forfeited() if player is not None:
            return [m.Resigned(state.teams[player], command.reason)]
    return []


def _turnout(state: State, votes: int, context: Context) -> list[m.TurnoutSet]:
    players = context.player_count
    if players > _MOST_TOLD_OF_TURNOUT:
        return []
    step = 1 if players <= _MOST_TOLD_OF_EACH_VOTE else players // _TURNOUT_STEPS
    told = state.turnout
    is_news = votes < told or votes >= told + (step if told else 1)
    return [m.TurnoutSet(votes)] if is_news else []


def _depart(state: State, player: int, removed: bool, contest: bool) -> list[object]:
    team, sizes = state.teams.get(player), state.team_sizes
    if team is None:
        return [m.VoterLeft(player)] if player in state.votes else []
    if sizes.of(team) == 1 and sizes.of(-team) and (state.moves or contest):
        return [m.VoterLeft(player), m.Aborted() if removed else m.Resigned(team)]
    if sizes.of(team) == 1 and sizes.of(-team) > 1:
        # Or all who stay would be of one colour, with nobody to play against.
        mover = max(other for other in state.teams if other != player)
        return [m.VoterLeft(player), m.VoterLeft(mover), m.TeamJoined(mover, team)]
    return [m.VoterLeft(player)]


def _may_end_early(state: State, command: object, context: Context) -> bool:
    if isinstance(command, Left) and command.removed and state.after_pass:
        return False  # a removal must not be what ends the game
    if state.options.teams:
        return True
    # The classic protocol promises rounds of full length.
    return (
        not context.standing
        and context.player_count <= _SMALL_ROOM
        and not any(map(context.is_classic, context.players))
    )


def _all_have_voted(state: State, context: Context) -> bool:
    """Nobody waits for a player who is away."""
    absent = sum(
        player not in state.votes and moves.on_turn(state, player)
        for player in context.away
    )
    teams = state.options.teams
    voters = state.team_sizes.of(state.position.turn) if teams else context.player_count
    return len(state.votes) + absent >= voters


def _end_turn(state: State, context: Context) -> list[object]:
    if state.votes:
        counts = Counter(state.votes.values())
        most = max(counts.values())
        choice = context.random.choice(sorted(c for c in counts if counts[c] == most))
        move = moves.play(state, choice, _tally(counts, choice))
    elif state.clock is Clock.SILENCE or not state.position.open_points:
        move = moves.play(state, PASS)
    else:
        return [m.ClockSet(None, None)]  # all who voted have left
    ends = isinstance(move, m.Passed) and state.after_pass
    return [move, scoring.count(state)] if ends else [move]


def _tally(counts: Counter[int], played: int) -> m.Tally:
    order = sorted(counts, key=lambda move: (move != played, -counts[move], move))
    top = (m.Votes(move, counts[move]) for move in order[:_MOST_IN_TALLY])
    return m.Tally(counts.total(), tuple(top))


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
