"""The values of a game of Go: options, commands, events and state."""

from enum import Enum
from typing import Annotated, Literal

from attrs import frozen

from gameserv import (
    Between,
    FischerClock,
    Free,
    Length,
    Map,
    Private,
    Reason,
    Secret,
    Size,
)
from gameserv.games.go.board import BLACK, Position

PASS = -1
NOBODY = 0
"""The winner of a tie or of an aborted game."""
DAY = 86_400
MOST_TRIED = 60
"""Trial moves in a review."""
_MOST_RESUMPTIONS = 2
"""After these, two passes end the game with every stone alive."""

POINTS = Size(lambda options: options.size**2)

Colour = Annotated[int, "1 is black, -1 white"]
Choice = Annotated[int, "A point, or -1 for a pass"]


class _HalfPoints(Between):
    def check(self, number: float) -> None:
        super().check(number)
        if number % 0.5:
            raise ValueError("must be a multiple of 0.5")


@frozen
class Byoyomi:
    periods: int
    seconds: int

    @property
    def total(self) -> int:
        return self.periods * self.seconds


@frozen
class Options:
    size: Annotated[Literal[9, 13, 19], "Lines on the board"] = 9
    teams: Annotated[bool, "Split the players into black and white"] = False
    silence_passes: Annotated[bool, "With teams: a long silence is a pass"] = False
    duel: Annotated[bool, "Two players, one against the other; overrides teams"] = False
    rules: Annotated[
        Literal["chinese", "japanese"],
        "In a duel: count area, or territory and prisoners",
    ] = "chinese"
    black: Annotated[
        Literal["host", "guest", "random"],
        "In a duel: who has Black; the host is the first seat",
    ] = "host"
    komi: Annotated[
        float | None,
        _HalfPoints(-150, 150),
        "In a duel: points added for White; by default 7.5, or 6.5 under Japanese "
        "rules, or 0.5 with a handicap",
    ] = None
    handicap: Annotated[
        int, Between(0, 9), "In a duel: Black's starting stones; 1 only lowers the komi"
    ] = 0
    clock_seconds: Annotated[
        float | None,
        Between(0, 365 * DAY),
        "In a duel: each player's time for the game; null or 0 for no clock",
    ] = None
    periods: Annotated[
        int,
        Between(0, 30),
        "In a duel: byo-yomi periods after clock_seconds; overrides the increment",
    ] = 0
    period_seconds: Annotated[
        int, Between(1, DAY), "With periods: the length of each"
    ] = 30
    increment_seconds: Annotated[
        float, Between(0, 30 * DAY), "With clock_seconds: the time gained by each move"
    ] = 0
    days_per_move: Annotated[
        int | None, Between(1, 30), "In a duel: days for each move; overrides the clock"
    ] = None

    @property
    def is_japanese(self) -> bool:
        return self.duel and self.rules == "japanese"

    @property
    def byoyomi(self) -> Byoyomi | None:
        if self.duel and self.periods and not self.days_per_move:
            return Byoyomi(self.periods, self.period_seconds)
        return None

    @property
    def has_teams(self) -> bool:
        return self.duel or self.teams

    @property
    def handicap_stones(self) -> int:
        return self.handicap if self.duel and self.handicap > 1 else 0

    @property
    def komi_in_force(self) -> float:
        if self.duel and self.komi is not None:
            return self.komi
        if self.duel and self.handicap:
            return 0.5
        return 6.5 if self.is_japanese else 7.5


@frozen
class Settings:
    round_seconds: Annotated[
        float,
        Between(0.001),
        "How long voting lasts, from the turn's first vote; at least 0.001",
    ] = 10
    idle_seconds: Annotated[
        float, Between(0), "The silence that counts as a pass; 0 turns it off"
    ] = 60
    marking_seconds: Annotated[
        float,
        Between(0.001),
        "How long a duel waits for agreement on dead stones, after each change",
    ] = 120
    engine: Annotated[
        str,
        "The command line of a GTP program, such as `gnugo --mode gtp`, "
        "to offer as the bot level `engine`",
    ] = ""


@frozen
class Vote:
    """Play or vote for a point: size × row + column, from the top left."""

    point: Annotated[int, POINTS]


@frozen
class Pass:
    """Pass, or vote to pass."""


@frozen
class Mark:
    """After two passes in a duel: mark the group on a point as dead, or as alive."""

    point: int


@frozen
class Accept:
    """Agree to the dead stones. The game is scored once both players have."""


@frozen
class Resume:
    """Disagree about the dead stones, and play on."""


@frozen
class Show:
    """After the game: show everybody the board at a move, with trial moves on it."""

    move: Annotated[int | None, Free(), "How many moves to show; null ends the review"]
    trial: Annotated[
        tuple[int, ...], Free(), Length(0, MOST_TRIED), "Points, or -1 for a pass"
    ] = ()


