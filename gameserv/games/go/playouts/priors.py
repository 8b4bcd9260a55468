"""What the search believes of each move before it has tried any."""

from collections import Counter

from gameserv.games.go.playouts.fast_board import SACRIFICE, SAFE, FastBoard
from gameserv.games.go.playouts.patterns import urgent_patterns, window
from gameserv.games.go.playouts.policy import rescues

# Each weight counts as that many playouts: won if positive, lost if negative.
_ONE_STONE, _SEVERAL_STONES = 15, 35
_PATTERN = 10
_SELF_ATARI = -20
_BY_DISTANCE_FROM_LAST = {1: 8, 2: 8, 3: 4}
_BY_LINE_IN_OPEN_AREA = {1: -30, 2: -15, 3: 10, 4: 10}
_LONGEST_LADDER = 40


def priors(board: FastBoard, colour: int, last: int) -> dict[int, int]:
    """A weight for each cell that is worth a thought."""
    shape, tactics = board.geometry, _tactics(board, colour)
    width, size = shape.width, shape.size
    patterns, mask = urgent_patterns(width), window(width)
    last_row, last_column = divmod(last, width)
    weights = {}
    for cell in board.free:
        if not (safety := board.safety(cell, colour)):
            continue
        row, column = divmod(cell, width)
        square = (board.codes >> 2 * (cell - width - 1)) & mask
        weight = tactics.get(cell, 0)
        if safety is SACRIFICE:
            weight += _SELF_ATARI
        elif square in patterns:
            weight += _PATTERN
        elif not any(
            board.colours[near]
            for near in shape.neighbours[cell] + shape.diagonals[cell]
        ):
            line = min(row, column, size + 1 - row, size + 1 - column)
            weight += _BY_LINE_IN_OPEN_AREA.get(line, 0)
        if last:
            distance = abs(row - last_row) + abs(column - last_column)
            weight += _BY_DISTANCE_FROM_LAST.get(distance, 0)
        weights[cell] = weight
    return weights


def _tactics(board: FastBoard, colour: int) -> Counter[int]:
    """Weights for captures, escapes and ladders."""
    weights: Counter[int] = Counter()
    for head in board.geometry.cells:
        if not board.colours[head] or board.head[head] != head:
            continue
        liberties = board.liberties(head)
        weight = _ONE_STONE if len(board.stones[head]) == 1 else _SEVERAL_STONES
        if board.colours[head] != colour:
            if liberties.bit_count() == 1:
                weights[liberties.bit_length() - 1] += weight
            elif liberties.bit_count() == 2:
                for move in _ladder_starts(board, head, _LONGEST_LADDER):
                    weights[move] += weight // 2
        elif liberties.bit_count() == 1:
            for move in set(rescues(board, head)):
                works = _escapes(board, head, move, _LONGEST_LADDER)
                weights[move] += weight if works else -weight
    return weights


def _ladder_starts(board: FastBoard, prey: int, depth: int) -> list[int]:
    """The ataris after which a chain with two liberties cannot get away."""
    hunter, liberties = -board.colours[prey], board.liberties(prey)
    starts = []
    for move in liberties.bit_length() - 1, (liberties & -liberties).bit_length() - 1:
        if board.safety(move, hunter) is SAFE:
            after = board.copy()
            after.play(move, hunter)
            runs = set(rescues(after, prey))
            # With a choice of ways out it is no ladder, and reading would branch.
            if after.liberties(prey).bit_count() == 1 and (
                not runs
                or (len(runs) == 1 and not _escapes(after, prey, runs.pop(), depth))
            ):
                starts.append(move)
    return starts


def _escapes(board: FastBoard, prey: int, move: int, depth: int) -> bool:
    after = board.copy()
    after.play(move, board.colours[prey])
    count = after.liberties(prey).bit_count()
    if count != 2 or not depth:
        return count >= 2
    return not _ladder_starts(after, prey, depth - 1)
