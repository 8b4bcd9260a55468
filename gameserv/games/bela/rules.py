"""Bela's side of the game contract: setup, commands and results."""

from collections.abc import Hashable, Iterator
from itertools import chain
from typing import Any

from gameserv import (
    Began,
    Context,
    Forfeited,
    Game,
    Left,
    Random,
    Reason,
    Refusal,
    Result,
    Seats,
    Setup,
    Start,
    Timeout,
    TimeUp,
)
from gameserv.games.bela import model as m
from gameserv.games.bela.course import Course, shuffled_deal
from gameserv.games.bela.model import Phase, State
from gameserv.games.bela.moves import check, legal_moves
from gameserv.games.bela.record import recorded
from gameserv.games.bela.review import AskExpert
from gameserv.games.bela.scoring import ranks
from gameserv.games.bela.view import view_of

_USUAL_TARGETS = {3: 701, 4: 1001}
_TEAMS = ("a", "b")
_REVIEW = (m.ReviewDeal(),)
_LOGGED = (
    m.Passed,
    m.TrumpCalled,
    m.Announced,
    m.Shown,
    m.BelaCalled,
    m.CardPlayed,
    m.TrickWon,
    m.Written,
)
_LONGEST_LIVE_TURN = 300
"""With longer turns, players are expected to close the page between their moves."""


class Bela(Game[State]):
    """The Croatian trick-taking classic, for two pairs or for three."""

    title = "Bela"
    setup = Setup(players=4, min_players=3, start=Start.BY_HOST)
    classic = "gameserv.games.bela.classic.wire:BelaWire"
    bot = "gameserv.games.bela.bot:BelaBot"

    Options = m.Options
    Settings = m.Settings
    View = m.View
    commands = (
        m.Pass,
        m.CallTrump,
        m.Discard,
        m.Declare,
        m.Play,
        m.CallBela,
        m.ReviewDeal,
    )
    anytime = (m.ReviewDeal, m.Advice)
    hears = (Began, Left, Forfeited, TimeUp)
    events = (
        m.Dealt,
        m.PhaseSet,
        m.Passed,
        m.TrumpCalled,
        m.Discarded,
        m.Submitted,
        m.Announced,
        m.Shown,
        m.BelaCalled,
        m.CardPlayed,
        m.TrickWon,
        m.TrickGathered,
        m.Scored,
        m.Written,
        m.Abandoned,
        m.ReviewOpened,
        m.Advised,
        m.LastDealCalled,
    )

    def setup_for(self, options: m.Options) -> Setup:
        start = Start.WHEN_FULL if options.dialect == "classic" else Start.BY_HOST
        return Setup(
            players=options.players or 4,
            min_players=options.players or 3,
            start=start,
            # The older clients have no way to remove a player who has vanished.
            patience_seconds=None if options.dialect == "native" else 300,
            skip_absent=0 < options.turn_seconds <= _LONGEST_LIVE_TURN,
            teams=_TEAMS if options.pick_teams and options.players != 3 else (),
            correspondence=options.turn_seconds >= 3600,
        )

    def rates(self, options: m.Options) -> bool:
        """With time to think, and more deals than luck alone decides."""
        too_few = options.deals is not None and options.deals < 4
        return not (too_few or 0 < options.turn_seconds < 5)

    def start(self, options: m.Options, seats: Seats, random: Random) -> State:
        picked = options.pick_teams and len(seats) == 4
        order = _partners_opposite(seats) if picked else tuple(seats)
        target = options.target or _USUAL_TARGETS[len(order)]
        return State(options, order, target, shuffled_deal(order, order[-1], random))

    def legal(self, state: State, player: int) -> list[Any]:
        return legal_moves(state, player)

    def may(self, state: State, player: int) -> tuple[m.ReviewDeal, ...]:
        return _REVIEW if state.review and player not in state.reviewers else ()

    def background(self, state: State) -> AskExpert | None:
        """No deadline is needed, because play does not wait for the expert."""
        review = state.review
        if not state.reviewers or review is None or review.advice:
            return None
        return AskExpert(review.deal, state.seats, state.options.declarations)

    def deadline(self, state: State) -> float | None:
        return state.due

    def clock_decides(self, state: State) -> bool:
        return state.options.turn_seconds > 0

    def turn(self, state: State) -> Hashable:
        return state.phase, state.turn, state.deal.tricks, len(state.sheet)

    def side(self, state: State, player: int) -> str | int:
        return _TEAMS[state.side_of(player)] if state.sides == 2 else player

    def planned_side(
        self, options: m.Options, seats: tuple[int, ...], player: int
    ) -> str | None:
        by_seat = not options.pick_teams and (options.players or len(seats)) == 4
        return _TEAMS[seats.index(player) % 2] if by_seat else None

    def score(self, state: State, player: int) -> int:
        """A deal counts once it is decided, even for somebody who then leaves."""
        side, row = state.side_of(player), state.deal.outcome
        is_unwritten = state.summary and state.summary.number > len(state.sheet)
        return state.totals[side] + (row.points[side] if row and is_unwritten else 0)

    def result(self, state: State) -> Result | None:
        if state.phase is not Phase.OVER:
            return None
        if not state.winners:
            return Result(reason=Reason.ABORTED)
        return Result(ranks=ranks(state))

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> list[object]:
        course = Course(state, context)
        if isinstance(command, Began):
            course.begin()
        elif isinstance(command, Timeout):
            course.time_out()
        elif isinstance(command, TimeUp):
            return [] if state.winners else [m.LastDealCalled()]
        elif isinstance(command, m.Advice):
            return [m.Advised(command)]
        elif player is None:
            raise Refusal("forbidden", "Only a player may move.")
        elif isinstance(command, m.ReviewDeal):
            if state.review is None:
                raise Refusal("no_review", "There is no finished deal to replay.")
            return [] if player in state.reviewers else [m.ReviewOpened(player)]
        elif isinstance(command, Left):
            course.abandon(player, command.removed)
        elif isinstance(command, Forfeited):
            course.abandon(player)
        else:
            check(state, player, command)
            course.move(player, command)
        return course.events

    def evolve(self, state: State, event: Any) -> State:
        return recorded(state, event)

    def log(
        self, before: State, event: Any, after: State, player: int | None
    ) -> Iterator[object]:
        if isinstance(event, _LOGGED):
            yield event

    def view(self, state: State, player: int | None) -> m.View:
        return view_of(state, player)


def _partners_opposite(seats: Seats) -> tuple[int, ...]:
    teams = ([each for each in seats if seats.teams[each] == team] for team in _TEAMS)
    return tuple(chain.from_iterable(zip(*teams, strict=True)))
