"""Bela's side of the game contract: setup, results, and what each viewer knows."""

from collections.abc import Hashable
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
)
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Cards
from gameserv.games.bela.course import Course, shuffled_deal
from gameserv.games.bela.declarations import declarations_in, worth
from gameserv.games.bela.model import Phase, State
from gameserv.games.bela.moves import barred, check, legal_moves
from gameserv.games.bela.record import recorded
from gameserv.games.bela.scoring import needed, ranks

_USUAL_TARGETS = {3: 701, 4: 1001}
_TEAMS = ("a", "b")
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
    commands = (m.Pass, m.CallTrump, m.Discard, m.Declare, m.Play, m.CallBela)
    hears = (Began, Left, Forfeited)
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
        )

    def start(self, options: m.Options, seats: Seats, random: Random) -> State:
        picked = options.pick_teams and len(seats) == 4
        order = _partners_opposite(seats) if picked else tuple(seats)
        target = options.target or _USUAL_TARGETS[len(order)]
        return State(options, order, target, shuffled_deal(order, order[-1], random))

    def legal(self, state: State, player: int) -> list[Any]:
        return legal_moves(state, player)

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
        elif player is None:
            raise Refusal("forbidden", "Only a player may move.")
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

    def view(self, state: State, player: int | None) -> m.View:
        return view_of(state, player)


def view_of(state: State, player: int | None) -> m.View:
    deal = state.deal
    hand, covered = hand_of(state, player)
    return m.View(
        phase=state.phase,
        target=state.target,
        seats=tuple(_seat(state, each) for each in state.seats),
        dealer=deal.dealer,
        turn=state.turn,
        trump=deal.trump,
        caller=deal.caller,
        hand=hand,
        covered=covered,
        discards=deal.discards if player == deal.caller else (),
        submitted=deal.submitted.get(player, ()),
        shown=deal.shown,
        bela=deal.bela,
        trick=deal.trick,
        last_trick=state.last_trick,
        tricks=deal.tricks,
        points=deal.points,
        outcome=deal.outcome,
        sheet=state.sheet,
        totals=state.totals,
        winners=state.winners,
        quitter=state.quitter,
        needed=needed(deal),
        summary=state.summary,
        declarable=_declarable(state, player),
        barred=barred(state, player),
    )


def hand_of(state: State, player: int | None) -> tuple[Cards, int]:
    """The cards that the player may look at, and how many more are face down."""
    deal = state.deal
    return deal.hands.get(player, ()), len(deal.covered.get(player, ()))


def _partners_opposite(seats: Seats) -> tuple[int, ...]:
    teams = ([each for each in seats if seats.teams[each] == team] for team in _TEAMS)
    return tuple(chain.from_iterable(zip(*teams, strict=True)))


def _declarable(state: State, player: int | None) -> tuple[m.Declaration, ...]:
    if state.phase is not Phase.DECLARING or player is None or player != state.turn:
        return ()
    found = declarations_in(state.deal.hands[player])
    return tuple(m.Declaration(player, cards, worth(cards)) for cards in found)


def _seat(state: State, player: int) -> m.Seat:
    deal = state.deal
    return m.Seat(
        player,
        state.side_of(player),
        len(deal.hands[player]) + len(deal.covered.get(player, ())),
        player in deal.passed,
        deal.announced.get(player),
    )
