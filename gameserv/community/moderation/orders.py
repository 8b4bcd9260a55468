"""What the operator can do to a room, by the admin API or a `gameserv` command."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from twisted.logger import Logger

from gameserv.community.moderation.tables import actions
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored.archive import no_such_room
from gameserv.store.base import CLOSED

_TRIES = 10

_log = Logger()


async def close_room(rooms: Rooms, id: str) -> None:
    """Tell those in the room, and delete it, even if it is damaged or the disk full."""
    info = await rooms.db.run(lambda store: store.room(id))
    if info is None:
        raise no_such_room()

    async def mark_closed() -> None:
        try:
            room = await rooms.get(id, visit=False)
            await room.ask(operations.close("The server's operator closed this room."))
        except Refusal as refusal:
            if (
                refusal.code not in ("unreadable", "rules_changed")
                and info.game in rooms.games
            ):
                raise
            mark = partial(rooms.db.run, lambda store: store.erase(id, 0))
            if not await rooms.as_leader(id, mark):
                raise

    if info.status != CLOSED:
        await _even_if_full(rooms, mark_closed)
    _log.info("The operator closed room {id}", id=id)
    with suppress(Refusal):  # the next sweep tries again
        await _even_if_full(rooms, partial(rooms.erase, id))
        await rooms.db.execute(actions.log(actions.CLOSE, id))


async def _even_if_full(rooms: Rooms, work: Callable[[], Awaitable[object]]) -> None:
    """Deleting needs space too, and each try gets further."""
    for tries_left in reversed(range(_TRIES)):
        try:
            await work()
            return
        except Refusal as refusal:
            if refusal.code != "unavailable" or not tries_left:
                raise
        await rooms.db.run(lambda store: store.use_reserve())


async def remove_player(rooms: Rooms, id: str, player: int) -> None:
    if await rooms.db.run(lambda store: store.room(id)) is None:
        raise no_such_room()  # or asking would open a standing room
    await (await rooms.get(id, visit=False)).ask(operations.expel(player))
    _log.info("The operator removed {player} from room {id}", player=player, id=id)
    action = actions.log("remove", id, f"player {player}")
    with suppress(Refusal):
        await rooms.db.execute(action)
