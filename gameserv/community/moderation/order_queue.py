"""What a `gameserv` command asks of whichever server runs on its store.

A server holds rooms in memory, so nobody else may write to them. The command queues
a request in the store instead, and the one server that removes it answers it.
"""

import secrets
from functools import partial

from attrs import frozen

from gameserv.community.moderation.orders import close_room, remove_player
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.rooms.registry import Rooms
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore

_PREFIX = "order/"


@frozen
class AdminRequest:
    room: str
    player: int | None = None
    """The one to remove; with None, the room is closed."""


class QueuedRequest:
    """The command's side."""

    def __init__(self, store: Store, request: AdminRequest) -> None:
        self._key_values = KeyValueStore.of_server(store)
        self._key = _PREFIX + secrets.token_hex(8)
        self._key_values.put(self._key, codec.encode(request))

    def withdraw(self) -> bool:
        """False if it is too late."""
        return self._key_values.remove(self._key)

    def is_done(self) -> bool:
        """Raises the server's refusal."""
        answer = self._key_values.get(_answer_to(self._key))
        if answer is None:
            return False
        self._key_values.remove(_answer_to(self._key))
        if answer:
            raise Refusal(*codec.parse(answer))
        return True


async def carry_out(rooms: Rooms, request: AdminRequest) -> None:
    if request.player is None:
        await close_room(rooms, request.room)
    else:
        await remove_player(rooms, request.room, request.player)


async def carry_out_queued(rooms: Rooms) -> None:
    for key in await rooms.db.run(
        lambda store: KeyValueStore.of_server(store).keys(_PREFIX)
    ):
        if request := await rooms.db.run(partial(_take, key)):
            answer = b""
            try:
                await carry_out(
                    rooms, codec.structure(codec.parse(request), AdminRequest)
                )
            except Refusal as refusal:
                answer = codec.encode([refusal.code, refusal.message])
            await rooms.db.run(partial(_answer, key, answer))


def _take(key: str, store: Store) -> bytes | None:
    key_values = KeyValueStore.of_server(store)
    request = key_values.get(key)
    return request if key_values.remove(key) else None


def _answer(key: str, answer: bytes, store: Store) -> None:
    # The command may no longer be there to remove it.
    KeyValueStore.of_server(store).claim(_answer_to(key), answer, until_restart=True)


def _answer_to(key: str) -> str:
    return f"answer to {key}"
