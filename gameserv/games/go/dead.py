"""The proposal of dead stones. A group that is in doubt stays alive."""

from collections.abc import Iterator
from random import Random

from gameserv.games.go.board import EMPTY, Position
from gameserv.games.go.playouts.ownership import Ownership
from gameserv.games.go.point_sets import grid, members
from gameserv.games.go.reading import Reader
from gameserv.games.go.seki import seki_eyes

_PLAYOUT_MOVES = 36_000
"""Divided by the board's points, this is the number of playouts."""
_POSITIONS_TO_READ = 12_000


def dead_stones(
    size: int, stones: str, to_read: int = _POSITIONS_TO_READ
) -> tuple[int, ...]:
    """The same board always gives the same answer."""
    position = Position(size, stones)
    ownership = Ownership(position, Random(stones))
    for _ in range(_PLAYOUT_MOVES // size**2):
        ownership.step()
    return dead_among(position, ownership.weak_groups(), to_read)


def dead_among(position: Position, weak: list[int], to_read: int) -> tuple[int, ...]:
    """The stones of the `weak` groups that no test finds alive.

    Reading may look at `to_read` positions, some 5,000 a second.
    """
    suspects, reader = list(weak), Reader(position, to_read)
    while living := next(_living(position, suspects, reader), 0):
        suspects.remove(living)
    dead = tuple(members(sum(suspects)))
    # Stones in the eye of a seki are part of the standoff.
    return tuple(sorted(set(dead) - seki_eyes(position, dead)))


def _living(position: Position, suspects: list[int], reader: Reader) -> Iterator[int]:
    """The suspects that live even if all the others are dead."""
    shape, dead = grid(position.size), sum(suspects)
    # A dead group lies in the other's territory, so it can reach no living friend.
    for group in suspects:
        space = shape.flood(group, dead | position.set_of(EMPTY))
        if shape.beside(space) & position.set_of(position.colour_of(group)) & ~dead:
            yield group
    # The largest group in each enclosed region stands for the rest.
    covered = 0
    for group in sorted(suspects, key=int.bit_count, reverse=True):
        if not group & covered:
            others = position.set_of(-position.colour_of(group))
            region = shape.flood(group, shape.all ^ others)
            covered |= region
            if reader.survives(group, region, dead):
                yield group
