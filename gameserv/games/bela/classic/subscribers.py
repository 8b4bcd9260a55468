"""The Socket.IO players of one room: who is sent what, and what is done for them."""

from collections.abc import Callable, Iterable

from attrs import define

from gameserv import Refusal
from gameserv.classic import (
    Change,
    Hold,
    Player,
    Room,
    RoomMeta,
    RoomState,
    Seat,
    Status,
    Subscribers,
    Transaction,
    commands,
    events,
    operation,
)
from gameserv.classic.socketio import Event, Session, Wait
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Card
from gameserv.games.bela.classic.dialects.base import (
    Dialect,
    is_broken_up,
    names_at,
    only_watches,
)
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.dialects.rooms import RoomsDialect

DIALECTS: dict[str, type[Dialect]] = {
    kind.name: kind for kind in (ClassicDialect, RoomsDialect)
}


def dialect_of(player: Player) -> type[Dialect] | None:
    """None for a player of the native API."""
    return DIALECTS.get(player.traits.get("dialect"))


def classic_players(meta: RoomMeta) -> list[Player]:
    players = () if meta.closed else meta.players
    return [player for player in players if player.hold is Hold.NAME]


@define(eq=False)
class Client:
    """A classic player, connected or not. None of this needs to outlast a restart."""

    seat: Seat
    subscribers: "BelaSubscribers"
    dialect: type[Dialect]
    on_left: Callable[[], None]
    session: Session | None = None
    seated: bool = True
    movable_until: float = 0
    offer: tuple[Card, m.Deal] | None = None
    """A card that awaits the answer about bela, and the deal as it then stood.

    Storing it would move `seq`, and so reveal a bela that is then declined.
    """

    def offered(self, state: m.State) -> Card | None:
        return self.offer[0] if self.offer and self.offer[1] is state.deal else None

    def translator(self, room_state: RoomState | None = None) -> Dialect:
        room = self.seat.room
        return self.dialect(
            room_state or room.committed,
            self.seat.player,
            self.subscribers.names,
            self.session.version if self.session else 4,
            room.settings.pause_seconds,
        )

    def disconnect(self) -> None:
        """The room now counts the grace period."""
        self.session = None
        self.seat.release()

    def dismiss(self, why: Refusal) -> None:
        if self.session is not None:
            name = self.subscribers.names[self.seat.player]
            self.session.send([self.dialect.seat_refused(name)])
        self.unseat()

    def unseat(self) -> None:
        self.session, self.seated = None, False
        self.subscribers.remove(self)
        self.on_left()


class BelaSubscribers(Subscribers[Client]):
    """Follows a room for as long as it has a seat that is held by a name."""

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self.names = names_at(room.committed.meta)

    def tidy(self, quitter: int | None = None, for_good: bool = False) -> None:
        """Let `quitter` go, then do what these clients have no message to ask for."""
        self.room.insist(_tidy(self._absent(), quitter, for_good))

    def presence_changed(self) -> None:
        if self._absent():
            self.tidy()

    def changed(self, change: Change) -> None:
        after = change.after.meta
        # A client cannot follow a change of name in the middle of a match.
        started = any(isinstance(e, events.MatchStarted) for e in change.events)
        if started or not after.match:
            self.names = self.names | names_at(after)
        self._send(change)
        for event in change.events:
            if isinstance(event, events.PlayerLeft):
                for client in self.of_player(event.player):
                    client.unseat()
        if after is not change.before.meta:
            self.tidy()

    def _send(self, change: Change) -> None:
        translated: dict[object, list[Event | Wait]] = {}
        for client in self:
            if client.session is not None:
                watches = only_watches(change, client.seat.player)
                key = client.dialect if watches else client
                if key not in translated:
                    messages = client.translator(change.after).on_change(change)
                    translated[key] = list(messages)
                client.session.send(translated[key])

    def _absent(self) -> list[int]:
        """Before the first deal, a lost connection frees the seat."""
        meta, connected = self.room.head.meta, self.room.presence.connected
        players = () if meta.match else classic_players(meta)
        return [each.id for each in players if not connected(each.id)]


@operation("bela.tidy")
def _tidy(
    transaction: Transaction, absent: list[int], quitter: int | None, for_good: bool
) -> None:
    meta = transaction.meta
    # The bundle says that it leaves whenever a match ends, before asking its user.
    if quitter is not None and (
        for_good or meta.status is not Status.OVER or quitter in meta.agreed
    ):
        transaction.leave(quitter)
    for player, reason in list(_to_remove(transaction, absent)):
        transaction.leave(player, reason=reason)
    _act_for_clients(transaction)


def _to_remove(
    transaction: Transaction, absent: list[int]
) -> Iterable[tuple[int, str]]:
    meta = transaction.meta
    for player in classic_players(meta):
        dialect = dialect_of(player)
        if is_broken_up(meta, transaction.state):
            yield player.id, "The table has closed."
        elif dialect is None or not dialect.fits(meta.options):
            yield player.id, "Their client cannot play with these options."
        elif not meta.match and player.id in absent:
            yield player.id, ""


def _act_for_clients(transaction: Transaction) -> None:
    """A classic host cannot start a match, nor a rooms client agree to another."""
    meta = transaction.meta
    if len(meta.players) != meta.options.players:
        return
    for player in classic_players(meta):
        dialect, status = dialect_of(player), transaction.meta.status
        if dialect is ClassicDialect:
            if status is Status.WAITING and player.id == meta.host:
                transaction.command(player.id, commands.Start())
        elif status is Status.OVER and player.id not in meta.agreed:
            transaction.command(player.id, commands.Rematch())
