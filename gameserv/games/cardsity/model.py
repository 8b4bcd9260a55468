"""The values of a game of Cardsity: options, commands, events, state and view."""

import re
from enum import Enum
from typing import Annotated

from attrs import frozen

from gameserv import Between, Free, Length, Map, Private, Reason, Secret

HAND_SIZE = 10
FEWEST_PLAYERS, MOST_PLAYERS = 3, 15
MOST_ROUNDS = 20
MOST_BLANKS = 10
MOST_DECKS = 10
WAIT_SECONDS = 15 * 60
BLANK = re.compile(r"_{4,}")

Cards = tuple[str, ...]

_ITS_PLAYER = Secret(lambda event, _, viewer: viewer == event.player)


@frozen
class Options:
    name: Annotated[str, Length(1, 40), "The lobby's name"] = "Cardsity"
    decks: Annotated[tuple[int, ...], Length(1, MOST_DECKS), "Deck ids"] = (1, 2)
    pick_seconds: Annotated[
        float, Between(30, 300), "The time to answer, and again to judge"
    ] = 60
    max_players: Annotated[int, Between(FEWEST_PLAYERS, MOST_PLAYERS), "Seats"] = 10
    max_rounds: Annotated[int, Between(5, MOST_ROUNDS), "Rounds that end a game"] = 10
    max_points: Annotated[int, Between(5, 25), "Points that end a game"] = 10
    jokers: Annotated[int, Between(0, 10), "Cards that each player may write"] = 2
    winner_becomes_czar: Annotated[bool, "A round's winner judges the next"] = False
    jokers_to_deck: Annotated[bool, "A written card joins the draw pile too"] = False
    wait_for_players: Annotated[
        bool, "With too few players, the game pauses and does not end"
    ] = False


@frozen
class Settings:
    pause_seconds: Annotated[
        float, Between(0), "How long a round's winner is shown"
    ] = 10
    uploads_per_minute: Annotated[
        int, Between(0), "Uploads and dry runs from one address; 0 turns the limit off"
    ] = 20
    uploads_megabytes: Annotated[
        float, Between(0), "The size of all uploaded decks; 0 turns the limit off"
    ] = 500


@frozen
class Prompt:
    text: Annotated[str, "A run of four or more underscores is a blank"]
    blanks: Annotated[int, "The cards in an answer, and the points that it wins"]


@frozen
class Deck:
    name: str
    prompts: tuple[Prompt, ...]
    cards: Cards


@frozen
class Supply:
    """What a match starts from. Rooms that choose the same deck share its `Deck`."""

    options: Options
    decks: Map[int, Deck]

    @property
    def deck_names(self) -> dict[int, str]:
        return {id: deck.name for id, deck in self.decks.items()}


@frozen
class Play:
    """Answer the prompt."""

    cards: Annotated[Cards, "Texts from your hand, in the order of the blanks"]


@frozen
class Joker:
    """Write a card of your own, which joins your hand."""

    text: Annotated[str, Length(1, 64), Free()]


@frozen
class Pick:
    """As czar, choose the winning answer."""

    answer: Annotated[int, "The `id` of one of the view's `answers`"]


@frozen
class Finish:
    """End a game that is waiting for more players."""


class Phase(Enum):
    ANSWERING = "answering"
    JUDGING = "judging"
    PAUSE = "pause"
    WAITING = "waiting"
    OVER = "over"


@frozen
class Reshuffled:
    pile: Annotated[Cards, Secret()]


@frozen
class Dealt:
    hands: Annotated[Map[int, Cards], Secret.OWN]


@frozen
class RoundOpened:
    czar: int
    prompt: Prompt
    due: float
    czars: tuple[int, ...] = ()
    """Of each round, with this one. Version 0.1 did not keep them."""


@frozen
class JokerWritten(Private):
    text: Annotated[str, _ITS_PLAYER]
    place_in_pile: Annotated[int | None, Secret()]


@frozen
class Answered:
    player: int
    cards: Annotated[Cards, _ITS_PLAYER]
    late: bool = False


@frozen
class Revealed:
    answers: tuple[Cards, ...]
    authors: Annotated[tuple[int, ...], Secret(order_only=True)]
    due: float


@frozen
class Win:
    """A round's winning answer."""

    player: int
    prompt: Prompt
    cards: Cards
    points: int
    by_chance: Annotated[bool, "The czar was absent or out of time"] = False


@frozen
class RoundWon:
    win: Win
    due: float
    leaders: tuple[int, ...] = ()
    """Who wins the game, if this pick decides it."""


