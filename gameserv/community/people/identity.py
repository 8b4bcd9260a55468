"""Making people, recognising their keys, and linking their devices."""

import re
from functools import partial

from twisted.internet.interfaces import IReactorTime

from gameserv.api.callers import SignedIn
from gameserv.community.people.messages import PersonKey
from gameserv.community.people.tables import codes, people
from gameserv.community.people.tables.people import Device, Person
from gameserv.engine.errors import Refusal
from gameserv.net.limits import RateLimiters
from gameserv.ops.settings import Limits
from gameserv.store import credentials
from gameserv.store.access import StoreAccess
from gameserv.store.base import Store

CODE_SECONDS, OPERATORS_CODE_SECONDS = 300, 86400
MOST_DEVICES = 20

_ID_LENGTH, _CODE_LENGTH = 14, 8
SEEN_SECONDS = 3600
_LINK = "link"


def unknown_person() -> Refusal:
    return Refusal("unknown_person", "Send a key of this server as Person-Key.")


class Identities:
    def __init__(self, db: StoreAccess, clock: IReactorTime, limits: Limits) -> None:
        tries = limits.password_attempts_per_minute
        self._db = db
        self._wrong_keys = RateLimiters(clock, "wrong keys", tries, 60)
        self._wrong_codes = RateLimiters(clock, "wrong codes", tries, 60)

    async def create(self, name: str, label: str, bot: bool = False) -> PersonKey:
        id = credentials.new_room_id(_ID_LENGTH)
        await self._db.execute(people.add_person(id, name, bot))
        return await self.add_device(id, label)

    async def add_device(self, person: str, label: str, mark: str = "") -> PersonKey:
        """A key that is stored under a `mark` is not one that `recognise` finds."""
        key, id = credentials.new_secret(), credentials.new_room_id(_ID_LENGTH)

        def add(store: Store) -> None:
            if len(people.devices_of(store, person)) >= MOST_DEVICES:
                why = f"You have {MOST_DEVICES} devices. Revoke one first."
                raise Refusal("too_many_devices", why)
            hashed = mark + credentials.hash_secret(key)
            if store.execute(people.add_device(id, person, hashed, label)) != [1]:
                raise unknown_person()

        await self._db.run(add)
        return PersonKey(person, key)

    async def recognise(self, key: str | None, address: str | None) -> SignedIn:
        """A key is too long to guess, so a right one works even past the limit."""
        if not (found := key and await self.find(key)):
            self._wrong_keys.charge(address)
            raise unknown_person()
        return found

    async def find(self, key: str, mark: str = "") -> SignedIn | None:
        def find(store: Store) -> tuple[tuple[Person, Device] | None, float]:
            found = people.find_by_key(store, mark + credentials.hash_secret(key))
            return found, store.wall_clock()

        found, now = await self._db.read(find)
        if found is None:
            return None
        person, device = found
        if now - device.seen > SEEN_SECONDS:
            await self._db.run(partial(people.note_use, device=device.id))
        return SignedIn(person.id, person.name, device.id, key, person.bot)

    async def new_link_code(self, person: str, device: str | None) -> str:
        """With no `device`, the operator asks, and needs time to pass the code on."""
        code = credentials.new_room_id(_CODE_LENGTH)
        hashed = credentials.hash_secret(code)

        def add(store: Store) -> None:
            if device is None:
                codes.add_for(store, hashed, _LINK, person, OPERATORS_CODE_SECONDS)
            else:
                codes.add(store, hashed, _LINK, device, CODE_SECONDS)

        await self._db.run(add)
        return code

    async def link(self, code: str, label: str, address: str | None) -> PersonKey:
        return await self.add_device(await self.redeem(code, _LINK, address), label)

    async def redeem(self, code: str, purpose: str, address: str | None) -> str:
        """Whose code it was. Every try counts, since many may be on their way."""
        self._wrong_codes.charge(address)
        hashed = credentials.hash_secret(re.sub(r"[\s-]", "", code).lower())
        issuer = await self._db.run(lambda store: codes.take(store, hashed, purpose))
        if issuer is None or issuer.person is None:
            raise Refusal("unknown_code", "That code is wrong, used or too old.")
        return issuer.person
