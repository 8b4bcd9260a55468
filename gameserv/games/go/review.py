"""Going through a finished game together. It changes nothing but `State.review`."""

from collections.abc import Iterator
from typing import Annotated

from attrs import frozen

from gameserv import Refusal, evolve
from gameserv.games.go import model as m
from gameserv.games.go import moves
from gameserv.games.go.board import EMPTY, Position
from gameserv.games.go.model import PASS, LastMove, State


@frozen
class ReviewView:
    presenter: Annotated[int, "The player who chose what is shown"]
    move: Annotated[int, "How many of the game's moves are on the board"]
    trial: Annotated[tuple[int, ...], "The moves tried from there; -1 is a pass"]
    board: tuple[int, ...]
    numbers: Annotated[
        tuple[int, ...], "By point: its stone's move, or 0. Trial moves count on"
    ]
    turn: m.Colour
    last: LastMove | None
    captures: m.Sides
    open_points: Annotated[tuple[int, ...], "Where the next trial stone may go"]


def may(state: State) -> Iterator[m.Show]:
    if state.record:
        yield m.Show(0)


def decide(state: State, player: int | None, command: m.Show) -> list[m.ReviewSet]:
    if player is None:
        raise Refusal("forbidden", "Only a player may do that.")
    if state.winner is None or not state.record:
        raise Refusal("no_review", "Only a finished game with moves can be reviewed.")
    if command.move is None:
        return [m.ReviewSet(None)] if state.review else []
    record = state.recorded
    if not 0 <= command.move <= len(record):
        raise Refusal("no_such_move", f"The game has {len(record)} moves.")
    position, trial = _position_at(state.options, record, command.move), []
    for point in command.trial:
        if point != PASS:
            moves.require_open(position, point)
        trial.append(LastMove(position.turn, point, _captures(position, point)))
        position = _after(position, trial[-1])
    return [m.ReviewSet(m.Review(player, command.move, tuple(trial)))]


def view_of(state: State) -> ReviewView | None:
    if (review := state.review) is None:
        return None
    record = state.recorded
    position = _position_at(state.options, record, review.move)
    for move in review.trial:
        position = _after(position, move)
    played = (*record[: review.move], *review.trial)
    numbers, captures = [0] * position.size**2, m.Sides()
    for number, move in enumerate(played, 1):
        if move.move != PASS:
            numbers[move.move] = number
        for point in move.captured:
            numbers[point] = 0
        captures = captures.plus(move.team, len(move.captured))
    return ReviewView(
        presenter=review.presenter,
        move=review.move,
        trial=tuple(move.move for move in review.trial),
        board=position.colours,
        numbers=tuple(numbers),
        turn=position.turn,
        last=played[-1] if played else None,
        captures=captures,
        open_points=position.open_points if len(review.trial) < m.MOST_TRIED else (),
    )


def _position_at(options: m.Options, record: list[LastMove], count: int) -> Position:
    """It remembers one earlier board, for a ko. A long game's all would be slow."""
    position = Position.with_handicap(options.size, options.handicap_stones)
    if count:
        *earlier, last = record[:count]
        colours = list(position.colours)
        for move in earlier:
            if move.move != PASS:
                colours[move.move] = move.team
            for point in move.captured:
                colours[point] = EMPTY
        position = _after(Position.of(options.size, colours, last.team), last)
    # After a dispute under Japanese rules, one colour may have moved twice.
    return evolve(position, turn=record[count].team) if record[count:] else position


def _captures(position: Position, point: int) -> tuple[int, ...]:
    return () if point == PASS else position.captures(point)


def _after(position: Position, move: LastMove) -> Position:
    if move.move == PASS:
        return position.passed()
    return position.placed(move.move, move.captured)
