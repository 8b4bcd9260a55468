"""Who makes a request. This is the one place that finds out, and that checks bans."""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Protocol

from attrs import define, frozen

from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http import Request
from gameserv.net.http.proxies import is_local
from gameserv.rooms.admission.joining import holder_of
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room


class Caller(Enum):
    """Who may use a route.

    On a server for members, all but the last four also need a member's key or a token.
    """

    ANYBODY = auto()
    GUEST = auto()
    """Anybody, but a `Person-Key` is read if there is one."""
    PERSON = auto()
    ANY_PERSON = auto()
    """Even one who is banned."""
    VIEWER = auto()
    """A player of the room, or a spectator who has its password."""
    PLAYER = auto()
    SOCKET = auto()
    """A WebSocket. A browser can send no header with it, so its `hello` is checked."""
    STRANGER = auto()
    """Anybody, even on a server for members."""
    OPERATOR = auto()
    MONITOR = auto()
    """A program on this machine, or one that has `metrics.key` or `admin.key`."""


@frozen
class SignedIn:
    """A person, on one of their devices."""

    id: str
    name: str
    device: str
    key: str
    bot: bool = False
    is_television: bool = False
    """Such a key only reads, and not as the person."""


class Door(Protocol):
    """What keeps strangers out of a server for members. Each method may refuse."""

    async def admit(self, request: Request, room: str | None) -> SignedIn | None:
        """The member whose key it has; or None if it has a token of this room."""

    async def member_for(self, key: str | None, address: str | None) -> SignedIn: ...

    def check_code(self, code: str | None, address: str | None) -> None: ...


@define
class Call:
    """A request, and who made it. What its route's `Caller` does not read is None."""

    request: Request
    person: SignedIn | None = None
    found_room: Room | None = None
    viewer: int | None = None
    """The player, or None for a spectator."""

    @property
    def address(self) -> str | None:
        return self.request.address

    @property
    def me(self) -> SignedIn:
        assert self.person is not None
        return self.person

    @property
    def room(self) -> Room:
        assert self.found_room is not None
        return self.found_room

    @property
    def player(self) -> int:
        assert self.viewer is not None
        return self.viewer


class Callers:
    recognise: Callable[[str | None, str | None], Awaitable[SignedIn]]
    """From a `Person-Key` and an address. The feature that keeps people sets it."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self.watchers: list[Callable[[Call], None]] = []
        """Each is given every call that has a person's key."""
        self.door: Door | None = None

    async def identify(
        self, request: Request, caller: Caller, room_id: str | None
    ) -> Call:
        gateway, call, token = self._gateway, Call(request), http.bearer(request)
        key, member = http.header(request, b"person-key"), None
        if self.door and _needs_member(request, caller):
            member = await self.door.admit(request, room_id)
            if member and caller is not Caller.ANY_PERSON:
                gateway.vet(person=member.id)
            if member and member.is_television:
                key = member = None
        if room_id is not None:
            call.found_room = await self._find_room(request, caller, room_id)
        match caller:
            case Caller.GUEST if key is None:
                room = call.found_room
                has_seat = room and holder_of(room, token or "") is not None
                if request.method == b"POST" and not has_seat:
                    gateway.vet_newcomer(request.address)
            case Caller.GUEST | Caller.PERSON | Caller.ANY_PERSON:
                call.person = member or await self.recognise(key, request.address)
                for watch in self.watchers:
                    watch(call)
                if caller is not Caller.ANY_PERSON:
                    gateway.vet(person=call.person.id)
            case Caller.VIEWER if token is None:
                if password := http.room_password(request):
                    gateway.requests.charge(request.address)
                await gateway.check_password(call.room, password, request.address)
            case Caller.VIEWER | Caller.PLAYER:
                if not token:
                    why = "Send your token as Authorization: Bearer."
                    raise Refusal("unknown_token", why)
                call.viewer = gateway.admit(call.room, token)
            case Caller.OPERATOR:
                self._require_operator(token, request.address)
                gateway.proxies.note(request, by_operator=True)
            case Caller.MONITOR if not is_local(request):
                self._require_monitor(token, request.address)
        return call

    async def _find_room(self, request: Request, caller: Caller, id: str) -> Room:
        try:
            return await self._gateway.find_room(id, request.address)
        except Refusal:
            if self.door and caller is Caller.SOCKET:
                await self.door.admit(request, None)  # only members hear why
            raise

    def _require_operator(self, token: str | None, address: str | None) -> None:
        if not (key := self._gateway.settings.admin.key):
            raise Refusal("not_found", "There is nothing at this address.")
        if not self._gateway.key_matches("admin", key, token, address):
            raise Refusal("unknown_token", "Send admin.key as Authorization: Bearer.")

    def _require_monitor(self, token: str | None, address: str | None) -> None:
        gateway, settings = self._gateway, self._gateway.settings
        keys = {"metrics": settings.metrics.key, "admin": settings.admin.key}
        if not any(
            key and gateway.key_matches(name, key, token, address)
            for name, key in keys.items()
        ):
            why = "Ask at localhost, or send metrics.key as Authorization: Bearer."
            raise Refusal("unknown_token", why)


def _needs_member(request: Request, caller: Caller) -> bool:
    if caller is Caller.SOCKET:
        return not http.wants_socket(request)
    return caller not in (Caller.STRANGER, Caller.OPERATOR, Caller.MONITOR)
