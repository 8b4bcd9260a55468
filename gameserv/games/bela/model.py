"""The data of a Bela match: options, commands, state, events and view.

A side has one column on the score sheet. With four players, side 0 is team A (seats 0
and 2) and side 1 is team B. With three players, each seat is a side.
"""

from enum import Enum
from operator import add
from typing import Annotated, Literal

from attrs import frozen

from gameserv import Between, Length, Map, Private, Secret
from gameserv.games.bela.cards import Card, Cards, Suit

LONGEST_TURN = 30 * 86_400
MOST_DEALS = 48

Ending = Literal["after_deal", "at_once"]
Beaten = Annotated[Map[int, int], "By player: the points of a declaration that lost"]
_SIDES = Length(0, 3)
BySide = Annotated[tuple[int, ...], _SIDES, "One number for each side"]


@frozen
class Options:
    players: Annotated[
        Literal[3, 4] | None, "Four in two teams, or three; by default as many as sit"
    ] = None
    target: Annotated[
        Literal[501, 701, 1001] | None,
        "The total that wins; by default 1001 for four players and 701 for three",
    ] = None
    turn_seconds: Annotated[
        float,
        Between(0, LONGEST_TURN),
        "After this long a move is made for you; 0 is never",
    ] = 0
    dialect: Annotated[
        Literal["native", "classic", "rooms"],
        "Which client's way of starting and ending a match to follow",
    ] = "native"
    pick_teams: Annotated[
        bool, "Four players pick their teams; otherwise the seat order decides them"
    ] = False
    ending: Annotated[
        Ending, "Whether the deal in which a total reaches the target is played out"
    ] = "after_deal"
    deals: Annotated[
        Annotated[int, Between(1, MOST_DEALS)] | None,
        "Play so many deals; `target` and `ending` then have no effect",
    ] = None
    declarations: Annotated[bool, "Whether runs, fours and bela count"] = True


@frozen
class Settings:
    pause_seconds: Annotated[
        float,
        Between(0),
        "How long a finished trick stays visible; other pauses are multiples of it",
    ] = 2
    origins: Annotated[
        str, "Web origins that may use Socket.IO, with commas between; by default all"
    ] = ""


@frozen
class Pass:
    """Name no trumps. The dealer may not."""


@frozen
class CallTrump:
    """Name trumps."""

    suit: Suit


@frozen
class Discard:
    """With three players, the caller discards two cards."""

    cards: Annotated[Cards, Length(2, 2)]


@frozen
class Declare:
    """Declare the runs and fours that these cards make; no cards declare nothing."""

    cards: Annotated[Cards, Length(0, 10)] = ()
    more: Annotated[bool, "Keep the turn if your hand has more to declare"] = False


@frozen
class Play:
    """Play a card."""

    card: Card


@frozen
class CallBela:
    """Play the king or queen of trumps while holding both, and announce bela."""

    card: Card


@frozen
class ReviewDeal:
    """See the last finished deal with open hands, and the expert's choices in it."""


class Phase(Enum):
    DEALING = "dealing"
    BIDDING = "bidding"
    DISCARDING = "discarding"
    DECLARING = "declaring"
    SHOWING = "showing"
    PLAYING = "playing"
    GATHERING = "gathering"
    SCORING = "scoring"
    ENDING = "ending"
    OVER = "over"


@frozen
class Declaration:
    player: int
    cards: Cards
    points: int


@frozen
class Played:
    player: int
    card: Card


@frozen
class Trick:
    cards: Annotated[tuple[Played, ...], Length(0, 4), "The lead first"] = ()
    winner: Annotated[int | None, "The player who takes it, once it is full"] = None
    points: Annotated[int, "With the winner; the last trick's 10 included"] = 0


@frozen
class Row:
    """A finished deal on the score sheet."""

    points: BySide
    caller: int | None
    trump: Suit | None
    fell: Annotated[int | None, "The caller's side, if it fell"] = None
    stiglja: Annotated[int | None, "The side that took every trick"] = None
    belot: Annotated[int | None, "The side that declared belot"] = None
    reached: Annotated[
        int | None, "The side that ended the deal by reaching the target"
    ] = None
    gained: Annotated[int | None, "The side that got a fallen caller's points"] = None


