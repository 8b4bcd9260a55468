"""Go as a `Game`. Commands are judged in duel.py, voting.py and review.py."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from gameserv import (
    Attended,
    Began,
    Context,
    Deserted,
    Forfeited,
    Game,
    Joined,
    Left,
    Map,
    Random,
    Reason,
    Rematch,
    Result,
    Setup,
    Start,
    evolve,
)
from gameserv.games.go import clocks, duel, moves, review, voting
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, WHITE, Position
from gameserv.games.go.evolution import apply
from gameserv.games.go.model import NOBODY, Phase, State
from gameserv.games.go.view import Mine, View, mine_of, view_of

_CROWD = Setup(
    players=100_000, min_players=1, start=Start.AT_ONCE, rematch=Rematch.BY_HOST
)
_DUEL = Setup(players=2)
_SLOW_DUEL = evolve(_DUEL, correspondence=True)
_TEAM_NAMES = {BLACK: "black", WHITE: "white"}


class Go(Game[State]):
    """Surround more of the board, one on one or as a crowd that votes."""

    title = "Go"
    setup = _CROWD
    standing = evolve(_CROWD, rematch=Rematch.AUTOMATIC, patience_seconds=3600)
    classic = "gameserv.games.go.classic.wire:GoWire"
    bot = "gameserv.games.go.bot:GoBot"
    open_past = True

    Options = m.Options
    Settings = m.Settings
    View = View
    commands = (m.Vote, m.Pass, m.Mark, m.Accept, m.Resume, m.Show)
    anytime = (m.Show,)
    hears = (Began, Joined, Left, Forfeited, Attended, Deserted)
    events = m.EVENTS

    def setup_for(self, options: m.Options) -> Setup:
        if not options.duel:
            return _CROWD
        for_a_move = (
            options.period_seconds if options.periods else options.increment_seconds
        )
        longest = max(options.clock_seconds or 0, for_a_move)
        return _SLOW_DUEL if options.days_per_move or longest >= 3600 else _DUEL

    def rates(self, options: m.Options) -> bool:
        """An even game, with time enough to play it."""
        if not options.duel:
            return options.teams
        is_even = not options.handicap and 5.5 <= options.komi_in_force <= 7.5
        return is_even and not clocks.is_too_fast(options)

    def start(
        self, options: m.Options, seats: tuple[int, ...], random: Random
    ) -> State:
        position = Position.with_handicap(options.size, options.handicap_stones)
        state = State(options, position, time=clocks.clock_for(options), record="")
        if options.duel and _guest_is_black(options, random):
            seats = seats[::-1]
        for player in seats if options.has_teams else ():
            state = apply(state, m.TeamJoined(player, voting.smaller_team(state)))
        return state

    def carry(self, finished: State, fresh: State) -> State:
        teams = fresh.teams
        if (again := _colours_in_rematch(finished.options, fresh.options)) and any(
            finished.teams.get(player) == -again * team
            for player, team in teams.items()
        ):
            teams = Map((player, -team) for player, team in teams.items())
        return evolve(fresh, teams=teams, previous_score=finished.score)

    def legal(self, state: State, player: int) -> Iterable[m.Vote | m.Pass | m.Accept]:
        if (marking := state.marking) is not None:
            waits = marking.counting or state.teams.get(player) in marking.accepted
            return () if waits else (m.Accept(),)
        if player in state.votes or not moves.on_turn(state, player):
            return ()
        return _ballot(state.position.open_points)

    def may(self, state: State, player: int) -> Iterable[m.Resume | m.Mark | m.Show]:
        return duel.may(state) if state.winner is None else review.may(state)

    def merge_key(self, command: Any) -> Hashable:
        return "show" if isinstance(command, m.Show) else None

    def turn(self, state: State) -> Hashable:
        # A change of marks ends a turn, so a late `accept` agrees to nothing unseen.
        return state.moves, state.resumptions, state.marking and state.marking.changes

    def deadline(self, state: State) -> float | None:
        if state.due is None and state.time is not None:
            return state.time.deadline
        return state.due

    def clock_decides(self, state: State) -> bool:
        return state.time is not None if state.options.duel else state.due is not None

    def background(self, state: State) -> duel.FindDeadStones | None:
        if state.phase is not Phase.COUNTING:
            return None
        return duel.FindDeadStones(state.position.size, state.position.stones)

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterable[object]:
        if isinstance(command, m.Show):
            return review.decide(state, player, command)
        rules = duel.decide if state.options.duel else voting.decide
        events = rules(state, player, command, context)
        if isinstance(command, Began) and context.unix_time is not None:
            return [m.Dated(context.unix_time), *events]
        return events

    def evolve(self, state: State, event: Any) -> State:
        return apply(state, event)

    def undoable(self, before: State, after: State) -> bool:
        return after.options.duel and before.phase is after.phase is Phase.PLAYING

    def restore(self, earlier: State, current: State, context: Context) -> State:
        if earlier.time is None:
            return earlier
        return evolve(earlier, time=evolve(earlier.time, since=context.now))

    def result(self, state: State) -> Result | Iterable[int] | None:
        if state.winner is None:
            return None
        if state.ending is Reason.ABORTED:
            return Result(reason=Reason.ABORTED)
        teams = state.teams.items()
        winners = [player for player, team in teams if state.winner in (team, NOBODY)]
        return Result(winners, reason=state.ending) if teams else winners

    def score(self, state: State, player: int) -> float | None:
        if state.score is None or player not in state.teams:
            return None
        return state.score.black if state.teams[player] == BLACK else state.score.white

    def side(self, state: State, player: int) -> str | None:
        return _TEAM_NAMES.get(state.teams.get(player))

    def planned_side(
        self, options: m.Options, seats: tuple[int, ...], player: int
    ) -> str | None:
        if not options.duel or options.black == "random":
            return None
        is_black = (player == seats[0]) == (options.black == "host")
        return _TEAM_NAMES[BLACK if is_black else WHITE]

    def log(
        self, before: State, event: Any, after: State, player: int | None
    ) -> Iterator[dict[str, Any]]:
        match event:
            case m.StonePlayed(team, point, captured):
                yield {
                    "type": "stone",
                    "team": team,
                    "point": point,
                    "captured": captured,
                }
            case m.Passed(team):
                yield {"type": "pass", "team": team}
            case m.Resumed():
                yield {"type": "resume"}

    def view(self, state: State, player: int | None) -> object:
        return view_of(state, player)

    def own_view(self, state: State, player: int) -> Mine:
        return mine_of(state, player)


def _guest_is_black(options: m.Options, random: Random) -> bool:
    return (
        random.random() < 0.5 if options.black == "random" else options.black == "guest"
    )


def _colours_in_rematch(before: m.Options, after: m.Options) -> int | None:
    """1 if players keep their colours, -1 if they swap, None if the options decide."""
    if not (before.duel and after.duel) or before.black != after.black:
        return None
    if not after.handicap:
        return -1
    return 1 if before.handicap else None


_vote_for = cache(m.Vote)


@lru_cache(maxsize=256)
def _ballot(points: tuple[int, ...]) -> tuple[m.Vote | m.Pass, ...]:
    # The pass comes first, so that it survives when a long list is cut.
    return (m.Pass(), *map(_vote_for, points))
