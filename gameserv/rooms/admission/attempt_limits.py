"""What a client might find by trying: passwords, keys and the ids of rooms."""

from collections import OrderedDict
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred, DeferredLock

from gameserv.engine.errors import Refusal
from gameserv.net.limits import RateLimiters, too_fast
from gameserv.ops.settings import Limits
from gameserv.rooms.admission.joining import shielded
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.store import credentials

_MOST_IN_LINE = 200
_REMEMBERED = 2**14


class Secrets:
    """Only wrong tries count, but past the limit a right one is refused as well.

    Otherwise the refusal would tell a guesser as much as the check does.
    """

    def __init__(self, rooms: Rooms, limits: Limits) -> None:
        tries = limits.password_attempts_per_minute
        key = rooms.settings.admin.key
        self._admin_key = key and credentials.hash_secret(key)
        self._clock = rooms.clock
        self._passwords = rooms.passwords
        self._wrong_passwords = RateLimiters(rooms.clock, "wrong passwords", tries, 60)
        self._wrong_keys = RateLimiters(rooms.clock, "wrong keys", tries, 60)
        self._lines: WeakValueDictionary[str | None, DeferredLock]
        self._lines = WeakValueDictionary()

    async def check_password(
        self, room: Room, password: str | None, address: str | None
    ) -> None:
        """Raise unless this opens the room. An open room takes any password."""
        locked = room.head.meta.password_hash or room.committed.meta.password_hash
        if (
            locked
            and password
            and self._admin_key
            and credentials.secret_matches(password, self._admin_key)
        ):
            self._wrong_passwords.check(address)
            return  # so that the operator can watch any room
        if not (locked and password):
            await self._passwords.check(room, password)
            return
        # One at a time from each address: its flood delays others by one hash, and
        # of a party that arrives together only the first waits for a hash at all.
        line = self._lines.setdefault(address, DeferredLock())
        if len(line.waiting) >= _MOST_IN_LINE:
            raise too_fast("passwords at once", 1)
        await shielded(Deferred.fromCoroutine(self._try(line, room, password, address)))

    def key_matches(
        self, name: str, key: str, given: str | None, address: str | None
    ) -> bool:
        """Whether `given` is the key called `name`; or raises `too_fast`."""
        if not given:
            return False
        guesser = address and (name, address)
        self._wrong_keys.check(guesser)
        # Their hashes are compared, so that the time tells not even the key's length.
        if credentials.secret_matches(given, credentials.hash_secret(key)):
            return True
        self._wrong_keys.charge(guesser)
        return False

    async def _try(
        self, line: DeferredLock, room: Room, password: str, address: str | None
    ) -> None:
        await line.acquire()
        try:
            self._wrong_passwords.check(address)
            await self._passwords.check(room, password)
        except Refusal as refusal:
            if refusal.code == "wrong_password":
                self._wrong_passwords.charge(address)
            raise
        finally:
            if line.waiting:  # in another turn, or a long line would recurse deeply
                self._clock.callLater(0, line.release)
            else:
                line.release()


class RoomFinder:
    """An unlisted room's id is all that keeps strangers out, and some ids are short.

    Asking again for the same id is no guess, so a guesser locks no neighbour out of
    their room, and neither does a display that keeps polling a room that is gone.
    """

    def __init__(self, rooms: Rooms, limits: Limits) -> None:
        self._rooms = rooms
        self._misses = RateLimiters(
            rooms.clock, "unknown rooms", limits.unknown_rooms_per_minute, 60
        )
        self._answered: OrderedDict[int, None] = OrderedDict()

    async def find(self, id: str, address: str | None) -> Room:
        if id in self._rooms.games:  # a standing room's id is no secret
            return await self._rooms.get(id)
        question = hash((address, id.lower()))
        if question in self._answered:
            self._answered.move_to_end(question)
            return await self._rooms.get(id)
        self._misses.check(address)
        try:
            room = await self._rooms.get(id)
        except Refusal as refusal:
            if refusal.code == "no_such_room" and question not in self._answered:
                self._misses.charge(address)
                self._remember(question)
            raise
        self._misses.check(address)  # many may have been asked at once
        self._remember(question)
        return room

    def _remember(self, question: int) -> None:
        self._answered[question] = None
        if len(self._answered) > _REMEMBERED:
            self._answered.popitem(last=False)
