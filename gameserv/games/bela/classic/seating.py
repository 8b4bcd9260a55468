"""Finding a client's table: by his name, by the room's name, or the one that fills.

The shelf only points to rooms. What a room says is the truth, so a pointer that a
crash left behind is harmless.
"""

from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager
from hashlib import sha256
from typing import Any, TypeGuard

from attrs import evolve
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from gameserv import Map
from gameserv.engine import commands, operations
from gameserv.engine.catalog import Rulebook
from gameserv import Refusal
from gameserv.classic import Hold, Player
from gameserv.classic import RoomMeta, Status
from gameserv.classic import Transaction
from gameserv.games.bela import model as m
from gameserv.games.bela.classic.dialects.base import Dialect, Sit
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.party import (
    DIALECTS,
    Chair,
    Party,
    dialect_of,
    guests_in,
)
from gameserv.classic.socketio import Session
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.room import Room

MOVE_SECONDS = 10
"""How long after agreeing to a rematch a second connection may take the seat."""

# Long enough for a cluster to find that the node he was connected to has died.
_LOOKS, _LOOK_SECONDS = 40, 0.25
_FILLING = "filling"
_POINTER = "pointer"
_CLASSIC = m.Options(players=4, dialect="classic")


def _is_name(name: object) -> TypeGuard[str]:
    return (
        isinstance(name, str)
        and 1 <= len(name) <= 40
        and not any(each in "<>" or "\ud800" <= each <= "\udfff" for each in name)
    )


def agree(chair: Chair, movable: bool) -> None:
    """Ask for a rematch, if the match is over and he has yet to."""
    room, player = chair.party.room, chair.player
    meta = room.head.meta
    if meta.status is Status.OVER and player not in meta.agreed:
        chair.movable_until = room.now() + MOVE_SECONDS if movable else 0
        room.insist(operations.command(player, commands.Rematch()))


def _may_agree(chair: Chair) -> bool:
    meta = chair.party.room.committed.meta
    over = meta.status is Status.OVER
    return chair.dialect is ClassicDialect and over and chair.player not in meta.agreed


def _sits_elsewhere(chair: Chair) -> bool:
    return chair.session is None and chair.party.room.presence.connected(chair.player)


def _key(kind: str, text: str) -> str:
    """Any text, of any length, as a key that any store can hold."""
    digest = sha256(text.encode(errors="surrogatepass")).hexdigest()
    return f"{_POINTER} {kind} {digest}"


def _in_background(work: Coroutine[Any, Any, None]) -> None:
    """The journal logs a failing store, which is all that could refuse this."""
    Deferred.fromCoroutine(work).addErrback(lambda failure: failure.trap(Refusal))


def _no_seat() -> Refusal:
    return Refusal("no_seat", "There is no seat for this name.")


def _has_room(meta: RoomMeta, dialect: type[Dialect], capacity: int = 4) -> bool:
    return (
        meta.status is Status.WAITING
        and not meta.closed
        and meta.options.players in (None, capacity)
        and len(meta.players) < capacity
        and dialect.fits(evolve(meta.options, players=capacity))
        and not meta.password_hash
    )


def _fills(room: Room | None) -> TypeGuard[Room]:
    return (
        room is not None
        and _has_room(room.head.meta, ClassicDialect)
        and room.head.meta.options == _CLASSIC
    )


@operations.operation("bela.sit")
def _sit(
    transaction: Transaction, name: str, dialect: str, key: str, capacity: int
) -> None:
    if not _has_room(transaction.meta, DIALECTS[dialect], capacity):
        raise Refusal("room_full", "This table takes nobody more.")
    if any(player.name == name for player in transaction.meta.players):
        raise _no_seat()
    transaction.join(name, Hold.NAME, traits=Map({"dialect": dialect, _POINTER: key}))
    # These clients must know beforehand how many will play.
    if transaction.meta.options.players is None:
        transaction.command(
            transaction.meta.host, commands.Configure({"players": capacity})
        )


