"""The data of a game of memory: options, commands, events, state and view."""

from enum import Enum
from typing import Annotated, Literal

from attrs import frozen

from gameserv import Between, Length, Map, Private, Secret, Size, Streamed

MOST_PLAYERS = 100_000
_SHORTEST_TURN = 0.1

Colour = Annotated[str, "#rgb or #rrggbb"]
_CARDS = Size(lambda options: 2 * options.pairs)
_FACES = Size(lambda options: options.pairs)

Face = Annotated[int, _FACES, "The picture, from 0; two cards have each"]
Across = Annotated[float, "The card's centre, in pixels from the left"]
Down = Annotated[float, "The card's centre, in pixels from the top"]
Angle = Annotated[float, "In degrees"]


class Mode(Enum):
    CLASSIC = "classic"
    RUSH = "rush"


class CardSet(Enum):
    ARMOUR = "armour"
    COLOURS = "colours"
    UPRIGHT = "upright"
    PALETTE = "palette"


class Layout(Enum):
    TIGHT = "tight"
    LOOSE = "loose"
    STACK = "stack"
    CHAOTIC = "chaotic"


class Rotation(Enum):
    NONE = "none"
    SLIGHT = "slight"
    QUARTERS = "quarters"
    ANY = "any"


MOST_PAIRS = {
    CardSet.ARMOUR: 12,
    CardSet.COLOURS: 20,
    CardSet.UPRIGHT: 20,
    CardSet.PALETTE: 40,
}


@frozen
class Options:
    pairs: Annotated[
        int, Between(1, 40), "At most 12 of armour, and 20 of colours or upright"
    ] = 10
    mode: Annotated[Mode, "Take turns, or all rush at once"] = Mode.CLASSIC
    max_players: Annotated[int, Between(0, MOST_PLAYERS), "0 is no limit"] = 0
    card_set: Annotated[CardSet, "What the cards look like"] = CardSet.ARMOUR
    layout: Annotated[Layout, "Where the cards are dealt"] = Layout.TIGHT
    rotation: Annotated[Rotation, "How crooked the cards lie"] = Rotation.NONE
    turn_seconds: Annotated[
        float, Between(0, 86_400), "In classic, the time for two flips; 0 is no limit"
    ] = 60
    wait_for_host: Annotated[bool, "Deal only when the host starts the match"] = False

    @property
    def is_grid(self) -> bool:
        """Whether every card can be reached without moving another."""
        return self.layout in (Layout.TIGHT, Layout.LOOSE)

    def __attrs_post_init__(self) -> None:
        if 0 < self.turn_seconds < _SHORTEST_TURN:
            raise ValueError(f"must have turn_seconds 0, or at least {_SHORTEST_TURN}")
        if self.pairs > (most := MOST_PAIRS[self.card_set]):
            raise ValueError(
                f"may have at most {most} pairs with the card_set {self.card_set.value}"
            )


@frozen
class Settings:
    dialect: Annotated[
        Literal["described", "original"],
        "The classic wire as it was described, or as the original page needs it",
    ] = "described"


@frozen
class Flip:
    """Turn a card over. Cards are numbered from 0, as in the view."""

    card: Annotated[int, _CARDS]


@frozen
class Drag:
    """Move any card, at any time. Its centre is kept on the board."""

    card: int
    x: Across
    y: Down
    angle: Annotated[float | None, "In degrees; left as it is if absent"] = None


@frozen
class Recolour:
    """Change your own colour."""

    colour: Colour


@frozen
class Board:
    """Sizes in pixels."""

    width: int
    height: int
    card_width: int
    card_height: int


@frozen
class Place:
    x: float
    y: float
    angle: float


@frozen
class Seated:
    player: int
    colour: str


@frozen
class Unseated:
    player: int
    keeps_points: bool = False
    removed: bool = False


@frozen
class Recoloured:
    player: int
    colour: str


@frozen
class AbsenceNoted:
    player: int
    since: float | None


@frozen
class Flipped:
    player: int
    card: int
    face: int


_FLIPPERS_OWN = Secret(lambda event, _, viewer: viewer == event.player)


@frozen
class Peeked(Private):
    """A flip in rush."""

    card: Annotated[int, _FLIPPERS_OWN]
    face: Annotated[int, _FLIPPERS_OWN]


