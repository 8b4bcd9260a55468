"""Quick play: a seat wherever others are waiting."""

from contextlib import suppress

from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.state import Status
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.joining import join_with_token
from gameserv.rooms.room import Room


class Matchmaker:
    def __init__(self, server: Gateway) -> None:
        self._server = server

    async def seat(
        self, rules: Rulebook, name: str, address: str | None
    ) -> tuple[Room, int, str]:
        """A room, and the player and token that `name` got there."""
        rooms = self._server.rooms
        # Or two who ask at once would each make a room, and wait there alone.
        async with rooms.lock(rules, "quick play"):
            for room in sorted(filter(_is_open, await rooms.in_use(rules)), key=_rank):
                with suppress(Refusal):
                    return room, *await join_with_token(room, name)
            self._server.new_rooms.charge(address)
            room = await rooms.create(rules, rules.default_options, listed=True)
            return room, *await join_with_token(room, name)


def _is_open(room: Room) -> bool:
    meta = room.head.meta
    return (
        meta.in_list
        and not meta.password_hash
        and meta.status is not Status.OVER
        # Those who waited here may have given up.
        and (room.presence.attended or not meta.players)
    )


def _rank(room: Room) -> tuple[bool, int]:
    meta = room.head.meta
    return meta.status is not Status.WAITING, -len(meta.players)
