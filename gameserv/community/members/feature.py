"""Membership as a feature. Every stored person is a member."""

from typing import Annotated, Any

from attrs import frozen
from twisted.logger import Logger

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.qr import QrCodes
from gameserv.api.routing import route
from gameserv.api.socket import NativeSocket
from gameserv.community.feature import Feature
from gameserv.community.members import tables
from gameserv.community.members.door import MembersDoor, invitation_link, members_only
from gameserv.community.members.televisions import Televisions
from gameserv.community.people.identity import Identities
from gameserv.engine.errors import Refusal
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.gateway import Gateway

_ROUND_SECONDS, _ONLINE_SECONDS = 10, 30
_MOST_LISTED = 1000
_SAFE_LENGTH = 12

_log = Logger()


@frozen
class Member:
    id: str
    name: str
    bot: bool
    online: Annotated[bool, "Whether they were here in the last 30 seconds or so"]


@frozen
class MemberList:
    members: Annotated[tuple[Member, ...], "The last online first; 1,000 at most"]


@frozen
class InvitationLink:
    url: Annotated[str, "The front page, with the code"]
    qr: Annotated[tuple[str, ...], "The QR code of `url`, row by row; 1 is dark"]


class Members(Feature):
    def __init__(
        self, api: Api, gateway: Gateway, qr_codes: QrCodes, identities: Identities
    ) -> None:
        self._gateway = gateway
        self._db = gateway.rooms.db
        self._qr_codes = qr_codes
        self._code = gateway.settings.site.invitation
        self._online: set[str] = set()
        """Who has asked for something since the store was last told."""
        api.add(televisions := Televisions(gateway, identities))
        if self._code:
            note = self._online.add
            api.callers.door = MembersDoor(gateway, identities, televisions, note)
        if 0 < len(self._code) < _SAFE_LENGTH:
            _log.warn(
                "site.invitation could be guessed: give it {length} characters or more",
                length=_SAFE_LENGTH,
            )

    def start(self, tasks: PeriodicTasks) -> None:
        if self._code:
            tasks.with_store_every(_ROUND_SECONDS, self._store_online)
            tasks.with_store_every(_ROUND_SECONDS, self._dismiss_revoked)

    async def export(self, person: str) -> dict[str, Any]:
        return {"last_online": await self._db.read(lambda it: tables.seen(it, person))}

    @route("GET", "/members", refusals=[404])
    async def members(self, call: Call) -> MemberList:
        """The people of a server for members."""
        self._require_code()
        here = self._online_here()
        found = await self._db.read(
            lambda store: tables.listed(store, _ONLINE_SECONDS, _MOST_LISTED)
        )
        listed = (
            Member(id, name, bool(bot), bool(on) or id in here)
            for id, name, bot, on in found
        )
        return MemberList(tuple(sorted(listed, key=lambda each: not each.online)))

    @route("GET", "/admin/invitation", Caller.OPERATOR)
    def invitation_for_members(self, call: Call) -> InvitationLink:
        """The link that makes somebody a member, and its QR code."""
        self._require_code()
        url = invitation_link(self._gateway.public_url(call.request), self._code)
        return InvitationLink(url, self._qr_codes.draw(url, call.address))

    def _require_code(self) -> None:
        if not self._code:
            raise Refusal("not_found", "This server is open, and has no members.")

    def _sockets(self) -> list[NativeSocket]:
        return [e for e in self._gateway.sockets.open if isinstance(e, NativeSocket)]

    def _online_here(self) -> set[str]:
        return self._online | {
            each.person
            for each in self._sockets()
            if each.person and not (each.watcher and each.watcher.is_television)
        }

    async def _store_online(self) -> None:
        online = self._online_here()
        self._online.clear()
        if online:
            await self._db.execute(*map(tables.note_online, sorted(online)))

    async def _dismiss_revoked(self) -> None:
        """A spectator's key may have ended since their `hello`, on any node."""
        watching = {e: e.watcher.device for e in self._sockets() if e.watcher}
        if devices := set(watching.values()):
            valid = await self._db.read(lambda store: tables.valid(store, devices))
            for socket, device in watching.items():
                if device not in valid:
                    socket.dismiss(members_only())
