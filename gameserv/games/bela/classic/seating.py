"""Finding a client's room: by player name, by room name, or by a free seat.

Stored keys only point to rooms. The room itself decides, so a pointer that a crash
left behind is harmless.
"""

from collections.abc import Coroutine
from functools import partial
from hashlib import sha256
from typing import Any, TypeGuard

from attrs import evolve
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from gameserv import Map, Refusal
from gameserv.classic import (
    ClassicWire,
    Hold,
    Room,
    RoomMeta,
    Status,
    Transaction,
    commands,
    operation,
)
from gameserv.classic.socketio import Session
from gameserv.games.bela import model as m
from gameserv.games.bela.classic.dialects.base import Dialect, Sit
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.subscribers import (
    DIALECTS,
    BelaSubscribers,
    Client,
    classic_players,
    dialect_of,
)

MOVE_SECONDS = 10
"""How long after agreeing to a rematch a second connection may take the seat."""

# Long enough for a cluster to find that the player's node has died.
_POLLS, _POLL_SECONDS = 40, 0.25
_FILLING = "filling"
_POINTER = "pointer"
_CLASSIC = m.Options(players=4, dialect="classic")


def _is_name(name: object) -> TypeGuard[str]:
    return (
        isinstance(name, str)
        and 1 <= len(name) <= 40
        and not any(each in "<>" or "\ud800" <= each <= "\udfff" for each in name)
    )


def agree(client: Client, movable: bool) -> None:
    """Ask for a rematch, if the match is over and the player has not asked yet."""
    room, player = client.seat.room, client.seat.player
    meta = room.head.meta
    if meta.status is Status.OVER and player not in meta.agreed:
        client.movable_until = room.now() + MOVE_SECONDS if movable else 0
        room.insist(_rematch(player))


def _may_agree(client: Client) -> bool:
    meta = client.seat.room.committed.meta
    over = meta.status is Status.OVER
    return (
        client.dialect is ClassicDialect
        and over
        and client.seat.player not in meta.agreed
    )


def _sits_elsewhere(client: Client) -> bool:
    return client.session is None and client.seat.room.presence.connected(
        client.seat.player
    )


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


@operation("bela.sit")
def _sit(
    transaction: Transaction, name: str, dialect: str, key: str, capacity: int
) -> None:
    if not _has_room(transaction.meta, DIALECTS[dialect], capacity):
        raise Refusal("room_full", "This table is full.")
    if any(player.name == name for player in transaction.meta.players):
        raise _no_seat()
    transaction.join(name, Hold.NAME, traits=Map({"dialect": dialect, _POINTER: key}))
    # These clients must know beforehand how many will play.
    if transaction.meta.options.players is None:
        transaction.command(
            transaction.meta.host, commands.Configure({"players": capacity})
        )


@operation("bela.rematch")
def _rematch(transaction: Transaction, player: int) -> None:
    transaction.command(player, commands.Rematch())


