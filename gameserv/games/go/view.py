"""What players and spectators are shown."""

from functools import cache
from typing import Annotated

from attrs import frozen

from gameserv import Reason
from gameserv.games.go import review, scoring
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.model import (
    PASS,
    POINTS,
    Byoyomi,
    Clock,
    Colour,
    LastMove,
    Marking,
    Phase,
    Score,
    Sides,
    State,
    Tally,
)
from gameserv.games.go.review import ReviewView


@frozen
class Times:
    black: float
    white: float


@frozen
class Mine:
    team: Annotated[int | None, "Your colour; null in a crowd"]
    vote: Annotated[int | None, "Your vote this round; -1 is a pass"]


@frozen
class View:
    size: int
    board: Annotated[tuple[int, ...], POINTS, "1 black, -1 white, 0 empty; row by row"]
    turn: Colour
    open_points: Annotated[
        tuple[Annotated[int, POINTS], ...], "Where the colour on turn may play"
    ]
    clock: Annotated[Clock | None, "What `seconds_left` counts down to"]
    moves: int
    last: Annotated[LastMove | None, "Null at the start, and just after `resume`"]
    captures: Annotated[Sides, "Stones that each colour has taken"]
    team_sizes: Sides
    score: Annotated[Score | None, "The final score; komi included"]
    owners: Annotated[
        tuple[int, ...] | None, "With `score` or `count`: whose each point is"
    ]
    winner: Annotated[int | None, "1 is black, -1 white; 0 after a tie or an abort"]
    previous_score: Annotated[Score | None, "Of this room's game before"]
    duel: bool
    phase: Phase
    ending: Annotated[Reason | None, "Why the game ended, if it was not scored"]
    tally: Annotated[Tally | None, "The votes for the last move"]
    komi: float
    handicap: Annotated[int, "Black's starting stones"]
    times: Annotated[
        Times | None, "Each colour's seconds when this turn began, periods included"
    ]
    dead: Annotated[tuple[int, ...], "The stones marked as dead"]
    proposal: Annotated[tuple[int, ...] | None, "The server's first value of `dead`"]
    count: Annotated[Score | None, "While marking: the score if both accept"]
    accepted: Annotated[tuple[Colour, ...], "Who has accepted `dead`"]
    mark_changes: Annotated[int, "How often players have changed `dead`"]
    markings_left: Annotated[
        int, "How often dead stones can still be marked. At 0 every stone is alive"
    ]
    japanese: Annotated[bool, "Whether the count is of territory, and not of area"]
    refunds: Annotated[
        Sides, "Japanese rules: points for stones after the last marking"
    ]
    byoyomi: Annotated[Byoyomi | None, "The periods that each colour began with"]
    turnout: Annotated[int, "Votes so far in this round; at least, above 50 players"]
    review: Annotated[ReviewView | None, "After the game: what a player shows"]
    mine: Mine | None

    @property
    def after_pass(self) -> bool:
        return self.last is not None and self.last.move == PASS

    @property
    def white_bonus(self) -> float:
        """What to add to White's area, for the difference that the count would give."""
        if not self.japanese:
            return self.komi + self.handicap
        # Territory and prisoners are the area less a point for each stone played.
        played = sum(self.board) + self.captures.white - self.captures.black
        return self.komi + played - self.refunds.black + self.refunds.white

    def lead(self, black_less_white: float) -> float:
        """How far the colour on turn is ahead, given the difference on the board."""
        return self.turn * (black_less_white - self.white_bonus)


def view_of(state: State, player: int | None) -> View:
    position, phase, time = state.position, state.phase, state.time
    marking = state.marking or Marking()
    counted = scoring.count(state, marking.dead) if phase is Phase.MARKING else None
    timed = time is not None and time.running is not None
    return View(
        size=position.size,
        board=position.colours,
        turn=position.turn,
        open_points=position.open_points if phase is Phase.PLAYING else (),
        clock=Clock.GAME if timed else state.clock,
        moves=state.moves,
        last=state.last,
        captures=state.captures,
        team_sizes=state.team_sizes,
        score=state.score,
        owners=counted.owners if counted else state.owners,
        winner=state.winner,
        previous_score=state.previous_score,
        duel=state.options.duel,
        phase=phase,
        ending=state.ending,
        tally=state.tally,
        komi=state.options.komi_in_force,
        handicap=state.options.handicap_stones,
        times=Times(time.remaining[BLACK], time.remaining[WHITE]) if time else None,
        dead=marking.dead,
        proposal=marking.proposal,
        count=counted.score if counted else None,
        accepted=marking.accepted,
        mark_changes=marking.changes,
        markings_left=state.markings_left,
        japanese=state.options.is_japanese,
        refunds=state.refunds,
        byoyomi=state.options.byoyomi,
        turnout=state.turnout,
        review=review.view_of(state),
        mine=None if player is None else mine_of(state, player),
    )


def mine_of(state: State, player: int) -> Mine:
    return _mine(state.teams.get(player), state.votes.get(player))


_mine = cache(Mine)
