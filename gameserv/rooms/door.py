"""Who is let into a room: tokens and passwords."""

import hashlib
import hmac
from functools import partial

from gameserv.errors import Refusal
from gameserv.rooms import credentials, steps
from gameserv.rooms.room import Room
from gameserv.store.journal import Worker


def player_for(room: Room, token: str) -> int:
    player, secret = credentials.split_token(token)
    players = room.table.lobby.players
    if (
        player is None
        or player not in players
        or not credentials.secret_matches(secret, players[player].token_hash)
    ):
        raise Refusal("unknown_token", "That token belongs to no player in this room.")
    return player


async def join_with_token(room: Room, name: str) -> tuple[int, str]:
    secret = credentials.new_secret()
    hashed = credentials.hash_secret(secret)
    change = await room.ask(steps.join(name, hashed))
    player = change.before.lobby.next_player
    return player, credentials.make_token(player, secret)


async def seat_bot(room: Room, by: int, level: str, absent: int | None) -> int:
    """Give a bot a new seat, or else that of the `absent` player."""
    if absent is None:
        change = await room.ask(steps.add_bot(by, level))
        return change.before.lobby.next_player
    connected = room.presence.connected(absent)
    await room.ask(steps.hand_over(by, absent, level, connected))
    return absent


class Passwords:
    """Hashes and checks passwords off the reactor."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._key = credentials.new_secret().encode()

    async def hash(self, password: str | None) -> str:
        """The stored form; "" for no password."""
        if not password:
            return ""
        return str(await self._worker(lambda: credentials.hash_password(password)))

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
            if not await self._worker(
                partial(credentials.password_matches, password, stored)
            ):
                raise Refusal("wrong_password", "That is not this room's password.")
            room.password_seen = quick


async def _settled_hash(room: Room) -> str:
    """A change of password opens no door before it is stored."""
    while room.head.lobby.password_hash != room.table.lobby.password_hash:
        await room.settled()
    return room.table.lobby.password_hash
