"""The values of a game of Go: options, commands, events, state and view."""

from enum import Enum
from typing import Annotated, Literal

from attrs import frozen

from gameserv import Between, Map, Private, Secret
from gameserv.games.go.board import Position

PASS = -1

Colour = Annotated[int, "1 is black, -1 white"]
Choice = Annotated[int, "A point, or -1 for a pass"]


@frozen
class Options:
    size: Annotated[Literal[9, 13, 19], "Lines on the board"] = 9
    teams: Annotated[bool, "Split the players into black and white"] = False
    silence_passes: Annotated[bool, "With teams: a long silence is a pass"] = False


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


@frozen
class Vote:
    """Vote for a point: size × row + column, from the top left."""

    point: int


@frozen
class Pass:
    """Vote to pass."""


class Clock(Enum):
    ROUND = "round"
    SILENCE = "silence"


@frozen
class Score:
    black: int
    white: float
    winner: Colour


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
class ClockSet:
    clock: Clock | None
    due: float | None


@frozen
class StonePlayed:
    team: int
    point: int
    captured: tuple[int, ...]


@frozen
class Passed:
    team: int


@frozen
class Scored:
    score: Score
    owners: tuple[int, ...]


@frozen
class Resigned:
    team: int


@frozen
class Sides:
    black: int = 0
    white: int = 0


@frozen
class LastMove:
    team: Colour
    move: Choice
    captured: tuple[int, ...] = ()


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


@frozen
class Mine:
    team: Annotated[int | None, "Your colour; null in a crowd"]
    vote: Annotated[int | None, "Your vote this round; -1 is a pass"]


@frozen
class View:
    size: int
    board: Annotated[tuple[int, ...], "1 black, -1 white, 0 empty; row by row"]
    turn: Colour
    open_points: Annotated[tuple[int, ...], "Where the colour on turn may play"]
    clock: Annotated[Clock | None, "What `seconds_left` counts down to"]
    moves: int
    last: LastMove | None
    captures: Annotated[Sides, "Stones that each colour has taken"]
    team_sizes: Sides
    score: Annotated[Score | None, "After two passes; komi included"]
    owners: Annotated[tuple[int, ...] | None, "With the score: whose each point is"]
    winner: Annotated[int | None, "With no score, the other team left"]
    previous_score: Annotated[Score | None, "Of this room's game before"]
    mine: Mine | None