@frozen
class Arrived:
    player: int


@frozen
class Departed:
    player: int
    withdraws: bool
    removed: bool = False


@frozen
class Suspended:
    """Too few can play. An unfinished round is called off, and does not count."""

    due: float


@frozen
class Finished:
    winner: int | None
    """The first leader in seat order. The classic wire names one, whatever happened."""
    tied: tuple[int, ...] = ()
    """The others with as many points."""
    reason: Reason | None = None


@frozen
class State:
    options: Options
    seats: tuple[int, ...]
    """Those who have been dealt in, and have not left."""
    prompts: Annotated[tuple[Prompt, ...], Secret()]
    pile: Annotated[Cards, Secret()]
    hands: Annotated[Map[int, Cards], Secret.OWN]
    jokers: Annotated[Map[int, int], Secret.OWN]
    points: Map[int, int]
    drawn: Annotated[Cards, Secret()] = ()
    """The deck's cards that are not in the pile. Those in no hand are the discards."""
    phase: Phase = Phase.PAUSE
    due: float | None = None
    round: int = 0
    czar: int | None = None
    prompt: Prompt | None = None
    played: Annotated[Map[int, Cards], Secret.OWN] = Map()
    answers: Map[int, Cards] = Map()
    """The revealed answers, by an id that is their place in a shuffle."""
    authors: Annotated[
        Map[int, int],
        Secret(lambda state, *_: state.phase is not Phase.JUDGING, order_only=True),
    ] = Map()
    history: tuple[Win, ...] = ()
    winner: int | None = None
    tied: tuple[int, ...] = ()
    reason: Reason | None = None
    newcomers: tuple[int, ...] = ()
    czars: tuple[int, ...] = ()
    """Of each round so far."""
    late: tuple[int, ...] = ()
    """Those for whom the clock answered this round."""
    leaders: tuple[int, ...] = ()
    """Fixed by the deciding pick, so that leaving in the last pause changes nothing."""
    short_by_removal: bool = False
    """Whether a removal has left too few players since the round opened."""

    @property
    def everybody(self) -> tuple[int, ...]:
        return self.seats + self.newcomers

    @property
    def awaited(self) -> list[int]:
        """Who has yet to answer."""
        return [s for s in self.seats if s != self.czar and s not in self.played]

    @property
    def blanks(self) -> int:
        return self.prompt.blanks if self.prompt else 0

    @property
    def is_decided(self) -> bool:
        """After a pick, whether that round was the last."""
        return (
            bool(self.leaders)
            or self.round >= self.options.max_rounds
            or any(self.points[seat] >= self.options.max_points for seat in self.seats)
        )

    @property
    def with_most_points(self) -> tuple[int, ...]:
        most = max((self.points[seat] for seat in self.seats), default=0)
        return tuple(seat for seat in self.seats if self.points[seat] == most)

    @property
    def winners(self) -> tuple[int, ...]:
        if self.winner is None or self.reason is Reason.ABORTED:
            return ()
        return self.winner, *self.tied


@frozen
class Answer:
    id: Annotated[int, "What `pick` takes; it says nothing of the author"]
    cards: Cards
    author: Annotated[int | None, "Null until the pick"]


@frozen
class Score:
    player: int
    points: int


@frozen
class Mine:
    hand: Cards
    answer: Annotated[Cards | None, "What you played this round"]
    jokers: Annotated[int, "How many cards you may still write"]
    late: Annotated[bool, "Time ran out, so `answer` was drawn at random"]


@frozen
class View:
    phase: Annotated[Phase, "What `seconds_left` counts down"]
    round: Annotated[int, "From 1"]
    czar: Annotated[int | None, "Who judges this round. They may have left"]
    prompt: Prompt | None
    scores: Annotated[tuple[Score, ...], "Of those still in the game, in seat order"]
    answered: Annotated[tuple[int, ...], "Who has answered, in seat order"]
    answers: Annotated[tuple[Answer, ...], "Shuffled; empty until judging"]
    round_winner: Annotated[int | None, "During the pause"]
    history: Annotated[tuple[Win, ...], "Each round's winning answer, oldest first"]
    winner: Annotated[int | None, "The first of the result's `winners`"]
    newcomers: Annotated[tuple[int, ...], "Who is dealt in at the next round"]
    left: Annotated[tuple[Score, ...], "The scores of those who have left"]
    missing: Annotated[int, "How many more must join before a round can begin"]
    mine: Annotated[Mine | None, "Null for a spectator"]
