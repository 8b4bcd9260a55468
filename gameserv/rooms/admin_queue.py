"""What a `gameserv` command asks of whichever server runs on its store.

A server holds rooms in memory, so nobody else may write to them. The command leaves
an order on the shelf instead, and the one server that removes it answers it.
"""

import secrets
from functools import partial
from typing import TYPE_CHECKING

from attrs import frozen

from gameserv.engine import codec
from gameserv.engine.errors import Refusal
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore

if TYPE_CHECKING:
    from gameserv.rooms.registry import Rooms

_NO_GAME = ""
_ORDER = "order/"


@frozen
class AdminRequest:
    room: str
    player: int | None = None
    """The one to remove; with None, the room is closed."""


class Ticket:
    """The command's side."""

    def __init__(self, store: Store, order: AdminRequest) -> None:
        self._key_values = KeyValueStore(store, _NO_GAME)
        self._key = _ORDER + secrets.token_hex(8)
        self._key_values.put(self._key, codec.encode(order))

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


async def obey(rooms: "Rooms", order: AdminRequest) -> None:
    if order.player is None:
        await rooms.expirer.close(order.room)
    else:
        await rooms.expirer.remove_player(order.room, order.player)


async def obey_all(rooms: "Rooms") -> None:
    for key in await rooms.with_store(lambda store: store.kv_keys(_NO_GAME, _ORDER)):
        if order := await rooms.with_store(partial(_take, key)):
            answer = b""
            try:
                await obey(rooms, codec.structure(codec.parse(order), AdminRequest))
            except Refusal as refusal:
                answer = codec.encode([refusal.code, refusal.message])
            await rooms.with_store(partial(_answer, key, answer))


def _take(key: str, store: Store) -> bytes | None:
    key_values = KeyValueStore(store, _NO_GAME)
    order = key_values.get(key)
    return order if key_values.remove(key) else None


def _answer(key: str, answer: bytes, store: Store) -> None:
    # The command may no longer be there to remove it.
    KeyValueStore(store, _NO_GAME).claim(_answer_to(key), answer, until_restart=True)


def _answer_to(key: str) -> str:
    return f"answer to {key}"
