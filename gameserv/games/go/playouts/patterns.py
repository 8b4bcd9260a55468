"""The 3×3 shapes in which the centre is an urgent point for either colour."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from gameserv.games.go.board import BLACK, EMPTY, WHITE
from gameserv.games.go.playouts.fast_board import BORDER_CODE, CODES

# X and O are the two colours, either way round. x is anything but X, and o anything
# but O. A question mark is anything, and # is off the board.
_SHAPES = {
    "hane between two stones": ("XOX", "...", "???"),
    "hane that cannot be cut": ("XO.", "...", "?.?"),
    "bend": ("XO?", "X..", "x.?"),
    "diagonal attachment": (".O.", "X..", "..."),
    "open cut": ("XO?", "O.o", "?o?"),
    "peeped cut": ("XO?", "O.X", "???"),
    "push through": ("?X?", "O.O", "ooo"),
    "chase on the edge": ("X.?", "O.?", "###"),
    "block a cut on the edge": ("OX?", "X.O", "###"),
    "block on the edge": ("?X?", "x.O", "###"),
    "descend to the edge": ("?XO", "x.x", "###"),
    "cut on the edge": ("?OX", "X.O", "###"),
}


def window(width: int) -> int:
    """The mask of a 3×3 square in `FastBoard.codes`, from its top left cell."""
    return sum(0b111111 << 2 * width * row for row in range(3))


@cache
def urgent_patterns(width: int) -> frozenset[int]:
    """Every square that matches a shape, as `window` cuts it out."""
    shifts = [2 * (width * row + column) for row in range(3) for column in range(3)]
    found: set[int] = set()
    for one, other in (BLACK, WHITE), (WHITE, BLACK):
        x, o, empty = CODES[one], CODES[other], CODES[EMPTY]
        codes = {
            "X": [x],
            "O": [o],
            ".": [empty],
            "#": [BORDER_CODE],
            "x": [o, empty, BORDER_CODE],
            "o": [x, empty, BORDER_CODE],
            "?": [x, o, empty, BORDER_CODE],
        }
        for shape in _SHAPES.values():
            for marks in _symmetries(shape):
                choices = (
                    [code << shift for code in codes[mark]]
                    for mark, shift in zip(marks, shifts, strict=True)
                )
                found.update(map(sum, product(*choices)))
    return frozenset(found)


def _symmetries(rows: tuple[str, ...]) -> Iterator[str]:
    for _ in range(4):
        rows = tuple(map("".join, zip(*rows[::-1], strict=True)))
        yield "".join(rows)
        yield "".join(rows[::-1])
