"""The Socket.IO players of one room: who hears what, and what is done for them."""

from collections.abc import Callable, Iterable

from attrs import define

from gameserv.engine import commands, operations
from gameserv import Refusal
from gameserv.classic import events
from gameserv.classic import Hold, Player
from gameserv.classic import Change, RoomMeta, RoomState, Status
from gameserv.classic import Transaction
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Card
from gameserv.games.bela.classic.dialects.base import (
    Dialect,
    is_broken_up,
    looks_on,
    names_at,
)
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.dialects.rooms import RoomsDialect
from gameserv.classic.socketio import Event, Session, Wait
from gameserv.rooms.room import Listener, Room

DIALECTS: dict[str, type[Dialect]] = {
    kind.name: kind for kind in (ClassicDialect, RoomsDialect)
}


def dialect_of(player: Player) -> type[Dialect] | None:
    """None for a player of the native API."""
    return DIALECTS.get(player.traits.get("dialect"))


def guests_in(meta: RoomMeta) -> list[Player]:
    players = () if meta.closed else meta.players
    return [player for player in players if player.hold is Hold.NAME]


@define(eq=False)
class Chair:
    """What the wire remembers of a seat. None of it needs to outlast a restart."""

    party: "Party"
    player: int
    dialect: type[Dialect]
    session: Session | None = None
    taken: bool = True
    movable_until: float = 0
    offer: tuple[Card, m.State] | None = None
    """A card that awaits the answer about bela, and the state it was played on.

    Storing it would move `seq`, and so betray a bela that is then declined.
    """

    def offered(self, state: m.State) -> Card | None:
        return self.offer[0] if self.offer and self.offer[1] is state else None

    def words(self, room_state: RoomState | None = None) -> Dialect:
        room, names = self.party.room, self.party.names
        version = self.session.version if self.session else 4
        pause = room.settings.pause_seconds
        return self.dialect(
            room_state or room.committed, self.player, names, version, pause
        )


class Party(Listener):
    """Listens to a room for as long as it has a seat that is held by a name."""

    def __init__(self, room: Room, on_left: Callable[["Party", Player], None]) -> None:
        self.room = room
        self.names = names_at(room.committed.meta)
        self.joining = 0
        """How many seats are asked for, and not yet answered."""
        self._on_left = on_left
        self._chairs: dict[int, Chair] = {}

    def chair(self, player: Player) -> Chair:
        dialect = dialect_of(player)
        assert dialect is not None
        return self._chairs.setdefault(player.id, Chair(self, player.id, dialect))

    def stand_up(self, chair: Chair) -> None:
        """Its connection is gone; the room counts the grace period."""
        chair.session = None
        self.room.presence.detach(chair.player)

    def tidy(self, quitter: int | None = None, for_good: bool = False) -> None:
        """Let `quitter` go, then do what these clients have no message to ask for."""
        self.room.insist(_tidy(self._absent(), quitter, for_good))

    def presence_changed(self) -> None:
        if self._absent():
            self.tidy()

    def changed(self, change: Change) -> None:
        before, after = change.before.meta, change.after.meta
        # A client cannot follow a change of name in the middle of a match.
        if not after.match or any(isinstance(e, events.MatchStarted) for e in change.events):
            self.names = self.names | names_at(after)
        self._tell(change)
        for event in change.events:
            if isinstance(event, events.PlayerLeft):
                self._clear(before.players[event.player])
        if after is not before:
            self.tidy()

    def closed(self, why: Refusal) -> None:
        for chair in self._chairs.values():
            if chair.session is not None:
                name = self.names[chair.player]
                chair.session.send([chair.dialect.turned_away(name)])
        for player in self.room.committed.meta.players:
            self._clear(player)

    def _tell(self, change: Change) -> None:
        worded: dict[object, list[Event | Wait]] = {}
        for chair in list(self._chairs.values()):
            if chair.session is not None:
                whose = chair.dialect if looks_on(change, chair.player) else chair
                if whose not in worded:
                    worded[whose] = list(chair.words(change.after).told(change))
                chair.session.send(worded[whose])

    def _clear(self, player: Player) -> None:
        if player.hold is Hold.NAME:
            chair = self.chair(player)
            chair.session, chair.taken = None, False
            del self._chairs[player.id]
            self._on_left(self, player)

    def _absent(self) -> list[int]:
        """Before the first deal, a drop frees the seat."""
        meta, connected = self.room.head.meta, self.room.presence.connected
        guests = () if meta.match else guests_in(meta)
        return [each.id for each in guests if not connected(each.id)]


@operations.operation("bela.tidy")
def _tidy(
    transaction: Transaction, absent: list[int], quitter: int | None, for_good: bool
) -> None:
    meta = transaction.meta
    # The bundle says that it leaves whenever a match ends, before asking its user.
    if quitter is not None and (
        for_good or meta.status is not Status.OVER or quitter in meta.agreed
    ):
        transaction.leave(quitter)
    for player, reason in list(_unwanted(transaction, absent)):
        transaction.leave(player, reason=reason)
    _speak_for_guests(transaction)


def _unwanted(transaction: Transaction, absent: list[int]) -> Iterable[tuple[int, str]]:
    meta = transaction.meta
    for player in guests_in(meta):
        dialect = dialect_of(player)
        if is_broken_up(meta, transaction.state):
            yield player.id, "The table has closed."
        elif dialect is None or not dialect.fits(meta.options):
            yield player.id, "His client cannot play with these options."
        elif not meta.match and player.id in absent:
            yield player.id, ""


def _speak_for_guests(transaction: Transaction) -> None:
    """A classic host cannot start a match, nor a rooms client agree to another."""
    meta = transaction.meta
    if len(meta.players) != meta.options.players:
        return
    for player in guests_in(meta):
        dialect, status = dialect_of(player), transaction.meta.status
        if dialect is ClassicDialect:
            if status is Status.WAITING and player.id == meta.host:
                transaction.command(player.id, commands.Start())
        elif status is Status.OVER and player.id not in meta.agreed:
            transaction.command(player.id, commands.Rematch())
