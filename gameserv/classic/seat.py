"""A classic connection's place in a room."""

from typing import Any

from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.state import Change
from gameserv.rooms.live.preparing import Preparer
from gameserv.rooms.live.room import Reply, Room, ignore


class Seat:
    """Acts for one player. The player counts as connected until `release`."""

    __slots__ = ("_preparer", "player", "room")

    def __init__(self, room: Room, player: int, preparer: Preparer) -> None:
        self.room = room
        self.player = player
        self._preparer = preparer

    def send(self, command: Any, reply: Reply = ignore) -> None:
        """Send a command of the game. `reply` gets its `Change` or its `Refusal`."""
        self.room.propose(operations.command(self.player, command), reply)

    async def ask(self, command: Any) -> Change:
        """Send any command, a room's too, and wait for it. It raises the refusal."""
        room = self.room
        return await room.ask(
            await self._preparer.operation_for(room, self.player, command)
        )

    def refuse(self, refusal: Refusal, reply: Reply) -> None:
        """Give `reply` the wire's own refusal, after earlier commands' answers."""
        self.room.propose(operations.refuse(refusal.code, refusal.message), reply)

    def say(self, text: str) -> None:
        self.room.say(self.player, text)

    def release(self) -> None:
        """The connection is gone. The player's `Hold` decides whether they leave."""
        self.room.presence.detach(self.player)

    def resume(self) -> None:
        """The player has a connection again."""
        self.room.presence.attach(self.player)
