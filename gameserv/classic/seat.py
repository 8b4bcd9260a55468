"""A classic connection's place in a room."""

from contextlib import suppress
from typing import Any

from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.state import Change
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Reply, Room, ignore


class Seat:
    """Acts for one player. The player counts as connected until `release`."""

    __slots__ = ("_gateway", "player", "room")

    def __init__(self, room: Room, player: int, gateway: Gateway) -> None:
        self.room = room
        self.player = player
        self._gateway = gateway

    def send(self, command: Any, reply: Reply = ignore) -> None:
        """Send a command of the game. `reply` gets its `Change` or its `Refusal`."""
        self.room.propose(operations.command(self.player, command), reply)

    async def ask(self, command: Any) -> Change:
        """Send any command, a room's too, and wait for it. It raises the refusal."""
        room = self.room
        return await room.ask(
            await self._gateway.rooms.preparer.operation_for(room, self.player, command)
        )

    def refuse(self, refusal: Refusal, reply: Reply) -> None:
        """Give `reply` the wire's own refusal, after earlier commands' answers."""
        self.room.propose(operations.refuse(refusal.code, refusal.message), reply)

    def say(self, text: str) -> None:
        """A line that the room refuses, as from a muted player, is dropped."""
        with suppress(Refusal):
            self._gateway.talk.say(self.room, self.player, text)

    def release(self) -> None:
        """The connection is gone. The player's `Hold` decides whether they leave."""
        self.room.presence.detach(self.player)

    def resume(self) -> None:
        """The player has a connection again."""
        self.room.presence.attach(self.player)