class Seating:
    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        self._server = server
        self._rooms = server.rooms
        self._rules = rules
        self._parties: dict[Room, Party] = {}
        self._last_filling: Room | None = None
        _in_background(self._recall())

    async def seat(
        self, session: Session, dialect: type[Dialect], request: Sit, room_id: str
    ) -> Chair:
        """Give the session a new seat or its old one; or raise `Refusal`."""
        self._server.requests.charge(session.address)
        if not _is_name(request.name):
            raise _no_seat()
        if dialect is ClassicDialect:
            async with self._lock(key := _key("player", request.name)):
                return await self._seat_classic(session, request.name, room_id, key)
        if not isinstance(request.room, str) or type(request.capacity) is not int:
            raise _no_seat()
        if request.capacity not in (3, 4):
            raise _no_seat()
        async with self._lock(key := _key("room", request.room)):
            return await self._seat_in_room(session, dialect, request, key)

    async def _seat_classic(
        self, session: Session, name: str, room_id: str, key: str
    ) -> Chair:
        room = await self._follow(key)
        if room and (chair := self._chair_of(room, name, ClassicDialect)):
            return await self._return_to(chair, session)
        if room_id:
            if (room := await self._open_room(room_id)) is None:
                raise _no_seat()
            return await self._join(room, session, name, ClassicDialect, key)
        while True:
            # Held until the seat is asked for, not stored: a crowd shares its commits.
            async with self._lock(_FILLING):
                room = await self._filling(session)
                joining = Deferred.fromCoroutine(
                    self._join(room, session, name, ClassicDialect, key)
                )
            try:
                return await joining
            except Refusal as refusal:
                if refusal.code != "room_full":  # another node filled it first
                    raise

    async def _seat_in_room(
        self, session: Session, dialect: type[Dialect], request: Sit, key: str
    ) -> Chair:
        capacity = request.capacity
        room = await self._follow(key) or await self._open_room(request.room)
        if room is None:
            options = m.Options(players=capacity, dialect="rooms")
            room = await self._create(session, options, listed=False)
        if room.head.meta.options.players not in (None, capacity):
            raise _no_seat()
        await self._catch_up(room)
        if chair := self._chair_of(room, request.name, dialect):
            return await self._return_to(chair, session)
        return await self._join(room, session, request.name, dialect, key, capacity)

    async def _join(
        self,
        room: Room,
        session: Session,
        name: str,
        dialect: type[Dialect],
        key: str,
        capacity: int = 4,
    ) -> Chair:
        party = self._party(room)
        # The store works in order, so the pointer is there before the seat is.
        _in_background(self._point(key, room))
        party.joining += 1
        try:
            change = await room.ask(_sit(name, dialect.name, key, capacity))
        except Refusal:
            party.joining -= 1
            self._release(party, key)
            raise
        party.joining -= 1
        # The reply comes before the listeners, so he hears of his own joining.
        chair = party.chair(change.after.meta.players[change.before.meta.next_player])
        chair.session = session
        return chair

    async def _return_to(self, chair: Chair, session: Session) -> Chair:
        room, player = chair.party.room, chair.player
        for _ in range(_LOOKS):
            if not _sits_elsewhere(chair) or _may_agree(chair):
                break
            await deferLater(self._rooms.clock, _LOOK_SECONDS)
        else:
            raise _no_seat()
        meta, agrees = room.committed.meta, _may_agree(chair)
        moves = room.now() < chair.movable_until
        # Before the first deal there is nothing to resume; his drop frees the seat.
        if player not in room.head.meta.players or not meta.match:
            raise _no_seat()
        if chair.session is None:
            room.presence.attach(player)
        elif not (agrees or moves):
            raise _no_seat()
        chair.session, chair.movable_until = session, 0
        words, offer = chair.words(), chair.offered(room.committed.state)
        if agrees and player not in room.head.meta.agreed:
            agree(chair, movable=False)
        elif moves and isinstance(words, ClassicDialect):
            session.send(words.moved(offer))
        else:
            session.send(words.resumed(offer))
        return chair

    def _chair_of(self, room: Room, name: str, dialect: type[Dialect]) -> Chair | None:
        for player in guests_in(room.committed.meta):
            if (player.name, dialect_of(player)) == (name, dialect):
                return self._party(room).chair(player)
        return None

    async def _filling(self, session: Session) -> Room:
        room = self._last_filling
        if not _fills(room):
            pointed = await self._pointed_to(_FILLING)
            if pointed is not None and pointed is not room:
                await self._catch_up(pointed)
            room = pointed
        if not _fills(room):
            # Listed, so that players of the native API can find it too.
            room = await self._create(session, _CLASSIC, listed=True)
            _in_background(self._point(_FILLING, room))
        self._last_filling = room
        return room

    async def _create(self, session: Session, options: m.Options, listed: bool) -> Room:
        self._server.new_rooms.charge(session.address)
        return await self._rooms.create(self._rules, options, listed)

    async def _open_room(self, id: str) -> Room | None:
        """A room by its own id. One with a password is absent to these clients."""
        room = None if id.lower() in self._rooms.games else await self._load(id)
        return None if room is None or room.head.meta.password_hash else room

    async def _load(self, id: str) -> Room | None:
        try:
            room = await self._rooms.get(id)
        except Refusal as refusal:
            if refusal.code == "unavailable":
                raise
            return None
        return room if room.rules is self._rules else None

    async def _pointed_to(self, key: str) -> Room | None:
        id = await self._rooms.with_key_values(
            self._rules, lambda key_values: key_values.get(key)
        )
        return None if id is None else await self._load(id.decode())

    async def _point(self, key: str, room: Room) -> None:
        id = room.id.encode()
        await self._rooms.with_key_values(
            self._rules, lambda s: s.put(key, id, room.id)
        )

    async def _follow(self, key: str) -> Room | None:
        """The room that still has a player who came by this pointer, or drop it."""
        room = await self._pointed_to(key)
        if room is None:
            return None
        await self._catch_up(room)
        if any(each.traits[_POINTER] == key for each in guests_in(room.committed.meta)):
            return room
        await self._rooms.with_key_values(
            self._rules, lambda key_values: key_values.remove(key)
        )
        return None

    async def _catch_up(self, room: Room) -> None:
        """Free the seats that are nobody's, and wait until all have been told."""
        if guests_in(room.head.meta):
            self._party(room).tidy()
        await room.settled()

    def _party(self, room: Room) -> Party:
        if room not in self._parties:
            self._parties[room] = Party(room, self._left)
            room.listen(self._parties[room])
        return self._parties[room]

    def _left(self, party: Party, player: Player) -> None:
        self._release(party, player.traits[_POINTER])

    def _release(self, party: Party, key: str) -> None:
        room = party.room
        if not party.joining and not guests_in(room.committed.meta):
            room.unlisten(self._parties.pop(room, party))
        _in_background(self._check(key))

    async def _recall(self) -> None:
        """Load the tables of before a restart, so that their grace periods run."""
        keys = await self._rooms.with_key_values(
            self._rules, lambda s: s.keys(_POINTER)
        )
        for key in keys:
            await self._check(key)

    async def _check(self, key: str) -> None:
        async with self._lock(key):
            await self._follow(key)

    def _lock(self, key: str) -> AbstractAsyncContextManager[object]:
        """Or two who arrive together would both take a name, or each open a table."""
        return self._rooms.lock(self._rules, key)
