"""Rebuilds rooms from the store, and keeps damaged or faulty ones out of service."""

import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path

from attrs import frozen
from twisted.internet.defer import CancelledError
from twisted.logger import Logger

from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.encoding.drift import RulesChanged
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import RoomState
from gameserv.ops.shares import Shares
from gameserv.rooms.live import chat
from gameserv.rooms.live.watchdog import GameTimeout
from gameserv.rooms.stored import archive
from gameserv.store.access import StoreAccess
from gameserv.store.base import RoomInfo, Store, StoreDamaged, StoredRoom

_log = Logger()


@frozen
class Loaded:
    rules: Rulebook
    room_state: RoomState = RoomState()
    replayed: int = 0
    """How many entries came after the snapshot."""
    last_chat_id: int = 0


class Loader:
    def __init__(
        self,
        games: Catalog,
        db: StoreAccess,
        shares: Shares,
        as_leader: Callable[[str, Callable[[], Awaitable[object]]], Awaitable[bool]],
    ) -> None:
        self._games = games
        self._db = db
        self._shares = shares
        self._as_leader = as_leader
        self.unreadable: dict[str, Callable[[], Refusal]] = {}
        """Lately found so, with their refusals. None is replayed while it is here."""

    async def load(
        self, id: str, upto: int | None = None, snapshots: bool = True
    ) -> Loaded | None:
        """A room as it is, or as it was at `upto`. None if there is no such room."""
        info, stored, last_chat_id = await self._db.read(
            partial(_read, id, upto, snapshots)
        )
        if stored is None or (info is not None and info.game not in self._games):
            return None
        if info is not None and upto is not None and upto < info.base:
            raise archive.trimmed()
        if info is not None and info.damage == _hangs(self._games[info.game]):
            raise faulty()
        try:
            if isinstance(stored, StoreDamaged):
                raise stored
            rules = self._games[stored.game]
            state = await self._rebuild(rules, stored)
        except CancelledError:
            raise
        except RulesChanged as error:
            await self._note_damage(id, upto, info, error)
            raise archive.rules_changed() from None
        except (Exception, GameTimeout) as error:
            if snapshots and (isinstance(stored, StoreDamaged) or stored.snapshot):
                return await self.load(id, upto, snapshots=False)
            await self._note_damage(id, upto, info, error)
            raise archive.unreadable() from None
        if upto is None and info is not None and info.damage is not None:
            _log.info("Room {id} can be read again", id=id)
            await self._set_aside(id, None)
        return Loaded(rules, state, len(stored.entries), last_chat_id)

    async def quarantine(self, id: str, rules: Rulebook) -> None:
        """Keep the room from being loaded until the game's code is changed."""
        self.unreadable[id] = archive.unreadable
        _log.error("Room {id} is set aside: {why}", id=id, why=_hangs(rules))
        await self._set_aside(id, _hangs(rules))

    async def _rebuild(self, rules: Rulebook, stored: StoredRoom) -> RoomState:
        share = self._shares.current()
        state = archive.first_state(rules, stored)
        checked = archive.last_checkable(stored.entries)
        for entries in archive.slices(stored.entries):
            state = await share.call(
                partial(archive.replay, rules, state, entries, checked)
            )
        return state

    async def _note_damage(
        self, id: str, upto: int | None, info: RoomInfo | None, error: BaseException
    ) -> None:
        key = id if upto is None else f"{id} past"
        if key not in self.unreadable and not (info and info.damage):
            cause = str(error) if isinstance(error, RulesChanged) else error
            _log.error("Room {id} cannot be read: {error!r}", id=id, error=cause)
        drifted = isinstance(error, RulesChanged)
        self.unreadable[key] = archive.rules_changed if drifted else archive.unreadable
        if upto is None:
            await self._set_aside(id, archive.cause_of(error))

    async def _set_aside(self, id: str, damage: str | None) -> None:
        # Another node may own it, run a newer version of the game, and read it well.
        mark = partial(self._db.run, lambda store: store.set_aside(id, damage))
        with suppress(Refusal):
            await self._as_leader(id, mark)


def faulty() -> Refusal:
    return Refusal("unreadable", "This room is stopped because of a fault in its game.")


def _read(
    id: str, upto: int | None, snapshots: bool, store: Store
) -> tuple[RoomInfo | None, StoredRoom | StoreDamaged | None, int]:
    info = None
    try:
        stored = store.load(id, upto, snapshots)
        return store.room(id), stored, chat.last_id(store, id)
    except StoreDamaged as error:
        with suppress(StoreDamaged):
            info = store.room(id)
        return info, error, 0


@cache
def _hangs(rules: Rulebook) -> str:
    """It names a hash of the game's source files, so that a fixed game gets a try."""
    digest = blake2b(str(rules.game.version).encode(), digest_size=4)
    with suppress(OSError, TypeError):
        for file in sorted(Path(inspect.getfile(type(rules.game))).parent.glob("*.py")):
            digest.update(file.read_bytes())
    return f"the code of {rules.name} ({digest.hexdigest()}) does not return"
