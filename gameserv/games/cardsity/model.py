"""The values of a game of Cardsity: options, commands, events, state and view."""

import re
from collections import Counter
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


class Judge(Enum):
    CZAR = "czar"
    EVERYBODY = "everybody"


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
    judge: Annotated[Judge, "One player picks the winner, or all vote"] = Judge.CZAR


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
    """As czar, choose the winning answer. If everybody judges, vote for it."""

    answer: Annotated[int, "The `id` of one of the view's `answers`"]


@frozen
class Select:
    """Say what to play or pick for you if your time runs out."""

    cards: Annotated[Cards, Free(), "Some from your hand, or those of an answer"]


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
    czar: int | None
    prompt: Prompt
    due: float
    czars: tuple[int, ...] = ()
    """Of each round, with this one. Version 0.1 did not keep them."""


@frozen
class JokerWritten(Private):
    text: Annotated[str, _ITS_PLAYER]
    place_in_pile: Annotated[int | None, Secret()]


@frozen
class Selected(Private):
    cards: Annotated[Cards, _ITS_PLAYER]


@frozen
class Answered:
    player: int
    cards: Annotated[Cards, _ITS_PLAYER]
    late: bool = False
    selected: bool = False
    """Whether a late player had selected all these cards, so that chance drew none."""


@frozen
class Revealed:
    answers: tuple[Cards, ...]
    authors: Annotated[tuple[int, ...], Secret(order_only=True)]
    due: float
    voters: tuple[int, ...] = ()


@frozen
class Voted:
    player: int
    answer: Annotated[int, _ITS_PLAYER]


@frozen
class Win:
    """A round's winning answer."""

    player: int
    prompt: Prompt
    cards: Cards
    points: Annotated[int, "0 if chance played the cards for a player who is gone"]
    by_chance: Annotated[bool, "Nobody picked or voted in time"] = False


@frozen
class RoundWon:
    win: Win
    due: float
    leaders: tuple[int, ...] = ()
    """Who wins the game, if this pick decides it."""
    tied: tuple[Win, ...] = ()
    """The other answers with as many votes."""


@frozen
class Arrived:
    player: int


@frozen
class ConnectionNoted(Private):
    connected: bool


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
    """Those for whom chance answered this round."""
    leaders: tuple[int, ...] = ()
    """Fixed by the deciding pick, so that leaving in the last pause changes nothing."""
    short_by_removal: bool = False
    """Whether a removal has left too few players since the round opened."""
    selected: Annotated[Map[int, Cards], Secret.OWN] = Map()
    voters: tuple[int, ...] = ()
    votes: Annotated[
        Map[int, int], Secret(lambda state, *_: state.phase is not Phase.JUDGING)
    ] = Map()
    """The answer that each player has voted for."""
    ties: int = 0
    """How many wins in `history` share their round with an earlier one."""
    dropped: frozenset[int] = frozenset()
    """Those who have lost their connection, even if they are not yet away."""

    @property
    def everybody(self) -> tuple[int, ...]:
        return self.seats + self.newcomers

    @property
    def awaited(self) -> list[int]:
        """Who has yet to answer."""
        return [s for s in self.seats if s != self.czar and s not in self.played]

    @property
    def judges(self) -> list[int]:
        """Who has yet to pick or vote."""
        able = self.voters if self.czar is None else (self.czar,)
        return [
            seat
            for seat in self.seats
            if seat in able and seat not in self.votes and self.choices(seat)
        ]

    def choices(self, player: int) -> list[int]:
        """Every answer but the player's own, and any that reads the same."""
        own = self.played.get(player)
        return [id for id, cards in self.answers.items() if cards != own]

    @property
    def most_voted(self) -> list[int]:
        votes = Counter(self.votes.values())
        most = max(votes.values(), default=None)
        return [id for id in self.answers if votes[id] == most]

    @property
    def round_winners(self) -> tuple[int, ...]:
        if self.phase is not Phase.PAUSE:
            return ()
        return tuple(win.player for win in self.history[-(len(self.most_voted) or 1) :])

    @property
    def rounds_won(self) -> int:
        return len(self.history) - self.ties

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
    votes: Annotated[int | None, "Null until the vote is over, and with a czar"]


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
    selected: Annotated[Cards, "What your last `select` of this phase named"]


@frozen
class View:
    phase: Annotated[Phase, "What `seconds_left` counts down"]
    round: Annotated[int, "From 1"]
    rounds_won: Annotated[int, "The rounds that were played to their end"]
    czar: Annotated[int | None, "Null if all vote. They may have left"]
    prompt: Prompt | None
    scores: Annotated[tuple[Score, ...], "Of those still in the game, in seat order"]
    answered: Annotated[tuple[int, ...], "Who has answered, in seat order"]
    answers: Annotated[tuple[Answer, ...], "Shuffled; empty until judging"]
    judges: Annotated[tuple[int, ...], "Who has yet to pick or vote"]
    round_winner: Annotated[int | None, "The first of `round_winners`"]
    round_winners: Annotated[tuple[int, ...], "During the pause. A vote may be tied"]
    history: Annotated[tuple[Win, ...], "The winning answers, oldest first"]
    winner: Annotated[int | None, "The first of the result's `winners`"]
    newcomers: Annotated[tuple[int, ...], "Who is dealt in at the next round"]
    left: Annotated[tuple[Score, ...], "The scores of those who have left"]
    missing: Annotated[int, "How many more must join before a round can begin"]
    mine: Annotated[Mine | None, "Null for a spectator"]
