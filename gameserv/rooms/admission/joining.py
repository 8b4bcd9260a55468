"""Who is let into a room: tokens and passwords."""

import hashlib
import hmac
from functools import partial
from typing import NamedTuple, TypeVar

from attrs import frozen
from twisted.internet.defer import Deferred, DeferredLock

from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.admission import seat_key
from gameserv.rooms.live.room import Room
from gameserv.store import credentials
from gameserv.store.journal import Worker

T = TypeVar("T")

MOST_WAITING = 64
"""Slow hashes that may await their turn: checks, and as many new passwords."""


class Seated(NamedTuple):
    player: int
    token: str


def player_for(room: Room, token: str) -> int:
    player = holder_of(room, token)
    if (
        player is None
        and credentials.split_token(token)[0] in room.committed.meta.barred
    ):
        raise Refusal("unknown_token", "You were removed from this room.", removed=True)
    if player is None:
        raise Refusal("unknown_token", "That token belongs to no player in this room.")
    return player


def holder_of(room: Room, token: str) -> int | None:
    number, secret = credentials.split_token(token)
    player = room.committed.meta.players.get(number)
    if player is None:
        return None
    hashes = player.token_hash, *player.devices.values()
    matches = any(credentials.secret_matches(secret, each) for each in hashes)
    return player.id if matches else None


@frozen
class Applicant:
    """Somebody who asks for a seat, and may have one already."""

    name: str
    key: str | None = None
    """Made up by the client, so that it can repeat a request that got no answer."""
    token: str | None = None
    person: str | None = None
    device: str = ""
    """With a person, `key` is the key of this device."""
    profile_name: str | None = None
    outside_bot: bool = False

    @property
    def key_hash(self) -> str:
        if self.person:
            return seat_key(self.person)
        return credentials.hash_secret(self.key) if self.key else ""

    def has_seat(self, room: Room) -> bool:
        return (
            holder_of(room, self.token or "") is not None
            or self.key_hash in room.committed.meta.players.by_key
        )

    def is_expected(self, room: Room) -> bool:
        """Whether they have a seat or one is reserved, and so need no password."""
        return (
            self.has_seat(room)
            or (self.person or None) in room.committed.meta.terms.seats
        )

    async def join(self, room: Room) -> Seated:
        if self.token and (player := holder_of(room, self.token)) is not None:
            return Seated(player, self.token)
        secret = credentials.derive_secret(
            self.key or credentials.new_secret(), room.id
        )
        hashed = credentials.hash_secret(secret)
        if self.person:
            shown = self.name == self.profile_name
            join = operations.join_as(
                self.person, self.name, self.device, hashed, shown, self.outside_bot
            )
        else:
            join = operations.join(self.name, hashed, self.key_hash)
        change = await room.ask(join)
        joined = change.before.meta.next_player
        player = change.after.meta.players.by_key.get(self.key_hash, joined)
        return Seated(player, credentials.make_token(player, secret))


async def seat_bot(room: Room, by: int, level: str, absent: int | None) -> int:
    """Give a bot a new seat, or else that of the `absent` player."""
    if absent is None:
        change = await room.ask(operations.add_bot(by, level))
        return change.before.meta.next_player
    connected = room.presence.connected(absent)
    await room.ask(operations.hand_over(by, absent, level, connected))
    return absent


class Passwords:
    """Hashes and checks passwords off the reactor."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._waiting = 0
        self._hashing = DeferredLock()
        self._key = credentials.new_secret().encode()

    async def hash(self, password: str | None) -> str:
        """The stored form; "" for no password."""
        if not password:
            return ""
        if len(self._hashing.waiting) >= MOST_WAITING:
            raise _busy()
        # One at a time, so that a flood of new passwords holds up no check.
        job = partial(self._worker, partial(credentials.hash_password, password))
        return str(await shielded(self._hashing.run(job)))

    async def check(self, room: Room, password: str | None) -> None:
        """Raise unless this opens the room. An open room takes any password."""
        # The host may change the password while the slow hash runs.
        while stored := await _settled_hash(room):
            if not password:
                raise Refusal("wrong_password", "This room needs its password.")
            # Remembering the right one spares a polling spectator the slow hash.
            quick = hmac.digest(self._key, (stored + password).encode(), hashlib.sha256)
            if hmac.compare_digest(quick, room.password_seen):
                return
            if not await self._matches(password, stored):
                raise Refusal("wrong_password", "That is not this room's password.")
            room.password_seen = quick

    async def _matches(self, password: str, stored: str) -> bool:
        if self._waiting >= MOST_WAITING:
            raise _busy()
        self._waiting += 1
        try:
            job = partial(credentials.password_matches, password, stored)
            return bool(await self._worker(job))
        finally:
            self._waiting -= 1


def shielded(work: Deferred[T]) -> Deferred[T]:
    """The outcome of `work`, which goes on if whoever awaits this hangs up.

    A thread cannot be stopped, so a cancelled hash must keep its place in the count.
    """
    outcome: Deferred[T] = Deferred()
    work.addBoth(lambda result: None if outcome.called else outcome.callback(result))
    return outcome


def _busy() -> Refusal:
    return Refusal(
        "too_fast", "Too many passwords await a check; try again in 2 s.", retry_after=2
    )


async def _settled_hash(room: Room) -> str:
    """A change of password lets nobody in before it is stored."""
    while room.head.meta.password_hash != room.committed.meta.password_hash:
        await room.settled()
    return room.committed.meta.password_hash
