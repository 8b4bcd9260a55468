"""What each dialect must read and send, and the helpers that both share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from attrs import frozen

from gameserv.classic import Change, Hold, RoomMeta, RoomState, Status, codec, events
from gameserv.classic.socketio import Event, Wait
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Card
from gameserv.games.bela.view import hand_of

Messages = Iterator[Event | Wait]

COVERED = "??"
TEAMS = "AB"
_OF_A_TRICK = (m.CardPlayed, m.PhaseSet, m.TrickWon, m.TrickGathered)


@frozen
class Sit:
    name: Any
    room: Any = None
    capacity: Any = 4


@frozen
class Reorder:
    names: Any


@frozen
class Move:
    """A command of the game, whose fields are yet to be checked."""

    kind: type
    fields: Mapping[str, Any]

    def command(self) -> Any:
        return codec.structure(self.fields, self.kind)


@frozen
class AnswerBela:
    card: Any
    called: Any


@frozen
class Quit:
    even_after_the_match: bool


Request = Sit | Reorder | Move | AnswerBela | Quit


def bid(suit: object) -> Move:
    return Move(m.Pass, {}) if suit == "" else Move(m.CallTrump, {"suit": suit})


def is_original(options: m.Options) -> bool:
    """These clients expect a round of declarations, and have no message for a draw."""
    return options.declarations and options.deals is None


def is_broken_up(meta: RoomMeta, state: m.State | None) -> bool:
    """Whether a player of the last match has left, which closes a classic table."""
    return state is not None and not all(each in meta.players for each in state.seats)


def only_watches(change: Change, player: int) -> bool:
    """Whether a trick goes on without this player. All such players get the same."""
    for event in change.events:
        own_card = isinstance(event, m.CardPlayed) and event.player == player
        if own_card or not isinstance(event, _OF_A_TRICK):
            return False
    return True


def names_at(meta: RoomMeta) -> dict[int, str]:
    """These clients tell players apart by name, and take a name for markup.

    The native API promises neither, so its players' names give way.
    """
    names = {each.id: each.name for each in meta.players if each.hold is Hold.NAME}
    for player in meta.players:
        if player.id not in names:
            name = plain = player.name.replace("<", "‹").replace(">", "›")
            number = 1
            while name in names.values():
                number += 1
                name = f"{plain} ({number})"
            names[player.id] = name
    return names


class Dialect(ABC):
    """Translates a room for one player. Hidden cards come only from `hand_of`."""

    name: ClassVar[str]

    def __init__(
        self,
        room_state: RoomState,
        player: int,
        names: Mapping[int, str],
        version: int,
        pause: float,
    ) -> None:
        """`version` is that of Engine.IO."""
        self.room_state = room_state
        self.state: m.State = room_state.state
        self.player = player
        self.names = names
        self.version = version
        self.pause = pause

    @property
    def deal(self) -> m.Deal:
        return self.state.deal

    @staticmethod
    @abstractmethod
    def read(event: Event) -> Request | None:
        """None for an event that means nothing in this dialect."""

    @staticmethod
    @abstractmethod
    def fits(options: m.Options) -> bool:
        """Whether its client can play at such a table."""

    @staticmethod
    @abstractmethod
    def seat_refused(name: str) -> Event: ...

    def on_change(self, change: Change) -> Messages:
        """What the player is sent for the change that led to this state."""
        meta = self.room_state.meta
        if meta is change.before.meta and meta.status is Status.PLAYING:
            return self._on_events(change)  # a move: nobody has come or gone
        return self._on_room_change(change)

    def _on_events(self, change: Change) -> Messages:
        # A client that cannot play with these options is about to be removed.
        for event in change.events if self.fits(self.room_state.meta.options) else ():
            yield from self.on_event(event, change)

    def _on_room_change(self, change: Change) -> Messages:
        if is_broken_up(change.before.meta, change.before.state):
            return
        lefts = [
            event for event in change.events if isinstance(event, events.PlayerLeft)
        ]
        own = next((left for left in lefts if left.player == self.player), None)
        begun = lefts and change.before.meta.in_match(lefts[0].player)
        if begun and lefts[0] is not own:
            yield from self.closed_by(lefts[0].player)
        elif own is None:
            yield from self._on_events(change)
        elif own.kicked or own.reason:
            yield self.seat_refused(self.names[self.player])

    @abstractmethod
    def on_event(self, event: object, change: Change) -> Messages: ...

    @abstractmethod
    def closed_by(self, quitter: int) -> Messages: ...

    @abstractmethod
    def resumed(self, offer: Card | None) -> Messages:
        """All that a client needs who comes back to a running match."""

    @abstractmethod
    def bela_offered(self, card: Card) -> Event: ...

    @abstractmethod
    def refused(self, request: Request) -> Messages: ...

    @abstractmethod
    def prompt(self) -> Messages:
        """Whose move the table awaits, if anybody's."""

    def open_prompt(self, offer: Card | None) -> Messages:
        if offer is None:
            yield from self.prompt()
        else:
            yield self.bela_offered(offer)

    def answered_a_form(self, request: Request) -> bool:
        """Whether a refused request was the answer to a form, which is now gone."""
        forms = {
            m.Pass: m.Phase.BIDDING,
            m.CallTrump: m.Phase.BIDDING,
            m.Discard: m.Phase.DISCARDING,
            m.Declare: m.Phase.DECLARING,
        }
        state = self.room_state.state
        return (
            isinstance(request, Move)
            and state is not None
            and (state.turn, state.phase) == (self.player, forms.get(request.kind))
        )

    def usernames(self) -> list[str]:
        meta = self.room_state.meta
        # Players who picked teams sit in another order than the room's.
        playing = meta.status is Status.PLAYING
        return self.named(self.state.seats if playing else meta.players.seats())

    def named(self, players: Iterable[int]) -> list[str]:
        return [self.names[player] for player in players]

    def cards(self) -> list[str]:
        hand, covered = hand_of(self.state, self.player)
        return [*hand, *[COVERED] * covered]

    def scales(self) -> list[dict[str, Any]]:
        return [
            {"hand": each.cards, "username": self.names[each.player]}
            for each in self.deal.shown
        ]

    def side_of(self, player: int) -> int:
        return self.state.side_of(player)
