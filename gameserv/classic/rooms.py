"""One game's rooms, as its classic wire may use them."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

from gameserv.classic.seat import Seat
from gameserv.engine.catalog import Rulebook
from gameserv.engine.room import operations
from gameserv.engine.room.listing import Listing
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.state import Change
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room
from gameserv.rooms.stored.archive import no_such_room
from gameserv.store.keyvalue import KeyValueStore

T = TypeVar("T")


class GameRooms:
    """Each method raises a `Refusal` when it cannot do its work."""

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        self._server = server
        self._rooms = server.rooms
        self._rules = rules

    @property
    def stopping(self) -> bool:
        """Whether the server is shutting down."""
        return self._rooms.db.closed

    async def find(self, id: str, address: str | None) -> Room:
        """The room that a client names. A wrong id counts against its address."""
        return self._of_this_game(await self._server.find_room(id, address))

    async def get(self, id: str) -> Room:
        """A room whose id the wire already knows."""
        if id.lower() in self._rooms.games.keys() - {self._rules.name}:
            raise no_such_room()  # rather than open another game's standing room
        return self._of_this_game(await self._rooms.get(id))

    async def create(
        self,
        address: str | None,
        options: Any,
        listed: bool = False,
        password: str | None = None,
        then: Operation | None = None,
    ) -> Room:
        """A new room for the client at `address`. `then` is done in its first entry."""
        self._server.vet_newcomer(address)
        self._server.new_rooms.charge(address)
        return await self._rooms.create(self._rules, options, listed, password, then)

    async def join(self, room: Room, operation: Operation) -> Seat:
        """Run an operation that calls `Transaction.join` once, and take that seat.

        It returns before subscribers see the change, so the new player can see it too.
        """
        self._server.vet_newcomer(self._rooms.shares.current().address)
        change = await room.ask(operation)
        return self.seat(room, change.before.meta.next_player)

    def seat(self, room: Room, player: int) -> Seat:
        """The seat of a player who has joined already."""
        return Seat(room, player, self._server)

    async def ask_unseated(self, room: Room, command: Any) -> Change:
        """Send a command from no player, such as a button on a machine."""
        return await room.ask(operations.command(None, command))

    async def listed(self, after: int, limit: int) -> list[tuple[int, Listing]]:
        """Listed rooms with their numbers, oldest first, from past number `after`."""
        return await self._rooms.directory.listed(self._rules.name, after, limit)

    async def number_of(self, room: Room) -> int:
        """A number that no other room has had, for a protocol without text ids."""
        return await self._rooms.directory.number_of(room)

    def match_changes(self, room: Room, back: int = 0) -> AsyncIterator[Change]:
        """The changes of the latest match, or of the one `back` before that."""
        return self._rooms.history.match_changes(room, back)

    def check_space(self) -> None:
        """Refuse while the store is too full for uploads."""
        self._rooms.space.check()

    async def read_key_values(self, use: Callable[[KeyValueStore], T]) -> T:
        """`with_key_values` for calls that change nothing, which delay no commit."""
        return await self._rooms.db.read(
            lambda it: use(KeyValueStore(it, self._rules.name))
        )

    async def with_key_values(self, use: Callable[[KeyValueStore], T]) -> T:
        """Run `use` on the game's stored keys and values, in the order asked."""
        return await self._rooms.db.run(
            lambda it: use(KeyValueStore(it, self._rules.name))
        )

    def lock(self, key: str) -> AbstractAsyncContextManager[None]:
        """One caller at a time holds a key, across all nodes."""
        return self._rooms.lock(self._rules, key)

    def _of_this_game(self, room: Room) -> Room:
        if room.rules is not self._rules:
            raise no_such_room()
        return room