@frozen
class Summary:
    """How the points of a finished deal were counted."""

    number: Annotated[int, "The deal's number in the match, from 1"]
    row: Annotated[Row, "What is written on the score sheet"]
    shown: Annotated[tuple[Declaration, ...], "The declarations that counted"]
    taken: Annotated[tuple[int, ...], "By side: points in tricks, with the last 10"]
    discarded: BySide
    declared: Annotated[tuple[int, ...], "By side: the points of `shown`"]
    bela: BySide
    stiglja: Annotated[tuple[int, ...], "By side: the bonus for taking every trick"]
    made: Annotated[int, "What the caller's side made, before a fall or štiglja"]
    needed: Annotated[int, "The least that the caller's side had to make"]
    beaten: Beaten = Map()


@frozen
class OpenDeal:
    """A finished deal, of which nothing is secret any more."""

    number: int
    dealer: int
    opening: Annotated[Map[int, Cards], "The six cards that each player bid on"]
    hands: Annotated[Map[int, Cards], "After the call, and before the discards"]
    passed: tuple[int, ...]
    caller: int
    trump: Suit
    discards: Cards
    submitted: Map[int, Cards]
    bela: int | None
    tricks: Annotated[tuple[Trick, ...], "The last has no winner if it was cut short"]


@frozen
class Advice:
    """The expert's choices in a deal, only where they differ from the players'."""

    bids: Annotated[Map[int, Suit | None], "By player: a suit, or null to pass"]
    discards: Cards
    cards: Annotated[Map[str, Card], "By the card that was played"]


@frozen
class Review:
    deal: OpenDeal
    advice: Annotated[Advice | None, "Null until the expert has answered"] = None


@frozen
class Deal:
    dealer: int
    hands: Annotated[Map[int, Cards], Secret.OWN]
    covered: Annotated[Map[int, Cards], Secret()]
    talon: Annotated[Cards, Secret()]
    taken: BySide
    tricks: BySide
    declared: Annotated[tuple[int, ...], "Winning declarations and bela, by side"]
    passed: tuple[int, ...] = ()
    trump: Suit | None = None
    caller: int | None = None
    discards: Annotated[
        Cards, Secret(lambda deal, _, viewer: viewer == deal.caller)
    ] = ()
    submitted: Annotated[Map[int, Cards], Secret.OWN] = Map()
    announced: Map[int, int] = Map()
    shown: tuple[Declaration, ...] = ()
    bela: int | None = None
    trick: Trick = Trick()
    outcome: Row | None = None
    gathered: tuple[Trick, ...] | None = None
    """None in a deal that was stored without its history, and so has no review."""
    opening: Annotated[Map[int, Cards], Secret.OWN] = Map()
    """The cards that a player had before the covered ones were turned up."""

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(map(add, self.taken, self.declared))


@frozen
class State:
    options: Options
    seats: tuple[int, ...]
    target: int
    deal: Deal
    phase: Phase = Phase.DEALING
    turn: int | None = None
    due: float | None = None
    last_trick: Trick | None = None
    sheet: tuple[Row, ...] = ()
    winners: tuple[int, ...] = ()
    quitter: int | None = None
    summary: Summary | None = None
    review: Review | None = None
    reviewers: tuple[int, ...] = ()

    @property
    def sides(self) -> int:
        return len(self.deal.taken)

    @property
    def totals(self) -> tuple[int, ...]:
        columns = zip(*[row.points for row in self.sheet], strict=True)
        return tuple(map(sum, columns)) or (0,) * self.sides

    def side_of(self, player: int | None) -> int:
        return self.seats.index(player) % self.sides

    def after(self, player: int) -> int:
        return self.seats[(self.seats.index(player) + 1) % len(self.seats)]


