"""A television: a member's device that only watches, let in by a code of digits."""

import secrets
from typing import Annotated

from attrs import evolve, frozen

from gameserv.api.callers import Call, Caller, SignedIn
from gameserv.api.routing import Rate, route
from gameserv.community.people.identity import CODE_SECONDS, Identities
from gameserv.community.people.tables import codes
from gameserv.engine.contract.values import Length
from gameserv.rooms.gateway import Gateway
from gameserv.store import credentials

_PURPOSE = "television"
_MARK = "tv:"
_DIGITS = 8


@frozen
class TelevisionCode:
    code: Annotated[str, "Eight digits. It works once, within five minutes"]
    url: Annotated[str, "The page that takes the code"]


@frozen
class NewTelevision:
    code: Annotated[str, Length(1, 40)]


@frozen
class TelevisionKey:
    key: Annotated[str, "Send it as `Person-Key`. It only reads"]


class Televisions:
    def __init__(self, gateway: Gateway, identities: Identities) -> None:
        self._gateway = gateway
        self._identities = identities

    async def find(self, key: str) -> SignedIn | None:
        found = await self._identities.find(key, _MARK)
        return found and evolve(found, is_television=True)

    @route("POST", "/me/televisions", Caller.PERSON, status=201)
    async def television_code(self, call: Call) -> TelevisionCode:
        """A code that lets a television watch a server for members."""
        code = f"{secrets.randbelow(10**_DIGITS):0{_DIGITS}}"
        hashed, device = credentials.hash_secret(code), call.me.device
        await self._gateway.rooms.db.run(
            lambda store: codes.add(store, hashed, _PURPOSE, device, CODE_SECONDS)
        )
        return TelevisionCode(code, f"{self._gateway.public_url(call.request)}/tv")

    @route(
        "POST",
        "/televisions",
        Caller.STRANGER,
        rate=Rate.NONE,
        status=201,
        refusals=[409],
    )
    async def add_television(self, call: Call, body: NewTelevision) -> TelevisionKey:
        """Trade that code for the television's key."""
        person = await self._identities.redeem(body.code, _PURPOSE, call.address)
        made = await self._identities.add_device(person, "TV", _MARK)
        return TelevisionKey(made.key)
