"""The routes that make a person, and sign their devices in and out."""

from functools import partial
from typing import Annotated, Any

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.qr import QrCodes
from gameserv.api.routing import Rate, route
from gameserv.community.people import messages as m
from gameserv.community.people.identity import Identities
from gameserv.community.people.passkeys import Passkeys
from gameserv.community.people.tables import passkeys, people, seats
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.net import http
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms

_PERSON_BYTES = 400
_Options = dict[str, Any]


class DeviceRoutes:
    def __init__(
        self,
        api: Api,
        rooms: Rooms,
        gateway: Gateway,
        qr_codes: QrCodes,
        identities: Identities,
    ) -> None:
        self._api = api
        self._rooms = rooms
        self._db = rooms.db
        self._gateway = gateway
        self._qr_codes = qr_codes
        self._identities = identities
        self._passkeys = Passkeys(rooms.db)

    async def listed(self, person: str, current: str = "") -> dict[str, Any]:
        held = await self._db.read(partial(people.devices_of, person=person))
        keys = await self._db.read(partial(passkeys.of_person, person=person))
        devices = (
            m.DeviceInfo(d.id, d.label, d.created, d.seen, d.id == current)
            for d in held
        )
        return {
            "devices": await self._api.extended(*devices),
            "passkeys": [m.PasskeyInfo(key.id, key.label, key.created) for key in keys],
        }

    async def new_link(self, call: Call, person: str, device: str | None) -> m.LinkCode:
        code = await self._identities.new_link_code(person, device)
        # A fragment reaches no log.
        url = f"{self._gateway.public_url(call.request)}/?me#{code}"
        return m.LinkCode(code, url, self._qr_codes.draw(url, call.address))

    @route("POST", "/people", Caller.STRANGER, status=201)
    async def create_person(self, call: Call, body: m.NewPerson) -> m.PersonKey:
        """Make a person."""
        if door := self._api.callers.door:
            door.check_code(body.invitation, call.address)
        self._gateway.vet_newcomer(call.address)
        self._rooms.space.check()
        self._rooms.shares.current().stored(_PERSON_BYTES)
        return await self._identities.create(body.name, body.device, body.bot)

    @route("POST", "/me/links", Caller.PERSON, status=201)
    async def link_code(self, call: Call) -> m.LinkCode:
        """A code for another device."""
        return await self.new_link(call, call.me.id, call.me.device)

    @route(
        "POST",
        "/people/link",
        Caller.STRANGER,
        rate=Rate.NONE,
        status=201,
        refusals=[409],
    )
    async def link(self, call: Call, body: m.Link) -> m.PersonKey:
        """Trade a link code for this device's own key."""
        return await self._identities.link(body.code, body.device, call.address)

    @route("GET", "/me/devices", Caller.ANY_PERSON, answer=m.Devices)
    async def devices(self, call: Call) -> dict[str, Any]:
        """Your devices and passkeys."""
        return await self.listed(call.me.id, call.me.device)

    @route("DELETE", "/me/devices/<device>", Caller.ANY_PERSON)
    async def revoke(self, call: Call, device: Annotated[str, "A device's id"]) -> Done:
        """End a device's key and tokens."""
        db, person = self._db, call.me.id
        held = await db.read(partial(people.devices_of, person=person))
        if not any(each.id == device for each in held):
            raise Refusal("not_found", "You have no such device.")
        await db.run(partial(people.disable_device, device=device))
        for seat in await db.read(partial(seats.of_person, person=person)):
            if seat.seated:
                end_token = operations.set_device(seat.player, device, "")
                await self._rooms.ask_if_open(seat.room, end_token)
        # Last, so that a request that failed can be repeated.
        await db.run(partial(people.delete_device, device=device))
        return Done()

    @route(
        "POST", "/me/passkeys/options", Caller.PERSON, answer=_Options, refusals=[409]
    )
    async def passkey_options(self, call: Call) -> bytes:
        """WebAuthn options for a new passkey."""
        options = await self._passkeys.creation_options(call.me, self._origin(call))
        return http.answer(call.request, options.encode())

    @route("POST", "/me/passkeys", Caller.PERSON, status=201)
    async def add_passkey(self, call: Call, body: m.Credential) -> Done:
        """Add a passkey."""
        origin = self._origin(call)
        await self._passkeys.add(call.me, body.credential, origin, body.device)
        return Done()

    @route("DELETE", "/me/passkeys/<passkey>", Caller.ANY_PERSON)
    async def remove_passkey(
        self, call: Call, passkey: Annotated[str, "A passkey's id"]
    ) -> Done:
        """Remove a passkey."""
        if not await self._db.run(lambda it: passkeys.delete(it, passkey, call.me.id)):
            raise Refusal("not_found", "You have no such passkey.")
        return Done()

    @route("POST", "/people/passkey/options", Caller.STRANGER, answer=_Options)
    async def sign_in_options(self, call: Call) -> bytes:
        """WebAuthn options for signing in."""
        self._rooms.space.check()
        options = await self._passkeys.request_options(self._origin(call))
        return http.answer(call.request, options.encode())

    @route("POST", "/people/passkey", Caller.STRANGER, status=201, refusals=[409])
    async def sign_in(self, call: Call, body: m.Credential) -> m.PersonKey:
        """Trade a passkey's signature for this device's own key."""
        person = await self._passkeys.owner_of(body.credential, self._origin(call))
        return await self._identities.add_device(person, body.device)

    def _origin(self, call: Call) -> str:
        root = self._rooms.settings.web.public_url or http.root_of(call.request)
        return "/".join(root.split("/")[:3])
