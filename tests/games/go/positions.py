from attrs import evolve

from gameserv.games.go.board import BLACK, Position
from gameserv.games.go.model import Options, Pass
from gameserv.games.go.rules import Go
from gameserv.testing import Sandbox

# Black has 54 points and White 27, once the lone white stone on 38 is taken off.
INVADED = """
    .....XO..
    .....XO..
    .....XO..
    .....XO..
    ..O..XO..
    .....XO..
    .....XO..
    .....XO..
    .....XO..
"""
# In the top left corner, each colour has one eye, and they share a liberty.
SEKI = """
    .X.O.OX..
    XXOOOOX..
    OOXXXXX..
    .OOX.....
    ..OX..X..
    ..OX.....
    ..OX.....
    ..OX.....
    ..OX.....
"""
BLACK_WALL = tuple(range(5, 81, 9))


def position(picture, turn=BLACK):
    rows = picture.split()
    return Position(len(rows), "".join(rows), turn)


def duel(picture=None, turn=BLACK, moves=0, **options):
    """Player 0 has Black and player 1 White."""
    go = Sandbox(Go, 2, Options(duel=True, **options))
    if picture:
        go.state = evolve(go.state, position=position(picture, turn), moves=moves)
    return go


def on_turn(go):
    return next(p for p in go.players if go.view(p).mine.team == go.view().turn)


def play(go, *commands):
    for command in commands:
        go.do(on_turn(go), command)


def pass_twice(go):
    play(go, Pass(), Pass())
    if go.winners is None:
        go.run_background()
    return go
