"""How a playout picks its moves: answer an atari, then a shape, then at random."""

from random import Random

from gameserv.games.go.playouts.fast_board import NO_CELL, SAFE, FastBoard
from gameserv.games.go.playouts.patterns import urgent_patterns, window

_TACTICS_CHANCE = 0.9
"""Below 1, so that a playout is not wrong in the same way every time."""


def play_out(board: FastBoard, colour: int, last: int, random: Random) -> list[int]:
    """Play until both colours pass, and return the moves. `colour` begins."""
    shape, colours, free = board.geometry, board.colours, board.free
    neighbours, diagonals, corner = shape.neighbours, shape.diagonals, shape.width + 1
    patterns, mask = urgent_patterns(shape.width), window(shape.width)
    chance, safety, play = random.random, board.safety, board.play
    moves: list[int] = []
    # Several kos at once can repeat for ever.
    for _ in range(3 * len(shape.cells)):
        move = NO_CELL
        if last and chance() < _TACTICS_CHANCE:
            urgent = atari_answers(board, last, colour)
            if not urgent:
                codes = board.codes
                for cell in neighbours[last] + diagonals[last]:
                    if (
                        not colours[cell]
                        and (codes >> 2 * (cell - corner)) & mask in patterns
                        and safety(cell, colour) is SAFE
                    ):
                        urgent.append(cell)
            if urgent:
                move = urgent[int(chance() * len(urgent))]
        untried = 0 if move else len(free)
        while untried:
            index = int(chance() * untried)
            if safety(free[index], colour):
                move = free[index]
                break
            untried -= 1
            free[index], free[untried] = free[untried], free[index]
        if not move and not last and moves:
            break
        play(move, colour)
        moves.append(move)
        last, colour = move, -colour
    return moves


def atari_answers(board: FastBoard, last: int, colour: int) -> list[int]:
    """Moves that capture the stone on `last`, or save a chain that it threatens."""
    colours, heads, adjacent = board.colours, board.head, board.adjacent
    empty, answers = board.empty, []
    liberties = adjacent[heads[last]] & empty
    if not liberties & (liberties - 1) and liberties.bit_length() - 1 != board.ko:
        answers.append(liberties.bit_length() - 1)
    for near in board.geometry.neighbours[last]:
        if colours[near] == colour:
            liberties = adjacent[heads[near]] & empty
            if not liberties & (liberties - 1):
                answers += rescues(board, near)
    return answers


def rescues(board: FastBoard, cell: int) -> list[int]:
    """Moves that take the chain on `cell` out of atari: captures, then a run."""
    colours, colour = board.colours, board.colours[cell]
    moves = []
    for stone in board.stones[board.head[cell]]:
        for near in board.geometry.neighbours[stone]:
            if colours[near] == -colour:
                liberties = board.liberties(near)
                if not liberties & (liberties - 1):
                    moves.append(liberties.bit_length() - 1)
    moves.append(board.liberties(cell).bit_length() - 1)
    return [move for move in moves if board.safety(move, colour) is SAFE]
