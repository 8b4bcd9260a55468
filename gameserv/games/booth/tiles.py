"""The animal parts, the tiles that stand for them, and their points."""

from enum import Enum

from attrs import frozen

SLOTS = ("Head", "Body", "Leg")


class Habitat(Enum):
    ARCTIC = "Arctic"
    DESERT = "Desert"
    GRASSLAND = "Grassland"
    RAINFOREST = "Rainforest"


class Part(Enum):
    WALRUS = "Walrus"
    VULTURE = "Vulture"
    BISON = "Bison"
    TOUCAN = "Toucan"
    AVI = "Avi"
    PENGUIN = "Penguin"
    CAMEL = "Camel"
    ZEBRA = "Zebra"
    TREE_FROG = "TreeFrog"
    POLAR_BEAR = "PolarBear"
    LIZARD = "Lizard"
    EMU = "Emu"
    LEMUR = "Lemur"


@frozen
class Tile:
    slot: int
    rfid: str
    plain_id: str | None
    """None for a tile that is not in the ordinary box."""
    points: tuple[int, int, int, int]
    """In the order of `Habitat`."""

    def score(self, habitat: Habitat) -> int:
        return self.points[list(Habitat).index(habitat)]


TILES = {
    Part.WALRUS: Tile(0, "b9111", "head1", (3, 1, 1, 2)),
    Part.VULTURE: Tile(0, "7a286", "head2", (1, 3, 3, 1)),
    Part.BISON: Tile(0, "9d5df", "head3", (1, 1, 3, 1)),
    Part.TOUCAN: Tile(0, "44552", "head4", (1, 1, 2, 3)),
    Part.AVI: Tile(0, "4bc05", None, (9, 9, 9, 9)),
    Part.PENGUIN: Tile(1, "f1ad0", "body1", (3, 1, 2, 1)),
    Part.CAMEL: Tile(1, "1bdbf", "body2", (1, 3, 2, 1)),
    Part.ZEBRA: Tile(1, "06dae", "body3", (2, 2, 3, 1)),
    Part.TREE_FROG: Tile(1, "51745", "body4", (1, 1, 2, 3)),
    Part.POLAR_BEAR: Tile(2, "9890b", "leg1", (3, 1, 2, 1)),
    Part.LIZARD: Tile(2, "70ed8", "leg2", (1, 3, 2, 3)),
    Part.EMU: Tile(2, "552b9", "leg3", (2, 2, 3, 1)),
    Part.LEMUR: Tile(2, "b622e", "leg4", (1, 1, 2, 3)),
}

BOX = tuple(
    tuple(part for part, tile in TILES.items() if tile.slot == slot and tile.plain_id)
    for slot in range(len(SLOTS))
)
"""The parts that are offered for each slot."""