@frozen
class Proposal:
    """The dead stones that the server found. It comes from no player."""

    dead: tuple[int, ...]


class Phase(Enum):
    PLAYING = "playing"
    COUNTING = "counting"
    MARKING = "marking"
    OVER = "over"


class Clock(Enum):
    ROUND = "round"
    SILENCE = "silence"
    GAME = "game"
    MARKING = "marking"


@frozen
class Score:
    black: int
    white: float
    winner: Annotated[int, "1 is black, -1 white, 0 a tie"]


@frozen
class Votes:
    move: Choice
    count: int


@frozen
class Tally:
    voters: int
    top: Annotated[tuple[Votes, ...], "The move played, then the next five by votes"]


@frozen
class LastMove:
    team: Colour
    move: Choice
    captured: tuple[int, ...] = ()


@frozen
class Review:
    presenter: int
    move: int
    trial: tuple[LastMove, ...]


@frozen
class Voted(Private):
    choice: Annotated[int, Secret(lambda vote, _, viewer: viewer == vote.player)]


@frozen
class TeamJoined(Private):
    team: int


@frozen
class VoterLeft(Private):
    pass


@frozen
class Dated:
    """When the game began, for its record."""

    unix_time: float


@frozen
class TurnoutSet:
    voters: int


@frozen
class ClockSet:
    clock: Clock | None
    due: float | None


@frozen
class StonePlayed:
    team: int
    point: int
    captured: tuple[int, ...]
    tally: Tally | None = None


@frozen
class Passed:
    team: int
    tally: Tally | None = None


@frozen
class TimeSet:
    time: FischerClock


@frozen
class CountingBegan:
    pass


@frozen
class DeadProposed:
    dead: tuple[int, ...] | None
    """None if no proposal came in time."""


@frozen
class DeadMarked:
    dead: tuple[int, ...]


@frozen
class Accepted:
    team: int


@frozen
class Resumed:
    turn: int | None = None
    """The colour that moves next, if the rules choose one."""


@frozen
class Scored:
    score: Score
    owners: tuple[int, ...]


@frozen
class Resigned:
    """The team loses without a count."""

    team: int
    reason: Reason = Reason.ABANDONED


@frozen
class Aborted:
    pass


@frozen
class ReviewSet:
    review: Review | None


EVENTS = (
    Voted,
    TeamJoined,
    VoterLeft,
    Dated,
    TurnoutSet,
    ClockSet,
    StonePlayed,
    Passed,
    TimeSet,
    CountingBegan,
    DeadProposed,
    DeadMarked,
    Accepted,
    Resumed,
    Scored,
    Resigned,
    Aborted,
    ReviewSet,
)


@frozen
class Sides:
    black: int = 0
    white: int = 0

    def of(self, colour: int) -> int:
        return self.black if colour == BLACK else self.white

    def plus(self, colour: int, count: int) -> "Sides":
        if colour == BLACK:
            return Sides(self.black + count, self.white)
        return Sides(self.black, self.white + count)


@frozen
class Marking:
    """A duel's agreement on dead stones."""

    counting: bool = True
    """Whether the proposal is still awaited."""
    dead: tuple[int, ...] = ()
    proposal: tuple[int, ...] | None = None
    """The dead stones that the server found, if it did so in time."""
    changes: int = 0
    accepted: tuple[int, ...] = ()


@frozen
class State:
    options: Options
    position: Position
    teams: Map[int, int] = Map()
    team_sizes: Sides = Sides()
    votes: Annotated[Map[int, int], Secret.OWN] = Map()
    clock: Clock | None = None
    due: float | None = None
    moves: int = 0
    last: LastMove | None = None
    captures: Sides = Sides()
    score: Score | None = None
    owners: tuple[int, ...] | None = None
    winner: int | None = None
    previous_score: Score | None = None
    tally: Tally | None = None
    ending: Reason | None = None
    """Why the game ended, if it was not scored."""
    time: FischerClock | None = None
    marking: Marking | None = None
    resumptions: int = 0
    refunds: Sides = Sides()
    """Under Japanese rules: the stones played since the last marking, a point each."""
    turnout: int = 0
    """How many votes everybody has been told of in this round."""
    record: str | None = None
    """A line for each move, as text is quick to store. None if none were kept."""
    review: Review | None = None

    @property
    def recorded(self) -> list[LastMove]:
        lines = [map(int, line.split()) for line in (self.record or "").splitlines()]
        return [LastMove(next(each), next(each), tuple(each)) for each in lines]

    @property
    def markings_left(self) -> int:
        return _MOST_RESUMPTIONS - self.resumptions if self.options.duel else 0

    @property
    def phase(self) -> Phase:
        if self.winner is not None:
            return Phase.OVER
        if self.marking is None:
            return Phase.PLAYING
        return Phase.COUNTING if self.marking.counting else Phase.MARKING

    @property
    def after_pass(self) -> bool:
        return self.last is not None and self.last.move == PASS
