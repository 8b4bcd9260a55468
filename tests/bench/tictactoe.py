"""The benchmark's game, through the public contract alone. It rolls on for ever."""

from attrs import frozen

from gameserv import Game, Rematch, Setup

LINES = [
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (0, 3, 6),
    (1, 4, 7),
    (2, 5, 8),
    (0, 4, 8),
    (2, 4, 6),
]


@frozen
class Mark:
    cell: int


MARKS = [Mark(cell) for cell in range(9)]


@frozen
class Grid:
    seats: tuple[int, ...]
    cells: str = "." * 9
    turn: int = 0


class TicTacToe(Game[Grid]):
    setup = Setup(players=2, rematch=Rematch.AUTOMATIC)
    commands = (Mark,)

    def start(self, options, seats, random):
        return Grid(seats)

    def legal(self, state, player):
        if state.seats[state.turn] != player:
            return []
        return [mark for mark in MARKS if state.cells[mark.cell] == "."]

    def evolve(self, state, move):
        cell = move.command.cell
        cells = state.cells[:cell] + "XO"[state.turn] + state.cells[cell + 1 :]
        return Grid(state.seats, cells, 1 - state.turn)

    def view(self, state, player):
        return {"cells": state.cells, "turn": state.turn}

    def result(self, state):
        cells = state.cells
        if any(cells[a] == cells[b] == cells[c] != "." for a, b, c in LINES):
            return [state.seats[1 - state.turn]]
        return None if "." in cells else []


class Solitaire(TicTacToe):
    """One player takes both sides, and so can send moves without waiting for any."""

    setup = Setup(players=1, rematch=Rematch.AUTOMATIC)

    def start(self, options, seats, random):
        return Grid(seats * 2)