@frozen
class PutBack:
    """A first card is closed with no second."""

    player: int
    card: int


@frozen
class Missed:
    player: int


@frozen
class Matched:
    player: int
    cards: tuple[int, ...]
    points: int
    combo: bool
    scattered: Map[int, Place]
    outrun: Annotated[tuple[int, ...], Secret()]
    """The others who held one of the cards, and let go."""


@frozen
class TurnPassed:
    giver: int | None
    taker: int | None


@frozen
class Dragged(Streamed):
    card: int
    place: Place


@frozen
class ClockSet:
    due: float | None


@frozen
class ContestBegan:
    pass


@frozen
class Won:
    """The last pair is found. The classic wire names `player` as the only winner."""

    player: int


@frozen
class Seat:
    player: int
    colour: Colour
    points: int = 0
    misses: int = 0
    attempts: Annotated[int, "Matches and misses together"] = 0


@frozen
class Attempt:
    number: int
    player: int
    cards: tuple[int, ...]
    points: int = 0
    combo: bool = False


def _may_know_face(state: "State", card: int, viewer: int | None) -> bool:
    attempts = [state.attempts.get(viewer), None if state.rush else state.last]
    holders = [viewer] if state.rush else list(state.held)
    return (
        card in state.scored
        or any(card in state.held.get(holder, ()) for holder in holders)
        or any(card in attempt.cards for attempt in attempts if attempt)
    )


_OWN_IN_RUSH = Secret(lambda state, player, viewer: player == viewer or not state.rush)


@frozen
class State:
    options: Options
    board: Board
    faces: Annotated[tuple[int, ...], Secret(_may_know_face)]
    places: tuple[Place, ...]
    seats: Map[int, Seat] = Map()
    order: tuple[int, ...] = ()
    turn: int | None = None
    held: Annotated[Map[int, tuple[int, ...]], _OWN_IN_RUSH] = Map()
    scored: Map[int, int] = Map()
    """Who took each card."""
    attempts: Annotated[Map[int, Attempt], _OWN_IN_RUSH] = Map()
    """Each player's latest."""
    attempt_count: int = 0
    last: Attempt | None = None
    """The latest attempt that everybody saw."""
    absent_since: Map[int, float] = Map()
    due: float | None = None
    winner: int | None = None
    departed: Map[int, Seat] = Map()
    """Those who left after they had scored."""
    removed: frozenset[int] = frozenset()
    """Which of `departed` did not choose to leave, and so can still win."""
    contest: bool = False
    """Whether the result counts outside the room."""

    @property
    def rush(self) -> bool:
        return self.options.mode is Mode.RUSH

    def may_play(self, player: int) -> bool:
        return self.rush or player == self.turn


@frozen
class Card:
    card: int
    x: Across
    y: Down
    angle: Angle
    face: Annotated[int | None, _FACES, "Null unless scored, or held in classic"]
    held_by: Annotated[int | None, "In classic: who has it open as their first card"]
    scored_by: Annotated[int | None, "They may have left since"]


@frozen
class OpenCard:
    card: Annotated[int, _CARDS]
    face: Face


@frozen
class Pair:
    """Two cards that were flipped."""

    number: Annotated[int, "Grows with each attempt of the match, to tell a new one"]
    player: int
    cards: Annotated[tuple[OpenCard, ...], Length(2, 2), "In the order flipped"]
    points: Annotated[int, "What it earned: 0 for a miss"]
    combo: bool


@frozen
class Mine:
    held: Annotated[OpenCard | None, "Your first card; in rush only you see it"]
    last: Annotated[Pair | None, "Your latest attempt"]


@frozen
class View:
    mode: Mode
    card_set: CardSet
    colours: Annotated[tuple[str, ...], "A #rrggbb for each face"]
    board: Board
    cards: Annotated[tuple[Card, ...], _CARDS]
    pairs_left: int
    seats: Annotated[tuple[Seat, ...], "In the order of play"]
    turn: Annotated[int | None, "Null in rush, and at an empty table"]
    last: Annotated[Pair | None, "The latest attempt; in rush, the latest match"]
    winner: Annotated[int | None, "One best player still here; `result` has ties"]
    departed: Annotated[tuple[Seat, ...], "Those who left after they had scored"]
    mine: Mine | None