_MOVERS_OWN = Secret(lambda event, _, viewer: viewer == event.player)


@frozen
class Dealt:
    deal: Deal


@frozen
class PhaseSet:
    """The game waits for a player's move or, with no player, for a pause to end."""

    phase: Phase
    turn: int | None
    due: float | None


@frozen
class Passed:
    player: int


@frozen
class TrumpCalled:
    player: int
    suit: Suit


@frozen
class Discarded:
    player: int
    cards: Annotated[Cards, _MOVERS_OWN]


@frozen
class Submitted:
    player: int
    cards: Annotated[Cards, _MOVERS_OWN]


@frozen
class Announced:
    player: int
    points: int


@frozen
class Shown:
    declarations: tuple[Declaration, ...]
    points: BySide


@frozen
class BelaCalled:
    player: int
    points: int


@frozen
class CardPlayed:
    player: int
    card: Card


@frozen
class TrickWon:
    winner: int
    points: int


@frozen
class TrickGathered:
    pass


@frozen
class Scored:
    row: Row
    summary: Summary | None = None


@frozen
class Written:
    """The deal's outcome goes on the sheet, and perhaps decides the match."""

    row: Row
    winners: tuple[int, ...]


@frozen
class LastDealCalled:
    """Time is up, so the match ends with this deal."""


@frozen
class Abandoned:
    """The match ends early because of `player`. With no winners it is aborted."""

    player: int
    winners: tuple[int, ...]


@frozen
class ReviewOpened(Private):
    pass


@frozen
class Advised:
    advice: Advice


@frozen
class Seat:
    player: int
    side: Annotated[int, "Of four, 0 is team A and 1 team B; of three, the seat"]
    cards: Annotated[int, "How many they hold, covered ones too"]
    passed: bool
    announced: Annotated[
        int | None, "Their best declaration's points, or 0; null before their turn"
    ]


@frozen
class View:
    phase: Phase
    target: Annotated[int | None, "Null with a fixed number of `deals`"]
    deals: int | None
    ending: Ending
    declarations: Annotated[bool, "Whether runs, fours and bela count"]
    seats: Annotated[tuple[Seat, ...], Length(3, 4), "In order of play"]
    dealer: Annotated[int, "A player, as are `turn`, `caller` and `bela`"]
    turn: Annotated[int | None, "Null during a pause"]
    trump: Suit | None
    caller: int | None
    hand: Annotated[Cards, "The cards that you may look at, sorted"]
    covered: Annotated[int, "How many more you hold face down"]
    discards: Annotated[Cards, "What you discarded"]
    submitted: Annotated[Cards, "The cards that you have declared"]
    shown: Annotated[tuple[Declaration, ...], "The declarations that count"]
    beaten: Beaten
    bela: Annotated[int | None, "Who announced it"]
    trick: Annotated[Trick, "What lies on the table"]
    last_trick: Annotated[Trick | None, "The one gathered last, even a deal ago"]
    tricks: Annotated[tuple[int, ...], _SIDES, "Gathered in this deal, by side"]
    points: Annotated[
        tuple[int, ...],
        _SIDES,
        "So far in this deal, by side: declarations, bela and tricks",
    ]
    outcome: Annotated[Row | None, "Of this deal, from its end until the next deal"]
    sheet: Annotated[tuple[Row, ...], "Finished deals, oldest first"]
    totals: BySide
    winners: Annotated[tuple[int, ...], "Players; known from the phase `ending`"]
    quitter: Annotated[int | None, "Who ended the match by leaving or resigning"]
    needed: Annotated[int, "The least that the caller's side must make in this deal"]
    summary: Annotated[Summary | None, "Of the deal that finished last"]
    declarable: Annotated[
        tuple[Declaration, ...], "Your runs and fours, while it is your turn to declare"
    ]
    barred: Annotated[
        Map[str, str], "On your turn, the refusal code of each card you may not play"
    ]
    review: Annotated[
        Review | None, "Of the deal that finished last, once you send `review_deal`"
    ]
