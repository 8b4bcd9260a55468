"""Who is let into a server that has `site.invitation`."""

import unicodedata
from collections.abc import Callable
from urllib.parse import quote

from gameserv.api.callers import SignedIn
from gameserv.community.members.televisions import Televisions
from gameserv.community.people.identity import Identities
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http import Request
from gameserv.rooms.admission.joining import holder_of
from gameserv.rooms.gateway import Gateway


def invitation_link(root: str, code: str) -> str:
    """A fragment reaches no log, and no other site."""
    return f"{root.rstrip('/')}/#invitation={quote(code, safe='')}"


class MembersDoor:
    def __init__(
        self,
        gateway: Gateway,
        identities: Identities,
        televisions: Televisions,
        note_online: Callable[[str], None],
    ) -> None:
        self._gateway = gateway
        self._identities = identities
        self._televisions = televisions
        self._note_online = note_online
        self._code = _as_typed(gateway.settings.site.invitation)

    async def admit(self, request: Request, room: str | None) -> SignedIn | None:
        token = http.bearer(request)
        if room and token and await self._has_seat(room, token, request.address):
            return None
        key = http.header(request, b"person-key")
        member = await self.member_for(key, request.address)
        if member.is_television and request.method not in (b"GET", b"HEAD"):
            raise Refusal("forbidden", "A television only watches.")
        return member

    async def member_for(self, key: str | None, address: str | None) -> SignedIn:
        if key and (member := await self._identities.find(key)):
            self._note_online(member.id)
            return member
        if key and (television := await self._televisions.find(key)):
            return television
        self._gateway.requests.charge(address)
        raise members_only()

    def check_code(self, code: str | None, address: str | None) -> None:
        given = _as_typed(code or "")
        if not self._gateway.key_matches("invitation", self._code, given, address):
            why = "This server is for members. Send its code as `invitation`."
            raise Refusal("invitation_required", why)

    async def _has_seat(self, id: str, token: str, address: str | None) -> bool:
        """A stranger is not told whether the room exists."""
        try:
            room = await self._gateway.find_room(id, address)
        except Refusal as refusal:
            if refusal.code == "unavailable":
                raise
            return False
        if (player := holder_of(room, token)) is None:
            return False
        if person := room.committed.meta.players[player].person:
            self._gateway.vet(person=person)
            self._note_online(person)
        return True


def members_only() -> Refusal:
    why = "This server is for members. Send a member's key as Person-Key."
    return Refusal("invitation_required", why)


def _as_typed(code: str) -> str:
    """A phone adds a capital or a space, and composes accents in its own way."""
    return unicodedata.normalize("NFC", code).strip().casefold()
