"""Counting the board, by area or by territory."""

from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, EMPTY, WHITE
from gameserv.games.go.model import NOBODY, State
from gameserv.games.go.seki import seki_eyes


def count(state: State, dead: tuple[int, ...] = ()) -> m.Scored:
    """The score with the `dead` stones taken off."""
    options = state.options
    if options.is_japanese:
        owners, black, white = _territory(state, dead)
    else:
        owners = state.position.without(dead).owners()
        black = owners.count(BLACK)
        white = owners.count(WHITE) + options.handicap_stones
    total = white + options.komi_in_force
    winner = NOBODY if black == total else BLACK if black > total else WHITE
    return m.Scored(m.Score(black, total, winner), owners)


def _territory(state: State, dead: tuple[int, ...]) -> tuple[tuple[int, ...], int, int]:
    position = state.position
    cleared, in_seki = position.without(dead), seki_eyes(position, dead)
    owners = tuple(
        EMPTY if point in in_seki else owner
        for point, owner in enumerate(cleared.owners())
    )
    taken = [position.colours[point] for point in dead if point not in in_seki]

    def points(colour: int) -> int:
        territory = owners.count(colour) - cleared.colours.count(colour)
        prisoners = state.captures.of(colour) + taken.count(-colour)
        return territory + prisoners + state.refunds.of(colour)

    return owners, points(BLACK), points(WHITE)
