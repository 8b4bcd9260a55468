"""Playing a move and counting the board, which are the same in every kind of room."""

from gameserv import Refusal
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.model import NOBODY, PASS, State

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
    if objection := state.position.objection(command.point):
        raise Refusal(objection, _OBJECTIONS[objection])
    return command.point


def play(
    state: State, choice: int, tally: m.Tally | None = None
) -> m.StonePlayed | m.Passed:
    position = state.position
    if choice == PASS:
        return m.Passed(position.turn, tally)
    return m.StonePlayed(position.turn, choice, position.captures(choice), tally)


def count(state: State, dead: tuple[int, ...] = ()) -> m.Scored:
    """The area score with the `dead` stones taken off."""
    owners, options = state.position.without(dead).owners(), state.options
    black = owners.count(BLACK)
    white = owners.count(WHITE) + options.komi_in_force + options.handicap_stones
    winner = NOBODY if black == white else BLACK if black > white else WHITE
    return m.Scored(m.Score(black, white, winner), owners)
