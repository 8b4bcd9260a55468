"""Finding seki: groups that live without two eyes, as neither side dares to attack."""

from gameserv.games.go.board import BLACK, EMPTY, WHITE, Position
from gameserv.games.go.point_sets import Grid, grid, members

_LARGEST_SINGLE_EYE = 6


def seki_eyes(position: Position, dead: tuple[int, ...]) -> set[int]:
    """The points that only a group in seki surrounds, with the `dead` stones off.

    Such a group is not dead, has one eye, and touches a neutral point. Players seldom
    fill the other neutral points, so a group reaches across those to its friends.
    """
    shape, cleared = grid(position.size), position.without(dead)
    empty = cleared.set_of(EMPTY)
    taken = empty ^ position.set_of(EMPTY)
    found = 0
    for colour in BLACK, WHITE:
        neutral = shape.flood(cleared.set_of(-colour), empty) & empty
        for group in shape.parts(cleared.set_of(colour) | empty):
            eyes = group & empty & ~neutral
            if group & neutral and _is_one_eye(shape, eyes, taken):
                found |= eyes
    return set(members(found))


def _is_one_eye(shape: Grid, space: int, taken: int) -> bool:
    """Whether its owner cannot divide `space`, in which `taken` are dead stones."""
    size = space.bit_count()
    if size > _LARGEST_SINGLE_EYE or len(list(shape.parts(space))) != 1:
        return False
    if size <= 2 or (size == 4 and shape.beside_two(space) & space == space):
        return True
    for point in members(space & taken):
        arms = shape.beside(1 << point) & space
        # A stone on the vital point touches all the rest, but for a square's corner.
        rest = space & ~arms & ~(1 << point)
        if rest.bit_count() <= 1 and shape.beside_two(arms) & rest == rest:
            return True
    return False
