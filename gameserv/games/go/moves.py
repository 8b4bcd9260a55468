"""Playing a move, which is the same in every kind of room."""

from gameserv import Refusal
from gameserv.games.go import model as m
from gameserv.games.go.board import Position
from gameserv.games.go.model import PASS, State

_OBJECTIONS = {
    "off_board": "That point is not on the board.",
    "occupied": "There is a stone on that point.",
    "suicide": "A stone there would have no liberty.",
    "superko": "A stone there would bring back an earlier board.",
}


def on_turn(state: State, player: int) -> bool:
    return not state.options.has_teams or state.teams.get(player) == state.position.turn


def checked_choice(state: State, player: int, command: m.Vote | m.Pass) -> int:
    """The point or `PASS` that the player asks for, if it is legal."""
    if not on_turn(state, player):
        raise Refusal("not_your_turn", "The other colour is on turn.")
    if isinstance(command, m.Pass):
        return PASS
    require_open(state.position, command.point)
    return command.point


def require_open(position: Position, point: int) -> None:
    if objection := position.objection(point):
        raise Refusal(objection, _OBJECTIONS[objection])


def play(
    state: State, choice: int, tally: m.Tally | None = None
) -> m.StonePlayed | m.Passed:
    position = state.position
    if choice == PASS:
        return m.Passed(position.turn, tally)
    return m.StonePlayed(position.turn, choice, position.captures(choice), tally)
