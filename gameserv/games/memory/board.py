"""How large the board is, and where its cards are dealt."""

from math import ceil, hypot, sqrt

from gameserv import Random
from gameserv.games.memory.model import (
    Board,
    CardSet,
    Layout,
    Options,
    Place,
    Rotation,
)

_CARD_WIDTH = 50


def board_for(options: Options) -> Board:
    card_height = 80 if options.card_set is CardSet.UPRIGHT else 50
    gap, margin, columns = _grid(options)
    rows = ceil(2 * options.pairs / columns)
    return Board(
        2 * margin + columns * (_CARD_WIDTH + gap),
        2 * margin + rows * (card_height + gap),
        _CARD_WIDTH,
        card_height,
    )


def lay_out(options: Options, board: Board, random: Random) -> tuple[Place, ...]:
    """A place for each card. It never learns the faces, so cannot betray them."""
    return tuple(
        Place(*_centre(card, options, board, random), _angle(options.rotation, random))
        for card in range(2 * options.pairs)
    )


def scatter(board: Board, random: Random) -> Place:
    return Place(*_anywhere(board, random), random.randrange(-360, 360))


def clamp(board: Board, x: float, y: float, angle: float) -> Place:
    return Place(min(max(0, x), board.width), min(max(0, y), board.height), angle)


def _grid(options: Options) -> tuple[int, int, int]:
    gap = 10 if options.layout is Layout.TIGHT else 20
    return gap, _CARD_WIDTH + gap, ceil(sqrt(2 * options.pairs))


def _centre(
    card: int, options: Options, board: Board, random: Random
) -> tuple[float, float]:
    if options.layout is Layout.STACK:
        return board.width / 2, board.height / 2
    if options.layout is Layout.CHAOTIC:
        return _anywhere(board, random)
    gap, margin, columns = _grid(options)
    row, column = divmod(card, columns)
    return (
        margin + board.card_width / 2 + column * (board.card_width + gap),
        margin + board.card_height / 2 + row * (board.card_height + gap),
    )


def _anywhere(board: Board, random: Random) -> tuple[float, float]:
    # Half a diagonal from the edge, so that no angle makes a corner overhang.
    reach = ceil(hypot(board.card_width, board.card_height) / 2)
    return (
        random.randint(reach, board.width - reach),
        random.randint(reach, board.height - reach),
    )


def _angle(rotation: Rotation, random: Random) -> float:
    match rotation:
        case Rotation.NONE:
            return 0
        case Rotation.SLIGHT:
            return random.randint(-30, 30)
        case Rotation.QUARTERS:
            return random.randint(-30, 30) + 90 * random.randrange(4)
        case Rotation.ANY:
            return random.randrange(360)
