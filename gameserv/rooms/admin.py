"""What the operator can do to a room, by the admin API or a `gameserv` command."""

from contextlib import suppress
from functools import partial

from twisted.logger import Logger

from gameserv.engine import operations
from gameserv.engine.errors import Refusal
from gameserv.engine.transaction import Transaction
from gameserv.rooms.archive import no_such_room
from gameserv.rooms.registry import Rooms
from gameserv.store.base import CLOSED

_log = Logger()


@operations.operation("close")
def close(transaction: Transaction, reason: str) -> None:
    transaction.close(reason)


@operations.operation("expel")
def _expel(transaction: Transaction, player: int) -> None:
    transaction.leave(player, reason="This was the server's operator.", kicked=True)


async def close_room(rooms: Rooms, id: str) -> None:
    """Tell those in the room, and delete it, even if it is damaged."""
    info = await rooms.with_store(lambda store: store.room(id))
    if info is None:
        raise no_such_room()
    if info.status != CLOSED:
        try:
            room = await rooms.get(id, visit=False)
            await room.ask(close("The server's operator closed this room."))
        except Refusal as refusal:
            if refusal.code != "unreadable" and info.game in rooms.games:
                raise
            mark = partial(rooms.with_store, lambda store: store.erase(id, 0))
            if not await rooms.as_owner(id, mark):
                raise
    _log.info("The operator closed room {id}", id=id)
    with suppress(Refusal):  # the next sweep tries again
        await rooms.erase(id)


async def remove_player(rooms: Rooms, id: str, player: int) -> None:
    if await rooms.with_store(lambda store: store.room(id)) is None:
        raise no_such_room()  # or asking would open a standing room
    await (await rooms.get(id, visit=False)).ask(_expel(player))
    _log.info("The operator removed {player} from room {id}", player=player, id=id)
