"""The data of a booth: options, settings, commands, events, state and view."""

from enum import Enum
from typing import Annotated, Literal

from attrs import field, frozen

from gameserv import Between
from gameserv.games.booth.tiles import Habitat, Part

SideNumber = Annotated[int, Between(1, 2)]
SlotNumber = Annotated[int, Between(0, 2), "0 head, 1 body, 2 leg"]


class Phase(Enum):
    JOINING = "GameJoining"
    INSTRUCTIONS = "GameInstructions"
    BIOME_PICKING = "GameBiomePicking"
    BIOME_SELECTION = "GameBiomeSelection"
    IN_PROGRESS = "GameInProgress"
    TIME_UP = "GameTimeUp"
    SCORING = "GameScoring"
    WINNER = "GameWinner"
    WAITING = "GameWaiting"


PHASE_SECONDS = dict(zip(Phase, (10, 17, 7, 9, 30, 5, 10, 5, 0), strict=True))


@frozen
class Options:
    wait_for_rival: Annotated[
        bool, "Start when both sides are taken, or when the first player says so"
    ] = False


@frozen
class Settings:
    speed: Annotated[
        float, Between(0.001), "Multiplies the clock; times are told in game seconds"
    ] = 1
    dialect: Annotated[
        Literal["described", "original"],
        "`original` keeps track of tiles left on a physical booth's readers",
    ] = "described"
    key: Annotated[str, "If set, classic POSTs need it, and so nobody else plays"] = (
        field(default="", repr=False)
    )


@frozen
class Join:
    """Take a side. The first join begins a round."""

    side: SideNumber


@frozen
class PlayAlone:
    """With `wait_for_rival`, start the round without a second player."""


@frozen
class Place:
    """Place a tile. One for another slot, or an unreadable one (null), spoils it."""

    side: SideNumber
    slot: SlotNumber
    part: Part | None


@frozen
class Remove:
    side: SideNumber
    slot: SlotNumber


@frozen
class SetVolume:
    volume: Annotated[int, Between(0, 100)]


@frozen
class SetBrightness:
    brightness: Annotated[int, Between(0, 255)]


@frozen
class Reset:
    """Give up the round and wait for a join."""


@frozen
class QuickStart:
    """Skip to placing tiles, with both sides joined."""


@frozen
class Slot:
    part: Part | None = None
    spoiled: bool = False
    score: int = 0
    covered: Annotated[bool, "It holds a tile that you may not see yet"] = False


@frozen
class Side:
    joined: bool = False
    player: Annotated[int | None, "Who holds it; null for a tile station"] = None
    slots: tuple[Slot, ...] = (Slot(), Slot(), Slot())

    @property
    def total(self) -> int:
        return sum(slot.score for slot in self.slots)


@frozen
class PhaseBegan:
    phase: Phase
    at: float
    speed: float


@frozen
class HabitatDrawn:
    habitat: Habitat


@frozen
class SideCleared:
    side: int


@frozen
class SideHeld:
    side: int
    joined: bool
    player: int | None


@frozen
class SlotChanged:
    side: int
    slot: int
    now_holds: Slot


@frozen
class Adjusted:
    volume: int
    brightness: int


@frozen
class Locked:
    """The standing booth has gained or lost its key."""

    locked: bool


@frozen
class ContestBegan:
    """The round counts, so each rival takes one side, and nobody restarts it."""


@frozen
class PicksHidden:
    """From here on, a player's tiles are secret until time is up."""


@frozen
class RoundFinished:
    winners: tuple[int, ...]


@frozen
class State:
    habitat: Habitat
    phase: Phase = Phase.WAITING
    phase_began: float = 0
    speed: float = 1
    sides: tuple[Side, ...] = (Side(), Side())
    volume: int = 50
    brightness: int = 255
    locked: bool = False
    winners: tuple[int, ...] | None = None
    previous: tuple[Side, ...] | None = None
    waits_for_rival: bool = False
    hides_picks: bool = False
    contest: bool = False

    @property
    def awaits_rival(self) -> bool:
        return self.waits_for_rival and self.phase is Phase.JOINING

    @property
    def leader(self) -> int | None:
        """The side with more points at this moment."""
        first, second = (side.total for side in self.sides)
        return None if first == second else 1 if first > second else 2


@frozen
class View:
    phase: Phase
    phase_seconds: Annotated[float, "The phase's real length; 0 if it has no limit"]
    habitat: Habitat
    sides: Annotated[tuple[Side, ...], "Sides 1 and 2"]
    leader: Annotated[int | None, "The side with more visible points, if any"]
    previous: Annotated[tuple[Side, ...] | None, "The sides as the last round ended"]
    box: Annotated[tuple[tuple[Part, ...], ...], "The parts for each slot"]
    volume: int
    brightness: int
