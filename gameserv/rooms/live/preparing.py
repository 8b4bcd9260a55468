"""Slow work that must be done before the engine can judge a command."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.allowed import legal
from gameserv.engine.room.commands import Configure, Rematch, Start
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.state import Status
from gameserv.rooms.admission.joining import Passwords
from gameserv.rooms.live.room import Room
from gameserv.store.access import StoreAccess
from gameserv.store.keyvalue import KeyValueStore


def is_slow(command: object) -> bool:
    """Whether a command must go through `Preparer.operation_for`."""
    return isinstance(command, Configure | Rematch | Start)


class Preparer:
    def __init__(
        self,
        db: StoreAccess,
        passwords: Passwords,
        tell_leader: Callable[[Room, Any], None],
    ) -> None:
        self._db = db
        self._passwords = passwords
        self._tell_leader = tell_leader

    async def operation_for(
        self,
        room: Room,
        player: int,
        command: Any,
        id: int | None = None,
        turn: str | None = None,
    ) -> Operation:
        """The operation that does `command`, once any slow work for it is done."""
        hashed, meta = None, room.head.meta
        if isinstance(command, Configure):
            options = room.rules.read_options(command.options, over=meta.options)
            if player == meta.host and meta.status is not Status.PLAYING:
                await self._prepare_everywhere(room, options)
            if player == meta.host and command.password is not None:
                hashed = await self._passwords.hash(command.password)
            # The operation may cross the network, and needs only the hash.
            command = Configure(command.options, command.password and "*")
        elif meta.status is not Status.PLAYING and command in legal(
            room.rules, room.head, player
        ):
            await self._prepare_everywhere(room, meta.options)
        return operations.command(player, command, id, hashed, turn)

    async def prepare(self, room: Room, options: Any) -> None:
        """Run the game's `prepare`, so that a match can start with these options."""
        if prepare := room.rules.prepare:
            made = await self._db.read(
                lambda store: prepare(options, KeyValueStore(store, room.rules.name))
            )
            current = room.head.meta.options
            room.supplies = {k: v for k, v in room.supplies.items() if k == current}
            room.supplies[options] = made

    async def prepare_if_possible(self, room: Room, options: Any) -> None:
        """A running match needs nothing more, so what it was made from may be gone."""
        with suppress(Refusal):
            await self.prepare(room, options)

    async def _prepare_everywhere(self, room: Room, options: Any) -> None:
        await self.prepare(room, options)
        if room.rules.prepare:
            self._tell_leader(room, options)