class Seating:
    def __init__(self, wire: ClassicWire) -> None:
        self._wire = wire
        self._rooms = wire.rooms
        self._last_filling: Room | None = None
        _in_background(self._reload())

    async def seat(
        self, session: Session, dialect: type[Dialect], request: Sit, room_id: str
    ) -> Client:
        """Give the session a new seat or its old one; or raise `Refusal`."""
        self._wire.count_request(session.address)
        if not _is_name(request.name):
            raise _no_seat()
        # The locks keep two who arrive together from taking one name or two rooms.
        if dialect is ClassicDialect:
            async with self._rooms.lock(key := _key("player", request.name)):
                return await self._seat_classic(session, request.name, room_id, key)
        if not isinstance(request.room, str) or type(request.capacity) is not int:
            raise _no_seat()
        if request.capacity not in (3, 4):
            raise _no_seat()
        async with self._rooms.lock(key := _key("room", request.room)):
            return await self._seat_in_room(session, dialect, request, key)

    async def _seat_classic(
        self, session: Session, name: str, room_id: str, key: str
    ) -> Client:
        room = await self._follow(key)
        if room and (client := self._client_of(room, name, ClassicDialect)):
            return await self._return_to(client, session)
        if room_id:
            if (room := await self._open_room(room_id)) is None:
                raise _no_seat()
            return await self._join(room, session, name, ClassicDialect, key)
        while True:
            # Held until the seat is asked for, not stored: a crowd shares its commits.
            async with self._rooms.lock(_FILLING):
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
    ) -> Client:
        capacity = request.capacity
        room = await self._follow(key) or await self._open_room(request.room)
        if room is None:
            options = m.Options(players=capacity, dialect="rooms")
            room = await self._rooms.create(session.address, options, listed=False)
        if room.head.meta.options.players not in (None, capacity):
            raise _no_seat()
        await self._catch_up(room)
        if client := self._client_of(room, request.name, dialect):
            return await self._return_to(client, session)
        return await self._join(room, session, request.name, dialect, key, capacity)

    async def _join(
        self,
        room: Room,
        session: Session,
        name: str,
        dialect: type[Dialect],
        key: str,
        capacity: int = 4,
    ) -> Client:
        # The store works in order, so the pointer is there before the seat is.
        _in_background(self._point(key, room))
        try:
            seat = await self._rooms.join(room, _sit(name, dialect.name, key, capacity))
        except Refusal:
            self._check_soon(key)
            raise
        (client,) = self._subscribers(room).of_player(seat.player)
        client.session = session
        return client

    async def _return_to(self, client: Client, session: Session) -> Client:
        room, player = client.seat.room, client.seat.player
        for _ in range(_POLLS):
            if not _sits_elsewhere(client) or _may_agree(client):
                break
            await deferLater(self._wire.clock, _POLL_SECONDS)
        else:
            raise _no_seat()
        meta, agrees = room.committed.meta, _may_agree(client)
        moves = room.now() < client.movable_until
        # Before the first deal there is nothing to resume.
        if player not in room.head.meta.players or not meta.match:
            raise _no_seat()
        if client.session is None:
            client.seat.resume()
        elif not (agrees or moves):
            raise _no_seat()
        client.session, client.movable_until = session, 0
        translator, offer = client.translator(), client.offered(room.committed.state)
        if agrees and player not in room.head.meta.agreed:
            agree(client, movable=False)
        elif moves and isinstance(translator, ClassicDialect):
            session.send(translator.moved(offer))
        else:
            session.send(translator.resumed(offer))
        return client

    def _client_of(
        self, room: Room, name: str, dialect: type[Dialect]
    ) -> Client | None:
        for player in classic_players(room.committed.meta):
            if (player.name, dialect_of(player)) == (name, dialect):
                return self._subscribers(room).of_player(player.id)[0]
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
            room = await self._rooms.create(session.address, _CLASSIC, listed=True)
            _in_background(self._point(_FILLING, room))
        self._last_filling = room
        return room

    async def _open_room(self, id: str) -> Room | None:
        """A room by its own id. One with a password is absent to these clients."""
        room = await self._load(id)
        return None if room is None or room.head.meta.password_hash else room

    async def _load(self, id: str) -> Room | None:
        try:
            return await self._rooms.get(id)
        except Refusal as refusal:
            if refusal.code == "unavailable":
                raise
            return None

    async def _pointed_to(self, key: str) -> Room | None:
        id = await self._rooms.with_key_values(lambda stored: stored.get(key))
        return None if id is None else await self._load(id.decode())

    async def _point(self, key: str, room: Room) -> None:
        id = room.id.encode()
        await self._rooms.with_key_values(lambda stored: stored.put(key, id, room.id))

    async def _follow(self, key: str) -> Room | None:
        """The room that still has a player who came by this pointer, or drop it."""
        room = await self._pointed_to(key)
        if room is None:
            return None
        await self._catch_up(room)
        players = classic_players(room.committed.meta)
        if any(each.traits[_POINTER] == key for each in players):
            return room
        await self._rooms.with_key_values(lambda stored: stored.remove(key))
        return None

    async def _catch_up(self, room: Room) -> None:
        """Free the seats that are nobody's, and wait until all have been told."""
        if classic_players(room.head.meta):
            self._subscribers(room).tidy()
        await room.settled()

    def _subscribers(self, room: Room) -> BelaSubscribers:
        """With a `Client` for each classic player, connected here or not."""
        subscribers = BelaSubscribers.of(room)
        for player in classic_players(room.committed.meta):
            dialect = dialect_of(player)
            if dialect and not subscribers.of_player(player.id):
                seat = self._rooms.seat(room, player.id)
                on_left = partial(self._check_soon, player.traits[_POINTER])
                subscribers.add(Client(seat, subscribers, dialect, on_left), player.id)
        return subscribers

    async def _reload(self) -> None:
        """Load the rooms from before a restart, so that their grace periods run."""
        keys = await self._rooms.with_key_values(lambda stored: stored.keys(_POINTER))
        for key in keys:
            await self._check(key)

    def _check_soon(self, key: str) -> None:
        _in_background(self._check(key))

    async def _check(self, key: str) -> None:
        async with self._rooms.lock(key):
            await self._follow(key)
