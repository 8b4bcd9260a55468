"""A classic wire on a server for members."""

from twisted.web.resource import IResource

from gameserv.api.callers import Door
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http import Request
from gameserv.rooms.gateway import Gateway


class Guard:
    """No original client can send a key, but our own page fetches decks and records."""

    app = http.routes()

    def __init__(self, door: Door, gateway: Gateway, wire: IResource) -> None:
        self._door = door
        self._gateway = gateway
        self._wire = wire

    @app.route("/")
    @app.route("/<path:path>")
    async def check(self, request: Request, path: str = "") -> IResource:
        if http.wants_socket(request):
            why = "This server is for members, so its classic sockets are off."
            raise Refusal("invitation_required", why)
        first, room, *_ = *path.split("/"), "", ""
        member = await self._door.admit(request, room if first == "rooms" else None)
        if member and member.is_television:
            raise Refusal("forbidden", "A television only watches.")
        if member:
            self._gateway.vet(person=member.id)
        return self._wire
